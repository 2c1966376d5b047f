"""What a player's own script reads and writes, seen on a short flight."""

import time
from typing import NamedTuple

import numpy as np

from stormgen.base.game import CHANNELS
from stormgen.base.wiring import Wiring
from stormgen.project.script import Script
from stormgen.sandbox import Sandbox
from stormgen.sim.lockstep import TURN
from stormgen.sim.pilots import Column
from stormgen.sim.recording import record_flights

# Goes before the script, on its first line so that the others keep their numbers.
_WATCH = b"""stormgen_seen = {}
for name, home in pairs {getNumber = input, getBool = input, setNumber = output} do
  local call, seen = home[name], {}
  stormgen_seen[name] = seen
  home[name] = function(...)
    local channel = ...
    if channel and channel == channel then seen[channel] = true end
    return call(...)
  end
end;""".replace(b"\n", b" ")


class Probe(NamedTuple):
    """A branch that the flight never took is not in it."""

    reads: list[Column]
    writes: list[int]  # number channels
    rate_like: list[int]  # those of them whose values are the size of a turn rate
    missing: list[str]  # labels of properties that it asked for in vain
    tick_seconds: float  # of this machine's time


def probe(script: Script, wiring: Wiring) -> Probe:
    """Fly the script with this wiring. An error in it is raised."""
    (flight,) = record_flights(script.source, wiring, "airframe", shots=1)
    watched = script.source._replace(text=_WATCH + script.source.text)
    sandbox = Sandbox(watched, script.properties)
    ticks, start = flight.inputs, time.process_time()
    written = np.array([sandbox.tick(*inputs).numbers for inputs in ticks])
    tick_seconds = (time.process_time() - start) / len(ticks)
    seen = sandbox.variable("stormgen_seen")

    def channels(name: str) -> list[int]:
        used = seen[name]  # a list if its keys are 1, 2, 3...
        keys = range(1, len(used) + 1) if isinstance(used, list) else used
        return [channel for channel in range(1, CHANNELS + 1) if channel in keys]

    fastest = np.linalg.norm(flight.rates, axis=1).max()
    sizes = abs(np.nan_to_num(written)).max(axis=0)
    rate_like = (sizes > fastest / TURN / 100) & (sizes <= fastest * 1.01)
    return Probe(
        [Column("number", channel) for channel in channels("getNumber")]
        + [Column("boolean", channel) for channel in channels("getBool")],
        channels("setNumber"),
        (np.flatnonzero(rate_like) + 1).tolist(),
        list(dict.fromkeys(each.subject for each in sandbox.faults if each.kind == "property")),
        tick_seconds,
    )
