"""The scripts in cases/: Lua's corner cases, and inputs that have broken other minifiers."""

import random
import re
from functools import cache
from pathlib import Path

import pytest

from stormgen.linker.require import load_source
from stormgen.optimize import optimize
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


def optimized(name):
    """With every pass, and no fallback that could leave a faulty one out."""
    return optimize((CASES / "wrong" / f"{name}.lua").read_bytes()).text


def type_pin(sandbox, others=None):
    for digit in (4, 7, 1, 9):
        outputs = sandbox.tick({1: digit, **(others or {})})
    return outputs.numbers


def test_a_table_that_is_replaced_while_its_key_is_found_gets_the_value():
    sandbox = Sandbox(optimized("late_upvalue"))
    assert [sandbox.tick([5], times=times).numbers[0] for times in (1, 36_000, 1)] == [10] * 3


def test_varargs_stay_in_their_function():
    inputs = {2: 2, 3: 4, 4: 5, 5: 6, 6: 7}
    assert type_pin(Sandbox(optimized("vararg_moved")), inputs)[:2] == (60, 180)
    texts = [call.args[2] for call in Sandbox(optimized("vararg_title")).draw()[::2]]
    assert texts == ["FUEL"] * 3 + ["OIL"] * 3


def test_a_list_that_gets_a_hole_keeps_its_length():
    sandbox = Sandbox(optimized("length_with_holes"))
    assert (sandbox.tick().numbers[0], type_pin(sandbox)[0]) == (3, 1)


def test_an_inlined_function_keeps_the_label_after_its_return():
    sandbox = Sandbox(optimized("goto_continue"))
    assert [sandbox.tick((), on).numbers[0] for on in ({}, {5: True}, {2: True})] == [0, 5, 2]


def test_two_nans_that_become_text_keep_their_places():
    assert re.search(r"math\.abs\((\w)\)\*\(\1/3\)", optimized("nan_as_text"))


def test_calls_with_unusual_arguments_stay_as_they_are():
    assert re.search(r"drawLine\(0,0,\w+:getWidth\(\)/2,5\)", optimized("method_call_on_screen"))
    assert '(property.getNumber("Gain",1)or\n1)' in optimized("extra_argument")


def test_nothing_rests_on_unsure_facts():
    spy = """screen.drawPoint = function() debug.log("point") end
        output.setBool = function(_, value) debug.log(tostring(value)) end
    """
    sandbox = Sandbox(spy + optimized("unsure_facts"))
    for booleans in ((False, False), (True, False), (False, True)):
        sandbox.tick((), booleans)
    sandbox.draw()
    assert [call.args[-1] for call in sandbox.calls] == [
        *("false", "false", "true", "false", "false", "false"),
        *("point", "a\tb\1", "x\ny\nz\nw\nv"),
    ]
