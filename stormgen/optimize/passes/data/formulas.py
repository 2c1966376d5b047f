"""Lua expressions that give a column of constants from a loop's counter, exactly."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise, takewhile
from math import gcd
from typing import Any, NamedTuple

from stormgen.lua.literals import literal
from stormgen.lua.queries import EXACT_INTEGERS
from stormgen.optimize.passes.data.runs import LONGEST_CYCLE
from stormgen.optimize.passes.data.snippets import plus, price

PRINTABLE = range(32, 127)
_LARGEST = 2**40  # so that no product with a counter overflows
_LARGEST_FLOAT = 2**20  # or is rounded
_WIDEST = 100  # cells in the row of a grid
_MOST_DECIMALS = 15
_FINEST = 1024  # sums of multiples of one over this are exact

Column = Sequence[Any]  # what stands in one place, in each row or turn


class Counting(NamedTuple):
    """The name of a loop's variable, and the values that it takes."""

    name: str
    values: range


def shortest(column: Column, counter: Counting) -> str:
    listed = f"({{{','.join(map(literal, column))}}})[{place_of(counter)}]"
    return min([*regular(column, counter), *in_a_string(column, counter), listed], key=price)


def regular(column: Column, counter: Counting) -> Iterator[str]:
    """The formulas that do not list every value. The column has two or more."""
    kinds = set(map(type, column))
    if kinds == {int}:
        yield from _integers(column, counter)
        yield from _wrapping(column, counter)
    elif kinds == {float}:
        yield from _floats(column, counter)
    elif kinds == {bytes}:
        yield from _labels(column, counter)
    elif kinds == {int, float} and wholes_are_integers(column):
        for text in _floats(list(map(float, column)), counter):
            yield f"math_tointeger({text})or {text}"
    keys = list(map(repr, column))
    yield from _cycles(keys, column, counter)
    if counter.values.start == 0 and counter.values.step == 1:
        yield from _by_row_and_place(keys, column, counter.name)


def wholes_are_integers(column: Column) -> bool:
    """As in 2, 2.5, 3."""
    return not any(each.is_integer() for each in column if isinstance(each, float))


def _by_row_and_place(keys: list[str], column: Column, name: str) -> Iterator[str]:
    """For the cells of a grid, if each has its row's value, or that plus its place's."""

    def part(values: Column, operator: str) -> str:
        return shortest(values, Counting(name + operator, range(len(values))))

    width = next((at for at, key in enumerate(keys) if key != keys[0]), 0)
    if width > 1 and all(key == keys[at - at % width] for at, key in enumerate(keys)):
        yield part(column[::width], f"//{width}")
    elif set(map(type, column)) == {int} and width and max(map(abs, column)) < _LARGEST:
        first, count = column[0], len(column)
        widths = [
            n
            for n in range(2, min(count // 2, _WIDEST) + 1)
            if all(
                column[at] == column[at - at % n] + column[at % n] - first for at in range(n, count)
            )
        ]
        for n in sorted(widths, key=lambda n: n + count / n)[:2]:
            rows = [each - first for each in column[::n]]
            if any(rows):  # or else it is a cycle
                yield f"{_enclosed(part(column[:n], f'%{n}'))}+{_enclosed(part(rows, f'//{n}'))}"


def as_fractions(column: Column) -> tuple[list[int], int] | None:
    """Numerators, and one denominator, whose quotients are the very same numbers."""
    distinct = set(column)
    if "-0.0" in map(repr, column) or max(map(abs, distinct)) >= EXACT_INTEGERS:
        return None
    for scale in (10**decimals for decimals in range(_MOST_DECIMALS + 1)):
        if all(round(each * scale) / scale == each for each in distinct):
            numerators = [round(each * scale) for each in column]
            common = gcd(scale, *numerators)
            is_exact = max(map(abs, numerators)) < EXACT_INTEGERS
            return ([each // common for each in numerators], scale // common) if is_exact else None
    return None


def divided_by(denominator: int) -> str:
    return "/" + min(literal(denominator), literal(float(denominator)), key=len)


def _sum(terms: list[tuple[str, int]], offset: float) -> str:
    """Each term times its factor, and then `offset`."""
    ordered = sorted((each for each in terms if each[1]), key=lambda each: each[1] < 0)
    text = "".join(
        "+-"[factor < 0] + term + (f"*{abs(factor)}" if abs(factor) > 1 else "")
        for term, factor in ordered
    )
    return text[1:] + plus(offset) if text[:1] == "+" else literal(offset) + text


def _enclosed(text: str) -> str:
    return f"({text})" if re.search(r"[-+ ]", text) else text


def _integers(column: Column, counter: Counting, base: float = 0) -> Iterator[str]:
    """`base` is added to each."""
    if max(map(abs, column)) > _LARGEST:
        return
    name, start, step = counter.name, counter.values.start, counter.values.step
    rises = [after - before for before, after in pairwise(column)]
    first, distinct = column[0] + base, set(rises)
    if len(distinct) == 1:
        common = gcd(rises[0], step)
        factor, divisor = rises[0] // common * (step // abs(step)), abs(step) // common
        term = f"{name}//{divisor}" if divisor > 1 else name
        yield _sum([(term, factor)], first - start // divisor * factor)
    elif step == 1:
        if len(distinct) == 2:
            yield from _grids(rises, first, counter)
        for period in range(2, min(LONGEST_CYCLE, len(column) // 2) + 1):
            rise = column[period] - column[0]
            if rise and rise % period == 0 and rises[period:] == rises[:-period]:
                slope = rise // period
                rest = [n + base - at * slope for n, at in zip(column, counter.values, strict=True)]
                for cycle in _cycles(rest, rest, counter):
                    yield f"{_sum([(name, slope)], 0)}+{_enclosed(cycle)}"
                break


def _grids(rises: list[int], first: float, counter: Counting) -> Iterator[str]:
    """For a column that rises evenly along each row of a grid, and jumps between rows."""
    name, start = counter.name, counter.values.start
    for jump, rise in (sorted(set(rises)), sorted(set(rises), reverse=True)):
        rows = [at for at, each in enumerate(rises, 1) if each == jump]
        width = rows[1] - rows[0] if rows[1:] else max(rows[0], len(rises) + 1 - rows[0])
        if rows[0] <= width and rows == list(range(rows[0], len(rises) + 1, width)):
            shift = -(start + rows[0]) % width
            for moved in (shift, shift - width):
                place = _enclosed(name + plus(moved))
                row, across = divmod(start + moved, width)
                down, extra = jump + rise * (width - 1), jump - rise
                terms = [(f"{place}%{width}", rise), (f"{place}//{width}", down)]
                yield _sum(terms, first - across * rise - row * down)
                terms = [(name, rise), (f"{place}//{width}", extra)]
                yield _sum(terms, first - start * rise - row * extra)


def units_of(column: Column) -> tuple[list[int], int, int]:
    """Integers from 0, and the scale and offset that make the column of them."""
    least = min(column)
    scale = gcd(*[each - least for each in set(column)]) or 1
    return [(each - least) // scale for each in column], scale, least


def _wrapping(column: Column, counter: Counting) -> Iterator[str]:
    """For one that goes round and round, as the shade of a chessboard's squares does."""
    units, scale, offset = units_of(column)
    if 1 < (modulus := max(units) + 1) < len(column) and max(scale, abs(offset)) < _LARGEST:
        unwound = accumulate(((b - a) % modulus for a, b in pairwise(units)), initial=units[0])
        for text in _integers(list(unwound), counter):
            yield _sum([(f"{_enclosed(text)}%{modulus}", scale)], offset)


def _floats(column: Column, counter: Counting) -> Iterator[str]:
    if fractions := as_fractions(column):
        numerators, denominator = fractions
        for text in _integers(numerators, counter):
            yield _enclosed(text) + divided_by(denominator)
        wholes = [divmod(each - numerators[0], denominator) for each in numerators]
        is_exact = _FINEST % denominator == 0 and max(map(abs, column)) < _LARGEST_FLOAT
        if is_exact and not any(rest for _, rest in wholes):
            yield from _integers([whole for whole, _ in wholes], counter, column[0])


def _labels(column: Column, counter: Counting) -> Iterator[str]:
    """Letters in order, and numbers in order with the same text around each."""
    if set(map(len, column)) == {1}:
        codes = [each[0] for each in column]
        yield from (f"string_char({text})" for text in _integers(codes, counter))
    pairs = takewhile(lambda pair: pair[0] == pair[1], zip(min(column), max(column), strict=False))
    before = bytes(letter for letter, _ in pairs).rstrip(b"-0123456789")
    parts = [re.fullmatch(rb"(0|-?[1-9]\d{0,9})(.*)", each[len(before) :]) for each in column]
    found = [each for each in parts if each]
    if len(found) == len(column) and len({each[2] for each in found}) == 1:
        after = found[0][2]
        for text in _integers([int(each[1]) for each in found], counter):
            head = f"{literal(before)}.." if before or not after else ""
            yield head + text + (f" ..{literal(after)}" if after else "")


def _cycles(keys: Column, column: Column, counter: Counting) -> Iterator[str]:
    """For a column that repeats, as its `keys` show."""
    name, start = counter.name, counter.values.start
    periods = range(2, min(LONGEST_CYCLE, len(column) - 1) + 1) if counter.values.step == 1 else ()
    period = next((n for n in periods if keys[n] == keys[0] and keys[n:] == keys[:-n]), 0)
    if not period:
        return
    texts = [literal(column[(at - start) % period]) for at in range(period)]
    yield f"({{{','.join(texts)}}})[{name}%{period}+1]"
    for at, odd in enumerate(texts):
        if len(others := set(texts[:at] + texts[at + 1 :])) == 1:
            test = f"{name}%{period}" + (f"=={at}" if at else "<1")
            if {odd, *others} == {"true", "false"}:
                yield test if odd == "true" else f"{name}%{period}~={at}"
            elif odd != "false":
                yield f"{test} and {odd} or {others.pop()}"


def place_of(counter: Counting) -> str:
    """What counts from 1."""
    return next(_integers([1, 2], counter))


def in_a_string(column: Column, counter: Counting) -> Iterator[str]:
    """For labels of one length, and for integers that are close together."""
    place, kinds = place_of(counter), set(map(type, column))
    if kinds == {bytes} and len(widths := set(map(len, column))) == 1:
        width = widths.pop()
        ends = [next(_integers([n, n + width], counter)) for n in (1, width)]
        yield f"({literal(b''.join(column))}):sub({ends[0]},{ends[1]})"
    if kinds == {int} and max(column) - (least := min(column)) < len(PRINTABLE):
        shift = 0 if least in PRINTABLE and max(column) in PRINTABLE else PRINTABLE.start - least
        text = literal(bytes(each + shift for each in column))
        yield f"({text}):byte({place}){plus(-shift)}"
