"""What a player's own script reads and writes, seen on a short flight."""

import time
from typing import NamedTuple

import numpy as np

from stormgen.base.wiring import Wiring
from stormgen.project.script import Script
from stormgen.sandbox import Sandbox
from stormgen.sandbox.trial import usage_of
from stormgen.sim.engine.controllers import Channel
from stormgen.sim.engine.flight import fly_traced
from stormgen.sim.engine.lockstep import TURN
from stormgen.sim.engine.plant import Plant
from stormgen.sim.engine.signal_path import Entry


class Probe(NamedTuple):
    """A branch that the flight never took is not in it."""

    reads: list[Channel]
    writes: list[int]  # number channels
    rate_like: list[int]  # those of them whose values are the size of a turn rate
    missing: list[str]  # labels of properties that it asked for in vain
    tick_seconds: float  # of this machine's time


def probe(script: Script, wiring: Wiring, plant: type[Plant]) -> Probe:
    """Fly the script with this wiring. An error in it is raised."""
    (flight,) = fly_traced(Entry(script.source, wiring), plant.short_conditions(), [0])
    sandbox = Sandbox(script.source, script.properties, watch=True)
    ticks, start = flight.inputs, time.process_time()
    written = np.array([sandbox.tick(*inputs).numbers for inputs in ticks])
    tick_seconds = (time.process_time() - start) / len(ticks)
    reads, writes, missing = usage_of(sandbox)
    fastest = np.linalg.norm(flight.rates, axis=1).max()
    sizes = abs(np.nan_to_num(written)).max(axis=0)
    rate_like = (sizes > fastest / TURN / 100) & (sizes <= fastest * 1.01)
    return Probe(
        [Channel(*each) for each in reads],
        [channel for kind, channel in writes if kind == "number"],
        (np.flatnonzero(rate_like) + 1).tolist(),
        missing,
        tick_seconds,
    )
