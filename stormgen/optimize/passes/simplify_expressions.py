"""Rewrite operations to shorter ones that give exactly the same, by what their operands can be.

No rule regroups floats, or changes a number's subtype or the sign of a zero. Those that can change
the sign of a NaN apply only in a script that never turns a float into text.
"""

import math

from stormgen.lua.grammar import PRIORITY
from stormgen.lua.literals import literal, wrap
from stormgen.lua.nodes import Binary, Const, Expr, If, Index, Logic, Repeat, Unary, While
from stormgen.lua.queries import EXACT_INTEGERS, is_small, number_of
from stormgen.optimize.analysis.operators import BITWISE, ORDERINGS
from stormgen.optimize.analysis.values import (
    BOOLEAN, FALSE, FALSY, FLOAT, INT, NIL, NUMBER, STRING, TRUE, TRUTHY, only,
)  # fmt: skip
from stormgen.optimize.emit.pricing import size
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.rewrite.conditions import choice, negated
from stormgen.optimize.rewrite.tree import binary, logic, logical_not, noted

_OPPOSITE = {"+": "-", "-": "+"}
_LARGEST = 100  # nodes, of a condition that is priced in another form


def simplify_expressions(facts: Facts) -> Changes:
    simplifier = Simplifier(facts)
    for stmt in facts.statements():
        for target in stmt.targets:
            simplifier.each(target.args)
        if isinstance(stmt, (If, While, Repeat)):
            stmt.exprs[0] = simplifier.expression(stmt.exprs[0], truth=True)
        else:
            simplifier.each(stmt.exprs)
    return Changes(simplifier.changed)


def _is_negation(node: Expr) -> bool:
    return isinstance(node, Unary) and node.op == "-" and only(node.args[0].value, NUMBER)


class Simplifier:
    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.pure = facts.effects.pure
        self.changed = False

    def each(self, nodes: list[Expr]) -> None:
        for position, node in enumerate(nodes):
            if node.args:
                nodes[position] = self.expression(node, False)

    def expression(self, node: Expr, truth: bool) -> Expr:
        """With `truth`, only whether the result counts as true matters."""
        args, new = node.args, None
        if isinstance(node, Logic):
            args[0] = self.expression(args[0], truth)
            args[1] = self.expression(args[1], truth)
            new = self.logic(node, truth)
        elif isinstance(node, Unary) and node.op == "not":
            args[0] = self.expression(args[0], True)
            new = negated(args[0], truth)
            if isinstance(new, Unary) and new.args[0] is args[0]:
                new = None
        else:
            self.each(args)
            if isinstance(node, Index):
                self.whole_key(node)
            elif isinstance(node, Binary) and node.op in ("==", "~="):
                new = self.equality(node, truth)
            elif isinstance(node, Binary):
                self.plain_operands(node)
                new = self.arithmetic(node)
            elif _is_negation(node) and _is_negation(args[0]):
                new = args[0].args[0]
        if new is None:
            return node
        self.changed = True
        return new

    def whole_key(self, node: Index) -> None:
        """`t[8.]` is `t[8]`."""
        key = number_of(node.args[1])
        if isinstance(key, float) and key.is_integer() and abs(key) < 1000:
            node.args[1] = self.constant(int(key), node)
            self.changed = True

    def plain_operands(self, node: Binary) -> None:
        """`(x-0)^2` is `x^2` even if `x` may be nil, since the outer operator then fails too."""
        for position, operand in enumerate(node.args):
            if not isinstance(operand, Binary):
                continue
            subject, constant = operand.args
            if not only(subject.value, NUMBER | FALSY):
                continue
            if position or not self.facts.effects.changes(self.facts.effects.of(node.args[1])):
                as_number = noted(Expr([]), subject.value & ~FALSY)
                if self.identity(operand.op, as_number, constant, operand.value) is as_number:
                    node.args[position], self.changed = subject, True

    def logic(self, node: Logic, truth: bool) -> Expr | None:
        """`and` or `or`, without an operand that decides nothing, or in a shorter form."""
        left, right = node.args
        stops, goes_on = (FALSY, TRUTHY) if node.op == "and" else (TRUTHY, FALSY)
        if not left.value & goes_on:
            return left
        if not left.value & stops and self.pure(left):
            return right
        if truth:
            is_neutral = not right.value & stops
        else:
            is_neutral = right.value in (NIL, FALSE, TRUE) and only(left.value, stops | right.value)
        if is_neutral and self.pure(right):
            return left
        if isinstance(right, Logic) and right.op == node.op:
            return logic(node.op, left, right)
        if node.op == "or" and isinstance(left, Logic) and left.op == "and":
            test, yes = left.args
            if not yes.value & FALSY and is_small([node], _LARGEST):
                other = choice(self.facts, test, yes, right, truth)
                return other if other and size(other) < size(node) else None
        are_negations = all(isinstance(each, Unary) and each.op == "not" for each in node.args)
        if truth and are_negations and is_small([node], _LARGEST):
            other = logical_not(negated(node, truth=True))
            return other if size(other) < size(node) else None
        return None

    def equality(self, node: Binary, truth: bool) -> Expr | None:
        subject, other = node.args[::-1] if isinstance(node.args[0], Const) else node.args
        if not isinstance(other, Const) or other.value not in (NIL, FALSE, TRUE):
            return self.shorter_constants(node)
        if other.value == TRUE and only(subject.value, BOOLEAN | NIL):
            wants_true = node.op == "=="
        elif subject.value & FALSY == other.value:
            wants_true = node.op == "~="
        else:
            return None
        if not wants_true:
            return negated(subject, truth)
        return subject if truth or only(subject.value, BOOLEAN) else None

    def arithmetic(self, node: Binary) -> Expr | None:
        left, right = node.args
        op, number, value = node.op, number_of(right), node.value
        if op == ".." and only(left.value | right.value, STRING):
            empty = self.facts.program.constants.value(b"")
            for kept, other in (node.args, node.args[::-1]):
                if isinstance(other, Const) and other.value == empty:
                    return kept
        if op in ("+", "*") and isinstance(right, Binary) and PRIORITY[right.op] == PRIORITY[op]:
            is_tighter = not isinstance(left, (Binary, Logic)) or PRIORITY[left.op] > PRIORITY[op]
            if is_tighter and self.can_swap(op, left, right):  # which saves the parentheses
                return binary(op, right, left, value)
        if op in ("+", "*") and number is None and number_of(left) is not None:
            left, right, number = right, left, number_of(left)
        if op in _OPPOSITE and number is not None and -EXACT_INTEGERS < number < 0:
            return binary(_OPPOSITE[op], left, self.constant(-number, right), value)
        if not only(left.value | right.value, NUMBER):
            return self.shorter_constants(node)
        return (
            self.identity(op, left, right, value)
            or self.subtraction(op, left, right, value)
            or self.regrouped(op, left, right, value)
            or self.shorter_constants(node)
        )

    def identity(self, op: str, left: Expr, right: Expr, value: int) -> Expr | None:
        """Operations with 0, 1 and -1, where the result has the left operand's subtype."""
        number, is_integer = number_of(right), only(left.value | right.value, INT)
        if not (only(left.value, FLOAT) or (isinstance(number, int) and op != "/")):
            return None
        if op in ("*", "/") and number == 1:
            return left
        if op in ("*", "/") and number == -1 and (is_integer or not self.facts.heap.shows_floats):
            return noted(Unary("-", [left], left.line), value)
        is_neutral = op in ("+", "-", "|") if is_integer else op == "-"  # -0.0 + 0 is 0.0
        return left if is_neutral and str(number) in ("0", "0.0") else None

    def subtraction(self, op: str, left: Expr, right: Expr, value: int) -> Expr | None:
        """`a + -b` and `-b + a` as `a - b`. An integer zero has no sign to flip, so `b` must be a
        float unless both are integers."""

        def flips(node: Expr) -> bool:
            return _is_negation(node) and (
                only(value, INT) or (only(node.value, FLOAT) and not self.facts.heap.shows_floats)
            )

        if op in _OPPOSITE and flips(right):
            return binary(_OPPOSITE[op], left, right.args[0], value)
        if op == "+" and flips(left) and self.can_swap(op, left, right):
            return binary("-", right, left.args[0], value)
        return None

    def can_swap(self, op: str, left: Expr, right: Expr) -> bool:
        return is_small([left, right]) and self.facts.can_swap(op, left, right)

    def regrouped(self, op: str, left: Expr, right: Expr, value: int) -> Expr | None:
        """`(x + 1) + 2` for integers, and `(x * 2) * 3`, where the first product is exact."""
        outer = self.facts.program.constants.known.get(right.value)
        if not (isinstance(left, Binary) and isinstance(outer, (int, float)) and self.pure(right)):
            return None
        subject, first = left.args
        if left.op in ("*", "+") and number_of(subject) is not None:
            subject, first = first, subject
        inner = number_of(first)
        if inner is None or not only(subject.value, NUMBER):
            return None
        if only(value, INT) and op in ("+", "-") and left.op in ("+", "-"):
            total = (inner if left.op == "+" else -inner) + (outer if op == "+" else -outer)
            return binary("+", subject, self.constant(wrap(int(total)), right), value)
        doubles = op == left.op == "*" and inner in (2, 4, 8) and only(subject.value, FLOAT)
        if doubles and 1 <= abs(outer) < 1e9:
            product = self.facts.program.constants.value(inner * outer)
            return binary("*", subject, binary("*", first, right, product), value)
        return None

    def shorter_constants(self, node: Binary) -> Expr | None:
        """`x * .5` as `x / 2`, and a whole number in its shorter subtype where neither matters."""
        op, args = node.op, node.args
        for position, operand in enumerate(args):
            number, other = number_of(operand), args[1 - position]
            if number is None or str(number) == "-0.0" or not abs(number) < EXACT_INTEGERS:
                continue
            as_float = op in ("/", "^") or only(other.value, FLOAT | NIL)
            halves = 1e-9 < abs(number) < 1 and abs(math.frexp(number)[0]) == 0.5
            if op == "*" and halves:
                return binary("/", other, self.constant(int(1 / number), operand), node.value)
            if op == "/" and position and number in (0.5, 0.25) and only(other.value, FLOAT):
                return binary("*", other, self.constant(int(1 / number), operand), node.value)
            compares = op in ORDERINGS or op in ("==", "~=")
            if number == int(number) and (compares or (as_float and op not in (*BITWISE, ".."))):
                twin = float(number) if isinstance(number, int) else int(number)
                if len(literal(twin)) < len(literal(number)):
                    args[position] = self.constant(twin, operand)
                    return node
        return None

    def constant(self, number: int | float, like: Expr) -> Const:
        return self.facts.program.constant(number, like.line)
