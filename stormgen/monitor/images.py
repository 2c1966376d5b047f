"""Pillow's images as PNG and GIF files, with every pixel kept sharp."""

from __future__ import annotations

import io
from typing import TYPE_CHECKING

from stormgen.base.game import TICKS_PER_SECOND

if TYPE_CHECKING:
    from PIL.Image import Image

TICKS_A_GIF_FRAME = 3  # a GIF counts in hundredths of a second, so it cannot show every tick

_FRAME_MS = 1000 * TICKS_A_GIF_FRAME // TICKS_PER_SECOND
_LONGEST_FRAME_MS = 600_000  # the format's limit is a little more
_GIF_END = b";"


def enlarged(image: Image, scale: int) -> Image:
    """Each pixel as a square of `scale` pixels."""
    from PIL.Image import Resampling

    return image.resize((image.width * scale, image.height * scale), Resampling.NEAREST)


def png_of(image: Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


class Gif:
    """A looping animation, which is compressed as it grows.

    Pillow's `save` would keep every frame in memory. Here a frame holds only what has changed.
    """

    def __init__(self, scale: int) -> None:
        self._scale = scale
        self._pieces: list[bytes] = []
        self._last: Image | None = None
        self._changed = (0, 0, 0, 0)  # the box in which the last frame differs from the one before
        self._duration = 0  # for how long the last frame has stood, in milliseconds

    def add(self, image: Image) -> None:
        """Show an RGB image for the next `TICKS_A_GIF_FRAME` ticks."""
        from PIL import GifImagePlugin, ImageChops

        whole = (0, 0, *image.size)
        if self._last is None:
            first = self._with_palette(image)
            self._pieces += GifImagePlugin.getheader(first, info={"loop": 0})[0]
            self._last, self._changed = image, whole
        changed = ImageChops.difference(self._last, image).getbbox()
        if changed or self._duration >= _LONGEST_FRAME_MS:
            self._pieces.append(self._encode(self._last))
            self._last, self._changed, self._duration = image, changed or whole, 0
        self._duration += _FRAME_MS

    def content(self) -> bytes:
        """The file, once it has a frame."""
        assert self._last is not None
        return b"".join([*self._pieces, self._encode(self._last), _GIF_END])

    def _encode(self, image: Image) -> bytes:
        from PIL import GifImagePlugin

        patch = self._with_palette(image.crop(self._changed))
        corner = self._changed[0] * self._scale, self._changed[1] * self._scale
        return b"".join(
            GifImagePlugin.getdata(patch, corner, duration=self._duration, include_color_table=True)
        )

    def _with_palette(self, image: Image) -> Image:
        """Unlike Pillow's default method, this keeps every colour if there are 256 at most."""
        from PIL.Image import Quantize

        return enlarged(image.quantize(method=Quantize.MAXCOVERAGE), self._scale)
