"""Watching a script's calls of the game, or answering them, with the script left as it is."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from stormgen.base.game import CHANNELS

# By the full name of a game function, what to call with its arguments before it runs. A result
# other than None stands in for the function's own. Strings are bytes.
Hooks = Mapping[str, Callable[..., Any]]
# A hook of this name is a new global function of a value and a mark. It gives the value back,
# unless that is a NaN whose lowest 24 bits are unset: then it gives the hook's result for the mark.
NAN_HOOK = "stormgen_on_nan"

_OF_CHANNELS = ("input.getNumber", "input.getBool", "output.setNumber", "output.setBool")


class Used(NamedTuple):
    """The channels that a script has used so far."""

    numbers_read: tuple[int, ...]
    booleans_read: tuple[int, ...]
    numbers_written: tuple[int, ...]
    booleans_written: tuple[int, ...]


class UsageWatcher:
    """Hooks that note what a script uses."""

    def __init__(self) -> None:
        self._channels: dict[str, set[int]] = defaultdict(set)
        self.hooks: Hooks = {name: partial(self._on_channel, name) for name in _OF_CHANNELS}

    def used(self) -> Used:
        return Used(*(tuple(sorted(self._channels[name])) for name in _OF_CHANNELS))

    def _on_channel(self, name: str, channel: object = None, *_: object) -> None:
        if isinstance(channel, int | float) and 1 <= channel < CHANNELS + 1:
            self._channels[name].add(int(channel))
