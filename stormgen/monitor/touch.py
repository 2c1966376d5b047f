"""The composite signal that a touchscreen sends."""

from collections.abc import Iterable
from typing import Literal

from stormgen.base.connections import Signal
from stormgen.base.errors import StormgenError
from stormgen.monitor.screens import Screen

Channel = tuple[Literal["number", "boolean"], int]
Touch = Literal[1, 2]  # a player can hold two places at once; each is also its boolean channel

_SIZE_CHANNELS = {"width": 1, "height": 2}
_PLACE_CHANNELS = {1: (3, 4), 2: (5, 6)}  # of x and y, by touch
TOUCHSCREEN = {  # every channel that a monitor sends
    *(("number", at) for at in _SIZE_CHANNELS.values()),
    *(("number", at) for place in _PLACE_CHANNELS.values() for at in place),
    *(("boolean", touch) for touch in _PLACE_CHANNELS),
}


def press(screen: Screen, touch: Touch, x: int, y: int) -> dict[Channel, float]:
    """The channels that change when a pixel is touched. As in the game, x may equal the width."""
    if x not in range(screen.width + 1) or y not in range(screen.height + 1):
        hint = f"give whole pixels, within {screen.width}x{screen.height}, or choose another size"
        raise StormgenError(f"a {screen} monitor cannot be touched at ({x}, {y})", hint=hint)
    across, down = _PLACE_CHANNELS[touch]
    return {("number", across): x, ("number", down): y, ("boolean", touch): True}


def release(touch: Touch) -> dict[Channel, float]:
    """The channel that changes when a touch ends. Its x and y stay."""
    return {("boolean", touch): False}


def size_channels(screen: Screen, inputs: Iterable[Signal]) -> dict[Channel, float]:
    """The monitor's width and height, but not on a channel that is declared as something else."""
    names = {
        channel: signal.name.casefold() if signal.value is None else ""
        for signal in inputs
        if signal.kind == "number"
        for channel in signal.channels
    }
    return {
        ("number", channel): getattr(screen, side)
        for side, channel in _SIZE_CHANNELS.items()
        if side in names.get(channel, side)
    }


def reads_a_touch(channels: Iterable[Channel]) -> bool:
    """Whether these inputs hold all three channels of either touch."""
    read = set(channels)
    return any(
        read >= {("number", across), ("number", down), ("boolean", touch)}
        for touch, (across, down) in _PLACE_CHANNELS.items()
    )
