"""Gather the constants in a sum: `(i-1)*4+1` becomes `i*4-3`, and `width/2-8-4` is `width/2-12`.

Safe for integers, which wrap around alike in any order. Other numbers must be so small, and have
so few binary places, that no step is rounded. Their sum keeps a constant, and so is never -0.0.
"""

from functools import cache, partial
from typing import NamedTuple

from stormgen.lua.nodes import Binary, Expr, Unary
from stormgen.lua.queries import EXACT_INTEGERS, is_small, number_of
from stormgen.lua.walk import subexpressions
from stormgen.optimize.analysis.ranges import Ranges
from stormgen.optimize.analysis.values import ANY_NUMBER, INT, NUMBER, only
from stormgen.optimize.emit.pricing import size
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.rewrite.tree import binary, has_late_read, noted

_LARGEST = 60  # nodes
_SIGNS = {"+": 1, "-": -1}


class _Term(NamedTuple):
    factor: int
    node: Expr


def regroup_sums(facts: Facts) -> Changes:
    ranges = cache(lambda: Ranges(facts))

    def regrouped(node: Expr) -> Expr | None:
        if not (isinstance(node, Binary) and node.op in ("+", "-", "*")):
            return None
        if not any(each.args for each in node.args) or not is_small([node], _LARGEST):
            return None
        is_integer = only(node.value, INT)
        terms = _expanded(node, 1) if is_integer else _chain(node)
        numbers = [f * number for f, each in terms if (number := number_of(each)) is not None]
        others = [term for term in terms if number_of(term.node) is None]
        total = sum(numbers)
        if not numbers or not others or not (is_integer or (total and len(numbers) > 1)):
            return None
        if not all(only(each.value, NUMBER) for _, each in terms):
            return None
        if max(abs(total), *(abs(factor) for factor, _ in terms)) >= EXACT_INTEGERS:
            return None
        if has_late_read(subexpressions([node])):
            return None
        new = noted(_sum(others, total, facts), node.value)
        if size(new) >= size(node):
            return None
        return new if is_integer or _is_exact(terms, ranges()) else None

    return Changes(facts.rewrite(regrouped))


def _expanded(node: Expr, factor: int) -> list[_Term]:
    """The terms of an integer, with its products multiplied out."""
    if isinstance(node, Unary) and node.op == "-":
        return _expanded(node.args[0], -factor)
    if isinstance(node, Binary):
        left, right = node.args
        if node.op in _SIGNS:
            return _expanded(left, factor) + _expanded(right, factor * _SIGNS[node.op])
        for inner, other in ((left, right), (right, left)) if node.op == "*" else ():
            if isinstance(number := number_of(other), int):
                return _expanded(inner, factor * number)
    return [_Term(factor, node)]


def _chain(node: Expr) -> list[_Term]:
    """The terms that are added one after another, without parentheses."""
    if isinstance(node, Binary) and node.op in _SIGNS:
        return [*_chain(node.args[0]), _Term(_SIGNS[node.op], node.args[1])]
    return [_Term(1, node)]


def _is_exact(terms: list[_Term], ranges: Ranges) -> bool:
    found = [ranges.of(node) for _, node in terms]
    return sum(each.size for each in found) < EXACT_INTEGERS >> max(each.places for each in found)


def _sum(terms: list[_Term], total: float, facts: Facts) -> Expr:
    """The terms in their order, with the constant last; or first, if that saves a minus sign."""
    numeral = partial(facts.program.constant, line=terms[0].node.line)

    def scaled(node: Expr, factor: int) -> Expr:
        return node if factor == 1 else binary("*", node, numeral(factor), ANY_NUMBER)

    result: Expr
    if terms[0].factor < 0 and total:
        result, total = numeral(total), 0
    else:
        result, terms = scaled(terms[0].node, terms[0].factor), terms[1:]
    for factor, node in terms:
        result = binary("-" if factor < 0 else "+", result, scaled(node, abs(factor)), ANY_NUMBER)
    if total:
        result = binary("-" if total < 0 else "+", result, numeral(abs(total)), ANY_NUMBER)
    return result
