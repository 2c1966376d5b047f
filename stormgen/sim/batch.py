"""Flying a controller: a seeded batch on all cores, or a few shots tick by tick."""

import math
from collections.abc import Sequence
from itertools import pairwise

from stormgen.base.errors import StormgenError
from stormgen.base.wiring import Wiring
from stormgen.base.workers import Workers, cores
from stormgen.sim.catalog import AIRFRAMES, DEFAULTS, SCENARIOS, find
from stormgen.sim.flight import Progress, Trial, fly_together, fly_traced
from stormgen.sim.logic import Entry
from stormgen.sim.pilots import Controller
from stormgen.sim.plants import plant_named
from stormgen.sim.results import Flight, Results
from stormgen.sim.settings import Airframe, Scenario

MOST_SHOTS = 1_000_000

# A tick costs as much as some twenty scripts whatever the number of shots, so chunks are large;
# much larger, and the scripts' states fall out of the processor's cache.
_CHUNK = 200
_WORTH_A_WORKER = 100  # shots; fewer take less time than a process takes to start


def make_trial(
    plant: str, scenario: Scenario | str | None, airframe: Airframe | str | None, seed: int
) -> Trial:
    """A trial from built-in names or values. None stands for the plant's usual choice."""
    plant_named(plant)
    if seed < 0:
        raise StormgenError(f"the seed is {seed}", hint="choose a seed of 0 or more")
    usual_scenario, usual_airframe = DEFAULTS[plant]
    return Trial(
        plant,
        find("scenario", scenario or usual_scenario, SCENARIOS),
        find("airframe", airframe or usual_airframe, AIRFRAMES),
        seed,
    )


def workers_for(flights: int, most: int | None = None) -> Workers:
    """As many workers as so many flights are worth, up to `most` or else one for each core."""
    count = max(1, min(most or cores(), flights // _WORTH_A_WORKER))
    return Workers(count, preload=fly_together.__module__)


def fly_entries(
    entries: Sequence[Entry],
    trial: Trial,
    shots: range,
    workers: Workers,
    progress: Progress | None = None,
) -> list[Results]:
    """Each entry's results on the same shots. `progress` counts the flights as they end."""
    if not 1 <= len(shots) <= MOST_SHOTS:
        raise StormgenError(
            f"cannot fly {len(shots):,} shots", hint=f"ask for 1 to {MOST_SHOTS:,} at a time"
        )
    rounds = math.ceil(len(shots) * len(entries) / _CHUNK / workers.count)
    count = min(rounds * workers.count, len(shots))
    edges = [len(shots) * index // count for index in range(count + 1)]
    calls = [(entries, trial, shots[start:end]) for start, end in pairwise(edges)]
    chunks = workers.map(fly_together, calls, progress or (lambda _: None))
    return [Results.join(parts) for parts in zip(*chunks, strict=True)]


def fly(
    controller: Controller,
    wiring: Wiring,
    *,
    plant: str = "airframe",
    scenario: Scenario | str | None = None,
    airframe: Airframe | str | None = None,
    shots: int = 200,
    seed: int = 0,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Results:
    """Fly shots 0 to `shots` - 1. The results are the same for any number of workers.

    An error in the script is raised. A controller written in Python is flown in this process.
    """
    trial = make_trial(plant, scenario, airframe, seed)
    with workers_for(shots, 1 if callable(controller) else workers) as pool:
        return fly_entries([Entry(controller, wiring)], trial, range(shots), pool, progress)[0]


def trace(
    controller: Controller,
    wiring: Wiring,
    shots: Sequence[int] = (0,),
    *,
    plant: str = "airframe",
    scenario: Scenario | str | None = None,
    airframe: Airframe | str | None = None,
    seed: int = 0,
) -> list[Flight]:
    """The shots with these numbers, exactly as `fly` flies them, with every tick kept."""
    trial = make_trial(plant, scenario, airframe, seed)
    return fly_traced(Entry(controller, wiring), trial, shots)
