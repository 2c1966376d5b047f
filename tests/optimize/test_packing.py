"""The passes for data and drawing, with the whole optimizer around them, and their streams."""

import math
import random

import pytest
from lupa.lua53 import LuaRuntime

from stormgen.lua.parser import parse
from stormgen.optimize import optimize
from stormgen.optimize.analysis import effects
from stormgen.optimize.analysis.facts import Facts
from stormgen.optimize.analysis.program import Program
from stormgen.optimize.passes.data import DATA_PASSES, integers, stream
from stormgen.optimize.passes.data.stream import READ, TEXT, AdaptiveReader, Reader
from tests.programs.checking import verdict
from tests.programs.data import data_program
from tests.programs.data_scripts import SCRIPTS
from tests.programs.placed_data import keyed_list, placed_drawing
from tests.programs.strict_game import difference

PACKING = frozenset(each.__name__ for each in DATA_PASSES)
DENSE = {"huge_integers", "full_floats", "icons", "dial"}  # little is left to gain


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_script_of_data_is_halved_and_does_the_same(name):
    source = SCRIPTS[name]()
    packed = optimize(source.encode()).text
    assert difference(source, packed) is None
    assert all(" " <= each <= "~" or each == "\n" for each in packed)
    assert len(packed) <= len(optimize(source.encode(), PACKING).text) * (
        0.65 if name in DENSE else 0.5
    )


@pytest.mark.parametrize("name", ["tile_map", "editor_export", "keyboard"])
def test_packing_gives_the_same_text_each_time_and_can_be_done_again(name):
    source = SCRIPTS[name](seed=1, scale=0.5)
    once = optimize(source.encode()).text
    assert optimize(source.encode()).text == once
    assert difference(source, optimize(once.encode()).text) is None


@pytest.mark.parametrize("name", ["font", "tile_map", "editor_export"])
def test_the_last_bit_of_a_logarithm_changes_nothing(monkeypatch, name):
    source = SCRIPTS[name](scale=0.5).encode()
    expected, chance = optimize(source).text, random.Random(0)

    def inexact(function):
        return lambda *given: math.nextafter(function(*given), chance.choice([-math.inf, math.inf]))

    for module, function in ((stream, "log"), (stream, "lgamma"), (integers, "log2")):
        monkeypatch.setattr(module, function, inexact(getattr(math, function)))
    assert optimize(source).text == expected


def test_the_cells_of_a_large_map_do_not_each_get_their_own_effect(monkeypatch):
    monkeypatch.setattr(effects, "_MOST_BITS", 100)
    source = SCRIPTS["tile_map"](scale=0.5)
    program = Program(parse(source.encode()))
    Facts(program, first=True)
    facts = Facts(program)
    assert 100 < facts.effects.of_all(facts.expressions()).bit_length() < 300
    assert difference(source, optimize(source.encode()).text) is None


@pytest.mark.parametrize("first", range(0, 60, 20))
def test_random_data_does_the_same(first):
    verdicts = [verdict(data_program(seed)) for seed in range(first, first + 20)]
    assert [each.fault for each in verdicts] == [None] * 20
    assert sum(not PACKING.isdisjoint(each.used) for each in verdicts) >= 4


@pytest.mark.parametrize("make", [placed_drawing, keyed_list])
def test_random_placed_data_does_the_same(make):
    verdicts = [verdict(make(random.Random(seed))) for seed in range(40)]
    assert [each.fault for each in verdicts] == [None] * 40
    assert sum(not PACKING.isdisjoint(each.used) for each in verdicts) >= 3


@pytest.mark.parametrize("reader", [Reader(), AdaptiveReader()], ids=["plain", "adaptive"])
@pytest.mark.parametrize("seed", range(20))
def test_lua_reads_a_stream_back_and_it_is_as_long_as_was_expected(reader, seed):
    chance = random.Random(seed)
    limits = [chance.choice([2, 3, 94, 95, 96, reader.widest]) for _ in range(chance.randint(1, 4))]
    numbers = [
        (limit, chance.choice([0, limit - 1, chance.randrange(limit)]) if seed % 2 else limit // 2)
        for limit in chance.choices(limits, k=chance.choice([1, 2, 50, 900]))
    ]
    text = reader.encode(numbers)
    read = LuaRuntime(encoding=None).execute(f"{TEXT}=... {reader.source} return {READ}", text)
    assert [(limit, read(limit)) for limit, _ in numbers] == numbers
    by_limit = {each: [n for limit, n in numbers if limit == each] for each in limits}
    expected = sum(reader.characters(*each) for each in by_limit.items())
    assert len(text) <= expected * 1.15 + 7


@pytest.mark.parametrize("attempts", [1, 8])
def test_the_adaptive_reader_starts_again_where_rounding_loses_its_place(monkeypatch, attempts):
    """With a small state that happens often, and each string that it does give must be right."""
    monkeypatch.setattr(stream, "_LEAST_STATE", 1000)
    monkeypatch.setattr(stream, "_ATTEMPTS", attempts)
    source, texts = AdaptiveReader.source.replace("1e+09", "1000"), []
    for seed in range(40):
        numbers = [(7, random.Random(seed * 1000 + n).randrange(7)) for n in range(150)]
        texts.append(text := AdaptiveReader().encode(numbers))
        if text:
            read = LuaRuntime(encoding=None).execute(f"{TEXT}=... {source} return {READ}", text)
            assert [(limit, read(limit)) for limit, _ in numbers] == numbers
    assert all(texts) == (attempts > 1)


def test_the_adaptive_reader_refuses_what_would_take_long_to_load():
    assert AdaptiveReader().encode([(256, 255)] * 5000) is None
