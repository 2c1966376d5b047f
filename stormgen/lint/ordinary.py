"""Whether a NaN that a script gives at rest goes away once its inputs are ordinary."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from itertools import cycle, repeat
from typing import NamedTuple

from stormgen.base.game import CHANNELS, TICKS_PER_SECOND
from stormgen.sandbox.events import Event, Input, Tick
from stormgen.sandbox.playback import Playback

# Most NaNs go at once. One in a moving average goes when it has been pushed out.
_SHORT_WAIT, _LONG_WAIT = 10, 30 * TICKS_PER_SECOND  # ticks
_MOST_STEPS = 5_000_000  # instructions for one wait
_PERIOD = 20  # ticks, in which the numbers swing once and a button is pressed and let go


class _Style(NamedTuple):
    """One kind of ordinary inputs."""

    number: Callable[[int], float]  # by channel
    swing: float  # the share by which it rises and falls
    is_on: Callable[[int], bool]  # every boolean, by tick


_STYLES = (
    _Style(lambda channel: (channel * 7 % 33 + 1) / 150, 0.1, lambda tick: True),
    _Style(lambda channel: 3.0 * channel + 2, 0.1, lambda tick: False),
    _Style(lambda channel: 1000 - 0.9 * channel * channel, 0.1, lambda tick: tick % 4 < 2),
    _Style(lambda channel: channel % 2 + 1.0, 0, lambda tick: tick % 4 < 2),  # fit to be an index
)


def lasting_nans(
    channels: set[int], at_rest: Sequence[Event], playbacks: Sequence[Playback]
) -> set[int]:
    """Those of these outputs that no ordinary inputs make finite, after the events `at_rest`.

    Each playback has other properties. A run that the script does not survive shows nothing, and
    nothing is taken to last unless a run shows it.
    """
    waits = [(playback, style, _SHORT_WAIT) for playback in playbacks for style in _STYLES]
    waits += zip(cycle(playbacks), _STYLES, repeat(_LONG_WAIT))
    is_shown = False
    for playback, style, ticks in waits:
        if not channels:
            break
        period = _period(style)
        events = [*at_rest, *(period[tick % _PERIOD] for tick in range(ticks))]
        mishaps, outputs = playback.play(events, _MOST_STEPS, counted_from=len(at_rest))
        if not any(each.is_fatal for each in mishaps):
            is_shown = True
            channels = {each for each in channels if not math.isfinite(outputs.numbers[each - 1])}
    return channels if is_shown else set()


@cache
def _period(style: _Style) -> list[Tick]:
    ticks = []
    for tick in range(_PERIOD):
        inputs: dict[Input, float] = {}
        for channel in range(1, CHANNELS + 1):
            phase = abs((tick + channel) % _PERIOD - _PERIOD / 2) / _PERIOD
            inputs["number", channel] = style.number(channel) * (1 + phase * style.swing)
            if style.is_on(tick):
                inputs["boolean", channel] = 1
        ticks.append(Tick(inputs))
    return ticks
