"""The game's font, and where `drawText` and `drawTextBox` put each line of a text."""

import math
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from stormgen.monitor.screens import Screen

GLYPH_WIDTH, GLYPH_HEIGHT = 4, 5
ADVANCE, LINE_PITCH = GLYPH_WIDTH + 1, GLYPH_HEIGHT + 1

_TAB_IN_A_BOX = "    "
_NOT_IN_THE_FONT = re.compile(r"[^\n -~]+")


class TextLine(NamedTuple):
    """Characters of the font in a row, from the pixel at their top left."""

    x: int
    y: int
    text: str


def lay_out_text(x: float, y: float, text: str) -> list[TextLine]:
    """The lines of `drawText`."""
    left, top = math.floor(x), math.floor(y)
    lines = _NOT_IN_THE_FONT.sub("", text).split("\n")
    return [TextLine(left, top + row * LINE_PITCH, line) for row, line in enumerate(lines)]


def lay_out_box(
    x: float, y: float, width: float, height: float, text: str, across: float = -1, down: float = -1
) -> list[TextLine]:
    """The lines of `drawTextBox`. They may reach outside the box."""
    paragraphs = _NOT_IN_THE_FONT.sub("", text.replace("\t", _TAB_IN_A_BOX)).split("\n")
    length = max(1, math.floor(width / ADVANCE))
    lines = [line for paragraph in paragraphs for line in _wrap(paragraph, length)]
    top = _align(y, height - (LINE_PITCH * len(lines) - 1), down)
    return [
        TextLine(_align(x, width - text_width(line), across), top + row * LINE_PITCH, line)
        for row, line in enumerate(lines)
    ]


def text_width(text: str) -> int:
    """In pixels, without the gap after the last character."""
    return ADVANCE * len(text) - 1


def _wrap(paragraph: str, length: int) -> Iterator[str]:
    """Break after a space, or inside a word that is too long. No space is ever dropped."""
    start = 0
    while (end := start + length) < len(paragraph):
        if paragraph[end] != " ":
            end = paragraph.rfind(" ", start, end) + 1 or end
        yield paragraph[start:end]
        start = end
    yield paragraph[start:]


def _align(start: float, spare: float, alignment: float) -> int:
    share = 0 if alignment <= -1 else 1 if alignment >= 1 else 0.5
    return math.floor(start + spare * share)


def text_pixels(screen: Screen, lines: Iterable[TextLine]) -> list[int]:
    """The index of each pixel on the screen that the lines light."""
    width, height = screen
    font, offsets = glyphs(), _offsets(width)
    pixels: list[int] = []
    for x, y, text in lines:
        if not -GLYPH_HEIGHT < y < height:
            continue
        rows_fit = 0 <= y <= height - GLYPH_HEIGHT
        hidden = max(-x // ADVANCE, 0)  # characters to the left of the screen
        lefts = range(x + hidden * ADVANCE, width, ADVANCE)
        for left, character in zip(lefts, text[hidden:], strict=False):
            corner = y * width + left
            if rows_fit and 0 <= left <= width - GLYPH_WIDTH:
                pixels += [corner + offset for offset in offsets[character]]
            else:
                pixels += [
                    corner + row * width + column
                    for column, row in font[character]
                    if 0 <= left + column < width and 0 <= y + row < height
                ]
    return pixels


@cache
def glyphs() -> dict[str, list[tuple[int, int]]]:
    """The column and row of each pixel of each character. Lower case looks like upper case."""
    _credit, _, shapes = Path(__file__).with_name("font.txt").read_text("ascii").partition("----\n")
    font: dict[str, list[tuple[int, int]]] = {" ": []}
    for band in shapes.split("\n\n"):
        characters, *rows = band.splitlines()
        for left in range(0, len(characters), ADVANCE):
            font[characters[left]] = font[characters[left].lower()] = [
                (column, row)
                for row in range(GLYPH_HEIGHT)
                for column in range(GLYPH_WIDTH)
                if rows[row][left + column] == "#"
            ]
    return font


@cache
def _offsets(width: int) -> dict[str, list[int]]:
    """The same, as distances from the index of the character's top left pixel."""
    return {
        character: [row * width + column for column, row in pixels]
        for character, pixels in glyphs().items()
    }
