"""The decisions that a pass makes by a guess at the price, and that a search may overrule."""

from typing import NamedTuple

from stormgen.lua.nodes import Expr, Stmt

EVERYWHERE = -1


class Choice(NamedTuple):
    """To make a kind of rewrite at one place, or not to. Either is safe."""

    rewrite: str
    place: int  # a node's `line`, which is first made different for every node; or EVERYWHERE
    wanted: bool


class Choices:
    """Answers as the guess says, unless the other answer is among the `overruled`."""

    def __init__(self, overruled: frozenset[Choice] = frozenset()) -> None:
        self._overruled = overruled
        self.doubted: dict[Choice, int] = {}  # those not taken, each with the most that it may save

    def wants(self, rewrite: str, at: Expr | Stmt, gain: int, doubt: int) -> bool:
        """Whether to make a safe rewrite that seems to save `gain` characters.

        Later passes may make that wrong by about `doubt`, either way.
        """
        if abs(gain) > doubt:
            return gain > 0
        is_general = gain <= 0 and Choice(rewrite, EVERYWHERE, True) in self._overruled
        other = Choice(rewrite, at.line, not (gain > 0 or is_general))
        if other in self._overruled:
            return other.wanted
        self.doubted.setdefault(other, doubt - abs(gain))
        return not other.wanted
