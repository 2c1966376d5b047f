"""The optimizer as a whole: its limits, its repeatability and its map back to the source."""

import os
import subprocess
import sys

import pytest

from stormgen.optimize import PASS_NAMES, Plan, optimize
from stormgen.optimize.passes.fold_constants import fold_constants
from stormgen.verify.side_by_side import compare
from tests.programs.generator import generate

SOURCE = b"""local function energy(mass, speed)
    return mass * speed ^ 2 / 2 + mass * input.getNumber(3)
end
function onTick()
    local mass = input.getNumber(1)
    output.setNumber(1, energy(mass, input.getNumber(2)))
end
"""


def test_with_every_pass_left_out_it_only_reprints():
    result = optimize(b"local speed = ( 1.50 ) -- m/s\ndebug.log(speed)", frozenset(PASS_NAMES))
    assert (result.text, result.used) == ("local\nspeed=1.5\ndebug.log(speed)", ())


def test_an_inlined_function_keeps_its_size_and_its_lines():
    result = optimize(SOURCE)
    sizes = {(name, line): size for name, line, size in result.functions}
    assert sum(sizes.values()) == len(result.text)
    assert sizes["energy", 1] > 10
    assert sizes["onTick", 4] > 30
    rows = dict(zip(result.text.split("\n"), result.lines, strict=True))
    assert [2 in lines for text, lines in rows.items() if "^2" in text] == [True]


def test_setting_up_on_the_first_tick_is_seen_through():
    source = b"""function onTick()
        if not ready then teeth, ratio = 20, 3 ready = true end
        output.setNumber(1, input.getNumber(1) / (teeth * ratio))
    end"""
    assert optimize(source).text == "onTick=function()output.setNumber(1,input.getNumber(1)/60)end"


def test_the_result_is_the_same_in_every_process():
    code = (
        "from stormgen.optimize import optimize; from tests.programs.generator import generate\n"
        "for seed in range(25): print(optimize(generate(seed).encode()).text)"
    )
    environment = os.environ | {"PYTHONHASHSEED": "7", "PYTHONPATH": os.pathsep.join(sys.path)}
    other = subprocess.run(
        [sys.executable, "-c", code], env=environment, capture_output=True, text=True, check=True
    )
    assert other.stdout == "".join(optimize(generate(s).encode()).text + "\n" for s in range(25))


def tick(body):
    return f"function onTick() x = input.getNumber(1) {body} output.setNumber(1, x) end"


NEAR_LIMITS = {
    "a chain of values": tick("x = math.sin(x) " * 300),
    "a chain of calls in branches": "function f0() x = x * 2 end "
    + "".join(
        f"function f{i + 1}() if x > {-i} then f{i}() debug.log(1) end end " for i in range(220)
    )
    + tick("f220()"),
    "a chain of early returns": tick(
        "".join(f"if x == {i} then return end debug.log({i}) " for i in range(250))
    ),
    "a chain of elseif": tick(
        "if x < 0 then x = 0 "
        + "".join(f"elseif x < {i} then x = {i % 7} " for i in range(300))
        + "end"
    ),
    "more variables than letters": tick(
        "".join(f"v{i} = (v{i} or {i}) + x x = x / 2 + v{i} " for i in range(120))
    ),
    "more variables than locals, with _ENV": tick(
        "debug.log(_ENV[x .. '']) " + "".join(f"f{i}() " for i in range(3))
    )
    + "".join(
        f" do {''.join(f'local v{i} = {i} ' for i in range(90))} function f{k}() "
        + "".join(f"v{i} = v{i} + x x = v{i} / 3 " for i in range(90))
        + "end end"
        for k in range(3)
    ),
    "more tables than are told apart": "t = {"
    + "".join(f"{{size = {i}}}," for i in range(700))
    + "{}} "
    + tick("x = t[700].size + (t[701].size or 1) + t[x > 0 and 650 or 3].size"),
}


@pytest.mark.parametrize("name", NEAR_LIMITS)
def test_the_result_stays_within_the_limits_of_lua(name):
    source = NEAR_LIMITS[name]
    assert compare(source, optimize(source.encode()).text, effort=0.03).difference is None


def test_a_plan_runs_only_its_own_passes():
    result = optimize(b"x = 2 * 3 debug.log(x + 1)", plan=Plan(finish=(fold_constants,)))
    assert (result.text, result.used) == ("g=6\ndebug.log(7)", ("fold_constants",))


@pytest.mark.parametrize(
    ("source", "text", "lines"),
    [
        ("debug.log(1)\n--! By  Zoë\n--! By Zoë", "--! By Zo\\xeb\ndebug.log(1)", ((2,), (1,))),
        ("--!a\n--!b\nunused = '--!c'", "--!a\n--!b", ((1,), (2,))),
    ],
)
def test_marked_comments_come_first_and_are_counted(source, text, lines):
    result = optimize(source.encode())
    assert (result.text, result.lines) == (text, lines)
    assert sum(size for _, _, size in result.functions) == len(text)


def test_a_parameter_called_env_leaves_the_other_globals_alone():
    source = b"local function show(_ENV) return x end debug.log(show{x = 2}) y = 3 debug.log(y)"
    assert optimize(source).text == "g=debug.log\ng(2)g(3)"


@pytest.mark.parametrize(("shown", "product"), [("'x'", "-g(1)"), ("g(2)", "g(1)*-1")])
def test_the_sign_of_a_nan_is_kept_only_where_a_float_becomes_text(shown, product):
    source = f"""g = input.getNumber
        function onTick() output.setNumber(1, g(1) * -1 / g(3) / g(4)) debug.log({shown}) end"""
    assert f",{product}/" in optimize(source.encode()).text
