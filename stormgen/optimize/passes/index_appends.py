"""Use a loop's counter for the end of a new list: in `t={}for i=1,n do t[#t+1]=v end`, the key
becomes `i`.

Safe where every turn adds just one item, which is not nil, and nothing else changes the list.
"""

from stormgen.lua.nodes import (
    Assign, Binary, Call, Expr, GenericFor, Goto, Index, Invoke, Name, NumericFor, Stmt, Symbol,
    Table, Unary,
)  # fmt: skip
from stormgen.lua.queries import assigned, number_of, spreads, symbols_of
from stormgen.lua.walk import expressions, statements
from stormgen.optimize.analysis.library import is_call_of
from stormgen.optimize.analysis.values import ANY_INT, NIL
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.rewrite.sinking import Sinker
from stormgen.optimize.rewrite.tree import binary, clone, noted, same

_FARTHEST = 8  # statements between the constructor and the loop
_LARGEST_SHIFT = 9  # from the counter to the key, which is then no longer than `#t+1`


def index_appends(facts: Facts) -> Changes:
    changed = False
    for block in facts.blocks():
        for position, loop in enumerate(block):
            if (start := _first_count(loop)) is None:
                continue
            body, earlier = loop.blocks[0], block[max(position - _FARTHEST, 0) : position]
            for at, stmt in enumerate(body):
                if not (found := _appended(stmt)):
                    continue
                table, item = found
                if not isinstance(table, Name) or item.value & NIL:
                    continue
                symbol, mentions = table.symbol, 2 if isinstance(stmt, Assign) else 1
                if _is_new(symbol, earlier, facts) and _is_alone(symbol, mentions, loop, facts):
                    target = Index([table, _place(loop, start, facts)], stmt.line)
                    body[at], changed = Assign([target], [item], (), stmt.line), True
    return Changes(changed, facts=changed)


def _first_count(loop: Stmt) -> int | None:
    """Where its first variable starts, if that goes up by one on each turn."""
    if isinstance(loop, NumericFor) and len(loop.exprs) == 2:
        start = number_of(loop.exprs[0])
        return start if isinstance(start, int) and abs(start - 1) <= _LARGEST_SHIFT else None
    if isinstance(loop, GenericFor) and is_call_of(call := loop.exprs[0], "ipairs"):
        return 1 if call.spread else None
    return None


def _appended(stmt: Stmt) -> tuple[Expr, Expr] | None:
    """The list and the item, in `t[#t+1]=v` or `table.insert(t,v)`."""
    match stmt:
        case Invoke(exprs=[Call(args=[_, table, value]) as call]):
            is_insert = is_call_of(call, "table.insert") and not spreads([value])
            return (table, value) if is_insert else None
        case Assign(targets=[Index(args=[table, key])], exprs=[value]):
            return (table, value) if _is_after_end(key, table) else None
    return None


def _is_after_end(key: Expr, table: Expr) -> bool:
    match key:
        case Binary(op="+", args=[Unary(op="#", args=[measured]), one]):
            return same(measured, table) and number_of(one) == 1
    return False


def _is_new(symbol: Symbol, earlier: list[Stmt], facts: Facts) -> bool:
    """Whether the last of these statements that uses the variable gives it an empty table."""
    sinker = Sinker(facts.effects)
    for stmt in reversed(earlier):
        if sinker.total(stmt) & facts.effects.variable(symbol):
            value = stmt.exprs[0] if assigned(stmt) is symbol else None
            return isinstance(value, Table) and not value.args
    return False


def _is_alone(table: Symbol, mentions: int, loop: Stmt, facts: Facts) -> bool:
    """Whether nothing else in the loop can reach the list, skip a turn or change the counter."""
    stmts, nodes, effects = statements([loop]), expressions([loop]), facts.effects
    if symbols_of(nodes).count(table) > mentions:
        return False
    calls = [node for node in nodes if isinstance(node, Call)]
    calls += [stmt.step for stmt in stmts if isinstance(stmt, GenericFor)]
    if any(effects.own(call) & effects.variable(table) for call in calls):
        return False
    counter = symbols_of(loop.targets)[0]
    written = symbols_of(target for stmt in stmts[1:] for target in stmt.targets)
    is_set = counter in facts.variables.shared or counter in written
    return not is_set and not any(isinstance(stmt, Goto) for stmt in stmts)


def _place(loop: Stmt, start: int, facts: Facts) -> Expr:
    counter = noted(clone(loop.targets[0]), ANY_INT)
    shift = facts.program.constant(abs(start - 1), loop.line)
    return counter if start == 1 else binary("+" if start < 1 else "-", counter, shift, ANY_INT)
