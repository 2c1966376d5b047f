"""How large the numbers that an expression gives can be, and how many binary places they have.

A variable has one range, whatever the order of its assignments. Ranges are worked out on demand.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from stormgen.lua.nodes import (
    Assign, Binary, Call, Expr, Function, GenericFor, Local, Logic, Name, NumericFor, Return, Stmt,
    Symbol, Unary,
)  # fmt: skip
from stormgen.lua.queries import EXACT_INTEGERS, arguments, spreads
from stormgen.lua.walk import expressions, statements
from stormgen.optimize.analysis.facts import Facts
from stormgen.optimize.analysis.values import BUILTINS, FLOAT, LIBRARY_NAME, NUMBER, STRING, only

_ALL_PLACES = 1074  # that a float can have
_SMALL_STEP = 256
_FAR = 2.0**62  # a count in small steps would take years to get here, so it never wraps around
_MOST_PIXELS = 2**16
_PATIENCE = 8  # times that a range may grow before it is widened


class Range(NamedTuple):
    """With infinite bounds, the number may also be a NaN."""

    low: float
    high: float
    places: int = 0  # it is a whole multiple of 2 to the power of minus this

    @property
    def size(self) -> float:
        return max(-self.low, self.high)


_ANY = Range(-math.inf, math.inf, _ALL_PLACES)
_NO_NUMBER = Range(math.inf, -math.inf)

Holder = Symbol | Function  # a variable, or a function's first result
Source = Expr | NumericFor | None  # what gives it a value; None for something not known


def _joined(ranges: Iterable[Range]) -> Range:
    lows, highs, places = zip(_NO_NUMBER, *ranges, strict=True)
    return Range(min(lows), max(highs), int(max(places)))


def _bounded(ends: Iterable[float], places: int) -> Range:
    """The range between these, or any size if an integer might have wrapped around."""
    ordered = sorted(ends)
    if all(abs(end) < EXACT_INTEGERS for end in ordered):
        return Range(ordered[0], ordered[-1], min(places, _ALL_PLACES))
    return _ANY._replace(places=min(places, _ALL_PLACES))


def _negated(of: Range) -> Range:
    return Range(-of.high, -of.low, of.places)


def _sum(left: Range, right: Range) -> Range:
    low, high, places = left.low + right.low, left.high + right.high, max(left.places, right.places)
    if min(left.size, right.size) <= _SMALL_STEP and max(left.size, right.size) == _FAR:
        return Range(_counted(low), _counted(high), places)
    return _bounded((low, high), places)


def _counted(end: float) -> float:
    return end if abs(end) < EXACT_INTEGERS else math.copysign(_FAR, end)


def _widened(old: Range, new: Range) -> Range:
    """What keeps growing goes at once to its limit, or a counter would grow for ever."""
    low = min(new.low, -_FAR) if new.low < old.low else old.low
    high = max(new.high, _FAR) if new.high > old.high else old.high
    return Range(low, high, _ALL_PLACES if new.places > old.places else old.places)


class Ranges:
    """The tree must not change while this is in use, except in ways that keep every value."""

    def __init__(self, facts: Facts) -> None:
        self._known = facts.program.constants.known
        self._sources: defaultdict[Holder, list[Source]] = defaultdict(list)
        self._ranges: dict[Holder, Range] = {}
        self._unsettled: list[Holder] = []
        for entry in facts.program.entries:
            self._note_call(entry, is_plain=False)
        for function in facts.functions:
            for stmt in statements(function.body):
                self._note_statement(stmt, function)
            for node in expressions(function.body):
                if isinstance(node, Call):
                    self._note_call(node, is_plain=not node.args[0].value & BUILTINS)

    def _note_statement(self, stmt: Stmt, function: Function) -> None:
        if isinstance(stmt, (Assign, Local)):
            self._note(stmt.targets, stmt.exprs)
        elif isinstance(stmt, Return):
            self._sources[function] += stmt.exprs[:1]
        elif isinstance(stmt, NumericFor):
            self._note(stmt.targets, [], stmt)
        elif isinstance(stmt, GenericFor):
            self._note(stmt.targets, None)
            self._note_call(stmt.step, is_plain=False)

    def _note_call(self, call: Call, is_plain: bool) -> None:
        for callee in call.callees:
            self._note([*callee.params], arguments(call) if is_plain else None)

    def _note(self, targets: list[Expr], values: list[Expr] | None, loop: Source = None) -> None:
        for position, target in enumerate(targets):
            if not isinstance(target, Name):
                continue
            if values and position < len(values):
                self._sources[target.symbol].append(values[position])
            elif values is None or loop or spreads(values):
                self._sources[target.symbol].append(loop)

    def of(self, node: Expr) -> Range:
        """The range of those of its values that are numbers."""
        self._of(node)
        growths: Counter[Holder] = Counter()
        total = -1
        while total < (total := growths.total()):
            for holder in self._unsettled:  # which grows as more variables are met
                old = self._ranges[holder]
                new = _joined([old, *map(self._of_source, self._sources[holder])])
                growths[holder] += new != old
                self._ranges[holder] = new if growths[holder] < _PATIENCE else _widened(old, new)
        self._unsettled.clear()
        return self._of(node)

    def _held(self, holder: Holder) -> Range:
        if holder not in self._ranges:
            self._ranges[holder] = _NO_NUMBER
            self._unsettled.append(holder)
        return self._ranges[holder]

    def _of_source(self, source: Source) -> Range:
        if not isinstance(source, NumericFor):
            return self._of(source) if source else _ANY
        if any(bound.value & STRING for bound in source.exprs):
            return _ANY
        start, stop, step = (*map(self._of, source.exprs), Range(1, 1))[:3]
        places = max(start.places, step.places)
        if _NO_NUMBER in (start, stop, step):
            return _NO_NUMBER
        # Lua subtracts the step and adds it again, which may round a fraction or a large float.
        may_round = places or (start.size != _FAR and start.size + step.size >= EXACT_INTEGERS)
        if may_round or step.size > _SMALL_STEP or step.low <= 0 <= step.high:
            return _ANY._replace(places=places)
        if step.low > 0:
            return Range(start.low, _counted(max(stop.high, start.low)), places)
        return Range(_counted(min(stop.low, start.high)), start.high, places)

    def _of(self, node: Expr) -> Range:
        constant = self._known.get(node.value)
        if not node.value & NUMBER:
            return _NO_NUMBER
        if isinstance(constant, (int, float)) and math.isfinite(constant):
            return _bounded([constant], constant.as_integer_ratio()[1].bit_length() - 1)
        found = self._calculated(node)
        return found if node.value & FLOAT else found._replace(places=0)

    def _calculated(self, node: Expr) -> Range:
        args = node.args
        if isinstance(node, Name):
            return _ANY if node.symbol.name else self._held(node.symbol)
        if isinstance(node, Logic):
            return _joined(map(self._of, args if node.op == "or" else args[1:]))
        if isinstance(node, Call):
            return self._result(node)
        if isinstance(node, Unary) and node.op == "#":
            return Range(0, _FAR)
        if any(each.value & STRING for each in args):
            return _ANY
        if isinstance(node, Unary) and node.op == "-":
            return _negated(self._of(args[0]))
        if not isinstance(node, Binary):
            return _ANY
        left, right = self._of(args[0]), self._of(args[1])
        return _NO_NUMBER if _NO_NUMBER in (left, right) else _operation(node, left, right)

    def _result(self, call: Call) -> Range:
        if not call.args[0].value & BUILTINS:
            return _joined(map(self._held, call.callees))
        name, given = LIBRARY_NAME.get(call.args[0].value), arguments(call)
        if name in ("screen.getWidth", "screen.getHeight") and only(call.value, NUMBER):
            return Range(0, _MOST_PIXELS)
        if spreads(given) or any(each.value & STRING for each in given):
            return _ANY
        if name not in ("math.min", "math.max", "math.floor", "math.ceil", "math.abs"):
            return _ANY
        of = _joined(map(self._of, given))
        if name in ("math.min", "math.max") or of == _NO_NUMBER:
            return of
        if name == "math.abs":
            return Range(0, of.size, of.places) if of.size < math.inf else of
        return _whole(of)


def _whole(of: Range) -> Range:
    """After rounding either way."""
    return Range(of.low // 1, -(-of.high // 1)) if of.size < math.inf else of._replace(places=0)


def _operation(node: Binary, left: Range, right: Range) -> Range:
    op, is_finite = node.op, left.size < math.inf
    if op in ("+", "-"):
        return _sum(left, right if op == "+" else _negated(right))
    if op == "*":
        return _bounded([a * b for a in left[:2] for b in right[:2]], left.places + right.places)
    if op == "&" and 0 <= right.low <= right.high < EXACT_INTEGERS:
        return Range(0, right.high)
    if op == "%" and 0 < right.low <= right.high < EXACT_INTEGERS:
        places = max(left.places, right.places)
        if is_finite or not node.value & FLOAT:
            return Range(0, right.high - (not places), places)
        return _ANY._replace(places=places)
    if op == "/" and right.low == right.high >= 1 and math.frexp(right.low)[0] == 0.5:
        halvings = math.frexp(right.low)[1] - 1
        return _bounded([left.low / right.low, left.high / right.low], left.places + halvings)
    return _ANY._replace(places=0) if op == "//" else _ANY
