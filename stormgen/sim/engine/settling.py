"""What the plants that hold a value share."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from stormgen.sim.engine.draws import Draws
from stormgen.sim.engine.lockstep import DT, Array
from stormgen.sim.engine.plant import COMMON, Conditions, Diagnosis, Path, Plant, Refly
from stormgen.sim.engine.referee import Ending, Score
from stormgen.sim.engine.results import Results

_SETTLED = 0.6  # share of the time limit after which a value is expected at its set point
_FULL_ERROR = 10  # hit radii
_SWINGS = 4  # across the set point, in a shot that is said to oscillate

_SWINGING = Diagnosis(
    "oscillation",
    "kept swinging about the set point",
    "add damping (a PID's kd), or lower the other gains",
)
_SLOW = Diagnosis(
    "unsettled",
    "did not reach the set point in time",
    "raise the gains, or add an integral (a PID's ki) against a steady load",
)


class Settling(Score):
    """The miss is the worst error late in the shot, and the time is that of settling."""

    def __init__(self, draws: Draws) -> None:
        super().__init__(draws, np.zeros(draws.count))
        self._tolerance = draws.scenario.hit_radius
        self._last_off = self.launch  # the last tick with an error over the tolerance
        self._settled = self.launch + _SETTLED * draws.ticks("time_limit")

    def watch(self, tick: int, error: Array) -> None:
        going, size = self.ending == 0, abs(error)
        self.miss = np.where(
            going & (tick >= self._settled), np.maximum(self.miss, size), self.miss
        )
        self._last_off = np.where(size > self._tolerance, tick, self._last_off)
        if (done := going & (tick >= self.deadline)).any():
            self.end(tick, done, Ending.OUT_OF_TIME)
            self.time = np.where(done, (self._last_off + 1 - self.launch) * DT, self.time)

    def as_rates(self, error: Array) -> Array:
        """The error as a plant's `rates`, in which a swing counts once it is as large as a miss."""
        return np.asarray(error / (_FULL_ERROR * self._tolerance))[None]


class Holder(Plant):
    """A plant with one value to bring to a set point, and to keep there."""

    value_label: ClassVar[str]

    score: Settling

    @classmethod
    def draw_paths(cls, figure: Any, paths: Sequence[Path]) -> None:
        for path in paths:
            figure.add_scatter(x=path.time, y=path.own[:, 0], **path.style)
            figure.add_scatter(
                x=path.time, y=path.target[:, 0], line_dash="dot", **path.target_style
            )
        figure.update_layout(xaxis_title="time (s)", yaxis_title=cls.value_label)

    @staticmethod
    def handling_faults(conditions: Conditions, results: Results, refly: Refly) -> list[Diagnosis]:
        missed = results[~results.hit]
        swinging = missed.reversals * missed.ticks * DT >= _SWINGS
        found = []
        for shots, (kind, what, fix) in (missed[swinging], _SWINGING), (missed[~swinging], _SLOW):
            if len(shots) >= COMMON * len(results):
                off = f"{shots.miss_percentile(50):.3g} {results.unit}".rstrip()
                message = f"{len(shots)} of {len(results)} shots {what}, and were about {off} off"
                found.append(Diagnosis(kind, message, f"{fix}; `stormgen tune` searches for gains"))
        return found
