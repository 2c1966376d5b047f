"""One rewrite to a module. Its docstring says when it is safe."""

from collections.abc import Callable
from typing import NamedTuple

from stormgen.optimize.analysis.facts import Facts

__all__ = ["Changes", "Facts", "Pass"]


class Changes(NamedTuple):
    """What a pass did. It invalidates the `facts` if functions now read or write other things."""

    tree: bool
    facts: bool = False
    wants_rounds: bool = False  # it has written new code, which the plan's rounds can shorten


Pass = Callable[[Facts], Changes]
