"""Make a loop over a list of calls whose first arguments count up, as in setting a row of outputs.

The second arguments go in the list, and so are all evaluated first. Each must then have no effect,
raise no error, and not be changed by the calls.
"""

from itertools import pairwise

from stormgen.lua.nodes import (
    Block, Call, Expr, GenericFor, Index, Invoke, Name, NumericFor, Stmt, Symbol,
)  # fmt: skip
from stormgen.lua.queries import number_of, spreads, symbols_of
from stormgen.optimize.analysis.values import ANY_INT, ANYTHING, NIL
from stormgen.optimize.emit.pricing import block_size
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.rewrite.tree import (
    assign, binary, call_of, clone, noted, read, same, spreading_call, table_of,
)  # fmt: skip

_FEWEST = 4  # calls
_LARGEST_START = 999
_USES_FOR_AN_ALIAS = 2
_DOUBT = 8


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
        effect = effects.of(stmt.exprs[0].args[2])
        is_fit = effects.repeatable(effect) and not effects.conflict(effect, made)
        part = range(part.start if part else at, at + 1) if is_fit else range(0)
        best = max(best, part, key=len)
    if len(best) < _FEWEST:
        return calls
    fit = calls[best.start : best.stop]
    loop = _loop(fit, facts)
    is_wanted = facts.wants("list of calls", fit[0], block_size(fit) - block_size(loop), _DOUBT)
    return [*calls[: best.start], *loop, *calls[best.stop :]] if is_wanted else calls


def _iterator(facts: Facts) -> str | None:
    """`ipairs` or `pairs`, if the script uses one so often that it will have an alias."""
    names = [symbol.name for symbol in symbols_of(facts.expressions())]
    name = max(("ipairs", "pairs"), key=names.count)
    return name if names.count(name) >= _USES_FOR_AN_ALIAS and facts.intact(name) else None


def _loop(calls: Block, facts: Facts) -> Block:
    """An iterator would pass over nil."""
    program, line = facts.program, calls[0].line
    callee, first = calls[0].exprs[0].args[0], _number(calls[0]) or 0
    index, item = (noted(Name(Symbol("", local=True), line), each) for each in (ANY_INT, ANYTHING))
    channel: Expr = clone(index)
    if first > 1:
        channel = binary("+", channel, program.constant(first - 1, line), ANY_INT)
    values = [stmt.exprs[0].args[2] for stmt in calls]
    listed = table_of(values, line)

    def body(value: Expr) -> list[Block]:
        return [[Invoke((), [call_of([callee, channel, value], ANYTHING)], (), line)]]

    if not any(each.value & NIL for each in values) and (iterator := _iterator(facts)):
        items = spreading_call([program.builtin(iterator, line), listed], ANYTHING)
        return [GenericFor([index, item], [items], body(clone(item)), line)]
    symbol, bounds = Symbol(""), [program.constant(each, line) for each in (1, len(calls))]
    value = Index([read(symbol, listed), clone(index)], line)
    return [assign(symbol, listed), NumericFor([index], bounds, body(value), line)]
