"""Watching a script's calls of the game, or answering them, with the script left as it is."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

# By the full name of a game function, what to call with its arguments before it runs. A result
# other than None stands in for the function's own. Strings are bytes.
Hooks = Mapping[str, Callable[..., Any]]
# A hook of this name is a new global function of a value and a mark. It gives the value back,
# unless that is a NaN whose lowest 24 bits are unset: then it gives the hook's result for the mark.
NAN_HOOK = "stormgen_on_nan"


class Used(NamedTuple):
    """The channels that a script has used so far."""

    numbers_read: tuple[int, ...]
    booleans_read: tuple[int, ...]
    numbers_written: tuple[int, ...]
    booleans_written: tuple[int, ...]
