"""The game's clock and gravity, and the names that the guidance reference shares."""

from collections.abc import Mapping
from typing import Any

RATE = 60  # ticks a second
STEP = 1 / RATE  # s
GRAVITY = 10.0  # m/s²

Named = Mapping[str, Any]  # parameters or signals


def limited(value: float, most: float) -> float:
    return min(max(value, -most), most)
