"""The rules for drawing calls."""

from pathlib import Path

import pytest

from stormgen.lint import lint_script, lint_source
from stormgen.monitor.screens import parse_screen
from stormgen.project.script import Script
from tests.lint.helpers import brief, source_of

CASES = Path(__file__).parents[1] / "cases"


def drawing(code, screen=None, rare=False):
    """The findings for `code` on line 2 of onDraw; if `rare`, in a branch that no run reaches."""
    text = f"function onDraw() if (wave > 2) == {str(rare).lower()} then\n{code}\nend end "
    text += "function onTick() level = input.getNumber(1) wave = math.sin(level) end"
    return lint_script(Script("a", source_of(text), screen=screen and parse_screen(screen)))


def test_the_script_that_draws_nothing():
    findings = lint_source(source_of((CASES / "wrong/draws_nothing.lua").read_bytes()))
    assert brief(findings) == [("warning", "draw-argument", line) for line in (5, 6, 7)]
    assert [finding.message for finding in findings] == [
        "screen.setColor is given the text 'red' for r, nil for g, a table for b",
        "screen.drawRect is given NaN for x, nil for y, the text 'x' for width",
        "screen.drawText is given nil for text",
    ]


@pytest.mark.parametrize(
    ("code", "rare", "message"),
    [
        ("local s, x = screen s.drawCircle(x, 1, 1)", True, "nil for x"),
        ("screen.drawTextBox(1, 1, 9, 9, true, 'left')", True, "true for text, the text 'left'"),
        ("screen.setMapColorLand(1, 2, onTick)", True, "a function for b"),
        ("screen.drawRectF(0, 0, level / level, 4)", False, "NaN for width, with every input at"),
        ("for i = 1, 3 do screen.drawText(1, 1, ({'a'})[i]) end", False, "nil for text"),
        ("local function c(...) screen.setColor(...) end c(1, 2, 3, nil)", False, "nil for a"),
    ],
)
def test_an_argument_of_the_wrong_kind(code, rare, message):
    (finding,) = drawing(code, rare=rare)
    assert brief([finding]) == [("warning", "draw-argument", 2)]
    assert message in finding.message


@pytest.mark.parametrize(
    "code",
    [
        "screen.drawText('1', ' 0x2', 3) screen.drawText(1, 1, 'nan')",
        "screen.drawLine(0, 0, 1 / level, 0)",
        "screen.drawRectF(0, 0, level / property.getNumber('Full'), 4)",
        "n = (n or -1) + 1 screen.drawRectF(0, 0, n / n, 4)",  # only in the first frame
        "screen.drawText(1, 1, nil) -- stormgen: ignore[draw-argument]",
        "screen.drawText(500, 1, 'no monitor is declared')",
    ],
)
def test_sound_drawing_passes(code):
    assert drawing(code) == []


@pytest.mark.parametrize(
    ("code", "rare", "message"),
    [
        ("screen.drawText(4, 0, 'ENGINE')", True, "'ENGINE' covers x 4..32, y 0..4"),
        ("screen.drawText(0, 22, 'A\\nB')", True, "'B' covers x 0..3, y 28..32"),
        ("screen.drawTextBox(0, 0, 20, 4, 'A B C', 0, 0)", True, "y -4..0"),
        ("screen.drawText(0, 0, ('%.3f m/s'):format(level))", False, "'0.000 m/s'"),
        ("screen.drawText(screen.getWidth() - 3, 0, 'E')", False, "x 29..32"),
    ],
)
def test_text_that_runs_off_the_declared_monitor(code, rare, message):
    (finding,) = drawing(code, "1x1", rare)
    assert brief([finding]) == [("warning", "text-off-screen", 2)]
    assert message in finding.message
    assert "the 1x1 monitor" in finding.message


@pytest.mark.parametrize(
    "code",
    [
        "screen.drawText(3, 27, 'ENGINE')",
        "screen.drawText(-5, 0, ' 1        ')",  # only blanks are cut
        "if screen.getWidth() > 32 then screen.drawText(40, 0, 'wide') end",
    ],
)
def test_text_that_fits_passes(code):
    assert drawing(code, "1x1") == []
