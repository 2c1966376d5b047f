"""Read a row of items at once: `a=t[1]b=t[2]c=t[3]` becomes `a,b,c=table.unpack(t,1,3)`, and
likewise at the end of a call's arguments.

Safe where `t` is a variable that cannot be a string, and is not assigned before the row's end.
"""

from stormgen.lua.nodes import Assign, Block, Call, Expr, Index, Name
from stormgen.lua.queries import assigned, number_of
from stormgen.optimize.analysis.library import is_call_of
from stormgen.optimize.analysis.values import NIL, TABLE, only
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.rewrite.tree import same, spreading_call

_UNPACK = "table.unpack"
_FEWEST, _MOST = 3, 40  # items
_DOUBT = 6  # characters


def unpack_items(facts: Facts) -> Changes:
    calls = [node for node in facts.expressions() if isinstance(node, Call)]
    tails = {call: row for call in calls if len(row := _row(call.args[:0:-1], -1)) >= _FEWEST}
    runs = [(block, run) for block in facts.blocks() for run in _runs(block)]
    if not (tails or runs) or not facts.intact(_UNPACK):
        return Changes(tree=False)
    gain = sum(len(",t[1]") * len(row) - len(",u(t,1,3)") for row in tails.values())
    gain += sum(len("t[1]") * len(run) - len("u(t,1,3)") for _, run in runs)
    if not any(is_call_of(call, _UNPACK) for call in calls):
        gain -= len(_UNPACK) - 1 if len(tails) + len(runs) == 1 else len(f"u={_UNPACK} ")
    if not facts.wants("unpack items", facts.program.chunk, gain, _DOUBT):
        return Changes(tree=False)
    for call, row in tails.items():
        call.args[-len(row) :] = [_unpacking(row[::-1], facts)]
    for block, run in runs:
        start, values = block.index(run[0]), _unpacking([stmt.exprs[0] for stmt in run], facts)
        targets = [stmt.targets[0] for stmt in run]
        block[start : start + len(run)] = [Assign(targets, [values], (), run[0].line)]
    return Changes(tree=True, facts=True)


def _row(nodes: list[Expr], step: int) -> list[Expr]:
    """The first of these that are items of one list, each `step` further than the last."""
    row: list[Expr] = []
    for node in nodes[:_MOST]:
        if not isinstance(node, Index) or type(key := number_of(node.args[1])) is not int:
            break
        table = node.args[0]
        if not (isinstance(table, Name) and only(table.value, TABLE | NIL)):
            break
        if row and not (same(table, row[-1].args[0]) and key - step == number_of(row[-1].args[1])):
            break
        row.append(node)
    return row


def _runs(block: Block) -> list[Block]:
    """Assignments of a row's items, each to a variable of its own."""
    runs: list[Block] = [[]]
    for stmt in block:
        symbol, run = assigned(stmt), runs[-1]
        values = [node for each in (*run, stmt) for node in each.exprs]
        if not symbol or not _row(stmt.exprs, 1) or same(stmt.targets[0], stmt.exprs[0].args[0]):
            runs.append([])
        elif len(_row(values, 1)) == len(values) and symbol not in map(assigned, run):
            run.append(stmt)
        else:
            runs.append([stmt])
    return [run for run in runs if len(run) >= _FEWEST]


def _unpacking(row: list[Expr], facts: Facts) -> Call:
    (table, first), (_, last) = row[0].args, row[-1].args
    unpack = facts.program.builtin(_UNPACK, table.line)
    return spreading_call([unpack, table, first, last], row[0].value)
