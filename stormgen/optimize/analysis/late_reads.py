"""In `a + f()`, Lua reads a local `a` after `f` has run. Any other operand is evaluated in order.

That only matters if `f` assigns `a`. The source's own such reads stay where they are, since they
conflict with the call. Rewrites may leave new ones, which are put back in order at the end.
"""

from collections.abc import Iterator
from typing import NamedTuple

from stormgen.lua.nodes import Binary, Call, Expr, Function, Index, Logic, Name, Table
from stormgen.lua.queries import literal_truth
from stormgen.lua.walk import statements, subexpressions


class LateRead(NamedTuple):
    nodes: list[Expr]
    position: int
    name: Name
    calls: list[Call]  # to its right


def late_reads(function: Function) -> Iterator[LateRead]:
    """The operands that are read after a call, if their variables are locals."""
    for stmt in statements(function.body):
        whole = stmt.targets + stmt.exprs
        places = [(each.args, at, whole) for each in stmt.targets for at in range(len(each.args))]
        for node in subexpressions(whole):
            if isinstance(node, Binary | Index | Table):
                args = node.args
                places += [(args, at, args[at + 1 : at + 2]) for at in range(0, len(args), 2)]
        for nodes, position, right in places:
            if (name := _bare_name(nodes[position])) and any(each.args for each in right):
                calls = [each for each in subexpressions(right) if isinstance(each, Call)]
                if calls:
                    yield LateRead(nodes, position, name, calls)


def _bare_name(node: Expr) -> Name | None:
    """Lua compiles `true and a` and `nil or a` as just `a`."""
    while isinstance(node, Logic) and literal_truth(node.args[0]) == (node.op == "and"):
        node = node.args[1]
    return node if isinstance(node, Name) else None
