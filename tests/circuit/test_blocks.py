"""Each block on a sequence that was worked out by hand from its rule."""

import math
from random import Random

import numpy as np
import pytest

from stormgen import Composite, spawn
from stormgen.circuit.batch import CircuitBatch
from stormgen.circuit.blocks import TYPES, input_pins, output_kinds
from stormgen.circuit.live import LiveCircuit
from stormgen.circuit.model import Circuit, Port
from stormgen.saves.format import LUA, number_element
from tests.circuit.saved import answers, block, save

A, B = "0011", "0101"
REVERSED = {"numbers": {"min": 3, "max": 1}}
STEPS = {"r": 5, "i": 2, "min": 8, "max": 4}
GAINS = {"numbers": {"kp": 2, "ki": 0.5, "kd": 3}}

CASES = {
    "NOT": (0, ["01"], {}, "10"),
    "AND": (1, [A, B], {}, "0001"),
    "OR": (2, [A, B], {}, "0111"),
    "XOR": (3, [A, B], {}, "0110"),
    "NAND": (4, [A, B], {}, "1110"),
    "NOR": (5, [A, B], {}, "1000"),
    "add in float32": (6, [[1, 2**24], [2, 1]], {}, [3, 2**24]),
    "subtract": (7, [[1], [3]], {}, [-2]),
    "multiply overflows": (8, [[3, 1e30], [4, 1e30]], {}, [12, math.inf]),
    "divide": (9, [[6, 6], [4, 0]], {}, [1.5, 0]),
    "divide's flag": (9, [[6, 6], [4, 0]], {"output": 1}, "01"),
    "modulo": (38, [[7, -7, 7, 7], [3, 3, -3, 0]], {}, [1, -1, 1, 0]),
    "abs": (14, [[-2, 2]], {}, [2, 2]),
    "clamp": (11, [[0, 2, 4]], REVERSED, [1, 2, 3]),
    "threshold": (12, [[0, 1, 3, 4]], REVERSED, "0110"),
    "greater": (17, [[1, 2, 3], [2, 2, 2]], {}, "001"),
    "less": (18, [[1, 2, 3], [2, 2, 2]], {}, "100"),
    "equal": (42, [[1, 1.25, 0], [1, 1, 1]], {"numbers": {"e": 0.5}}, "110"),
    "switchbox": (22, [[1, 1], [2, 2], "10"], {}, [1, 2]),
    "junction on": (21, [[5, 5], "10"], {}, [5, 0]),
    "junction off": (21, [[5, 5], "10"], {"output": 1}, [0, 5]),
    "memory": (13, ["01011", "00010", [1, 2, 3, 4, 5]], {"numbers": {"r": 9}}, [9, 2, 2, 9, 5]),
    "SR latch": (24, ["010110", "000100"], {}, "011011"),
    "SR latch, not Q": (24, ["010110", "000100"], {"output": 1}, "100100"),
    "JK toggles once": (25, ["01110110", "01111110"], {}, "01110111"),
    "JK sets": (25, ["1000", "0010"], {"output": 1}, "0011"),
    "push to toggle": (28, ["0110101"], {}, "0111001"),
    "pulse, rising when unset": (48, ["110011"], {}, "100010"),
    "pulse, falling": (48, ["110011"], {"m": 0}, "001000"),
    "pulse, either": (48, ["110011"], {"m": 2}, "101010"),
    "delta": (35, [[5, 7, 7, 4]], {}, [0, 2, 0, -3]),
    "counter": (37, ["011101", "001010", "000001"], {"numbers": STEPS}, [5, 7, 9, 11, 9, 5]),
    "clamped": (37, ["111000", "000111"], {"numbers": STEPS, "m": 1}, [7, 8, 8, 6, 4, 4]),
    "capacitor": (26, ["1101111100100"], {"ct": 0.05, "dt": 0.02}, "0000001110000"),
    "capacitor of no time": (26, ["0110"], {"ct": 0, "dt": 0}, "0110"),
    "capacitor of a second": (26, ["1" * 61], {}, "0" * 60 + "1"),
    "blinker": (27, ["1111111111011"], {"on": 0.04, "off": 0.04}, "1100010001011"),
    "TON": (49, ["11110111", [3] * 8], {"u": 1}, "00110001"),
    "TON of a second": (49, ["1" * 61, [1] * 61], {}, "0" * 60 + "1"),
    "TON of five": (49, ["1" * 300, [5] * 300], {}, "0" * 299 + "1"),
    "TOF": (50, ["11110111", [3] * 8], {"u": 1}, "11000110"),
    "RTO": (51, ["11011111", [3] * 8, "00001000"], {"u": 1}, "00011001"),
    "RTF": (52, ["11011111", [3] * 8, "00001000"], {"u": 1}, "11000110"),
    "PID": (23, [[1, 1, 2, 2, 1], [0] * 5, "11101"], GAINS, [2.5, 3, 9, 0, 2.5]),
    "advanced PID": (39, [[1, 1, 2], [0] * 3, [2] * 3, [0.5] * 3, [3] * 3, "111"], {}, [2.5, 3, 9]),
    "unused variables are 0": (45, [[2]], {"e": "x+y+d"}, [2]),
    "eight inputs": (36, [[n] for n in range(1, 9)], {"e": "w*100+a*10+d"}, [458]),
    "an invalid expression": (10, [[2]], {"e": "1+x+"}, [0]),
    "boolean function": (46, [A, B], {"e": "x&!y"}, "0010"),
}


@pytest.mark.parametrize("name", CASES)
def test_a_block(name):
    type, columns, settings, expected = CASES[name]
    assert answers(type, *columns, **settings) == expected


def through(type, *sources, kind="composite", **settings):
    """A block with a composite (1), a number (2) and a boolean (3) to be wired to."""
    inputs = [(1, "c", "composite"), (2, "n", "number"), (3, "b", "boolean")]
    running = spawn(save(inputs, [block(9, type, *sources, **settings)], [("out", kind, 9)]))
    return lambda **given: running.tick(**{"c": range(1, 33), **given})["out"]


def test_a_write_zeroes_an_unwired_channel_and_passes_a_disabled_one():
    written = through(40, 2, None, "off", 2, inc=1, count=4, offset=1)(n=50)
    assert written.numbers[:6] == (1, 50, 0, 4, 50, 6)
    assert through(40, 2, inc=1)(n=50).numbers == (50,) + (0,) * 31  # no count means 32
    assert through(41, 3, 3, inc=1, count=2, offset=31)(b=True).booleans == (False,) * 31 + (True,)
    assert through(32, 1, 2, i=2)(n=50).numbers[:4] == (1, 2, 50, 4)
    assert through(30, 1, 3, i=1)(b=True).booleans[:3] == (False, True, False)


def test_a_channel_that_a_signal_gives_is_clamped():
    read = through(31, 1, 2, kind="number", i=-1)
    assert [read(n=n) for n in (3, 3.9, 0, 99, math.nan)] == [3, 3, 1, 32, 1]
    write = through(40, 2, 2, inc=1, inoff=2, count=2, offset=-1)
    assert write(n=2).numbers[:4] == (1, 2, 2, 4)
    assert write(n=40).numbers[-2:] == (31, 40)


def test_bits_are_those_of_a_float32():
    bits = through(54, 2)(n=-1).booleans
    assert [at for at, on in enumerate(bits, 1) if on] == [24, 25, 26, 27, 28, 29, 30, 32]
    assert through(55, 1, kind="number")(c=Composite(booleans=bits)) == -1


def test_every_block_takes_a_tick_in_any_order_and_loops_run():
    blocks = [block(3, 6, 2, 3), block(2, 14, 1), block(1, 15, numbers={"n": -2})]
    for order in (blocks, blocks[::-1]):
        running = spawn(save([], order, [("sum", "number", 3)]))
        assert running.tick(0) == {"sum": 0}
        assert [running.tick()["sum"] for _ in range(5)] == [0, 0, 2, 4, 6]


def test_a_node_wired_to_a_node_takes_no_tick():
    assert spawn(save([(1, "a", "number")], [], [("b", "number", 1)])).tick(a=3) == {"b": 3}


def random_circuit(chance):
    """One block of each type, on random wires."""
    circuit = Circuit()
    ports = {kind: [circuit.node(kind, kind, "")] for kind in ("number", "boolean", "composite")}
    script = "function onTick() output.setNumber(2, input.getNumber(2) + 1)"
    script += " output.setBool(32, not input.getBool(32)) end"
    for type in chance.sample([*TYPES], len(TYPES)):
        names = ("min", "max", "r", "i", "kp", "ki", "kd", "n", "e")
        settings = [number_element(name, chance.randint(-3, 3)) for name in names]
        channel = chance.choice((-1, 1))
        port = circuit.add(type, settings=settings, count=2, offset=channel, i=channel, u=1)
        made, language = circuit.blocks[-1], TYPES[type].language
        made.attributes |= dict.fromkeys(("ct", "dt", "on", "off"), "0.04")
        made.attributes |= {"script": script} if type == LUA else {}
        if language:
            numeric = "round(lerp(x,2,y),.5)/x%3+len(x,z)^y-sqrt(x)*sgn(x)+clamp(floor(x),-1,2)"
            made.attributes["e"] = numeric if language.functions else "!x^y|z&true"
        pins = input_pins(made).items()
        made.inputs = {pin: chance.choice(ports[kind]) for pin, kind in pins if kind in ports}
        for output, kind in enumerate(output_kinds(made)):
            ports.get(kind, []).append(Port(port.block, output=output))
    return circuit, ports


@pytest.mark.parametrize("seed", range(4))
def test_a_batch_does_what_each_of_its_copies_does_alone(seed):
    chance = Random(seed)
    circuit, ports = random_circuit(chance)
    alone = [LiveCircuit(circuit) for _ in range(3)]
    for each in alone:
        each.start()
    batch = CircuitBatch(circuit, [{}] * 3, [0] * 3)
    for _ in range(15):
        numbers = np.float32([[chance.randint(-8, 8) / 2 for _ in alone] for _ in range(33)])
        flags = np.array([[chance.random() < 0.6 for _ in alone] for _ in range(33)])
        fed = [(batch, numbers, flags)]
        fed += [(m, numbers[:, at].tolist(), flags[:, at].tolist()) for at, m in enumerate(alone)]
        for machine, (number, *more), (flag, *others) in fed:
            values = number, flag, Composite(tuple(more), tuple(others))
            for node, value in zip(circuit.nodes, values, strict=True):
                machine.feed(node, value)
            with np.errstate(all="ignore"):
                machine.tick()
        for kind, port in ((of, each) for of in ports for each in ports[of]):
            together, *apart = (each.value(port, kind) for each in (batch, *alone))
            if kind == "composite":
                together = [np.broadcast_to(each, 3) for side in together for each in side]
                apart = np.array([each.numbers + each.booleans for each in apart]).T
            np.testing.assert_array_equal(together, apart)
