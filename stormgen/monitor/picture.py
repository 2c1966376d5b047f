"""What a monitor shows: its pixels, its image, and its comparison with a saved one."""

from __future__ import annotations

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from stormgen.base.errors import Place, StormgenError
from stormgen.base.files import shown, write_atomically
from stormgen.monitor.images import enlarged, png_of
from stormgen.monitor.screens import Screen

if TYPE_CHECKING:
    from PIL.Image import Image

DEFAULT_SCALE, LARGEST_SCALE = 4, 16  # pixels of an image along one pixel of the monitor

# The game shows dark colours far brighter than their numbers. This curve is LifeBoatAPI's estimate.
_FULL_BRIGHTNESS, _GAMMA = 216.75, 2.4
_BRIGHTENED = [min(round(255 * (n / _FULL_BRIGHTNESS) ** (1 / _GAMMA)), 255) for n in range(256)]


@dataclass(frozen=True, eq=False, repr=False)
class Picture:
    """One frame of a monitor. Two pictures are equal if they show the same colours."""

    screen: Screen
    rgba: bytes  # the frame as it was drawn, row by row; its alpha is not yet applied

    @property
    def width(self) -> int:
        return self.screen.width

    @property
    def height(self) -> int:
        return self.screen.height

    def pixel(self, x: int, y: int) -> tuple[int, int, int]:
        """The red, green and blue at a pixel, in `setColor`'s numbers: not brightened."""
        if not (0 <= x < self.width and 0 <= y < self.height):
            hint = f"x goes from 0 to {self.width - 1}, and y from 0 to {self.height - 1}"
            raise StormgenError(f"a {self.screen} monitor has no pixel ({x}, {y})", hint=hint)
        at = 3 * (int(y) * self.width + int(x))
        red, green, blue = self._rgb[at : at + 3]
        return red, green, blue

    def image(self, scale: int = 1, *, brighten: bool = True) -> Image:
        """A Pillow image, with dark colours brightened as in the game unless that is turned off."""
        from PIL import Image

        if scale not in range(1, LARGEST_SCALE + 1):
            hint = f"give a whole number from 1 to {LARGEST_SCALE}"
            raise StormgenError(f"{scale!r} is no scale for a picture", hint=hint)
        image = Image.frombytes("RGB", self.screen, self._rgb)
        return enlarged(image.point(_BRIGHTENED * 3) if brighten else image, int(scale))

    def png(self, scale: int = DEFAULT_SCALE, *, brighten: bool = True) -> bytes:
        """The image as the content of a PNG file."""
        return png_of(self.image(scale, brighten=brighten))

    def save(
        self, path: str | os.PathLike[str], scale: int = DEFAULT_SCALE, *, brighten: bool = True
    ) -> None:
        """Write the image to a PNG file."""
        if Path(path).suffix.lower() != ".png":
            place = Place(shown(Path(path)))
            raise StormgenError("a picture is saved as PNG", place, "end its name with .png")
        write_atomically(Path(path), self.png(scale, brighten=brighten))

    def assert_matches(self, expected: Picture | str | os.PathLike[str]) -> None:
        """Raise an AssertionError that shows where this differs from a picture or a PNG file.

        The file is one that `save` or `stormgen run` wrote, at any scale. On a failure this picture
        is written beside it as NAME.actual.png, with the differences in NAME.diff.png.
        """
        from stormgen.monitor import compare

        __tracebackhide__ = True  # pytest then points at the caller
        if isinstance(expected, Picture):
            problem = compare.describe(expected.image(brighten=False), self.image(brighten=False))
        else:
            problem = compare.with_file(Path(expected), self.image(), DEFAULT_SCALE)
        if problem:
            raise AssertionError(problem)

    @cached_property
    def _rgb(self) -> bytes:
        """What is shown: each colour times its alpha."""
        from PIL import Image

        multiplied = Image.frombytes("RGBA", self.screen, self.rgba).convert("RGBa")
        return Image.frombytes("RGB", self.screen, multiplied.tobytes(), "raw", "RGBX").tobytes()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Picture) and (self.screen, self._rgb) == (other.screen, other._rgb)

    def __hash__(self) -> int:
        return hash(self._rgb)

    def __repr__(self) -> str:
        return f"<Picture of {self.width}x{self.height} pixels>"
