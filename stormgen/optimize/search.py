"""The search for the plan that makes one script shortest.

A pass judges each rewrite by itself, and cannot know what later passes will make of it. So the
search changes one thing in the plan, runs the whole optimizer, and keeps the change if the result
is shorter. It counts its work in nodes and not in seconds, so every computer finds the same plan.
"""

import math
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from stormgen.base.workers import Workers, cores
from stormgen.lua.parser import parse
from stormgen.lua.printer import print_chunk
from stormgen.lua.walk import deep_recursion
from stormgen.optimize.analysis.choices import EVERYWHERE, Choice
from stormgen.optimize.analysis.program import Program
from stormgen.optimize.pipeline import Pipeline
from stormgen.optimize.plan import Plan

_MOST_WORK = 2_000_000  # nodes analysed, in all trials
_WORTH_WORKERS = 2_000  # nodes in one trial; with fewer, the search ends before they have started
_AT_ONCE = 4  # trials that do not wait for each other's results
_BYTES_A_NODE = 10  # of the source, which take as long to read as a node does to analyse

# A change's hope is the most characters that it is likely to save.
_BOLD = 30  # the hope of a change that reshapes the script, such as inlining a function
_HOPE_IF_LEFT_OUT = {
    "localize_hot_variables": 1000, "roll_statements": 25, "pack_data": 25, "pack_calls": 25,
    "convert_conditionals": 2, "extract_procedures": 2, "simplify_branches": 1, "fold_constants": 1,
    "simplify_expressions": 1, "resolve_methods": 1, "rename_fields": 1, "shorten_calls": 1,
}  # fmt: skip
_MOST_TURNS = 3
_DETOURS = 6  # bold changes that made the result longer, and are followed all the same

_ANOTHER_TURN = "another turn"
Change = Choice | str  # a choice to overrule, the name of a pass to leave out, or _ANOTHER_TURN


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
    count = min(workers or cores(), _AT_ONCE) if best.work >= _WORTH_WORKERS else 1
    with Workers(count, preload=__name__) as pool:
        search = _Search(text, pool, progress, best.work)
        # Another turn makes every later trial slower, so it waits for the bold changes.
        best = search.descend(best, _BOLD, 0.6)
        near_misses = sorted(search.near_misses, key=lambda each: each.size)
        best = search.descend(best, _BOLD - 1, 0.8)
        for trial in near_misses[:_DETOURS]:
            best = min(best, search.descend(trial, _BOLD - 1, 0.6), key=lambda each: each.size)
        best = search.descend(best, 0, 1)
    progress(1)
    return best.plan


class _Search:
    def __init__(
        self, text: bytes, pool: Workers, progress: Callable[[float], None], work: int
    ) -> None:
        self._text, self._pool, self._progress, self._work = text, pool, progress, work
        self._trials: dict[Plan, _Trial] = {}
        self._failures: Counter[Change] = Counter()
        self.near_misses: list[_Trial] = []

    def descend(self, best: _Trial, least_hope: int, share: float) -> _Trial:
        """Make changes while any shortens the result, or until this share of the work is done."""
        promising: list[Change] = []
        while True:
            changes = [each for each, hope in best.hopes.items() if hope >= least_hope]
            changes.sort(key=lambda each: (self._failures[each], -best.hopes[each]))
            plans = {_changed(best.plan, each): each for each in (*promising, *changes)}
            known = [self._trials[each] for each in plans if each in self._trials]
            affordable = max(int(share * _MOST_WORK - self._work) // best.work, 0)
            batch = [each for each in plans if each not in self._trials][
                : min(affordable, _AT_ONCE)
            ]
            trials = sorted([*known, *self._run(batch)], key=lambda each: each.size)
            better = [each for each in trials if each.size < best.size]
            self._failures.update(
                plans[each] for each in batch if self._trials[each].size >= best.size
            )
            if better:
                best, promising = better[0], [plans[each.plan] for each in better[1:]]
            elif not batch:
                self.near_misses = [each for each in trials if best.size < each.size < math.inf]
                return best

    def _run(self, plans: list[Plan]) -> list[_Trial]:
        trials = list(self._pool.map(_trial, [(self._text, each) for each in plans]))
        self._trials.update(zip(plans, trials, strict=True))
        self._work += sum(each.work for each in trials)
        self._progress(min(self._work / _MOST_WORK, 1))
        return trials


def _changed(plan: Plan, change: Change) -> Plan:
    if isinstance(change, Choice):
        return plan._replace(overruled=frozenset({change, *(plan.overruled or ())}))
    if change == _ANOTHER_TURN:
        return plan._replace(turns=plan.turns + 1)
    return plan.without(frozenset({change}))


def _trial(job: tuple[bytes, Plan]) -> _Trial:
    text, plan = job
    reading = len(text) // _BYTES_A_NODE + 1
    try:
        with deep_recursion():
            program = Program(parse(text))
            used = Pipeline(program, plan).run()
    except Exception:  # the plans in which that pass does not fail are still of use
        return _Trial(plan, math.inf, reading, {})
    doubted = program.choices.doubted
    hopes: dict[Change, int] = {
        name: _HOPE_IF_LEFT_OUT[name] for name in used if name in _HOPE_IF_LEFT_OUT
    }
    hopes |= {_ANOTHER_TURN: _BOLD - 1} if plan.turns < _MOST_TURNS else {}
    for choice, hope in doubted.items():
        hopes[choice] = hope
        everywhere = choice._replace(place=EVERYWHERE)
        if choice.wanted and everywhere not in (plan.overruled or ()):
            hopes[everywhere] = max(hopes.get(everywhere, 0), hope + 1)
    return _Trial(plan, len(print_chunk(program.chunk)), reading + program.work, hopes)
