"""The search for the plan that makes one script shortest.

A pass judges each rewrite by itself, and cannot know what later passes will make of it. So the
search changes one thing in the plan, runs the whole optimizer, and keeps the change if the result
is shorter. It counts its work in nodes and not in seconds, so every computer finds the same plan.
"""

import gc
import math
from collections import Counter
from collections.abc import Callable
from operator import attrgetter
from typing import NamedTuple

from stormgen.base.workers import Workers, cores
from stormgen.lua.parser import parse
from stormgen.lua.printer import print_chunk
from stormgen.lua.walk import deep_recursion
from stormgen.optimize.analysis.choices import EVERYWHERE, Choice
from stormgen.optimize.analysis.program import Program
from stormgen.optimize.pipeline import Pipeline
from stormgen.optimize.plan import Plan

_MOST_WORK = 1_800_000  # nodes analysed, in all trials
_WORTH_WORKERS = 2_000  # nodes in one trial; with fewer, the search ends before they have started
_TOO_MUCH_FOR_WORKERS = 150_000  # with more, as in a huge table, each would take too much memory
_AT_ONCE = 4  # trials that do not wait for each other's results
_BYTES_A_NODE = 10  # of the source, which take as long to read as a node does to analyse
_MOST_TURNS = 3
_DETOURS = 6  # bold changes that made the result longer, and are followed all the same

_ANOTHER_TURN = "another turn"
Change = Choice | str  # a choice to overrule, the name of a pass to leave out, or _ANOTHER_TURN

# A change's hope is the most characters that it is likely to save.
_BOLD = 30  # of one that reshapes the script, such as inlining a function
_HOPE_OF_A_TURN = _BOLD - 1  # it makes every later trial slower, so it waits for those
_HOPE_IF_LEFT_OUT = {
    "localize_hot_variables": 1000, "roll_statements": 25, "pack_data": 25, "pack_calls": 25,
    "convert_conditionals": 2, "extract_procedures": 2, "simplify_branches": 1, "fold_constants": 1,
    "simplify_expressions": 1, "resolve_methods": 1, "rename_fields": 1, "shorten_calls": 1,
}  # fmt: skip

_size = attrgetter("size")


class _Trial(NamedTuple):
    plan: Plan
    size: float  # infinite if a pass failed
    work: int
    hopes: dict[Change, int]  # the changes that are worth trying next


def shortest_plan(
    text: bytes, plan: Plan, progress: Callable[[float], None], workers: int | None = None
) -> Plan:
    """A variant of `plan` whose result is no longer. It depends only on `text` and `plan`.

    `progress` is told the share of the work that is done. `workers` is the most processes to use;
    by default one a core.
    """
    best = _trial((text, plan._replace(overruled=frozenset())))
    is_shared = _WORTH_WORKERS <= best.work < _TOO_MUCH_FOR_WORKERS
    count = min(workers or cores(), _AT_ONCE) if is_shared else 1
    with Workers(count, preload=__name__) as pool:
        search = _Search(text, best, pool, progress)
        best = search.descend(best, _BOLD, until=0.6)
        detours = search.near_misses(best)[:_DETOURS]
        best = search.descend(best, _HOPE_OF_A_TURN, until=0.8)
        for start in detours:
            best = min(best, search.descend(start, _HOPE_OF_A_TURN, until=0.6), key=_size)
        best = search.descend(best, 0, until=1)
    progress(1)
    return best.plan


class _Search:
    def __init__(
        self, text: bytes, first: _Trial, pool: Workers, progress: Callable[[float], None]
    ) -> None:
        self._text, self._pool, self._progress = text, pool, progress
        self._work = first.work
        self._one_sweep = first.work * (len(first.hopes) + 1)  # the work of trying each change once
        self._trials: dict[Plan, _Trial] = {}
        self._failures: Counter[Change] = Counter()

    def descend(self, best: _Trial, least_hope: int, until: float) -> _Trial:
        """Make changes while any shortens the result, or until that share of the work is done.

        Those that have just helped another plan are tried first, and those that have failed last.
        """
        promising: list[Change] = []
        while True:
            changes = [each for each, hope in best.hopes.items() if hope >= least_hope]
            changes.sort(key=lambda each: (self._failures[each], -best.hopes[each]))
            change_of = {_changed(best.plan, each): each for each in (*promising, *changes)}
            affordable = max(int(until * _MOST_WORK - self._work) // best.work, 0)
            batch = [plan for plan in change_of if plan not in self._trials]
            batch = batch[: min(affordable, _AT_ONCE)]
            self._run(batch)
            tried = [self._trials[plan] for plan in change_of if plan in self._trials]
            better = {each.plan: each for each in sorted(tried, key=_size) if each.size < best.size}
            self._failures.update(change_of[plan] for plan in batch if plan not in better)
            if better:
                best, *others = better.values()
                promising = [change_of[each.plan] for each in others]
            elif not batch:
                return best

    def near_misses(self, best: _Trial) -> list[_Trial]:
        """The trials of one more change that came out longer, the shortest first."""
        plans = [_changed(best.plan, each) for each in best.hopes]
        tried = [self._trials[plan] for plan in plans if plan in self._trials]
        return sorted((each for each in tried if best.size < each.size < math.inf), key=_size)

    def _run(self, plans: list[Plan]) -> None:
        for trial in self._pool.map(_trial, [(self._text, plan) for plan in plans]):
            self._trials[trial.plan] = trial
            self._work += trial.work
            likely = self._work / (self._work + self._one_sweep)  # a small script ends early
            self._progress(min(max(self._work / _MOST_WORK, likely), 1))


def _changed(plan: Plan, change: Change) -> Plan:
    if isinstance(change, Choice):
        return plan._replace(overruled=frozenset({change, *(plan.overruled or ())}))
    if change == _ANOTHER_TURN:
        return plan._replace(turns=plan.turns + 1)
    return plan.without(frozenset({change}))


def _trial(job: tuple[bytes, Plan]) -> _Trial:
    text, plan = job
    reading = len(text) // _BYTES_A_NODE + 1
    gc.collect(1)  # the trial before has left its tree and its analyses in cycles
    try:
        with deep_recursion():
            program = Program(parse(text))
            used = Pipeline(program, plan).run()
    except Exception:  # the plans in which that pass does not fail are still of use
        return _Trial(plan, math.inf, reading, {})
    size = len(print_chunk(program.chunk))
    return _Trial(plan, size, reading + program.work, _hopes(plan, used, program.choices.doubted))


def _hopes(plan: Plan, used: tuple[str, ...], doubted: dict[Choice, int]) -> dict[Change, int]:
    """Making a rewrite everywhere comes before making it in one place, since some need others."""
    hopes: dict[Change, int] = {
        name: hope for name, hope in _HOPE_IF_LEFT_OUT.items() if name in used
    }
    if plan.turns < _MOST_TURNS:
        hopes[_ANOTHER_TURN] = _HOPE_OF_A_TURN
    places = Counter(choice.rewrite for choice in doubted if choice.wanted)
    for choice, hope in doubted.items():
        hopes[choice] = hope
        if choice.wanted and places[choice.rewrite] > 1:
            everywhere = choice._replace(place=EVERYWHERE)
            hopes[everywhere] = max(hopes.get(everywhere, 0), hope + 1)
    return hopes
