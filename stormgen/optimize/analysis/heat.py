"""A guess at how often each variable is used in a tick, for the passes that could cost time."""

from collections import Counter

from stormgen.lua.nodes import Block, Call, Function, GenericFor, Loop, Name, Stmt, Symbol, Unary
from stormgen.lua.queries import turns_of
from stormgen.lua.walk import subexpressions
from stormgen.optimize.analysis.program import TOP_LEVEL, Program

HOT = 800  # uses in a tick, at which a local is worth two characters more than a global
_TABLE_TURNS, _OTHER_TURNS = 6, 60  # of a loop whose bounds are not known
_MOST = 10**6


def heat(program: Program, functions: list[Function]) -> Counter[Symbol]:
    """`functions` has callees first."""
    runs: Counter[Function] = Counter()
    uses: Counter[Symbol] = Counter()
    for call, callback in program.entries.items():
        runs.update(call.callees if callback != TOP_LEVEL else ())

    def count(block: Block, times: int) -> None:
        for stmt in block:
            for node in subexpressions(stmt.targets + stmt.exprs):
                if isinstance(node, Name):
                    uses[node.symbol] += times
                elif isinstance(node, Call):
                    for callee in node.callees:
                        runs[callee] += times
            for inner in stmt.blocks:
                count(inner, min(times * _likely_turns(stmt, program), _MOST))

    for function in reversed(functions):
        if runs[function]:
            count(function.body, min(runs[function], _MOST))
    return uses


def _likely_turns(stmt: Stmt, program: Program) -> int:
    if not isinstance(stmt, Loop):
        return 1
    if (turns := turns_of(stmt, lambda each: program.constants.known.get(each.value))) is not None:
        return max(turns, 1)
    has_length = any(isinstance(n, Unary) and n.op == "#" for n in subexpressions(stmt.exprs))
    return _TABLE_TURNS if has_length or isinstance(stmt, GenericFor) else _OTHER_TURNS
