"""Whether a NaN that a script gives at rest goes away once its inputs are ordinary."""

import math
from collections.abc import Callable, Sequence
from functools import cache

from stormgen.base.game import CHANNELS, TICKS_PER_SECOND
from stormgen.sandbox.events import Event, Input, Tick
from stormgen.sandbox.playback import Playback

# Most NaNs go at once. One in a moving average goes when it has been pushed out.
_SHORT_WAIT, _LONG_WAIT = 10, 30 * TICKS_PER_SECOND  # ticks
_MOST_STEPS = 5_000_000  # instructions for one wait
_PERIOD = 20  # ticks, in which the numbers swing once and a button is pressed and let go

# The number on a channel, and whether the booleans are on at a tick. No two channels agree.
_STYLES: tuple[tuple[Callable[[int], float], Callable[[int], bool]], ...] = (
    (lambda channel: (channel * 7 % 33 + 1) / 150, lambda tick: True),
    (lambda channel: 3.0 * channel + 2, lambda tick: False),
    (lambda channel: 1000.0 - channel * channel * 0.9, lambda tick: tick % 4 < 2),
)


def lasting_nans(
    channels: set[int], at_rest: Sequence[Event], playbacks: Sequence[Playback]
) -> set[int]:
    """Those of these outputs that no ordinary inputs make finite, after the events `at_rest`.

    Each playback has other properties. A run that the script does not survive says nothing.
    """
    styles = range(len(_STYLES))
    waits = [(playback, style, _SHORT_WAIT) for playback in playbacks for style in styles]
    waits += [(playbacks[style % len(playbacks)], style, _LONG_WAIT) for style in styles]
    for playback, style, ticks in waits:
        if not channels:
            break
        period = _period(style)
        events = [*at_rest, *(period[tick % _PERIOD] for tick in range(ticks))]
        mishaps, outputs = playback.play(events, _MOST_STEPS, counted_from=len(at_rest))
        if not any(each.is_fatal for each in mishaps):
            channels = {each for each in channels if not math.isfinite(outputs.numbers[each - 1])}
    return channels


@cache
def _period(style: int) -> list[Tick]:
    number, is_on = _STYLES[style]
    ticks = []
    for tick in range(_PERIOD):
        inputs: dict[Input, float] = {}
        for channel in range(1, CHANNELS + 1):
            swing = abs((tick + channel) % _PERIOD - _PERIOD / 2) / _PERIOD
            inputs["number", channel] = number(channel) * (1 + swing / 10)
            if is_on(tick):
                inputs["boolean", channel] = 1
        ticks.append(Tick(inputs))
    return ticks
