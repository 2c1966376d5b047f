"""Tuning a script's gains, and judging them on shots that the search never saw."""

import os
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from stormgen.jobs.sim import prepare
from stormgen.project.project import Project, load_project
from stormgen.sim.engine.batch import Progress, workers_for
from stormgen.sim.engine.plant import Diagnosis
from stormgen.sim.engine.results import Results
from stormgen.sim.engine.setup import SHOTS, Setup
from stormgen.sim.tuning.gains import Gain, gains_of, rewired
from stormgen.sim.tuning.search import GENERATION_FLIGHTS, cost, search

GENERATIONS = 14
SECONDS = 50.0  # in all; the search stops early if it would take longer

_WORTH_KEEPING = 0.02  # the least fall in cost: about one more hit in 300, or 4% less time


@dataclass(frozen=True)
class Tuned:
    """`before` and `after` are the same shots, none of which was used in the search."""

    setup: Setup  # as it was
    gains: tuple[Gain, ...]  # with their old values
    values: dict[str, float]  # the new ones
    before: Results
    after: Results
    generations: int  # fewer than were asked for if the time ran out
    faults: tuple[Diagnosis, ...] = ()  # of the vehicle, which no gain fixes

    @property
    def better(self) -> bool:
        """Whether the new values are worth keeping."""
        before, after = (
            cost(each, self.setup.conditions.scenario) for each in (self.before, self.after)
        )
        return after < before - _WORTH_KEEPING and self.after.hit_rate >= self.before.hit_rate


def tune_script(
    name: str | os.PathLike[str],
    *,
    gains: Sequence[str] = (),
    overrides: Mapping[str, Any] | None = None,
    workers: int | None = None,
    project: Project | None = None,
    generations: int = GENERATIONS,
    seconds: float = SECONDS,
    shots: int = SHOTS,
    progress: Progress | None = None,
    **choices: Any,
) -> Tuned:
    """Tune the named `gains`, or else the script's usual ones. `progress` counts generations.

    `choices` are the other keywords of `prepare`.
    """
    deadline = time.monotonic() + seconds
    project = project or load_project()

    def setup_with(changes: Mapping[str, Any]) -> Setup:
        return prepare(name, overrides={**(overrides or {}), **changes}, project=project, **choices)

    setup = searched = setup_with({})
    chosen = gains_of(setup.script, gains)
    # A template's gains become properties for the search, so that it is minified only once.
    baked = [gain.name for gain in chosen if gain.kind == "parameter" and not gain.terms]
    if baked:
        searched = setup_with({"tunable": baked})

    with workers_for(setup.conditions, GENERATION_FLIGHTS * min(generations, 4), workers) as pool:
        before = setup.fly_on(pool, range(shots))
        values, done = search(searched, chosen, before, pool, generations, deadline, progress)
        if setup.script.template:
            tuned = setup_with(values)
        else:
            script = replace(setup.script, wiring=rewired(setup.script.wiring, chosen, values))
            tuned = replace(setup, script=script, pasted=setup.text)
        after = tuned.fly_on(pool, range(shots))
    faults = tuned.conditions.plant.vehicle_faults(tuned.conditions, after, tuned.refly)
    return Tuned(setup, tuple(chosen), values, before, after, done, tuple(faults))
