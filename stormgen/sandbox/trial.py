"""Which channels and properties a script turns out to use when it runs."""

from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress
from random import Random
from typing import NamedTuple

from stormgen.base.connections import Signal
from stormgen.base.errors import StormgenError
from stormgen.base.game import CHANNELS
from stormgen.base.source import Source
from stormgen.base.wiring import Wiring
from stormgen.monitor.touch import Channel
from stormgen.sandbox.single import Sandbox

_TRIAL_TICKS = 8


class Usage(NamedTuple):
    """A branch that the script never took is not in it."""

    reads: list[Channel]  # numbers first, and in order
    writes: list[Channel]
    missing_properties: list[str]  # labels that it read, and that have no value


def usage_of(sandbox: Sandbox) -> Usage:
    """That of a watched script, so far."""
    used = sandbox.used
    missing = dict.fromkeys(each.subject for each in sandbox.faults if each.kind == "property")
    return Usage(channels_of(*used[:2]), channels_of(*used[2:]), [*missing])


def try_out(script: Source | str, wiring: Wiring) -> Usage:
    """Run a script at rest, and then on made-up inputs, until it stops or the trial is over."""
    sandbox = Sandbox("", {each.label: each.default for each in wiring.properties}, watch=True)
    chance = Random(0)
    with suppress(StormgenError):
        sandbox.load(script)
        sandbox.tick()
        for tick in range(1, _TRIAL_TICKS):
            sandbox.tick([chance.randint(1, 9) for _ in range(CHANNELS)], [tick % 2 > 0] * CHANNELS)
    return usage_of(sandbox)


def channels_of(numbers: tuple[int, ...], booleans: tuple[int, ...]) -> list[Channel]:
    return [*(("number", n) for n in numbers), *(("boolean", n) for n in booleans)]


def unnamed(used: Iterable[Channel], signals: Iterable[Signal]) -> list[Channel]:
    """Those of the channels that no signal covers: numbers first, and in order."""
    named = {(signal.kind, channel) for signal in signals for channel in signal.channels}
    return sorted({*used} - named, key=lambda each: (each[0] != "number", each[1]))


def singled_out(used: Collection[Channel]) -> list[Channel]:
    """Without the kinds of which every channel is used: such a loop is content with spare zeros."""
    counts = Counter(kind for kind, _ in used)
    return [each for each in used if counts[each[0]] < CHANNELS]
