"""Proof that a script cannot run away, so that a batch need not count its instructions."""

import math
from functools import lru_cache

from stormgen.lua.lexer import LuaSyntaxError
from stormgen.lua.nodes import Binary, Block, Call, Expr, Function, Goto, Loop, Stmt
from stormgen.lua.parser import parse
from stormgen.lua.queries import turns_of
from stormgen.lua.walk import subexpressions
from stormgen.optimize.analysis.facts import Facts
from stormgen.optimize.analysis.program import Program
from stormgen.optimize.analysis.values import BIT, BUILTINS

_MOST_WORK = 100_000  # nodes of the tree that one callback may evaluate

# These make no string, call nothing of the script's, and never take long.
_QUICK = ("math.", "input.", "output.", "property.getNumber", "property.getBool")
_MAY_TAKE_LONG = BUILTINS & ~sum(bit for name, bit in BIT.items() if name.startswith(_QUICK))


@lru_cache(maxsize=4)
def always_terminates(text: bytes) -> bool:
    """Whether every callback is sure to end at once. False is always safe.

    That holds for arithmetic with no recursion, and with loops only between small constants.
    """
    try:
        program = Program(parse(text))
        # The second analysis tells apart the uses of a name, which a minified script shares out.
        if Facts(program, first=True).compares_closures:
            return False
        work: dict[Function, float] = {}
        for function in Facts(program).functions:  # callees first, unless they are recursive
            work[function] = _work_of_block(function.body, work)
            if work[function] > _MOST_WORK and function is not program.game:
                return False
    except (LuaSyntaxError, RecursionError):
        return False
    return True


def _work_of_block(block: Block, known: dict[Function, float]) -> float:
    """The most nodes that it evaluates, with both sides of every branch taken."""
    total = 1.0
    for stmt in block:
        total += sum(_work_of(node, known) for node in subexpressions(stmt.targets + stmt.exprs))
        total += _turns(stmt) * (1 + sum(_work_of_block(each, known) for each in stmt.blocks))
    return total


def _work_of(node: Expr, known: dict[Function, float]) -> float:
    if isinstance(node, Call):
        if node.args[0].value & _MAY_TAKE_LONG:
            return math.inf
        return 1 + sum(known.get(callee, math.inf) for callee in node.callees)
    return math.inf if isinstance(node, Binary) and node.op == ".." else 1


def _turns(stmt: Stmt) -> float:
    """The most times that a statement runs its blocks."""
    if (turns := turns_of(stmt)) is not None:
        return turns
    return math.inf if isinstance(stmt, Loop | Goto) else 1
