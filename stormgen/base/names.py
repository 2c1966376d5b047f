"""Finding what a typed name stands for."""

from collections.abc import Mapping
from typing import TypeVar

_T = TypeVar("_T")


def lookup(name: str, known: Mapping[str, _T]) -> tuple[str, _T] | None:
    """The entry of that name; or else the first that differs in letter case or outer spaces."""
    folded = (each for each in known if each.strip().casefold() == name.strip().casefold())
    found = name if name in known else next(folded, None)
    return None if found is None else (found, known[found])
