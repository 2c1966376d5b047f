"""Move an assignment that ends in a numeral away from `end`, `else` and `for`, which cannot touch
it: `a=b c=0 end` becomes `c=0a=b end`.

Safe where it passes nothing that it conflicts with. It moves only up, and holds no call of the
script's, because no analysis has seen the constants that are named at the top of the script.
"""

from stormgen.lua.nodes import (
    Assign, Block, Break, Do, Function, GenericFor, Local, NumericFor, Operation, Stmt,
)  # fmt: skip
from stormgen.lua.queries import number_of
from stormgen.lua.walk import expressions
from stormgen.optimize.analysis.effects import LEAVES
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.rewrite.sinking import Sinker
from stormgen.optimize.rewrite.tree import script_calls

_FARTHEST = 6  # statements
_CLINGING = (NumericFor, GenericFor, Do, Break)  # these start with a hexadecimal digit


def order_statements(facts: Facts) -> Changes:
    sinker, changed = Sinker(facts.effects), False
    for block in facts.blocks():
        is_closed = block is not facts.program.chunk.body
        for position in range(1, len(block)):
            is_last = position == len(block) - 1
            clings = is_closed if is_last else isinstance(block[position + 1], _CLINGING)
            if clings and _ends_in_numeral(block[position]):
                changed |= _move_away(block, position, sinker)
    return Changes(changed)


def _ends_in_numeral(stmt: Stmt) -> bool:
    last = stmt.exprs[-1] if isinstance(stmt, Assign) else None
    while isinstance(last, Operation):
        last = last.args[-1]
    return number_of(last) is not None


def _move_away(block: Block, position: int, sinker: Sinker) -> bool:
    """Move up the run of such assignments that ends here, past the statement before it."""
    start = position
    while start and position - start < _FARTHEST and _ends_in_numeral(block[start]):
        start -= 1
    other, run = block[start], block[start + 1 : position + 1]
    if _ends_in_numeral(other) or isinstance(other, _CLINGING) or sinker.total(other) & LEAVES:
        return False
    if isinstance(other, Local) and any(isinstance(node, Function) for node in expressions(run)):
        return False  # which may mention the local
    for stmt in run:
        if sinker.effects.conflict(sinker.total(stmt), sinker.total(other)):
            return False
        if script_calls(stmt.targets + stmt.exprs):
            return False
    block[start : position + 1] = [*run, other]
    return True
