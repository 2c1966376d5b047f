"""Constant data, apart from the tree that it was written in."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from stormgen.lua.nodes import Constant, Function, Symbol
from stormgen.optimize.passes.data.snippets import on_grid

_FREE_LETTERS = 25  # roughly how many pooled constants can have a name of one letter


class Tabular(NamedTuple):
    """A table. The key of a list's item is None. With a `maker`, it is what that function
    gives for these arguments."""

    keys: tuple[Constant, ...]
    items: tuple["Value", ...]
    is_rigid: bool = False  # the script can tell how Lua has laid it out
    maker: tuple[Symbol, tuple[Function, ...]] | None = None  # with its callees
    kind: int = 0  # rows of different kinds have little in common


Value = Constant | Symbol | Tabular


def list_of(items: Iterable[Value], kind: int = 0) -> Tabular:
    listed = tuple(items)
    return Tabular((None,) * len(listed), listed, kind=kind)


def pooled_sizes(literals: Iterable[str]) -> dict[str, float]:
    """What each use of each literal is likely to cost, once the commonest have names."""
    counts = Counter(literals)
    ordered = sorted(counts, key=lambda text: -counts[text] * (len(text) - 1))

    def size(rank: int, text: str) -> float:
        named = 1 + (rank >= _FREE_LETTERS) + on_grid((len(text) + len("n= ")) / counts[text])
        return min(len(text), named)

    return {text: size(rank, text) for rank, text in enumerate(ordered)}
