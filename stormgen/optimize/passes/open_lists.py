"""Use what is known of a list: `table.unpack{a,b}` becomes `a,b`, and `#t` a number.

Safe for a list without `nil`, whose items no statement adds to or takes away.
"""

from stormgen.lua.nodes import Assign, Call, Expr, Index, Name, Return, Unary
from stormgen.optimize.analysis.library import is_call_of
from stormgen.optimize.analysis.lists import Lengths, items_of
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.rewrite.tree import clone, noted

_MOST_ITEMS = 40  # each takes one of Lua's registers
_DOUBT = 60  # characters: the list itself may then go. This also limits the items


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
    if not (is_call_of(call, "table.unpack") and call.spread and len(call.args) == 2):
        return None
    table = call.args[1]
    if items := items_of(table):
        return items if len(items) <= _MOST_ITEMS else None
    length = lengths.of(table) if isinstance(table, Name) else None
    if not length:
        return None
    gain = len("u(t),") - length * len("t[1],")
    if not facts.wants("unpack", call, gain, _DOUBT):
        return None
    keys = [facts.program.constant(key + 1, call.line) for key in range(length)]
    return [noted(Index([clone(table), key], call.line), call.value) for key in keys]
