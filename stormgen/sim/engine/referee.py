"""Scoring: each shot's closest approach on its first pass, and why its flight ended."""

from enum import IntEnum

import numpy as np

from stormgen.sim.engine.draws import Draws
from stormgen.sim.engine.lockstep import DT, Array, Lockstep, dot, length

# The range may close and open again on a launch away from the target. That is no pass: a pass is
# a least range below this share of the range at the start.
_PASS_SHARE = 0.5
_LOST_SHARE = 3.0  # a shot this many times further off than it began is not coming back
_LOST_MARGIN = 1000.0  # m beyond that


class Ending(IntEnum):
    FLYING = 0
    PASSED = 1
    GROUND = 2
    DETONATED = 3
    LOST = 4
    OUT_OF_TIME = 5
    STOPPED = 6


class Score(Lockstep):
    """How each shot stands. Nothing in it changes once a shot has an ending."""

    def __init__(self, draws: Draws, miss: Array) -> None:
        self.miss = miss
        self.ending = np.zeros(draws.count, int)
        self.time = np.zeros(draws.count)  # s from the launch to the ending
        self.launch = draws.ticks("wait")
        self.deadline = self.launch + draws.ticks("time_limit")

    def end(self, tick: int, shots: Array, ending: Ending) -> None:
        """Give an ending to those of `shots`, a mask, that have none."""
        if shots.any():
            shots = shots & (self.ending == 0)
            self.ending[shots] = ending
            self.time[shots] = (tick + 1 - self.launch[shots]) * DT


class Referee(Score):
    """Follows the range from tick to tick, taking the motion within a tick as straight."""

    def __init__(self, draws: Draws, position: Array, target: Array) -> None:
        self.gap = target - position
        super().__init__(draws, length(self.gap))
        self._near = self.miss * _PASS_SHARE
        self._far = self.miss * _LOST_SHARE + _LOST_MARGIN
        self._height = position[1]

    def watch(self, tick: int, position: Array, target: Array) -> None:
        before, self.gap = self.gap, target - position
        above, self._height = self._height, position[1]
        move = self.gap - before
        nearest = -dot(before, move) / (dot(move, move) + 1e-30)  # in ticks from `before`
        grounded = self._height < 0
        reach: Array | float = 1.0
        if grounded.any():
            reach = np.where(grounded, above / np.maximum(above - self._height, 1e-9), 1.0)
        distance = length(before + move * np.minimum(np.maximum(nearest, 0.0), reach))
        self.miss = np.where(self.ending, self.miss, np.minimum(self.miss, distance))

        passed = (nearest < reach) & (distance < self._near)
        lost, late = distance > self._far, tick >= self.deadline
        if (passed | grounded | lost | late).any():
            self.end(tick, passed, Ending.PASSED)
            self.end(tick, grounded, Ending.GROUND)
            self.end(tick, lost, Ending.LOST)
            self.end(tick, late, Ending.OUT_OF_TIME)
