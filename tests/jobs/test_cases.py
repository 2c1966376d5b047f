"""The scripts in cases/: Lua's corner cases, and inputs that have broken other minifiers."""

import random
from functools import cache
from pathlib import Path

import pytest

from stormgen.linker.require import load_source
from stormgen.sandbox import Sandbox
from stormgen.verify.minify import minify_source

CASES = Path(__file__).parents[1] / "cases"
PROPERTIES = {"Table": "abcdefg"}

# The output numbers, from channel 1, after one tick with every input at rest.
REPORTED = {
    "bitwise_parens": [3, 4, 13],
    "comments_kept": [5, 4],
    "global_names": [1.5],
    "hex_literals": [3, 58, 942, 255],
    "keys_by_string": [7, 3],
    "lb_sections": [8],
    "number_token_edges": [2, 3, 5, 0.001],
    "require_first_line": [6, 1],
    "require_two_spellings": [1],
    "section_without_name": [4],
    "two_simulator_blocks": [1],
    "xml_special_chars": [9],
}


@cache
def minified(path):
    result = minify_source(load_source(path), properties=PROPERTIES)
    assert not result.left_out, result.fault
    return result.text


def reported(name):
    path = CASES / "reported" / name
    return minified(path / "main.lua" if path.is_dir() else path.with_suffix(".lua"))


def history(script):
    """All that a script does over some ticks, as text, which tells 1 from 1.0 and 0 from -0."""
    rng = random.Random(1)
    sandbox = Sandbox(script, PROPERTIES)
    outputs = []
    for tick in range(40):
        values = [0, 1, -1, 2, 2.5, -7.25, rng.uniform(-100, 100)] if tick else [0]
        outputs.append(sandbox.tick(rng.choices(values, k=32), [rng.random() < tick / 40] * 32))
        sandbox.draw(64, 32)
        sandbox.reply(8080, "/mock", "x" * tick)
    assert any(any(each.numbers) or any(each.booleans) for each in outputs) or sandbox.calls
    return [*map(repr, outputs), *map(str, sandbox.calls)]


@pytest.mark.parametrize("path", sorted(CASES.glob("semantics/*")), ids=lambda path: path.stem)
def test_corner_cases_do_what_lua_does_with_their_sources(path):
    assert history(minified(path)) == history(path.read_bytes())


@pytest.mark.parametrize("name", sorted(path.stem for path in CASES.glob("reported/*")))
def test_reported_cases_give_their_expected_values(name):
    expected = REPORTED[name] + [0] * (32 - len(REPORTED[name]))
    outputs = Sandbox(reported(name)).tick()
    assert outputs.numbers == pytest.approx(expected)
    assert outputs.booleans[0] == (name == "xml_special_chars")


def test_unused_sections_are_removed():
    assert not [word for word in ("111", "222", "simulator") if word in reported("lb_sections")]


def test_globals_are_shortened_but_not_callbacks():
    assert "Error" not in reported("global_names")
    sandbox = Sandbox(reported("global_names"))
    assert sandbox.tick(times=2).numbers[0] == 3
    sandbox.reply(80, "/", "")
    assert sandbox.tick().numbers[0] == 1.5
