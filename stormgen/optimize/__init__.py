"""The whole-program optimizer. `docs/optimizer.md` explains it."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from stormgen.lua.parser import parse
from stormgen.lua.walk import deep_recursion
from stormgen.optimize.analysis.program import Program
from stormgen.optimize.emit.output import LineOwners, Optimized, kept_comments, render
from stormgen.optimize.pipeline import Pipeline
from stormgen.optimize.plan import DEFAULT_PLAN, PASS_NAMES, Plan

__all__ = ["DEFAULT_PLAN", "PASS_NAMES", "Optimized", "Plan", "optimize"]


def optimize(
    text: bytes, skip: frozenset[str] = frozenset(), plan: Plan = DEFAULT_PLAN
) -> Optimized:
    """Shrink a valid script without changing what it does. `skip` names passes to leave out."""
    chunk, plan = parse(text), plan.without(skip)
    with deep_recursion(), _rare_collections():
        owners = LineOwners(chunk)
        used = Pipeline(Program(chunk), plan).run() if plan.names() else ()
        return render(chunk, owners, used, kept_comments(text))


@contextmanager
def _rare_collections() -> Iterator[None]:
    """The analyses make many objects and few cycles, so looking for garbage is mostly wasted."""
    before = gc.get_threshold()
    gc.set_threshold(200_000)
    try:
        yield
    finally:
        gc.set_threshold(*before)
