"""The whole-program optimizer. `docs/optimizer.md` explains it."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from stormgen.base.effort import Effort, SearchProgress, unwatched
from stormgen.base.game import SCRIPT_LIMIT
from stormgen.lua.nodes import Function
from stormgen.lua.parser import parse
from stormgen.lua.walk import deep_recursion
from stormgen.optimize.analysis.program import Program
from stormgen.optimize.emit.output import LineOwners, Optimized, kept_comments, render
from stormgen.optimize.pipeline import Pipeline
from stormgen.optimize.plan import DEFAULT_PLAN, PASS_NAMES, Plan

__all__ = [
    "DEFAULT_PLAN",
    "PASS_NAMES",
    "Optimized",
    "Plan",
    "deepest_plan",
    "optimize",
    "optimize_by_line",
]


def optimize(
    text: bytes,
    skip: frozenset[str] = frozenset(),
    plan: Plan = DEFAULT_PLAN,
    *,
    effort: Effort = "default",
) -> Optimized:
    """Shrink a valid script without changing what it does. `skip` names passes to leave out."""
    if effort == "max":
        results = (
            optimize(text, skip, each) for each in (plan, deepest_plan(text, plan.without(skip)))
        )
        return min(results, key=_size)
    with deep_recursion(), _rare_collections():
        return render(*_rewritten(text, plan.without(skip)), kept_comments(text))


def optimize_by_line(
    text: bytes,
    skip: frozenset[str] = frozenset(),
    numbers: Sequence[int] = (),
    room: int = SCRIPT_LIMIT,
) -> Optimized:
    """The same, but each line of the result comes from one line of the source.

    `numbers` are those that the lines of `text` have in the user's file. The result's lines get the
    same, if that leaves it within `room` characters. More passes run only to make it fit.
    """
    from stormgen.optimize.emit.lines import PASSES_BY_NEED, render_by_line

    unwanted, results = frozenset(PASS_NAMES), list[Optimized]()
    for passes in PASSES_BY_NEED:
        if results and skip.issuperset(passes):
            continue
        unwanted = unwanted.difference(passes) | skip
        with deep_recursion(), _rare_collections():
            rewritten = _rewritten(text, DEFAULT_PLAN.without(unwanted))
            results.append(render_by_line(*rewritten, kept_comments(text), numbers, room))
        if _size(results[-1]) <= room:
            break
        numbers = ()
    return min(results, key=_size)


def deepest_plan(
    text: bytes, plan: Plan, progress: SearchProgress = unwatched, workers: int | None = None
) -> Plan:
    """The plan for `effort="max"`. A worker process starts no others: its pool has the cores."""
    from multiprocessing import parent_process

    from stormgen.optimize.search import shortest_plan

    gc.collect()  # the search can use the memory of the trees before it
    with deep_recursion(), _rare_collections():
        return shortest_plan(text, plan, progress, 1 if parent_process() else workers)


def _size(result: Optimized) -> int:
    return len(result.text)


def _rewritten(text: bytes, plan: Plan) -> tuple[Function, LineOwners, tuple[str, ...]]:
    chunk = parse(text)
    owners = LineOwners(chunk)
    return chunk, owners, Pipeline(Program(chunk), plan).run() if plan.names() else ()


@contextmanager
def _rare_collections() -> Iterator[None]:
    """The analyses make many objects and few cycles, so looking for garbage is mostly wasted."""
    before = gc.get_threshold()
    gc.set_threshold(200_000)
    try:
        yield
    finally:
        gc.set_threshold(*before)
