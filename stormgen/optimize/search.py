"""The search for the plan that makes one script shortest.

A pass judges each rewrite by itself, and cannot know what later passes will make of it. So the
search changes one thing in the plan, runs the whole optimizer, and keeps the change if the result
is shorter. It counts its work in nodes and not in seconds, so every computer finds the same plan.
"""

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
from stormgen.optimize.plan import OFTEN_HARMFUL, Plan

_MOST_WORK = 1_500_000  # nodes analysed, in all trials
_WORTH_WORKERS = 2_000  # nodes analysed in one trial; with fewer, the search ends before they start
_AT_ONCE = 4  # trials that do not wait for each other's results
_BYTES_A_NODE = 10  # of the source, which take as long to read as a node to analyse
_HOPE_OF_A_PASS = 1  # characters that leaving out most passes may save; few do

_AGAIN = "again"
Change = Choice | str  # a choice to overrule, the name of a pass to leave out, or _AGAIN


class _Trial(NamedTuple):
    plan: Plan
    size: float  # infinite if a pass failed
    work: int
    changes: dict[Change, int]  # that are worth trying next, each with the most that it may save


def shortest_plan(
    text: bytes, plan: Plan, progress: Callable[[float], None], workers: int | None = None
) -> Plan:
    """A variant of `plan` whose result is no longer. It depends only on `text` and `plan`.

    `progress` is told the share of the work that is done. `workers` is the most processes to use;
    by default one a core.
    """
    best = _trial((text, plan._replace(overruled=frozenset())))
    count = min(workers or cores(), _AT_ONCE) if best.work >= _WORTH_WORKERS else 1
    tried: dict[Change, float] = {}  # each with the size that it failed to improve on
    promising: list[Change] = []
    work, shown = best.work, 0.0
    with Workers(count, preload=__name__) as pool:
        while waiting := list(dict.fromkeys([*promising, *_untried(best, tried)])):
            batch = waiting[: min(_AT_ONCE, (_MOST_WORK - work) // best.work)]
            if not batch:
                break
            trials = list(pool.map(_trial, [(text, _changed(best.plan, each)) for each in batch]))
            work += sum(each.work for each in trials)
            tried.update(dict.fromkeys(batch, best.size))
            ranked = sorted(zip(trials, batch, strict=True), key=lambda pair: pair[0].size)
            better = [pair for pair in ranked if pair[0].size < best.size]
            promising = [change for _, change in better[1:]]
            best = better[0][0] if better else best
            expected = min(work + best.work * (len(waiting) - len(batch)), _MOST_WORK)
            shown = max(shown, min(work / expected, 1))
            progress(shown)
    progress(1)
    return best.plan


def _untried(best: _Trial, tried: dict[Change, float]) -> list[Change]:
    """The likeliest first, and last those that failed before the plan had its latest change."""
    changes = [each for each in best.changes if tried.get(each) != best.size]
    return sorted(changes, key=lambda each: (each in tried, -best.changes[each]))


def _changed(plan: Plan, change: Change) -> Plan:
    if isinstance(change, Choice):
        return plan._replace(overruled=(plan.overruled or frozenset()) | {change})
    return (
        plan._replace(turns=plan.turns + 1)
        if change == _AGAIN
        else plan.without(frozenset({change}))
    )


def _trial(job: tuple[bytes, Plan]) -> _Trial:
    text, plan = job
    reading = len(text) // _BYTES_A_NODE + 1
    try:
        with deep_recursion():
            program = Program(parse(text))
            pipeline = Pipeline(program, plan)
            used = pipeline.run()
    except Exception:  # the plans in which that pass does not fail are still of use
        return _Trial(plan, float("inf"), reading, {})
    changes: dict[Change, int] = {name: OFTEN_HARMFUL.get(name, _HOPE_OF_A_PASS) for name in used}
    changes[_AGAIN] = 100
    in_all: Counter[Choice] = Counter()
    for choice, hope in program.choices.doubted.items():
        changes[choice] = hope
        if choice.wanted:
            in_all[choice._replace(place=EVERYWHERE)] += 1
    changes.update({choice: 50 for choice, count in in_all.items() if count > 1})
    return _Trial(plan, len(print_chunk(program.chunk)), reading + pipeline.work, changes)
