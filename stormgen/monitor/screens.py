"""The sizes that monitors come in, and their names."""

import re
from typing import NamedTuple

from stormgen.base.errors import Place, StormgenError

BLOCK = 32  # pixels along the side of one block


class Screen(NamedTuple):
    """A monitor's size in pixels. As text it is its size in blocks, such as "5x3"."""

    width: int
    height: int

    def __str__(self) -> str:
        return f"{self.width // BLOCK}x{self.height // BLOCK}"


_BLOCKS = ((1, 1), (2, 1), (3, 1), (2, 2), (3, 2), (3, 3), (5, 3), (9, 5))

SCREENS = tuple(Screen(across * BLOCK, down * BLOCK) for across, down in _BLOCKS)
DEFAULT_SCREEN = Screen(3 * BLOCK, 3 * BLOCK)


def parse_screen(text: str, place: Place | None = None) -> Screen:
    """The monitor of a size in blocks or in pixels: "3x2" or "96x64".

    The game names that part "2x3", although no monitor is taller than wide: both orders are taken.
    """
    if found := re.fullmatch(r"\s*(\d{1,3})\s*[xX×*]\s*(\d{1,3})\s*", text):
        first, second = int(found[1]), int(found[2])
        in_blocks = max(first, second) * BLOCK, min(first, second) * BLOCK
        for screen in SCREENS:
            if screen in (in_blocks, (first, second)):
                return screen
    hint = f"choose from: {', '.join(map(str, SCREENS))}"
    raise StormgenError(f"there is no monitor of the size {text!r}", place, hint)
