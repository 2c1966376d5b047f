"""The comparison finds what differs, however well hidden, and passes what does not."""

import random
import re

import pytest

from stormgen.base.game import Composite
from stormgen.sandbox import RunawayError, runtime
from stormgen.verify.side_by_side import SideBySide, compare
from tests.programs.mutants import mutants

TICK = "function onTick() %s end "
DRAW = "function onDraw() %s end"
SHOW = "output.setNumber(1, SECRET)"

# Each shows SECRET only in a state that random inputs would hardly ever reach.
HIDDEN = {
    "an exact value": TICK % f"if input.getNumber(7) == 1234.5 then {SHOW} end",
    "three gates": "g = input.getNumber "
    + TICK % f"if g(1) == 17 and g(2) == -40 and g(3) > 9000 and input.getBool(9) then {SHOW} end",
    "a timer": "t = 0 " + TICK % f"t = t + 1 if t > 900 then {SHOW} end",
    "a held button": "t = 0 "
    + TICK % f"t = input.getBool(3) and t + 1 or 0 if t == 120 then {SHOW} end",
    "a chain of timers": "s, t = 0, 0 "
    + TICK
    % (
        "t = t + 1 if s == 0 and input.getBool(1) then s, t = 1, 0 "
        "elseif s == 1 and t > 90 then s, t = 2, 0 "
        f"elseif s == 2 and t > 150 and input.getBool(2) then {SHOW} end"
    ),
    "a touch": "function inside(x, y, a, b) return x > a and x < a + 4 and y > b and y < b + 4 end "
    + TICK % "on = input.getBool(1) and inside(input.getNumber(3), input.getNumber(4), 50, 71)"
    + DRAW % "if on then screen.drawText(0, 0, SECRET) end",
    "a property": "mode = property.getNumber('Mode') " + TICK % f"if mode == 37 then {SHOW} end",
    "a wide monitor": DRAW % "if screen.getWidth() > 200 then screen.drawText(0, 0, SECRET) end",
    "a reply": TICK % "async.httpGet(80, '/a')"
    + " function httpReply(_, _, reply) if reply == 'ready' then debug.log(SECRET) end end",
}

# A source, and a rewrite that an optimizer may make.
ALIKE = {
    "renamed fields": (
        "p = {speed = 0} " + TICK % "p.speed = p.speed + input.getNumber(1) debug.log(p.speed)",
        "p = {a = 0} " + TICK % "p.a = p.a + input.getNumber(1) debug.log(p.a)",
    ),
    "a split table": (
        TICK % "local v = {x = input.getNumber(1), y = 2} output.setNumber(1, v.x * v.y)",
        TICK % "x = input.getNumber(1) output.setNumber(1, x * 2)",
    ),
    "inputs read late, or not at all": (
        TICK % "a, b, c = input.getNumber(1), input.getNumber(2), input.getBool(3) "
        "if a > 0 then debug.log(b) end",
        TICK % "if input.getNumber(1) > 0 then debug.log(input.getNumber(2)) end",
    ),
    "inputs read early": (
        TICK % "if input.getBool(1) then debug.log(input.getNumber(2) - input.getNumber(3)) end",
        TICK % "b, a = input.getNumber(3), input.getNumber(2) "
        "if input.getBool(1) then debug.log(a - b) end",
    ),
    "moved property reads": (
        "a, b, c = property.getNumber('A'), property.getText('B'), property.getBool('C') "
        + TICK % "debug.log(a .. b)",
        TICK % "b = property.getText('B') debug.log(property.getNumber('A') .. b)",
    ),
    "a dropped map call": (
        DRAW % "map.screenToMap(0, 0, 1, screen.getWidth(), 9, 0, 0) screen.drawClear()",
        DRAW % "screen.drawClear()",
    ),
    "an output written twice": (
        TICK % "output.setNumber(1, 5) output.setNumber(2, 1) output.setNumber(1, 6)",
        TICK % "output.setNumber(1, 6.0) output.setNumber(2, 1)",
    ),
    "addresses": (
        TICK % "local unused = tostring({}) debug.log(tostring({}))",
        TICK % "debug.log(tostring({}))",
    ),
    "random numbers and pairs": (
        TICK % "for k, v in pairs({b = math.random(), a = 1, c = 2}) do debug.log(k .. v) end",
        TICK % "for k, v in next, {c = 2, a = 1, b = math.random()} do debug.log(k .. v) end",
    ),
    "a runaway on some inputs": (
        TICK % "while input.getBool(1) do end debug.log(1)",
        TICK % "repeat until not input.getBool(1) debug.log(1)",
    ),
}

THERMOSTAT = b"""
local heat, rest, mean = false, 0, 0
local target = property.getNumber("Target")
function onTick()
  mean = mean * 0.9 + input.getNumber(1) * 0.1
  rest = rest + 1
  local wanted = input.getNumber(1) < target - 2 or input.getBool(1)
  if wanted ~= heat and rest > 45 then heat, rest = wanted, 0 end
  output.setBool(1, heat)
  output.setNumber(2, rest)
end
function onDraw()
  if heat then screen.setColor(255, 0, 0) else screen.setColor(0, 0, 255) end
  screen.drawText(1, screen.getHeight() // 2, ("%.1f"):format(mean))
end
"""


@pytest.mark.parametrize("name", HIDDEN)
@pytest.mark.parametrize("seed", range(3))
def test_a_hidden_difference_is_found(name, seed):
    source, wrong = (HIDDEN[name].replace("SECRET", secret) for secret in "12")
    same, other = SideBySide(source, seed=seed).finish(source, wrong)
    assert same.difference is None
    assert other.difference


@pytest.mark.parametrize("name", ALIKE)
def test_a_sound_rewrite_passes(name):
    source, result = ALIKE[name]
    assert compare(source, result).difference is None


@pytest.mark.parametrize(
    ("source", "result", "expected"),
    [
        (
            "n = 0 " + TICK % "n = n + 1 output.setNumber(4, n)",
            "n = 0 " + TICK % "n = n + 1 output.setNumber(4, n % 3)",
            "on tick 3, output number 4 is 3 in the source and 0 in the result "
            "(with every input at rest)",
        ),
        (TICK % "output.setBool(2, input.getBool(5))", "", "boolean 2 is on in the source and off"),
        (TICK % "output.setNumber(1, -0.0)", "", "is -0 in the source and 0 in the result"),
        (DRAW % "screen.drawText(0, 0, 1)", DRAW % "screen.drawText(0, 0, 1.0)", "(0, 0, 1.0) in"),
        (DRAW % "screen.setColor(1, 2, 3)", DRAW % "screen.setColor(1, 2, 3, nil)", "3, nil) in"),
        ("debug.log(1) debug.log(2)", "debug.log(2) debug.log(1)", "at the top level, call 1 is"),
        (TICK % "missing()", TICK % "", "on tick 1, only the source fails: script:1"),
        (TICK % "", TICK % "while true do end", "only the result fails"),
        (
            "n = 0 " + TICK % "n = n + 1 if n == 5 then missing() end",
            "n = 0 " + TICK % "n = n + 1 if n == 4 then missing() end",
            "on tick 4, only the result fails: attempt to call a nil value",
        ),
        (
            TICK % "local a = input.getNumber(1) + nil output.setNumber(2, 5)",
            TICK % "output.setNumber(2, 5) local a = input.getNumber(1) + nil",
            "output number 2 is 0 in the source and 5 in the result",
        ),
        ("", "x =", "the result does not compile"),
    ],
)
def test_a_difference_says_when_what_and_both_values(source, result, expected):
    assert expected in compare(source, result).difference


def test_every_mutant_that_matters_is_caught():
    made = mutants(THERMOSTAT, 1000, random.Random(0))
    comparisons = SideBySide(THERMOSTAT).finish(*(mutant.text for mutant in made))
    passed = {m.change for m, c in zip(made, comparisons, strict=True) if not c.difference}
    assert len(made) > 40
    harmless = r"local to nothing|(\d+) to \1\.0"  # in this script
    assert [change for change in passed if not re.fullmatch(harmless, change)] == []


def test_the_share_of_lines_leaves_out_comments_and_counts_dead_code():
    source = "-- a\n\nfunction onTick()\n  x = 1\n  if x == 2 then\n    x = 3\n  end\nend"
    assert compare(source, source).reached == 4 / 5


def test_starting_early_changes_nothing():
    assert SideBySide(THERMOSTAT).start().finish(THERMOSTAT) == [compare(THERMOSTAT, THERMOSTAT)]


def test_given_properties_and_runs_are_used():
    source = TICK % f"if input.getNumber(1) * 3 == property.getNumber('K') + 0.5 then {SHOW} end"
    right, wrong = (source.replace("SECRET", secret) for secret in "12")
    run = [Composite(), Composite((100.5,) * 32)]
    assert "on tick 2" in compare(right, wrong, properties={"K": 301}, runs=[run]).difference


@pytest.mark.parametrize(
    "source",
    [
        "x = 1 while true do end",
        "t = 0 " + TICK % "t = t + 1 while t > 200 do end",
        DRAW % "while true do end",
        "function httpReply() while true do end end",
    ],
)
def test_a_source_that_runs_away_whatever_its_inputs_is_an_error(monkeypatch, source):
    monkeypatch.setattr(runtime, "STEP_LIMIT", 3_000_000)
    with pytest.raises(RunawayError, match=r"script:1: .* runs for too long"):
        SideBySide(source).start().finish(source)


def test_a_source_that_only_lacks_its_properties_is_compared():
    source = "step = property.getNumber('Step') x = 0 while x < 9 do x = x + step end debug.log(x)"
    assert compare(source, source).difference is None
    assert compare(source, source.replace("log(x)", "log(-x)")).difference
