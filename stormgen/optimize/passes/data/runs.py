"""Where a block's statements repeat, by their patterns and by how their numbers count."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from operator import eq
from typing import NamedTuple

from stormgen.lua.nodes import Block, Call, Name, Stmt
from stormgen.lua.queries import assigned, number_of
from stormgen.optimize.passes.data.patterns import Pattern, pattern_of

LONGEST_CYCLE = 32  # turns
_LONGEST_TURN = 24  # statements
_MOST_ALIKE = 4  # statements of a turn that is itself a run
_FEWEST_PARTS = 24  # in the patterns of the turns that a loop saves
_MOST_RARE = 4  # statements that only some turns have


class Run(NamedTuple):
    """`block[start:stop]`, as turns of `length` statements.

    Some turns may also have `rare` statements, as a ruler has labels. Those stand after `before`
    of the turn's others, first in turn `first` and then in every `every`th.
    """

    start: int
    stop: int
    length: int
    rare: int = 0
    before: int = 0
    first: int = 0
    every: int = 1

    def turns(self) -> tuple[list[list[int]], list[list[int]]]:
        """The places of the statements of each turn, and of each group of rare ones."""
        usual: list[list[int]] = []
        rare, at = [], self.start
        while at < self.stop:
            count = self.rare * (len(usual) % self.every == self.first)
            turn = list(range(at, at := at + self.length + count))
            rare += [turn[self.before : self.before + count]] if count else []
            usual.append(turn[: self.before] + turn[self.before + count :])
        return usual, rare


def runs_in(block: Block) -> tuple[list[Pattern | None], list[Run]]:
    """The patterns of its statements that may repeat, and the runs that may be worth a loop."""
    kinds = list(map(kind_of, block))
    if len(set(kinds)) == len(kinds):
        return [], []
    counts = Counter(kinds)
    patterns = [pattern_of(s) if counts[k] > 1 else None for s, k in zip(block, kinds, strict=True)]
    parts = [0, *accumulate(len(each.key) if each else 0 for each in patterns)]
    variables = list(map(assigned, block))

    def is_promising(run: Run) -> bool:
        """A turn that only assigns variables of its own would have to assign a list of them."""
        second = run.start + run.length
        first_two = variables[run.start : second + run.length]
        may_roll = None in first_two or len(set(first_two)) < len(first_two)
        return may_roll and parts[run.stop] - parts[second] >= _FEWEST_PARTS

    return patterns, list(filter(is_promising, dict.fromkeys(_runs(patterns))))


def kind_of(stmt: Stmt) -> object:
    """The same for statements of one pattern, and quick to find."""
    first = stmt.exprs[0] if stmt.exprs else None
    callee = first.args[0] if isinstance(first, Call) else None
    return type(stmt), first and len(first.args), isinstance(callee, Name) and callee.symbol


def _runs(patterns: list[Pattern | None]) -> Iterator[Run]:
    """Each run, and those of its parts whose numbers count evenly."""
    numbers: dict[object, int] = {}
    keys = [numbers.setdefault(each.key if each else at, at) for at, each in enumerate(patterns)]
    rows: list[list[float]] = []
    for length in range(1, min(_LONGEST_TURN, len(keys) // 2) + 1):
        for start, stop in _repeats(keys, length, 2 * length):
            turn = keys[start : start + length]
            is_run = any(turn[n:] + turn[:n] == turn for n in range(1, length))
            parts = [] if is_run else [(start, stop)]
            if stop - start > 3 * length and not (is_run and length > _MOST_ALIKE):
                rows = rows or [_numbers(each) for each in patterns]
                even = _even_parts(rows[start:stop], length, 1 if is_run else LONGEST_CYCLE)
                parts += [(start + first, start + last) for first, last in even]
            for first, last in parts:
                spare = (last - first) % length
                yield Run(first, last - spare, length)
                yield Run(first + spare, last, length)
                yield from _with_rare_statements(keys, first, last, length)


def _numbers(pattern: Pattern | None) -> list[float]:
    return [number_of(hole.node) or 0 for hole in pattern.constants] if pattern else []


def _repeats(keys: Sequence[object], period: int, least: int) -> Iterator[tuple[int, int]]:
    """The longest stretches, of at least `least` keys, that repeat with this period."""
    for match in re.finditer(b"\1+", bytes(map(eq, keys, keys[period:]))):
        if len(match[0]) + period >= least:
            yield match.start(), match.end() + period


def _even_parts(rows: list[list[float]], length: int, longest: int) -> Iterator[tuple[int, int]]:
    """Where the numbers rise by the same in each turn, or in a cycle, as they do in a grid."""
    numbers: dict[object, int] = {}
    rises = [
        numbers.setdefault(tuple(round(b - a, 9) for a, b in zip(*pair, strict=True)), at)
        for at, pair in enumerate(zip(rows, rows[length:], strict=False))
    ]
    for cycle in range(1, min(longest, len(rises) // length // 2 + 1) + 1):
        period = cycle * length
        for start, stop in _repeats(rises, period, max(2 * period - length, 2 * length)):
            if cycle == 1 or rises[start + length : stop] != rises[start : stop - length]:
                yield start, stop + length


def _with_rare_statements(keys: list[int], start: int, stop: int, period: int) -> Iterator[Run]:
    """If a period is a few statements, and then a short turn three times or more."""
    twice = keys[start : start + period] * 2
    for rare in range(1, _MOST_RARE + 1):
        for length in range(1, (period - rare) // 3 + 1):
            every, spare = divmod(period - rare, length)
            for place in range(period if not spare else 0):
                rest = twice[place + rare : place + period]
                if rest[length:] == rest[:-length] and twice[place] != rest[0]:
                    lead = min(place, period - rare)  # the usual statements before the first rare
                    first, before = divmod(lead, length)
                    if first and not before:
                        first, before = first - 1, length
                    skipped = place - lead  # which are the end of a group of rare ones
                    whole, rest_of = divmod(stop - start - skipped, period)
                    ends = (n * length + rare * (n > first) for n in range(every + 1))
                    last = start + skipped + whole * period + max(n for n in ends if n <= rest_of)
                    yield Run(start + skipped, last, length, rare, before, first, every)
                    return
