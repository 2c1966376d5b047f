"""Searching for gains with CMA-ES, and judging them on shots that the search never saw."""

import os
import time
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress
from typing import Any

import numpy as np
from msgspec import structs

from stormgen.base.workers import Workers
from stormgen.project.project import Project, load_project
from stormgen.sim.batch import MOST_SHOTS, fly_entries, workers_for
from stormgen.sim.flight import Progress
from stormgen.sim.gains import Gain, gains_of, rewired
from stormgen.sim.job import SHOTS, Setup, prepare
from stormgen.sim.lockstep import Array
from stormgen.sim.referee import Ending
from stormgen.sim.results import Results
from stormgen.sim.settings import Scenario

GENERATIONS = 14
SECONDS = 50.0  # in all; the search stops early if it would take longer

_POPULATION = 10
_SHOTS = 24  # that each candidate flies; every generation has new ones
_SPREAD = 0.6  # of the first generation, as the logarithm of a factor
_MISS_COST = 3.0  # beyond its size: a hit lost is not worth many hits made a little closer
_CLOSE_ENOUGH = 0.8  # share of the hit radius, inside which a smaller miss counts for little
_CHANGE_COST = 0.005  # for the square of each gain's move, so that an idle gain does not wander
_WORTH_KEEPING = 0.02  # the least fall in cost: about one more hit in 300, or 4% less time

# The search ends near the edge of stability, which its few shots show poorly. So its last step is
# to compare these shares of the way from the old values to the new, on more shots.
_SHARES = (0.5, 0.75, 1.0)
_FINAL_SHOTS = 80
# A gain that ends at a limit goes back to the first of these shares that costs this much or less.
_RETREATS = (0.0, 0.5, 0.75)
_RETREAT_COST = 0.05  # less than one hit lost
_CLOSING = 3  # generations' worth of time that this and the judging take


@dataclass(frozen=True)
class Tuned:
    """`before` and `after` are the same shots, none of which was used in the search."""

    setup: Setup  # as it was
    gains: tuple[Gain, ...]  # with their old values
    values: dict[str, float]  # the new ones
    before: Results
    after: Results
    generations: int  # fewer than were asked for if the time ran out

    @property
    def better(self) -> bool:
        """Whether the new values are worth keeping."""
        before, after = (
            cost(each, self.setup.trial.scenario) for each in (self.before, self.after)
        )
        return after < before - _WORTH_KEEPING and self.after.hit_rate >= self.before.hit_rate


def cost(results: Results, scenario: Scenario) -> float:
    """What the search lowers: the miss, on a log scale that levels off well inside a hit.

    The time counts a little, and a miss is charged the whole time limit.
    """
    radii = np.minimum(np.nan_to_num(results.miss, nan=1e6), 1e6) / results.hit_radius
    miss = np.log(radii + _CLOSE_ENOUGH)
    seconds = np.where(results.hit, results.time + 0.1, scenario.time_limit)
    return float(np.mean(miss + 0.5 * np.log(seconds) + _MISS_COST * ~results.hit))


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

    with workers_for(_POPULATION * _SHOTS * min(generations, 4), workers) as pool:
        before = setup.fly_on(pool, range(shots))
        values, done = _search(searched, chosen, before, pool, generations, deadline, progress)
        if setup.script.template:
            tuned = setup_with(values)
        else:
            script = replace(setup.script, wiring=rewired(setup.script.wiring, chosen, values))
            tuned = replace(setup, script=script, pasted=setup.text)
        after = tuned.fly_on(pool, range(shots))
    return Tuned(setup, tuple(chosen), values, before, after, done)


def _search(
    setup: Setup,
    gains: Sequence[Gain],
    before: Results,
    pool: Workers,
    generations: int,
    deadline: float,
    progress: Progress | None,
) -> tuple[dict[str, float], int]:
    """The values that the search ended on, and how many generations it had time for."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about a plotting library that is not needed
        import cma

    trial = setup.trial
    arrived = before.time[before.ending == Ending.PASSED]
    if len(arrived):
        # A generation lasts as long as its slowest shot, so the rare long chases are cut short.
        limit = min(trial.scenario.time_limit, 1.25 * float(np.percentile(arrived, 95)) + 1)
        trial = trial._replace(scenario=structs.replace(trial.scenario, time_limit=limit))

    def values_at(point: Array) -> dict[str, float]:
        return {gain.name: gain.moved(steps) for gain, steps in zip(gains, point, strict=False)}

    def costs(points: list[Array], shots: range) -> Array:
        wirings = (rewired(setup.script.wiring, gains, values_at(point)) for point in points)
        entries = [setup.entry()._replace(wiring=wiring) for wiring in wirings]
        flown = fly_entries(entries, trial, shots, pool)
        moves = np.square(points)[:, : len(gains)].sum(axis=1)
        return np.array([cost(each, setup.trial.scenario) for each in flown] + _CHANGE_COST * moves)

    random = np.random.default_rng(trial.seed)
    options = {
        "popsize": _POPULATION,
        "randn": lambda *shape: random.standard_normal(shape),
        "seed": np.nan,  # leaves numpy's global generator alone
        "verbose": -9,
        "signals_filename": "",
    }
    # CMA-ES needs two dimensions; a second one that nothing reads does no harm.
    search = cma.CMAEvolutionStrategy(np.zeros(max(len(gains), 2)), _SPREAD, options)
    first = MOST_SHOTS  # past any shot that a batch can have
    done, start = 0, time.monotonic()
    while done < generations:
        points = search.ask()
        search.tell(points, costs(points, range(first, first + _SHOTS)).tolist())
        done, first, now = done + 1, first + _SHOTS, time.monotonic()
        if progress:
            progress(1)
        if now + (1 + _CLOSING) * (now - start) / done > deadline:
            break
    found = values_at(search.mean)
    move = np.array([gain.steps_to(found[gain.name]) for gain in gains])  # within the limits
    if before.hit.all():  # there is no hit to win, so the margin is worth more than the last step
        return values_at(_SHARES[0] * move), done
    final = partial(costs, shots=range(first, first + _FINAL_SHOTS))
    return values_at(_settle(gains, move, final)), done


def _settle(gains: Sequence[Gain], move: Array, costs: Callable[[list[Array]], Array]) -> Array:
    """The best share of a move, with each gain taken off its limit unless it is needed there."""
    points = [share * move for share in _SHARES]
    flown = costs(points)
    point, allowed = points[flown.argmin()], flown.min() + _RETREAT_COST
    for index, gain in enumerate(gains):
        if point[index] and gain.moved(point[index]) in (gain.low, gain.high):
            own = np.arange(len(gains)) == index
            points = [np.where(own, share * point, point) for share in _RETREATS]
            point = next(compress(points, costs(points) <= allowed), point)
    return point
