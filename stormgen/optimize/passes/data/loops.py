"""Finding the runs of statements that are shorter as loops.

A run is some *turns*, each of the same statements but for their constants and variables. A
*column* is what stands in one place in each turn.
"""

from bisect import bisect_right
from collections import Counter
from functools import cached_property
from itertools import pairwise
from math import inf
from typing import Any, NamedTuple

from stormgen.lua.literals import literal
from stormgen.lua.nodes import Block, Function, Invoke, Symbol
from stormgen.lua.queries import symbols_of
from stormgen.lua.walk import expressions, statements
from stormgen.optimize.emit.pricing import FUNCTION_COST, POOLED_SIZE, block_size
from stormgen.optimize.passes import Facts
from stormgen.optimize.passes.data.formulas import Counting, place_of, shortest
from stormgen.optimize.passes.data.patterns import Pattern, constants_in
from stormgen.optimize.passes.data.runs import Run, runs_in
from stormgen.optimize.passes.data.snippets import GRID, on_grid, price
from stormgen.optimize.rewrite.shapes import Hole

COUNTER = "i1"
_MOST_LISTED = 12  # variables in a list, which is made anew in each turn
_LARGEST_BOUND = 10**6
_WORK_OF_A_LOOP, _WORK_OF_A_STATEMENT = 40, 5  # in the units of `Program.work`, as measured
_MOST_COUNTS = 6
_SMALLEST_LOOP = 16  # characters for each statement of its turn
_DOUBT = 12
_NEXT_TO_NOTHING = GRID  # the gain of a loop that only a search would want
_PERCENT_LEFT = 91  # of statements that are not rolled, since later passes find more to share


class Formula(NamedTuple):
    text: str
    holes: list[Hole]
    is_named: bool  # it is worked out once, at the start of each turn

    def size(self) -> int:
        uses = len(self.holes)
        return price(f"n={self.text} ") + uses if self.is_named else price(self.text) * uses


class Loop(NamedTuple):
    """A run, as its first turn and its first rare statements, with formulas in their holes."""

    run: Run
    bounds: str
    guard: str  # of the rare statements
    formulas: list[Formula]
    variables: dict[Symbol, str]  # those that the formulas mention
    size: int
    gain: int


class LoopFinder:
    """For the blocks of one function, as long as it is not changed. `new` are the temporaries
    that it has been given since `facts` were found."""

    def __init__(self, function: Function, facts: Facts, new: set[Symbol]) -> None:
        self._function, self._facts, self._new = function, facts, new

    @cached_property
    def temporaries(self) -> dict[Symbol, int]:
        """How often it mentions each variable that it always assigns before reading."""
        function, variables = self._function, self._facts.variables
        counts = Counter(symbols_of([*function.params, *expressions(function.body)]))
        private = {*variables.private[function], *self._new} - variables.latched
        return {symbol: counts[symbol] for symbol in private}

    def loops_in(self, block: Block) -> list[Loop]:
        """Those that gain most together, in order. A part of a longer loop is priced only if it
        could be shorter by itself."""
        patterns, runs = runs_in(block)
        loops: list[Loop] = []
        shares = [inf] * len(block)  # the least that each statement has cost in a loop
        for run in sorted(runs, key=lambda each: each.start - each.stop):
            most = sum(shares[run.start : run.stop])
            if most > _SMALLEST_LOOP * run.length and (loop := self._priced(run, block, patterns)):
                loops.append(loop)
                share = on_grid(loop.size / (run.stop - run.start))
                shares[run.start : run.stop] = [min(n, share) for n in shares[run.start : run.stop]]
        return [loop for loop in _best_apart(loops) if self._is_wanted(loop, block)]

    def _is_wanted(self, loop: Loop, block: Block) -> bool:
        rewrite = f"roll {loop.run.stop - loop.run.start} by {loop.run.length}"
        return self._facts.wants(rewrite, block[loop.run.start], loop.gain, _DOUBT)

    def _priced(self, run: Run, block: Block, patterns: list[Pattern | None]) -> Loop | None:
        bodies = [_Body(turns, block, patterns) for turns in run.turns() if turns]
        if not all(body.find_names(self) for body in bodies):
            return None
        for body in bodies:
            body.find_constants()
        unrolled = sum(body.size_unrolled() for body in bodies)
        fixed = sum(body.fixed_size for body in bodies) + len("for i= do end ")
        if unrolled - fixed - len("1,9") < -_DOUBT:
            return None
        self._facts.program.work += _WORK_OF_A_LOOP + (run.stop - run.start) * _WORK_OF_A_STATEMENT
        can_name = self._function not in self._facts.calls.recursive
        loops = []
        for counted in _counts([each for each, _ in bodies[0].constants.values()], bodies[0].turns):
            bounds = f"{counted[0]},{counted[-1]}" + f",{counted.step}" * (counted.step != 1)
            rare, variables = counted[run.first :: run.every], dict[Symbol, str]()
            formulas = bodies[0].formulas(Counting(COUNTER, counted), variables, can_name)
            guard = _guard(rare) if run.rare else ""
            for body in bodies[1:]:
                formulas += body.formulas(Counting(COUNTER, rare), variables, can_name=False)
            size = fixed + len(bounds) + sum(formula.size() for formula in formulas)
            size += price(f"if {guard}then end ") if guard else 0
            loops.append(Loop(run, bounds, guard, formulas, variables, size, unrolled - size))
        return max(loops, key=lambda loop: loop.gain)


class _Body:
    """The statements of the first of some turns, and the columns that differ between the turns.
    Each column comes with the holes of the first turn that it fills."""

    def __init__(
        self, turns: list[list[int]], block: Block, patterns: list[Pattern | None]
    ) -> None:
        self.stmts = [block[at] for at in turns[0]]
        self.turns = len(turns)
        self._patterns = [list(filter(None, (patterns[at] for at in turn))) for turn in turns]
        self.names: dict[tuple[Symbol, ...], list[Hole]] = {}
        self.constants: dict[tuple[str, ...], tuple[list[Any], list[Hole]]] = {}

    def find_names(self, finder: LoopFinder) -> bool:
        """False if there can be no loop. One turn's temporaries will do for all. Other variables
        go in a list, and so must only be read."""
        holes = ([hole for each in turn for hole in each.names] for turn in self._patterns)
        for column in zip(*holes, strict=True):
            if len(set(symbols := tuple(symbols_of(hole.node for hole in column)))) > 1:
                self.names.setdefault(symbols, []).append(column[0])
        self.names = {
            symbols: places
            for symbols, places in self.names.items()
            if not all(finder.temporaries.get(symbol) == len(places) for symbol in symbols)
        }
        if not self.names:
            return True
        targets = {target for stmt in statements(self.stmts) for target in stmt.targets}
        is_assigned = any(hole.node in targets for each in self.names.values() for hole in each)
        is_for_roll_calls = len(self.stmts) == 1 and isinstance(self.stmts[0], Invoke)
        return not (is_assigned or is_for_roll_calls or self.turns > _MOST_LISTED)

    def find_constants(self) -> None:
        holes = ([hole for each in turn for hole in each.constants] for turn in self._patterns)
        for column in zip(*holes, strict=True):
            values = constants_in(column)
            if len(set(texts := tuple(map(literal, values)))) > 1:
                self.constants.setdefault(texts, (values, []))[1].append(column[0])

    @cached_property
    def fixed_size(self) -> int:
        """Of a turn, without what differs."""
        return block_size(self.stmts) - sum(map(len, self.names.values())) - sum(
            min(len(texts[0]), POOLED_SIZE) * len(places)
            for texts, (_, places) in self.constants.items()
        )  # fmt: skip

    def size_unrolled(self) -> int:
        """As the turns stand, or as calls of a helper, which a later pass would make."""
        columns = [(self.turns, len(places)) for places in self.names.values()]
        columns += [(sum(map(len, texts)), len(each[1])) for texts, each in self.constants.items()]
        as_they_stand = self.turns * self.fixed_size + sum(size * uses for size, uses in columns)
        helper = FUNCTION_COST + self.fixed_size + sum(len("n,") + uses for _, uses in columns)
        calls = self.turns * (len("f(") + max(len(columns), 1)) + sum(size for size, _ in columns)
        return min(as_they_stand, helper + calls) * _PERCENT_LEFT // 100

    def formulas(
        self, counter: Counting, variables: dict[Symbol, str], can_name: bool
    ) -> list[Formula]:
        """Adds to `variables`. A list of them is read where its item is, as the turn may change
        them. So is a formula if the turn may run again inside itself."""
        found = []
        for values, holes in self.constants.values():
            text = shortest(values, counter)
            ways = [Formula(text, holes, is_named) for is_named in {False, can_name}]
            found.append(min(ways, key=lambda each: (each.size(), each.is_named)))
        for symbols, holes in self.names.items():
            names = [variables.setdefault(each, f"v{len(variables)}") for each in symbols]
            found.append(Formula(f"({{{','.join(names)}}})[{place_of(counter)}]", holes, False))
        return found


def _guard(values: range) -> str:
    """True for these values of the counter, and for none between them."""
    rest = values.start % (step := abs(values.step))
    return f"{COUNTER}%{step}" + (f"=={rest}" if rest else "<1")


def _counts(columns: list[list[Any]], turns: int) -> list[range]:
    """What the loop might count: from 1, from 0, or through one of the columns."""
    counts = [range(1, turns + 1), range(turns)]
    for column in columns:
        if all(type(each) is int and abs(each) < _LARGEST_BOUND for each in column):
            rises = {after - before for before, after in pairwise(column)}
            if len(rises) == 1:
                counts.append(range(column[0], column[-1] + (step := rises.pop()), step))
    return list(dict.fromkeys(counts))[:_MOST_COUNTS]


def _best_apart(loops: list[Loop]) -> list[Loop]:
    """Those that do not overlap, with the most gain in all: weighted interval scheduling."""
    loops.sort(key=lambda loop: loop.run.stop)
    stops = [loop.run.stop for loop in loops]
    earlier = [bisect_right(stops, loop.run.start) for loop in loops]
    gains = [0.0]
    for loop, count in zip(loops, earlier, strict=True):
        gains.append(max(gains[-1], gains[count] + max(loop.gain, _NEXT_TO_NOTHING)))
    chosen, count = [], len(loops)
    while count:
        if gains[count] > gains[count - 1]:
            chosen.append(loops[count - 1])
            count = earlier[count - 1]
        else:
            count -= 1
    return chosen[::-1]
