"""Move a branch that only sets variables to before the `if`, where the other branch sets them too:
`if c then f() x=1 else x=0 end` becomes `x=0 if c then f() x=1 end`.

Safe where the values have no effect, and neither the test nor the other branch can see them.
"""

from stormgen.lua.nodes import Block, Expr, If, Stmt, Symbol
from stormgen.lua.queries import assigned
from stormgen.optimize.analysis.effects import LEAVES
from stormgen.optimize.analysis.values import union
from stormgen.optimize.emit.pricing import block_size
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.rewrite.conditions import negated
from stormgen.optimize.rewrite.sinking import Sinker


def drop_else(facts: Facts) -> Changes:
    stmts = [each for each in facts.statements() if isinstance(each, If)]
    chained = {each.blocks[1][0] for each in stmts if len(each.blocks[1]) == 1}
    moved: dict[Stmt, Block] = {}
    for stmt in stmts:
        test, (then, otherwise) = stmt.exprs[0], stmt.blocks
        if not then or not otherwise or stmt in chained:
            continue
        if _can_go_first(otherwise, test, then, facts):
            moved[stmt], stmt.blocks = otherwise, [then, []]
        elif _can_go_first(then, test, otherwise, facts):
            turned = If((), [negated(test, truth=True)], [otherwise, []])
            if block_size([*then, turned]) < block_size([stmt]):
                moved[stmt], stmt.exprs, stmt.blocks = then, turned.exprs, turned.blocks
    for block in facts.blocks() if moved else ():
        block[:] = [each for stmt in block for each in (*moved.get(stmt, ()), stmt)]
    return Changes(bool(moved), facts=bool(moved))


def _can_go_first(branch: Block, test: Expr, other: Block, facts: Facts) -> bool:
    effects = facts.effects
    if not all(assigned(stmt) and not stmt.exprs[0].args for stmt in branch):
        return False
    if effects.conflict(union(map(effects.of_head, branch)), effects.of(test)):
        return False
    return all(_is_replaced(symbol, other, facts) for symbol in filter(None, map(assigned, branch)))


def _is_replaced(symbol: Symbol, block: Block, facts: Facts) -> bool:
    """Whether the block surely assigns the variable before anything reads it."""
    sinker, bit = Sinker(facts.effects), facts.effects.variable(symbol)
    for stmt in block:
        if assigned(stmt) is symbol:
            return not facts.effects.of(stmt.exprs[0]) & bit
        if sinker.total(stmt) & (bit | LEAVES):
            break
    return False
