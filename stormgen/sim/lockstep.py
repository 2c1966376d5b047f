"""What every part of the stub shares: many shots held in arrays and stepped together.

The last axis of every array runs over the shots. Nothing may mix two shots' numbers, and matrix
products are spelt out, since BLAS rounds differently for different sizes. A shot therefore has
the same result whatever it is flown beside.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stormgen.base.game import TICKS_PER_SECOND
from stormgen.sim.settings import MOTIONS, Airframe, Scenario

Array = NDArray[Any]

DT = 1 / TICKS_PER_SECOND
TURN = 2 * np.pi

_SPARE = 64  # uniform numbers that each shot draws beyond one for each setting
_NOISE_BLOCK = 512  # numbers drawn for each shot at a time


class Lockstep:
    """A part whose array attributes all run over the shots still flying."""

    def keep(self, flying: Array) -> None:
        """Forget the shots that have ended, here and in the parts within."""
        for name, value in vars(self).items():
            if isinstance(value, np.ndarray):
                setattr(self, name, value.compress(flying, axis=-1))
            elif isinstance(value, Lockstep):
                value.keep(flying)


def dot(a: Array, b: Array) -> Array:
    """The sum of products over the first axis, which has three entries."""
    product = a * b
    total: Array = product[0] + product[1] + product[2]
    return total


def length(vector: Array) -> Array:
    return np.asarray(np.sqrt(dot(vector, vector)))


def level(heading: Array) -> Array:
    """The level unit vector on a heading, in radians clockwise from north."""
    return np.array([np.sin(heading), np.zeros_like(heading), np.cos(heading)])


def follow(lag: Array) -> Array:
    """The share of its error that a first-order lag removes in one tick."""
    return np.asarray(-np.expm1(-DT / np.maximum(lag, 1e-6)))


class Draws:
    """The values that some shots drew. They depend on the seed and the shot's number alone."""

    def __init__(
        self, scenario: Scenario, airframe: Airframe, seed: int, numbers: Sequence[int]
    ) -> None:
        self.scenario = scenario
        self.airframe = airframe
        self.numbers = np.array(numbers)
        self.count = len(numbers)
        self._generators = np.array([np.random.default_rng([seed, shot]) for shot in numbers])
        self._spans = airframe.spans() | scenario.spans()
        # Every field has its row, set or not, so that changing one leaves the others' draws.
        names = Airframe.__struct_fields__ + Scenario.__struct_fields__
        rows = _uniform(self._generators, len(names) + _SPARE)
        self._shares = dict(zip(names, rows, strict=False))
        self._spare = iter(rows[len(names) :])
        motions = np.array([MOTIONS.index(motion) for motion in scenario.motions])
        self.motion = motions[self.numbers % len(motions)]

    def __getitem__(self, name: str) -> Array:
        low, high = self._spans[name]
        return np.asarray(low + (high - low) * self._shares[name])

    def radians(self, name: str) -> Array:
        return np.asarray(np.radians(self[name]))

    def whole(self, name: str) -> Array:
        """A whole number, with both ends of the span as likely as the rest."""
        low, high = (round(end) for end in self._spans[name])
        return np.asarray(low + ((high - low + 1) * self._shares[name]).astype(int))

    def ticks(self, name: str) -> Array:
        return np.asarray(np.rint(self[name] * TICKS_PER_SECOND).astype(int))

    def share(self) -> Array:
        """A fresh number from 0 to 1 for each shot."""
        return np.asarray(next(self._spare))

    def angle(self) -> Array:
        return TURN * self.share()

    def noise(self) -> "Noise":
        return Noise(self._generators)


class Noise(Lockstep):
    """Each shot's own stream of numbers from -1 to 1."""

    def __init__(self, generators: Array) -> None:
        self._generators = generators
        self._block = np.empty((0, len(generators)))

    def take(self, count: int) -> Array:
        if len(self._block) < count:
            self._block = 2 * _uniform(self._generators, _NOISE_BLOCK) - 1
        taken, self._block = self._block[:count], self._block[count:]
        return taken


def _uniform(generators: Array, count: int) -> Array:
    return np.array([generator.random(count) for generator in generators]).T.copy()
