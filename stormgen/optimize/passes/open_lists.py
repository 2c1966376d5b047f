"""Use what is known of a list: `table.unpack{a,b}` becomes `a,b`, and `#t` a number.

Safe for a list without `nil`, whose items no statement adds to or takes away.
"""

from stormgen.lua.nodes import Assign, Call, Expr, Index, Name, Return, Unary
from stormgen.optimize.analysis.lists import Lengths, items_of
from stormgen.optimize.analysis.values import LIBRARY
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.rewrite.tree import clone, noted

_MOST_ITEMS = 40  # each takes one of Lua's registers


def open_lists(facts: Facts) -> Changes:
    if not any(site.is_measured for site in facts.heap.sites.values()):
        return Changes(tree=False)
    lengths, nodes = Lengths(facts.heap), facts.expressions()
    counted: dict[Expr, Expr] = {}
    for node in nodes:
        if isinstance(node, Unary) and node.op == "#" and facts.effects.pure(node):
            length = lengths.of(node.args[0])
            if length is not None:
                counted[node] = facts.program.constant(length, node.line)
    lists = [stmt.exprs for stmt in facts.statements() if isinstance(stmt, (Assign, Return))]
    lists += [node.args for node in nodes if isinstance(node, Call)]
    changed = False
    for values in lists:
        items = _unpacked(values[-1], lengths, facts) if values else None
        if items:
            values[-1:] = items
            changed = True
    changed |= facts.replace(counted)
    return Changes(changed, facts=changed)


def _unpacked(call: Expr, lengths: Lengths, facts: Facts) -> list[Expr] | None:
    """What stands for `table.unpack(list)` at the end of a list of values."""
    if not (isinstance(call, Call) and call.spread and len(call.args) == 2):
        return None
    callee, table = call.args
    if callee.value != LIBRARY["table.unpack"] or not facts.effects.pure(callee):
        return None
    items = items_of(table)
    length = lengths.of(table) if isinstance(table, Name) else items and len(items)
    if not length or length > _MOST_ITEMS:
        return None
    if items or not facts.wants("unpack", call, len("u(t)") - length * len("t[1],") + 1, 60):
        return items
    keys = [facts.program.constant(key + 1, call.line) for key in range(length)]
    return [noted(Index([clone(table), key], call.line), call.value) for key in keys]
