"""Searching for gains with CMA-ES."""

import time
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from itertools import compress

import numpy as np

from stormgen.base.workers import Workers
from stormgen.sim.engine.batch import MOST_SHOTS, Progress, fly_entries
from stormgen.sim.engine.lockstep import Array
from stormgen.sim.engine.referee import Ending
from stormgen.sim.engine.results import Results
from stormgen.sim.engine.settings import ScenarioSettings
from stormgen.sim.engine.setup import Setup
from stormgen.sim.tuning.gains import Gain, rewired

_POPULATION = 10
_SHOTS = 24  # that each candidate flies; every generation has new ones
GENERATION_FLIGHTS = _POPULATION * _SHOTS
_SIGMA = 0.6  # of the first generation, as the logarithm of a factor
_MISS_COST = 3.0  # beyond its size: a hit lost is not worth many hits made a little closer
_CLOSE_ENOUGH = 0.8  # share of the hit radius, inside which a smaller miss counts for little
_CHANGE_COST = 0.005  # for the square of each gain's move, so that an idle gain does not wander

# The search ends near the edge of stability, which its few shots show poorly. So its last step is
# to compare these shares of the way from the old values to the new, on more shots.
_SHARES = (0.5, 0.75, 1.0)
_FINAL_SHOTS = 80
# A gain that ends at a limit goes back to the first of these shares that costs this much or less.
_RETREATS = (0.0, 0.5, 0.75)
_RETREAT_COST = 0.05  # less than one hit lost
_CLOSING = 3  # generations' worth of time that this and the judging take


def cost(results: Results, scenario: ScenarioSettings) -> float:
    """What the search lowers: the miss, on a log scale that levels off well inside a hit.

    The time counts a little, and a miss is charged the whole time limit.
    """
    radii = np.minimum(np.nan_to_num(results.miss, nan=1e6), 1e6) / results.hit_radius
    miss = np.log(radii + _CLOSE_ENOUGH)
    seconds = np.where(results.hit, results.time + 0.1, scenario.time_limit)
    return float(np.mean(miss + 0.5 * np.log(seconds) + _MISS_COST * ~results.hit))


def search(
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

    conditions = setup.conditions
    arrived = before.time[np.isin(before.ending, (Ending.PASSED, Ending.STOPPED))]
    if len(arrived):
        # A generation lasts as long as its slowest shot, so the rare long chases are cut short.
        conditions = conditions.cut_short(1.25 * float(np.percentile(arrived, 95)) + 1)

    def values_at(point: Array) -> dict[str, float]:
        return {gain.name: gain.moved(steps) for gain, steps in zip(gains, point, strict=False)}

    def costs(points: list[Array], shots: range) -> Array:
        wirings = (rewired(setup.script.wiring, gains, values_at(point)) for point in points)
        entries = [setup.entry()._replace(wiring=wiring) for wiring in wirings]
        flown = fly_entries(entries, conditions, shots, pool)
        moves = np.square(points)[:, : len(gains)].sum(axis=1)
        return np.array(
            [cost(each, setup.conditions.scenario) for each in flown] + _CHANGE_COST * moves
        )

    random = np.random.default_rng(conditions.seed)
    options = {
        "popsize": _POPULATION,
        "randn": lambda *shape: random.standard_normal(shape),
        "seed": np.nan,  # leaves numpy's global generator alone
        "verbose": -9,
        "signals_filename": "",
    }
    # CMA-ES needs two dimensions; a second one that nothing reads does no harm.
    strategy = cma.CMAEvolutionStrategy(np.zeros(max(len(gains), 2)), _SIGMA, options)
    first = MOST_SHOTS  # past any shot that a batch can have
    done, start = 0, time.monotonic()
    while done < generations:
        points = strategy.ask()
        strategy.tell(points, costs(points, range(first, first + _SHOTS)).tolist())
        done, first, now = done + 1, first + _SHOTS, time.monotonic()
        if progress:
            progress(1)
        if now + (1 + _CLOSING) * (now - start) / done > deadline:
            break
    found = values_at(strategy.mean)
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
