"""Make a loop over a list of calls whose first arguments count up, as in setting a row of outputs.

The second arguments go in the list, and so are all evaluated first. Each must then have no effect,
raise no error, not be changed by the calls, and not be nil, which ends a list.
"""

from itertools import pairwise

from stormgen.lua.nodes import (
    Block, Call, Expr, GenericFor, Invoke, Name, NoKey, Stmt, Symbol, Table,
)  # fmt: skip
from stormgen.lua.queries import number_of, spreads
from stormgen.optimize.analysis.values import ANY_INT, ANYTHING, NIL, TABLE
from stormgen.optimize.emit.pricing import block_size
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.rewrite.tree import binary, call_of, clone, noted, same

_FEWEST = 4  # calls
_LARGEST_START = 999
_COST_OF_IPAIRS = 3  # it is priced as one letter, but may have no alias


def roll_calls(facts: Facts) -> Changes:
    changed = False
    for block in facts.blocks():
        starts = [at for at, stmt in enumerate(block) if not (at and _follows(block[at - 1], stmt))]
        result: Block = []
        for calls in (block[start:stop] for start, stop in pairwise([*starts, len(block)])):
            result += _rolled(calls, facts) if len(calls) >= _FEWEST else calls
        changed |= len(result) < len(block)
        block[:] = result
    return Changes(changed, facts=changed)


def _number(stmt: Stmt) -> int | None:
    call = stmt.exprs[0] if isinstance(stmt, Invoke) else None
    if not isinstance(call, Call) or len(call.args) != 3 or spreads(call.args) or call.callees:
        return None
    first = number_of(call.args[1])
    is_whole = isinstance(first, int) and 0 < first < _LARGEST_START
    return int(first or 0) if is_whole and isinstance(call.args[0], Name) else None


def _follows(first: Stmt, second: Stmt) -> bool:
    number = _number(first)
    is_next = number is not None and _number(second) == number + 1
    return is_next and same(first.exprs[0].args[0], second.exprs[0].args[0])


def _rolled(calls: Block, facts: Facts) -> Block:
    """The calls, with their longest fit part as a loop if that is shorter."""
    effects, made = facts.effects, facts.effects.own(calls[0].exprs[0])
    best = part = range(0)
    for at, stmt in enumerate(calls):
        effect = effects.of(value := stmt.exprs[0].args[2])
        is_fit = effects.repeatable(effect) and not effects.conflict(effect, made)
        part = (
            range(part.start if part else at, at + 1)
            if is_fit and not value.value & NIL
            else range(0)
        )
        best = max(best, part, key=len)
    if len(best) < _FEWEST or not facts.intact("ipairs"):
        return calls
    rolled = [
        *calls[: best.start],
        _loop(calls[best.start : best.stop], facts),
        *calls[best.stop :],
    ]
    return rolled if block_size(rolled) + _COST_OF_IPAIRS < block_size(calls) else calls


def _loop(calls: Block, facts: Facts) -> Stmt:
    program, line = facts.program, calls[0].line
    callee, first = calls[0].exprs[0].args[0], _number(calls[0]) or 0
    index, item = (noted(Name(Symbol("", local=True), line), each) for each in (ANY_INT, ANYTHING))
    channel: Expr = clone(index)
    if first > 1:
        channel = binary("+", channel, program.constant(first - 1, line), ANY_INT)
    values = [part for stmt in calls for part in (NoKey([]), stmt.exprs[0].args[2])]
    items = call_of([program.builtin("ipairs", line), noted(Table(values, line), TABLE)], ANYTHING)
    items.spread, items.single = True, False
    body = Invoke((), [call_of([callee, channel, clone(item)], ANYTHING)], (), line)
    return GenericFor([index, item], [items], [[body]], line)
