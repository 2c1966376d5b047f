import pytest

from stormgen.base.connections import Signal
from stormgen.base.source import Source
from stormgen.base.wiring import Wiring
from stormgen.linker.library import BUILT_IN
from stormgen.sandbox import Sandbox
from stormgen.templating.template import Renderer
from tests.projects import at, failure

VEC3 = (BUILT_IN / "lib/vec3.lua").read_bytes().removesuffix(b"return Vec3\n")
either_way = pytest.mark.parametrize(("inverted", "sign"), [(False, 1), (True, -1)])


def run(body, inputs=(), outputs=()):
    """One tick in which each number channel carries ten times its number, and boolean 2 is on."""
    renderer = Renderer({}, {}, Wiring(tuple(inputs), tuple(outputs)))
    source = renderer(Source.of(f"function onTick() {body} end".encode()))
    assert renderer.ignored_inversions() == []
    sandbox = Sandbox(Source.of(VEC3 + source.text))
    return sandbox, sandbox.tick({n: 10.0 * n for n in range(1, 33)}, {2: True})


@either_way
def test_a_number_and_a_boolean_are_read(inverted, sign):
    inputs = [Signal("n", 3, inverted=inverted), Signal("b", 2, "boolean", inverted=inverted)]
    sandbox, _ = run("a = 1-${read.n} cube = ${read.n}^3 b = ${read.b} == true", inputs)
    values = [sandbox.variable(name) for name in ("a", "cube", "b")]
    assert values == [1 - 30 * sign, 27000 * sign, not inverted]


@either_way
@pytest.mark.parametrize("channels", [(4, 5, 6), (7, 9, 8)])
def test_three_signals_are_read_as_a_vector(channels, inverted, sign):
    x, y, z = channels
    inputs = [Signal("at_x", x), Signal("at_y", y, inverted=inverted), Signal("at_z", z)]
    sandbox, _ = run("local v = ${read.at} x, y, z = v.x, v.y, v.z", inputs)
    assert [sandbox.variable(name) for name in "xyz"] == [10 * x, 10 * y * sign, 10 * z]


@either_way
def test_a_signal_of_several_channels_is_read_and_written_by_channel(inverted, sign):
    body = "for n = 0, 1 do ${write.o}(${outputs.o} + n, ${read.i}(${inputs.i} + n)) end"
    for on_input in (True, False):
        inputs = [Signal("i", 5, count=2, inverted=inverted and on_input)]
        outputs = [Signal("o", 2, count=2, inverted=inverted and not on_input)]
        _, result = run(body, inputs, outputs)
        assert result.numbers[:4] == (0, 50 * sign, 60 * sign, 0)


@either_way
def test_a_number_and_a_boolean_are_written(inverted, sign):
    outputs = [Signal("n", 1, inverted=inverted), Signal("b", 1, "boolean", inverted=inverted)]
    _, result = run("${write.n}(1 + 2) ${write.b}(1 < 2)", outputs=outputs)
    assert (result.numbers[0], result.booleans[0]) == (3 * sign, not inverted)


def test_one_function_writes_several_outputs():
    outputs = [Signal("a", 1), Signal("b", 2, count=2, inverted=True), Signal("c", 4)]
    _, result = run("for n = 1, 4 do ${write_number}(n, n) end", outputs=outputs)
    assert result.numbers[:4] == (1, -2, -3, 4)


def test_reading_an_input_does_not_count_as_inverting_an_output_like_it():
    wiring = Wiring((Signal("a", 1, inverted=True),), (Signal("a", 1, inverted=True),))
    renderer = Renderer({}, {}, wiring)
    renderer(Source.of(b"output.setNumber(${outputs.a}, ${read.a})"))
    assert renderer.ignored_inversions() == [("outputs", "a")]


def test_a_written_function_is_traced_to_its_first_use():
    renderer = Renderer({}, {}, Wiring(outputs=(Signal("a", 1), Signal("b", 12))))
    source = renderer(Source.of(b"\n${write.b}(1)\n${write.a}(1)"))
    assert [line for _, line in source.origins] == [2, 3, 1, 2, 3]


def test_a_misspelt_signal_draws_a_suggestion():
    renderer = Renderer({}, {}, Wiring((Signal("level", 1),)))
    error = failure(renderer, Source.of(b"\nx = ${read.levle}", "t.lua"))
    assert (at(error), error.hint) == (("t.lua", 2), "did you mean 'level'?")


def test_a_parameter_may_still_be_called_read():
    assert Renderer({"read": 2}, {}, Wiring())(Source.of(b"${read}")).text == b"2"
