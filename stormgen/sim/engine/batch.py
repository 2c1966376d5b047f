"""A seeded batch of shots, on all cores."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise

from stormgen.base.errors import StormgenError
from stormgen.base.workers import Workers, cores
from stormgen.sim.engine.flight import fly_together
from stormgen.sim.engine.plant import Conditions
from stormgen.sim.engine.results import Results
from stormgen.sim.engine.signal_path import Entry

Progress = Callable[[int], object]  # is told how many more are done

MOST_SHOTS = 1_000_000

# A tick costs as much as some twenty scripts whatever the number of shots, so chunks are large;
# much larger, and the scripts' states fall out of the processor's cache.
_CHUNK = 250


def workers_for(conditions: Conditions, flights: int, most: int | None = None) -> Workers:
    """As many workers as so many flights are worth, up to `most` or else one for each core."""
    count = max(1, min(most or cores(), flights // conditions.plant.shots_a_worker))
    return Workers(count, preload=conditions.plant.__module__)


def fly_entries(
    entries: Sequence[Entry],
    conditions: Conditions,
    shots: Sequence[int],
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
    chunks = [shots[start:end] for start, end in pairwise(edges)]
    flown = []
    for results in workers.map(partial(fly_together, entries, conditions), chunks):
        flown.append(results)
        if progress:
            progress(sum(map(len, results)))
    return [Results.join(parts) for parts in zip(*flown, strict=True)]
