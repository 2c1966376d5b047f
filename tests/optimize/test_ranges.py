"""Every number that an expression gives in Lua lies in its range, and has no more binary places."""

import math
import random
import re
from fractions import Fraction
from itertools import count

import pytest
from lupa.lua53 import LuaRuntime

from stormgen.lua.nodes import Call
from stormgen.lua.parser import parse
from stormgen.lua.queries import number_of
from stormgen.optimize.analysis.facts import Facts
from stormgen.optimize.analysis.program import Program
from stormgen.optimize.analysis.ranges import Range, Ranges
from stormgen.optimize.analysis.values import LIBRARY

SCRIPTS = 600
ANY_WHOLE = Range(-math.inf, math.inf)
ANY = ANY_WHOLE._replace(places=1074)
SMALL = ["0", "1", "2", "3", "4", "7", "-1", "-3", "0.5", "2.5", "-0.25", "4.0", "0.1"]
ODD = [
    "1000", "(1 << 53)", "(1 << 62)", "math.maxinteger", "math.mininteger", "1e300", "math.huge",
    "(0/0)", "-0.0", "'2.5'", "'-9'", "input.getNumber(1)", "#list", "list[2]",
]  # fmt: skip
FORMS = [
    "(@ + @)", "(@ - @)", "(@ * @)", "(@ / @)", "(@ // @)", "(@ % @)", "(@ ^ @)", "(@ & @)",
    "(@ + $)", "(@ * $)", "(@ / $)", "(@ % $)", "(@ // 1 & 7)", "(- @)", "(~(@ // 1))",
    "(input.getBool(1) and @ or @)", "math.floor(@)", "math.ceil(@)", "math.abs(@)", "math.sin(@)",
    "math.min(@, @)", "math.max(@, @)", "math.max(@, pair(@))", "f(@)", "f(pair(@))",
]  # fmt: skip
STATEMENTS = [
    "a = @", "b = @", "a = a + $", "b = b - $", "b = b * $", "a, b = @, @", "a, b = pair(@)",
    "if input.getBool(1) then a = @ end", "local c = @ SHOW(c)", "SHOW(@)",
    "for i = @, @ do SHOW(i) STOP end", "for i = $, $, $ do SHOW(i) STOP end",
    "for i = @, @, @ do SHOW(i) STOP end", "for i, v in ipairs(list) do SHOW(i) SHOW(v) end",
    "table.sort({@, @}, function(x, y) SHOW(x) return false end)",
    "for i in function(x) SHOW(x) end, @ do end",
]  # fmt: skip
SCRIPT = """
function pair(x) return x, 0.75 end
function f(x, y) SHOW(x) SHOW(y) if input.getBool(1) then return $ end return x + $ end
a, b, list = $, $, {$, $}
function onTick() BODY SHOW(a) SHOW(b) SHOW(@) end
"""
GAME = """
local script, show = ...
local signals, turn = {0.3, -7.5, 2, 0/0, 1/0, 1e20}, 0
local function tick() turn = turn + 1 return turn end
input = {
  getNumber = function() return signals[tick() % #signals + 1] + 0.0 end,
  getBool = function(channel) return tick() % (channel == 1 and 3 or 9) == 0 end,
}
output = {}
function output.setNumber(place, value) if math.type(value) then show(place, value) end end
load(script)()
for _ = 1, 12 do pcall(onTick) end
"""


def random_script(seed):
    """In the patterns, `@` is an expression and `$` a small number. Each `SHOW` gets a channel."""
    pick, places = random.Random(seed).choice, count(1)

    def filled(text, depth):
        kinds = [SMALL, ["a", "b"], pick([SMALL, ODD]), *[FORMS] * depth]
        return re.sub("@", lambda _: filled(pick(pick(kinds)), depth - 1), text)

    body = " ".join(pick(STATEMENTS) for _ in range(3))
    text = filled(SCRIPT.replace("BODY", body), 2)
    text = re.sub(r"\$", lambda _: pick(SMALL), text)
    text = re.sub(r"SHOW\(", lambda _: f"output.setNumber({next(places)}, ", text)
    return text.replace("STOP", "if input.getBool(2) then break end")


def ranges_by_channel(script):
    program = Program(parse(script.encode()))
    Facts(program, first=True)
    facts = Facts(program)
    ranges, outputs = Ranges(facts), LIBRARY["output.setNumber"]
    calls = [node for node in facts.expressions() if isinstance(node, Call)]
    shown = [call.args[1:] for call in calls if call.args[0].value == outputs]
    return {number_of(channel): ranges.of(value) for channel, value in shown}


def holds(limits, number):
    if math.isnan(number):
        return (limits.low, limits.high) == (-math.inf, math.inf)
    is_multiple = math.isinf(number) or Fraction(number).denominator <= 2**limits.places
    return is_multiple and limits.low <= number <= limits.high


def test_each_number_that_lua_gives_is_in_its_range():
    run, bounded = LuaRuntime().compile(GAME), 0
    for seed in range(SCRIPTS):
        script, shown = random_script(seed), []
        run(script, lambda *each, shown=shown: shown.append(each))
        ranges = ranges_by_channel(script)
        for channel, number in shown:
            assert holds(ranges[channel], number), (script, channel, number, ranges[channel])
        bounded += any(0 < ranges[channel].size < math.inf for channel, _ in shown)
    assert bounded > SCRIPTS / 2


@pytest.mark.parametrize(
    ("statements", "expected"),
    [
        ("for i = 2, 9 do x = i * 3 - 1 SHOW end", Range(5, 26)),
        ("for i = 9, 2, -1 do x = i / 4 SHOW end", Range(0.5, 2.25, 2)),
        ("x = screen.getWidth() / 2 SHOW", Range(0, 2**15, 1)),
        ("x = ((x or 0) + 1) % 60 SHOW", Range(0, 59)),
        ("x = (x or 0) + 1 SHOW", Range(1, 2**62)),
        ("x = (x or 0) - 1 SHOW", Range(-(2**62), -1)),
        ("x = -#property.getText('A') SHOW", Range(-(2**62), 0)),
        ("t = {} for i = 1, 9 do t[i] = i x = math.abs(i - 3) & 12 SHOW end", Range(0, 12)),
        ("function f(y) return y + 1 end x = f(2) + f(4) SHOW", Range(6, 10)),
        ("x = (x or 0) + 257 SHOW", ANY_WHOLE),
        ("for i = 1, math.maxinteger, 1 << 52 do x = i SHOW end", ANY_WHOLE),
        ("for i = math.maxinteger, 0, -1 do x = i SHOW end", ANY_WHOLE),
        ("for i = -9007199254740991.0, 0, 2 do x = i SHOW end", ANY_WHOLE),
        ("for i = 1, 9 do x = i // 2.0 SHOW end", ANY_WHOLE),
        ("for i = 1, 9 do x = i ^ 2 SHOW end", ANY),
        ("for i = 2, 3 do x = 1 / i SHOW end", ANY),
        ("for i = 1, 9 do x = i / 0.5 SHOW end", ANY),
        ("x = math.abs(input.getNumber(1)) SHOW", ANY),
        ("x = screen:getWidth() SHOW", ANY),
        ("x = utf8 SHOW", ANY),
    ],
)
def test_a_range_is_narrow_only_where_that_is_sure(statements, expected):
    script = f"function onDraw() {statements} end".replace("SHOW", "output.setNumber(1, x)")
    assert ranges_by_channel(script) == {1: expected}
