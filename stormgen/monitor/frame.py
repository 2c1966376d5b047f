"""The pixels of one frame, and how a colour is blended into them."""

import sys
from collections.abc import Iterable, Sequence
from functools import lru_cache

from stormgen.monitor.screens import Screen
from stormgen.monitor.shapes import Span

Colour = tuple[int, int, int, int]  # red, green, blue and alpha, each from 0 to 255

OPAQUE = 255
_BYTES = 4  # of a pixel


class Frame:
    """Starts as transparent black. Alpha is blended like the other three channels."""

    def __init__(self, screen: Screen) -> None:
        self.screen = screen
        self.rgba = bytearray(_BYTES * screen.width * screen.height)
        self._words = memoryview(self.rgba).cast("I")  # the same memory, a pixel at a time

    def clear(self, colour: Colour) -> None:
        """Overwrite every pixel, with no blending."""
        self.rgba[:] = bytes(colour) * len(self._words)

    def plot(self, pixels: Iterable[int], colour: Colour) -> None:
        """Blend the colour into single pixels."""
        if colour[3] == OPAQUE:
            words, word = self._words, int.from_bytes(colour, sys.byteorder)
            for pixel in pixels:
                words[pixel] = word
            return
        rgba, (red, green, blue, alpha) = self.rgba, _blend_tables(colour)
        for pixel in pixels:
            at = _BYTES * pixel
            rgba[at] = red[rgba[at]]
            rgba[at + 1] = green[rgba[at + 1]]
            rgba[at + 2] = blue[rgba[at + 2]]
            rgba[at + 3] = alpha[rgba[at + 3]]

    def fill(self, spans: Sequence[Span], colour: Colour) -> None:
        """Blend the colour into runs of pixels."""
        rgba = self.rgba
        if colour[3] == OPAQUE:
            pixel = bytes(colour)
            for start, stop in spans:
                rgba[_BYTES * start : _BYTES * stop] = pixel * (stop - start)
            return
        for channel, table in enumerate(_blend_tables(colour)):
            for start, stop in spans:
                values = slice(_BYTES * start + channel, _BYTES * stop, _BYTES)
                rgba[values] = rgba[values].translate(table)


def _blend_tables(colour: Colour) -> list[bytes]:
    return [_blend_table(value, colour[3]) for value in colour]


@lru_cache(maxsize=4096)
def _blend_table(source: int, alpha: int) -> bytes:
    """What each old value of a channel becomes, rounded to the nearest."""
    return bytes((source * alpha + old * (255 - alpha) + 127) // 255 for old in range(256))
