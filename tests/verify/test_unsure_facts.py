"""A result may rely only on what is well known of the game. The comparison sees the rest."""

import pytest

from stormgen.verify.side_by_side import compare

TICK = "function onTick() %s end "
DRAW = "function onDraw() %s end"
FLAG = TICK % "x = input.getBool(1) output.setBool(1, %s)"

# A source, and a result that does the same in the mock only because of a guess.
GUESSES = {
    "1 for true": (FLAG % "x", FLAG % "x and 1"),
    "nil for false": (FLAG % "x", FLAG % "x or nil"),
    "false for nil": (FLAG % "x or nil", FLAG % "x"),
    "nil for 0": (TICK % "output.setNumber(1, 0)", TICK % "output.setNumber(1, nil)"),
    "a text for a number": (TICK % "output.setNumber(1, 2)", TICK % "output.setNumber(1, '2')"),
    "a dropped write out of range": (TICK % "output.setNumber(33, 1)", TICK % ""),
    "a rounded write": (TICK % "output.setNumber(1.5, 1)", TICK % "output.setNumber(1, 1)"),
    "a rounded read": (
        TICK % "debug.log(input.getNumber(1.5))",
        TICK % "debug.log(input.getNumber(1))",
    ),
    "a dropped call with too many": (TICK % "output.setNumber(1, 2, 3)", TICK % ""),
    "a dropped call with too few": (DRAW % "screen.drawLine(1, 2)", DRAW % ""),
    "no value for an extra argument": (
        "debug.log(property.getNumber('Gain', 1) or 1)",
        "debug.log(1)",
    ),
    "a dropped colon": (
        DRAW % "debug.log(screen:getWidth())",
        DRAW % "debug.log(screen.getWidth())",
    ),
    "an added argument": (DRAW % "screen.drawClear()", DRAW % "screen.drawClear(1)"),
    "a size that is a float": (
        DRAW % "debug.log(screen.getWidth() + 0.0)",
        DRAW % "debug.log(screen.getWidth())",
    ),
    "a size that is an integer": (
        DRAW % "debug.log(screen.getWidth() // 1 | 0)",
        DRAW % "debug.log(screen.getWidth())",
    ),
    "no such function": (DRAW % "if screen.drawPoint then screen.drawPoint(1, 1) end", DRAW % ""),
    "no utf8": ("debug.log(utf8 and 1 or 2)", "debug.log(2)"),
    "no math.pow": ("debug.log(math.pow and 1 or 2)", "debug.log(2)"),
    "an error at the top level": ("input.getBool(1) debug.log(1)", "input.getBool(1)"),
}

KNOWN = {
    "a whole channel as a float": (
        TICK % "output.setBool(2.0, input.getBool(1.0))",
        TICK % "output.setBool(2, input.getBool(1))",
    ),
    "a read out of range": (TICK % "debug.log(input.getNumber(33))", TICK % "debug.log(0.0)"),
    "no print": ("debug.log(print and 1 or 2)", "debug.log(2)"),
    "the sign of a NaN": (
        "x = 0 / 0 debug.log('V ' .. x .. ('%6.1f'):format(x) .. #tostring(x))",
        "x = -(0 / 0) debug.log('V ' .. x .. ('%6.1f'):format(x) .. #tostring(x))",
    ),
    "a NaN as Windows spells it": ("debug.log('V -nan(ind)')", "debug.log('V nan')"),
}


@pytest.mark.parametrize("name", GUESSES)
def test_a_result_that_relies_on_a_guess_differs(name):
    source, result = GUESSES[name]
    assert compare(source, source).difference is None
    assert compare(source, result).difference


@pytest.mark.parametrize("name", KNOWN)
def test_a_result_that_relies_on_what_is_known_passes(name):
    assert compare(*KNOWN[name]).difference is None
