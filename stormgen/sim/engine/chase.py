"""What the plants that chase a target share."""

from collections.abc import Collection
from typing import ClassVar

import numpy as np

from stormgen.sim.engine.draws import Draws
from stormgen.sim.engine.lockstep import TURN, Array
from stormgen.sim.engine.plant import Diagnosis, Misreading, Path, Plant, Signals
from stormgen.sim.engine.referee import Referee
from stormgen.sim.engine.results import Results
from stormgen.sim.engine.settings import Scenario
from stormgen.sim.engine.targets import Fixes, Targets, place

# The target's velocity in m/s, and then in m a tick, which is how many scripts take it.
VELOCITIES = tuple(f"target_{name}_{axis}" for name in ("velocity", "step") for axis in "xyz")

COMPASS_IN_RADIANS = Misreading(
    ("compass", "compass_x", "compass_y", "tilt_x", "tilt_y", "tilt_z"),
    lambda turns: turns * TURN,
    Diagnosis(
        "units",
        "the script takes the compass for radians, but it gives turns",
        "multiply it by 2*math.pi, and any tilt too",
    ),
)


class Chaser(Plant):
    """A plant with a `TargetScenario`, whose miss is its closest approach."""

    shown: ClassVar[tuple[str, ...]] = ("heading", "target_distance", "target_bearing")
    turnable = Scenario(origin_distance=0, fix_noise=0, fix_error=0)  # these lie along world axes
    flat: ClassVar[bool] = False  # it and its target stay at sea level

    score: Referee

    def __init__(self, draws: Draws, wanted: Collection[str]) -> None:
        self._start, target = place(draws, flat=self.flat)
        self._targets = Targets(draws, target, flat=self.flat)
        self._target = self._targets.at(0)
        self._fixes = Fixes(draws, with_velocity=not {*wanted}.isdisjoint(VELOCITIES))
        self._launch_heading = draws["heading"] % 360
        self.score = Referee(draws, self._start, self._target)

    def figures(self) -> Signals:
        return {"motion": self._targets.motion, "heading": self._launch_heading}

    @classmethod
    def breakdowns(cls, results: Results) -> dict[str, dict[str, Results]]:
        return {"motion": results.by_motion(), "heading": results.by_heading()}

    def _move_target(self, tick: int, position: Array) -> None:
        """End a tick in which the chaser has come to this position."""
        self._target = self._targets.at(tick + 1)
        self.score.watch(tick, position, self._target)


def compass(heading: Array) -> Array:
    """The game's compass: turns from north, with east at -0.25."""
    return np.asarray((0.5 - heading / TURN) % 1 - 0.5)


def from_launch(points: Array, path: Path) -> Array:
    """East, up and north, with the launch above the origin."""
    return np.asarray((points - path.own[0] * (1, 0, 1)).T, np.float32)
