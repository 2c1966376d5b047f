"""Giving `x`, `x + 2` and `x - 3` one pattern, in a drawing that is placed by a variable."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from stormgen.lua.nodes import Binary, Expr, Invoke, Name, Symbol
from stormgen.lua.queries import EXACT_INTEGERS, number_of
from stormgen.optimize.analysis.values import ANY_NUMBER, INT, NUMBER, only
from stormgen.optimize.passes import Facts
from stormgen.optimize.rewrite.shapes import Hole
from stormgen.optimize.rewrite.tree import binary

_FEWEST = 20  # offsets from one variable


@contextmanager
def offsets_alike(facts: Facts) -> Iterator[None]:
    """Spell such arguments with one operator. Afterwards, those whose constants are still there
    get their own spelling back.

    `x - 0` is always `x`, but `x + 0` is not if `x` is -0.0. Any other offset can change its sign.
    """
    uses: defaultdict[Symbol, list[tuple[Hole, Name, str, float]]] = defaultdict(list)
    for stmt in facts.statements():
        nodes = stmt.exprs[0].args if isinstance(stmt, Invoke) else []
        for at, node in enumerate(nodes[1:], 1):
            is_sum = isinstance(node, Binary) and node.op in ("+", "-")
            name, offset = (node.args[0], number_of(node.args[1])) if is_sum else (node, 0)
            if isinstance(name, Name) and offset is not None and only(name.value, NUMBER):
                op = node.op if isinstance(node, Binary) else ""
                uses[name.symbol].append((Hole(nodes, at), name, op, offset))
    respelt: list[tuple[Hole, Expr, Expr, Expr]] = []
    for found in uses.values():
        if sum(bool(op) for _, _, op, _ in found) < _FEWEST:
            continue
        fixed = {op for _, name, op, offset in found if not offset and not only(name.value, INT)}
        wanted = "-" if fixed and "+" not in fixed else "+"
        for hole, name, op, offset in found:
            is_exact = offset or only(name.value, INT) or (op, wanted) == ("", "-")
            if op != wanted and is_exact and abs(offset) < EXACT_INTEGERS:
                constant = facts.program.constant(-offset, name.line)
                new = binary(wanted, name, constant, ANY_NUMBER)
                respelt.append((hole, hole.node, new, constant))
                hole.nodes[hole.position] = new
    yield
    for (nodes, at), old, spelt, given in respelt:
        if spelt.args[1] is given:
            nodes[at] = old
