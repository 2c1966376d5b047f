"""A composite signal as it crosses to Lua and back: its numbers, then a mask of its booleans."""

import struct
from array import array
from collections.abc import Sequence

from stormgen.base.game import CHANNELS, Composite

_MASK = struct.Struct("I")
_ALL_OFF = Composite().booleans


def pack_composite(numbers: Sequence[float], booleans: Sequence[bool]) -> bytes:
    """Every channel's value, with numbers rounded to float32."""
    mask = sum(1 << bit for bit, on in enumerate(booleans) if on) if any(booleans) else 0
    return array("f", numbers).tobytes() + _MASK.pack(mask)


def unpack_composite(packed: bytes) -> Composite:
    (mask,) = _MASK.unpack_from(packed, 4 * CHANNELS)
    booleans = tuple([bool(mask >> bit & 1) for bit in range(CHANNELS)]) if mask else _ALL_OFF
    return Composite(tuple(array("f", packed[: 4 * CHANNELS])), booleans)
