"""What came of a batch of shots, and of one shot tick by tick."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from stormgen.base.game import Composite
from stormgen.base.wiring import Wiring
from stormgen.sim.engine.controllers import composites
from stormgen.sim.engine.draws import Draws
from stormgen.sim.engine.lockstep import Array
from stormgen.sim.engine.referee import Ending
from stormgen.sim.engine.targets import MOTIONS

HEADINGS = ("north", "east", "south", "west")


@dataclass(frozen=True, eq=False)
class Results:
    """Every array has one entry for each shot. Times are in seconds after the launch."""

    hit_radius: float
    unit: str  # of a miss
    shot: Array  # its number, which with the seed decides everything about it
    motion: Array  # an index into MOTIONS
    heading: Array  # of the launch, in degrees from north
    miss: Array  # the closest approach, up to the first pass
    ending: Array  # an Ending
    time: Array  # of the ending
    ticks: Array  # for which the script ran
    saturation: Array  # share of the flight with a control at its limit
    reversals: Array  # large swings of the turn rate, each second
    stalled: Array  # share of the flight spent sideways to the air
    steered: Array  # whether any control ever moved
    bad_tick: Array  # the first with a NaN or infinite output, or -1
    bad_row: Array  # which output that was, counting channels and then PID blocks
    burst_time: Array  # of the detonation, or NaN
    burst_range: Array  # from the target then

    def __len__(self) -> int:
        return len(self.shot)

    def __getitem__(self, which: Array | slice) -> "Results":
        return replace(self, **{name: getattr(self, name)[which] for name in _ARRAYS})

    @classmethod
    def blank(cls, draws: Draws, unit: str) -> "Results":
        """Results of the shots that were drawn, to be filled in as each one ends."""
        kinds = dict.fromkeys(("motion", "ending", "ticks", "bad_tick", "bad_row"), "int")
        kinds["steered"] = "bool"
        arrays = {name: np.zeros(draws.count, kinds.get(name, "float")) for name in _ARRAYS}
        arrays["shot"] = draws.numbers
        arrays["burst_time"][:] = arrays["burst_range"][:] = np.nan
        return cls(draws.scenario.hit_radius, unit, **arrays)

    @classmethod
    def join(cls, parts: Sequence["Results"]) -> "Results":
        joined: dict[str, Any] = {
            name: np.concatenate([getattr(part, name) for part in parts]) for name in _ARRAYS
        }
        return replace(parts[0], **joined)

    @property
    def hit(self) -> Array:
        return np.asarray(self.miss <= self.hit_radius)

    @property
    def hit_rate(self) -> float:
        """From 0 to 1."""
        return float(self.hit.mean())

    def miss_percentile(self, percent: float) -> float:
        """The miss that this percentage of the shots did not exceed."""
        return float(np.percentile(self.miss, percent))

    def by_motion(self) -> dict[str, "Results"]:
        return self._split(MOTIONS, self.motion)

    def by_heading(self) -> dict[str, "Results"]:
        """Split by the point of the compass that the launch was nearest to."""
        return self._split(HEADINGS, (self.heading + 45) % 360 // 90)

    def endings(self) -> dict[str, int]:
        """How many of the shots that missed ended in each way."""
        names = [ending.name.lower().replace("_", " ") for ending in Ending]
        missed = self[~self.hit]
        return {name: len(part) for name, part in missed._split(names, missed.ending).items()}

    def summary(self) -> dict[str, float]:
        return {
            "shots": len(self),
            "hits": int(self.hit.sum()),
            "hit_rate": self.hit_rate,
            "median_miss": self.miss_percentile(50),
            "p90_miss": self.miss_percentile(90),
            "worst_miss": self.miss_percentile(100),
            "median_time": float(np.median(self.time)),
        }

    def _split(self, names: Sequence[str], indices: Array) -> dict[str, "Results"]:
        parts = {name: self[indices == index] for index, name in enumerate(names)}
        return {name: part for name, part in parts.items() if len(part)}


_ARRAYS = [field.name for field in fields(Results) if field.name not in ("hit_radius", "unit")]


@dataclass(frozen=True, eq=False)
class Flight:
    """One shot. Every array has a row for each tick."""

    result: Results  # of this shot alone
    time: Array  # s after the launch
    position: Array  # x east, y up, z north, or whatever the plant has in their place
    target: Array
    fins: Array  # the plant's steering controls as commanded, as shares of their limits
    rates: Array  # a column for each of the plant's `rate_names`
    wiring: Wiring
    seen: Array  # by the script, with a column for each channel of the wiring's inputs
    written: Array  # likewise, its outputs as it left them

    @cached_property
    def inputs(self) -> Sequence[Composite]:
        return composites(self.seen, self.wiring.inputs)

    @cached_property
    def outputs(self) -> Sequence[Composite]:
        return composites(self.written, self.wiring.outputs)

    @property
    def miss(self) -> float:
        return float(self.result.miss[0])

    @property
    def hit(self) -> bool:
        return bool(self.result.hit[0])
