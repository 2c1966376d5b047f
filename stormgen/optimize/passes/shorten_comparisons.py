"""Compare with a one-character operator: `n>=30` becomes `n>29`, and `n==0` becomes `n<1`.

The first is safe for a whole number. The second needs one that is never below 0 either, or whose
lower values the `if` before an `elseif` has already taken.
"""

import math
from collections.abc import Iterator

from stormgen.lua.literals import literal
from stormgen.lua.nodes import Binary, Expr, If, Name
from stormgen.lua.queries import EXACT_INTEGERS, number_of
from stormgen.optimize.analysis.ranges import Range, Ranges
from stormgen.optimize.analysis.values import NUMBER, only
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.rewrite.conditions import MIRRORED
from stormgen.optimize.rewrite.tree import same

_LONG_OPERATORS = ("<=", ">=", "==", "~=")


def shorten_comparisons(facts: Facts) -> Changes:
    tests = {node: sides for node in facts.expressions() if (sides := _sides(node))}
    if not tests:
        return Changes(tree=False)
    ranges = Ranges(facts)
    limits = {node: ranges.of(subject) for node, (subject, _, _) in tests.items()}
    for stmt in facts.statements():  # an `if` comes before its `elseif`
        following = stmt.blocks[1][:1] if isinstance(stmt, If) else []
        if following and isinstance(following[0], If):
            first, second = stmt.exprs[0], following[0].exprs[0]
            if first in tests and second in tests:
                subject, op, number = tests[first]
                if op == "==" and isinstance(subject, Name) and same(subject, tests[second][0]):
                    limits[second] = _without(limits[first], number)
    changed = False
    for node, (subject, op, number) in tests.items():
        assert isinstance(node, Binary)
        if op in ("==", "~=") and not only(subject.value, NUMBER):
            continue
        for new_op, bound in _alternatives(op, number, limits[node]):
            if len(literal(bound)) <= len(literal(number)):
                node.op, node.args[:] = new_op, (subject, facts.program.constant(bound, node.line))
                changed = True
                break
    return Changes(changed)


def _sides(node: Expr) -> tuple[Expr, str, float] | None:
    """A comparison with a numeral, turned so that the numeral is on the right."""
    if not (isinstance(node, Binary) and node.op in _LONG_OPERATORS):
        return None
    for (subject, other), op in ((node.args, node.op), (node.args[::-1], MIRRORED[node.op])):
        number = number_of(other)
        if number is not None and abs(number) < EXACT_INTEGERS:
            return subject, op, number
    return None


def _without(limits: Range, number: float) -> Range:
    if limits.places or number % 1:
        return limits
    return Range(limits.low + (number == limits.low), limits.high - (number == limits.high))


def _alternatives(op: str, number: float, limits: Range) -> Iterator[tuple[str, float]]:
    at_low, at_high = number == limits.low, number == limits.high
    if op == "~=" and (at_low or at_high):
        yield ">" if at_low else "<", number
    if limits.places:
        return
    if op == "<=" or (op == "==" and at_low):
        yield from (("<", each(math.floor(number) + 1)) for each in (int, float))
    if op == ">=" or (op == "==" and at_high):
        yield from ((">", each(math.ceil(number) - 1)) for each in (int, float))
