"""Turn an `if` that only makes calls into an expression whose value is thrown away.

Always safe. A table constructor holds several calls in order, and counts as true.
"""

from stormgen.lua.nodes import Expr, If, Invoke, Many, Stmt, Symbol
from stormgen.optimize.emit.pricing import block_size
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.rewrite.conditions import negated
from stormgen.optimize.rewrite.discarding import is_discarded
from stormgen.optimize.rewrite.tree import Census, assign, logic, table_of

_MOST = 8  # calls in a branch: past this, the commas cost more than the keywords
_DEEPEST = 20  # Lua limits nesting


def guard_calls(facts: Facts) -> Changes:
    census = Census(facts.functions)
    depths: dict[Stmt, int] = {}

    def is_effect(stmt: Stmt) -> bool:
        return isinstance(stmt, Invoke) or is_discarded(stmt, census)

    for block in facts.blocks():
        for position, stmt in enumerate(block):
            inner = [each for branch in stmt.blocks for each in branch]
            is_short = 0 < len(inner) <= 2 * _MOST
            if not (isinstance(stmt, If) and is_short and all(map(is_effect, inner))):
                continue
            depth = 1 + max(depths.get(each, 0) for each in inner)
            options = [assign(Symbol(""), each) for each in _expressions(stmt)]
            best = min([stmt, *options], key=lambda each: block_size([each]))
            if best is not stmt and depth <= _DEEPEST:
                block[position], depths[best] = best, depth
    return Changes(bool(depths))


def _expressions(stmt: If) -> list[Expr]:
    test, opposite = stmt.exprs[0], negated(stmt.exprs[0], truth=True)
    then, otherwise = ([each.exprs[0] for each in block] for block in stmt.blocks)
    if not then:
        test, opposite, then, otherwise = opposite, test, otherwise, then
    if not otherwise:
        return [logic("and", test, _one(then)), logic("or", opposite, _one(then))]
    return [
        logic("or", logic("and", test, _table(then)), _one(otherwise)),
        logic("or", logic("and", opposite, _table(otherwise)), _one(then)),
    ]


def _one(values: list[Expr]) -> Expr:
    return values[0] if len(values) == 1 else _table(values)


def _table(values: list[Expr]) -> Expr:
    last = values[-1]
    if isinstance(last, Many):
        last.single = True  # as good as true, since no one reads the table
    return table_of(values, values[0].line)
