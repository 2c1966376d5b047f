"""The pattern of a statement: what is left when its constants and variables are taken out."""

from collections.abc import Iterable
from typing import NamedTuple, cast

from stormgen.lua.nodes import (
    Break, Call, Const, Constant, Expr, Function, GenericFor, Index, Labelled, Name, Stmt, Table,
    Vararg,
)  # fmt: skip
from stormgen.lua.walk import statements
from stormgen.optimize.rewrite.shapes import Hole
from stormgen.optimize.rewrite.tree import head


class Pattern(NamedTuple):
    """Statements with the same `key` differ only in their holes."""

    key: tuple[object, ...]
    constants: list[Hole]
    names: list[Hole]


def pattern_of(stmt: Stmt) -> Pattern | None:
    """None if it would mean something else in a loop, or holds a function literal or `...`."""
    key: list[object] = []
    constants, names = [], []
    for each in statements([stmt]):
        if isinstance(each, (Break, Labelled)):
            return None
        key += type(each), len(each.targets), len(each.exprs), *map(len, each.blocks)
        key += each.step.callees if isinstance(each, GenericFor) else ()
        lists: list[tuple[Expr | None, list[Expr]]] = [(None, each.targets), (None, each.exprs)]
        for parent, nodes in lists:
            for at, node in enumerate(nodes):
                if isinstance(node, Const) and _may_vary(node, parent, at):
                    key.append(Const)
                    constants.append(Hole(nodes, at))
                elif isinstance(node, Name) and _is_operand(node, parent, at):
                    key.append(Name)
                    names.append(Hole(nodes, at))
                elif isinstance(node, (Function, Vararg)):
                    return None
                else:
                    key.append(head(node))
                    lists.append((node, node.args))
    return Pattern(tuple(key), constants, names)


def constants_in(holes: Iterable[Hole]) -> list[Constant]:
    return [cast(Const, hole.node).constant for hole in holes]


def _may_vary(node: Const, parent: Expr | None, at: int) -> bool:
    """Not nil, a constructor's key, or the name of a field or a method."""
    if isinstance(parent, Table) and at % 2 == 0:
        return False
    is_field = isinstance(parent, Index) and at == 1 and isinstance(node.constant, bytes)
    return node.constant is not None and not is_field


def _is_operand(node: Name, parent: Expr | None, at: int) -> bool:
    """Not the function that is called, a name of the game's, or one that Lua reads late."""
    return not ((isinstance(parent, Call) and at == 0) or node.symbol.name or node.late)
