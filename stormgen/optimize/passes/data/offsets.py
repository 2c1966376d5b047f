"""Giving `x`, `x + 2` and `x - 3` one pattern, in a drawing that is placed by a variable.

Likewise `w / 2` and `w * 0.3`, in one that is scaled.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from stormgen.lua.nodes import Binary, Call, Const, Expr, Invoke, Name
from stormgen.lua.queries import EXACT_INTEGERS, number_of, spreads, symbols_of
from stormgen.lua.walk import subexpressions
from stormgen.optimize.analysis.values import ANY_NUMBER, INT, NIL, NUMBER, only
from stormgen.optimize.passes import Facts
from stormgen.optimize.passes.data.runs import kind_of
from stormgen.optimize.rewrite.shapes import Hole
from stormgen.optimize.rewrite.tree import binary, head

_FEWEST = 10  # sums or products, in one argument of the calls of one function
_SIGNS = ("+", "-")
_EXACT_DIVISORS = (2, 4, 8)  # dividing by these is multiplying by their reciprocals

_Spelling = tuple[Hole, str, Expr, float]  # a place, and the operator and operands to put there


@contextmanager
def offsets_alike(facts: Facts) -> Iterator[None]:
    """Spell such arguments with one operator. Afterwards, those whose operands are still there
    get their own spelling back."""
    columns: defaultdict[object, list[Hole]] = defaultdict(list)
    for stmt in facts.statements():
        nodes = stmt.exprs[0].args if isinstance(stmt, Invoke) else []
        for at, node in enumerate(nodes[1:], 1):
            if not isinstance(node, Const):
                columns[kind_of(stmt), at].append(Hole(nodes, at))
    respelt: list[tuple[Hole, Expr, Expr, list[Expr]]] = []
    for holes in columns.values():
        for hole, op, base, number in list(_as_sums(holes)) or list(_as_products(holes)):
            new = binary(op, base, facts.program.constant(number, base.line), ANY_NUMBER)
            respelt.append((hole, hole.node, new, list(new.args)))
            hole.nodes[hole.position] = new
    yield
    for (nodes, at), old, spelt, operands in respelt:
        if spelt.args == operands:
            nodes[at] = old


def _taken_apart(node: Expr, ops: tuple[str, ...]) -> tuple[Expr, str, float]:
    """`x + 2` as `x`, "+" and 2. What is no such operation has "" and 0."""
    if isinstance(node, Binary) and node.op in ops:
        number = number_of(node.args[1])
        if number is not None:
            return node.args[0], node.op, number
    return node, "", 0


def _as_sums(holes: list[Hole]) -> Iterator[_Spelling]:
    """`x - 0` is `x` for any number, but `x + 0` is not if `x` is -0.0. Any other offset can
    change its sign.

    Beside a zero that the source has, `x` gets none: one loop might stand for both, and then get
    the spelling `x` back.
    """
    parts = [(hole, *_taken_apart(hole.node, _SIGNS)) for hole in holes]
    sums = [(hole, base, op, offset) for hole, base, op, offset in parts if op]
    if len(sums) < _FEWEST:
        return
    zeros = {op for _, _, op, offset in sums if not offset}
    origins = set() if zeros else {head(base) for _, base, _, _ in sums}
    bare = [hole for hole, base, op, _ in parts if not op and head(base) in origins]
    bare = list(filter(_can_add_to, bare))
    wanted = "-" if zeros == {"-"} or not all(only(h.node.value, INT) for h in bare) else "+"
    for hole, base, op, offset in sums:
        if op != wanted and 0 < abs(offset) < EXACT_INTEGERS:
            yield hole, wanted, base, -offset
    for hole in bare:
        yield hole, wanted, hole.node, 0


def _can_add_to(hole: Hole) -> bool:
    """It may be nil, as a variable that `onTick` sets is, if the call would then fail anyway."""
    node = hole.node
    if not (isinstance(node, Name) and only(node.value, NUMBER | NIL)):
        return only(node.value, NUMBER) and not spreads([node])
    parts = subexpressions(hole.nodes)
    added_to = [base for base, op, _ in (_taken_apart(n, _SIGNS) for n in hole.nodes) if op]
    fails = node.symbol in symbols_of(added_to) and not any(isinstance(n, Call) for n in parts)
    return fails or not node.value & NIL


def _as_products(holes: list[Hole]) -> Iterator[_Spelling]:
    parts = [_taken_apart(hole.node, ("*", "/")) for hole in holes]
    if sum(op == "*" for _, op, _ in parts) >= _FEWEST:
        for hole, (base, op, number) in zip(holes, parts, strict=True):
            if op == "/" and number in _EXACT_DIVISORS:
                yield hole, "*", base, 1 / number
