"""Finding a wrong rotation, unit or fin by experiment: shots flown again with it undone."""

from dataclasses import replace
from itertools import compress, product
from typing import NamedTuple, cast

import numpy as np
from msgspec import structs

from stormgen.base.workers import Workers
from stormgen.sim.batch import fly_entries, workers_for
from stormgen.sim.job import Setup
from stormgen.sim.lockstep import TURN
from stormgen.sim.logic import Entry, Misreading, controls_of, mounting
from stormgen.sim.plants import plant_named
from stormgen.sim.results import Results
from stormgen.sim.settings import Fin

SHOTS = 16  # in each experiment

BACKWARD = Misreading(backward=True)
EULER_IN_TURNS = Misreading(scaled=("euler_x", "euler_y", "euler_z"), factor=1 / TURN)
COMPASS_IN_RADIANS = Misreading(scaled=("compass", "tilt_x", "tilt_z"), factor=TURN)

_TURNED_SECONDS = 4  # long enough to steer, and too short for rounding errors to grow

_BETTER = 4.0  # how many times smaller a remounting's typical miss must be than the script's own
_ARRIVES = 20.0  # and within how many hit radii
_AS_GOOD = 2.0  # one within this factor of the best wins if it changes less


class Remounting(NamedTuple):
    """A change in what the steering outputs do."""

    swapped: bool = False
    inverted: tuple[str, ...] = ()

    @property
    def size(self) -> int:
        return self.swapped + len(self.inverted)


class Remedy(NamedTuple):
    """The remounting that flew best, which may be none at all."""

    change: Remounting
    before: Results
    after: Results


def misreadings(setup: Setup) -> list[Misreading]:
    """Those that concern a sensor which is connected."""
    names = {signal.name for signal in setup.script.wiring.inputs}
    of_euler = [] if names.isdisjoint(EULER_IN_TURNS.scaled) else [BACKWARD, EULER_IN_TURNS]
    return of_euler + [COMPASS_IN_RADIANS] * ("compass" in names)


def heading_effects(setup: Setup, readings: list[Misreading]) -> list[float]:
    """The median change in a shot's range when the whole scene is turned from north to east.

    That is zero if the script's frames are right, whatever its gains and its fins. There is a
    figure for each of the ways to read the sensors.
    """
    entries = [setup.entry()._replace(misreading=each) for each in readings]
    plain = structs.replace(
        setup.trial.scenario,
        bank=(-180, 180),
        origin_distance=0,
        fix_noise=0,  # it and the next two lie along the world's axes, and would not turn
        fix_error=0,
        other_targets=0,
        time_limit=_TURNED_SECONDS,
    )
    trials = (setup.trial._replace(scenario=structs.replace(plain, heading=h)) for h in (0, 90))
    north, east = (fly_entries(entries, trial, range(SHOTS), Workers(1)) for trial in trials)
    return [float(np.median(abs(a.miss - b.miss))) for a, b in zip(north, east, strict=True)]


def best_remounting(setup: Setup, reading: Misreading, workers: int | None) -> Remedy:
    """Try each way to mount the fins. One counts only if it brings the shots to the target."""
    outcomes = _remountings_flown(setup, reading, workers)
    typical = {change: _typical_miss(results) for change, results in outcomes.items()}
    good = [change for change in outcomes if typical[change] <= _AS_GOOD * min(typical.values())]
    best = min(good, key=lambda change: (change.size, typical[change]))
    arrives = outcomes[best].miss_percentile(50) <= _ARRIVES * outcomes[best].hit_radius
    if not arrives or typical[best] * _BETTER > typical[Remounting()]:
        best = Remounting()
    return Remedy(best, outcomes[Remounting()], outcomes[best])


def _remountings_flown(
    setup: Setup, reading: Misreading, workers: int | None
) -> dict[Remounting, Results]:
    trial, scenario = setup.trial, setup.trial.scenario
    rocket = trial.plant == "airframe"
    if rocket:  # most of these go nowhere, and need not do so for long
        longest = scenario.spans()["target_distance"][1] / trial.airframe.spans()["top_speed"][0]
        limit = min(scenario.time_limit, 5 + 1.5 * longest)
        trial = trial._replace(scenario=structs.replace(scenario, time_limit=limit))
    steering = plant_named(trial.plant).steering
    every = [
        Remounting(swapped, tuple(compress(steering, flips)))
        for swapped in (False, True)[: 1 + rocket]
        for flips in product((False, True), repeat=len(steering))
    ]

    def fly(changes: list[Remounting]) -> dict[Remounting, Results]:
        entries = [_entry(setup, change)._replace(misreading=reading) for change in changes]
        with workers_for(len(entries) * SHOTS, workers) as pool:
            return dict(zip(changes, fly_entries(entries, trial, range(SHOTS), pool), strict=True))

    outcomes = fly(every[:1])
    # No typical miss is under the hit radius, so a small one cannot be bettered enough.
    if _typical_miss(outcomes[Remounting()]) >= _BETTER * scenario.hit_radius:
        outcomes |= fly(every[1:])
    return outcomes


def _typical_miss(results: Results) -> float:
    """The geometric mean, with all hits counted alike."""
    return float(np.exp(np.log(np.maximum(results.miss, results.hit_radius)).mean()))


def _entry(setup: Setup, change: Remounting) -> Entry:
    entry, wiring = setup.entry(), setup.script.wiring
    if setup.trial.plant != "airframe":
        flipped = [controls_of(wiring)[name] for name in change.inverted]
        outputs = (replace(o, inverted=o.inverted != (o in flipped)) for o in wiring.outputs)
        return entry._replace(wiring=replace(wiring, outputs=tuple(outputs)))
    fins = mounting(entry, setup.trial.airframe.fins)[:: -1 if change.swapped else 1]
    yaw, pitch = (
        cast(Fin, f"-{fin}".removeprefix("--")) if name in change.inverted else fin
        for name, fin in zip(("yaw", "pitch"), fins, strict=True)
    )
    return entry._replace(fins=(yaw, pitch))
