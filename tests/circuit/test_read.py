"""Choosing a microcontroller in a file, and refusing a damaged one."""

from pathlib import Path
from random import Random

import pytest

from stormgen import StormgenError, spawn
from stormgen.circuit.read import MOST_BLOCKS, load_circuit
from stormgen.saves.markup import dump
from tests.circuit.saved import block, save, save_vehicle


def giving(number):
    return [], [block(1, 15, numbers={"n": number})], [("out", "number", 1)]


def test_one_is_chosen_from_a_vehicle_and_copies_count_once():
    boat = save_vehicle(Pump=giving(1), Pump_=giving(1), Light=giving(2), Light_=giving(3))
    chosen = [spawn(boat, controller=each).tick()["out"] for each in ("pump", 3, "Light@3,0,0")]
    assert chosen == [1, 2, 3]
    with pytest.raises(StormgenError, match=r"3 different(.|\n)*  4  Light@3,0,0"):
        spawn(boat)
    with pytest.raises(StormgenError, match="'Light' names 2"):
        spawn(boat, controller="Light")
    assert spawn(save_vehicle(Pump=giving(1), Pump_=giving(1))).tick() == {"out": 1}


@pytest.mark.parametrize(
    ("damaged", "message"),
    [
        (block(7, 99), r"Test.xml\[Test#7\]: block 7 has the unknown type '99'"),
        (block(7, 6, 8), r"block 7 \(Add\) is damaged: its in1 is wired to block 8, which is not"),
        (block(7, 0, 1), r"block 7 \(NOT\).*output 1 of block 1, which is no boolean"),
        (block(7, 6, (1, 1)), "block 7 .* output 2 of block 1"),
        (block(7, 31, i=32), "block 7 .* channel 33"),
        (block(7, 40, count=10**9), "block 7 .* writes 1e"),
        (block(7, 26, ct="soon"), "block 7 .* 'ct' is 'soon'"),
        (block(7, 15, numbers={"n": "many"}), "block 7 .* 'n' is 'many'"),
        (block(1, 6), "block 1 .* same id"),
        (block("x", 6), "a block of type 6 .* 'id' is 'x'"),
        ('<c type="6"/>', "a block of type 6 .* 0 <object>"),
        (block(7, 45, e="x" * 600_000), "600,000 characters of expressions, over the limit"),
        ("<c/>" * MOST_BLOCKS, "10,001 blocks, over the limit"),
        ("<a/>" * 300_000, "over 250,000 elements"),
    ],
    ids=range(14),
)
def test_a_damaged_block_is_named(damaged, message):
    with pytest.raises(StormgenError, match=message):
        load_circuit(save([], [block(1, 15), damaged], []))


def test_what_is_read_can_be_written_and_read_again():
    blocks = [block(2, 40, "off", 3, inc=1, count=2), block(3, 6, 3, 4), block(4, 34, n="Step")]
    file = save([(1, "in", "composite")], blocks, [("out", "composite", 2)])
    Path("again.xml").write_bytes(dump(load_circuit(file).element("Again", "")))
    for each in (file, "again.xml"):
        running = spawn(each, properties={"Step": 2})
        assert running.tick(4, **{"in": [7, 7, 7]})["out"].numbers[:3] == (7, 4, 7)


def test_a_mutated_file_runs_or_is_refused():
    blocks = [block(2, 40, 3, inc=1, count=2), block(3, 10, 3, e="x+1"), block(4, 27, on=0.5)]
    whole = Path(save([(1, "a", "composite")], blocks, [("b", "composite", 2)])).read_text("utf-8")
    pieces, chance, refused = whole.split('"'), Random(0), 0
    for _ in range(300):
        changed = pieces.copy()
        texts = ("", "-1", "1e99", "nan", "2", "56", "9000", "0.5", "\N{SUPERSCRIPT TWO}")
        changed[chance.randrange(1, len(pieces), 2)] = chance.choice(texts)
        Path("Test.xml").write_text('"'.join(changed), "utf-8")
        try:
            spawn("Test.xml").tick(3)
        except StormgenError:
            refused += 1
    assert 50 < refused < 250
