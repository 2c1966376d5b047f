"""How hard the optimizer tries, and who is shown the progress of its deeper search."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar
from typing import Literal, get_args

Effort = Literal["default", "max"]
EFFORTS = get_args(Effort)

MOST_SEARCH_GAIN = 0.2  # of a default result: the deeper search saves about 3%, and rarely 15%

SearchProgress = Callable[[float], None]  # told the share of the search that is done


def unwatched(share: float) -> None:
    """A `SearchProgress` that shows nothing."""


# Any job that builds a script may come to a search. This is entered for it, with the script's name.
search_watcher: ContextVar[Callable[[str], AbstractContextManager[SearchProgress]]] = ContextVar(
    "search_watcher", default=lambda name: nullcontext(unwatched)
)
