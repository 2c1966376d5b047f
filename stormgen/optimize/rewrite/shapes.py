"""The shape of some code: what is left when its variables and constants are taken out as holes."""

import math
from typing import NamedTuple

from stormgen.lua.nodes import (
    Call, Expr, Function, Index, Logic, Many, Name, NoKey, Symbol, Table, Vararg,
)  # fmt: skip
from stormgen.lua.queries import string_of
from stormgen.optimize.rewrite.tree import head


class Unfit(Exception):
    """The code cannot go in a helper."""


class Hole(NamedTuple):
    nodes: list[Expr]
    position: int

    @property
    def node(self) -> Expr:
        return self.nodes[self.position]


class Shape:
    """Code with the same `key` differs only in its holes, which are in the order of evaluation.

    Adding code raises Unfit if it means something else in another function: a function literal,
    `...`, or one of the `shared` locals, which closures capture.
    """

    def __init__(self, shared: set[Symbol]) -> None:
        self.key: list[object] = []
        self.holes: list[Hole] = []
        self.fixed: list[Expr] = []  # the nodes that are part of the shape
        self.conditional: set[Expr] = set()  # the holes' nodes that `and` or `or` may skip
        self._shared = shared

    def add_node(self, node: Expr, depth: float = math.inf, certain: bool = True) -> None:
        """Make a node part of the shape. Whatever is `depth` levels below it is a hole."""
        self.key.append((head(node), node.callees) if isinstance(node, Call) else head(node))
        self.fixed.append(node)
        self.add_operands(node.args, node, depth, certain)

    def add_operands(
        self, nodes: list[Expr], parent: Expr | None, depth: float = math.inf, certain: bool = True
    ) -> None:
        for position, node in enumerate(nodes):
            certain = certain and not (position and isinstance(parent, Logic))
            if isinstance(node, (Function, Vararg)):
                raise Unfit
            if (node.args and depth > 1) or _is_fixed(parent, position, node):
                self.add_node(node, depth - 1, certain)
            else:
                self.key.append(None)
                self.add_hole(nodes, position)
                if not certain:
                    self.conditional.add(node)

    def add_hole(self, nodes: list[Expr], position: int) -> None:
        if isinstance(node := nodes[position], Name) and node.symbol in self._shared:
            raise Unfit
        self.holes.append(Hole(nodes, position))


def _is_fixed(parent: Expr | None, position: int, node: Expr) -> bool:
    """Whether an operand cannot be passed as an argument, or names a function or a field."""
    if isinstance(node, (Table, NoKey)) or (isinstance(node, Many) and node.spread):
        return True
    if isinstance(parent, Call):
        return not position and (
            parent.method or (isinstance(node, Name) and not node.symbol.local)
        )
    is_key = position % 2 == 0 if isinstance(parent, Table) else position == 1
    return is_key and isinstance(parent, (Table, Index)) and string_of(node) is not None
