"""Finding a wrong rotation, unit or fin by experiment: shots flown again with it undone."""

from collections.abc import Sequence
from itertools import compress, product
from typing import NamedTuple

import numpy as np
from msgspec import structs

from stormgen.base.workers import Workers
from stormgen.sim.engine.batch import fly_entries, workers_for
from stormgen.sim.engine.plant import Misreading
from stormgen.sim.engine.results import Results
from stormgen.sim.engine.settling import Holder
from stormgen.sim.engine.setup import Setup
from stormgen.sim.engine.signal_path import Remounting

SHOTS = 16  # in each experiment

_TURNED_SECONDS = 4  # long enough to steer, and too short for rounding errors to grow

_FIRST_SECONDS = 1  # in which a value has begun to move, and has not yet swung back
_NEARLY_ALL = 0.9  # of the shots

_BETTER = 4.0  # how many times smaller a remounting's typical miss must be than the script's own
_ARRIVES = 20.0  # and within how many hit radii
_AS_GOOD = 2.0  # one within this factor of the best wins if it changes less


class Remedy(NamedTuple):
    """The remounting that flew best, which may be none at all."""

    change: Remounting
    before: Results
    after: Results


def heading_effects(setup: Setup, readings: Sequence[Misreading | None]) -> list[float]:
    """The median change in a shot's range when the whole scene is turned from north to east.

    That is zero if the script's frames are right, whatever its gains and its fins. There is a
    figure for each of the ways to read the sensors.
    """
    entries = [setup.entry()._replace(misreading=each) for each in readings]
    conditions, flown = setup.conditions.plant.for_experiments(setup.conditions), []
    for heading in (0, 90):
        changes = {**conditions.plant.turnable, "heading": heading, "time_limit": _TURNED_SECONDS}
        turned = conditions._replace(scenario=structs.replace(conditions.scenario, **changes))
        flown.append(fly_entries(entries, turned, range(SHOTS), Workers(1)))
    return [float(np.median(abs(a.miss - b.miss))) for a, b in zip(*flown, strict=True)]


def best_remounting(setup: Setup, reading: Misreading | None, workers: int | None) -> Remedy:
    """Try each way to mount the fins. One counts only if it brings the shots to the target."""
    plant, radius = setup.conditions.plant, setup.conditions.scenario.hit_radius
    conditions = plant.for_experiments(setup.conditions)
    as_it_is, *others = _remountings(plant.steering)

    def fly(changes: list[Remounting]) -> dict[Remounting, Results]:
        entries = [setup.entry()._replace(remounting=each, misreading=reading) for each in changes]
        with workers_for(conditions, len(entries) * SHOTS, workers) as pool:
            flown = fly_entries(entries, conditions, range(SHOTS), pool)
        return dict(zip(changes, flown, strict=True))

    outcomes = fly([as_it_is])
    # No typical miss is under the hit radius, so a small one cannot be bettered enough.
    if _typical_miss(outcomes[as_it_is]) >= _BETTER * radius:
        outcomes |= fly(others)
    typical = {change: _typical_miss(results) for change, results in outcomes.items()}
    good = [change for change in outcomes if typical[change] <= _AS_GOOD * min(typical.values())]
    best = min(good, key=lambda change: (change.size, typical[change]))
    arrives = outcomes[best].miss_percentile(50) <= _ARRIVES * radius
    if not arrives or typical[best] * _BETTER > typical[as_it_is]:
        is_holder = issubclass(plant, Holder) and len(plant.steering) == 1
        is_no_worse = len(outcomes) > 1 and typical[others[0]] <= typical[as_it_is]
        is_reversed = is_holder and is_no_worse and _starts_the_wrong_way(setup, others[0])
        best = others[0] if is_reversed else as_it_is
    return Remedy(best, outcomes[as_it_is], outcomes[best])


def _starts_the_wrong_way(setup: Setup, inversion: Remounting) -> bool:
    """Whether the error grows at first. That shows a wrong sign even with gains that never hit."""
    entries = [setup.entry(), setup.entry()._replace(remounting=inversion)]
    conditions = setup.conditions.cut_short(_FIRST_SECONDS)
    own, inverted = fly_entries(entries, conditions, range(SHOTS), Workers(1))
    return bool(np.mean(inverted.miss < own.miss) >= _NEARLY_ALL)


def _remountings(steering: tuple[str, ...]) -> list[Remounting]:
    """None first. Of more than two controls, which have too many ways, each is inverted alone."""
    if len(steering) > 2:
        return [Remounting(), *(Remounting(inverted=(name,)) for name in steering)]
    return [
        Remounting(swapped, tuple(compress(steering, flips)))
        for swapped in (False, True)[: len(steering)]
        for flips in product((False, True), repeat=len(steering))
    ]


def _typical_miss(results: Results) -> float:
    """The geometric mean, with all hits counted alike."""
    return float(np.exp(np.log(np.maximum(results.miss, results.hit_radius)).mean()))
