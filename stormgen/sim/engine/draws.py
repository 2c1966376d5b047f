"""Each shot's random values. One depends on the seed, the shot's number and its own name alone."""

from collections.abc import Sequence
from hashlib import shake_128
from typing import Any

import numpy as np

from stormgen.base.game import TICKS_PER_SECOND
from stormgen.sim.engine.lockstep import TURN, Array, Lockstep

_NOISE_BLOCK = 512  # numbers drawn for each shot at a time


class Draws:
    """The values of an airframe and a scenario, a plant's `Settings`, for some shots."""

    def __init__(self, scenario: Any, airframe: Any, seed: int, numbers: Sequence[int]) -> None:
        self.scenario = scenario
        self.airframe = airframe
        self.numbers = np.array(numbers)
        self.count = len(numbers)
        self._seed = seed
        self._spans = airframe.spans() | scenario.spans()

    def __getitem__(self, name: str) -> Array:
        low, high = self._spans[name]
        return np.asarray(low + (high - low) * self.share(name))

    def radians(self, name: str) -> Array:
        return np.asarray(np.radians(self[name]))

    def whole(self, name: str) -> Array:
        """A whole number, with both ends of the span as likely as the rest."""
        low, high = (round(end) for end in self._spans[name])
        return np.asarray(low + ((high - low + 1) * self.share(name)).astype(int))

    def ticks(self, name: str) -> Array:
        return np.asarray(np.rint(self[name] * TICKS_PER_SECOND).astype(int))

    def shares(self, name: str, count: int) -> Array:
        """Rows of numbers from 0 to 1. The name need not be a setting's."""
        return _uniform(f"{self._seed} {name}", self.numbers, count)

    def share(self, name: str) -> Array:
        return np.asarray(self.shares(name, 1)[0])

    def angle(self, name: str) -> Array:
        return TURN * self.share(name)

    def noise(self, name: str) -> "Noise":
        return Noise(f"{self._seed} {name}", self.numbers)


class Noise(Lockstep):
    """Each shot's own stream of numbers from -1 to 1."""

    def __init__(self, key: str, shots: Array) -> None:
        self._key, self._shots = key, shots
        self._blocks = 0
        self._block = np.empty((0, len(shots)))

    def take(self, count: int) -> Array:
        if len(self._block) < count:
            self._blocks += 1
            self._block = 2 * _uniform(f"{self._key} {self._blocks}", self._shots, _NOISE_BLOCK) - 1
        taken, self._block = self._block[:count], self._block[count:]
        return taken


def _uniform(key: str, shots: Array, count: int) -> Array:
    """Hashed, since seeding a generator for each value of each shot takes twenty times as long."""
    digests = (shake_128(f"{key} {shot}".encode()).digest(4 * count) for shot in shots.tolist())
    return np.ascontiguousarray(
        np.frombuffer(b"".join(digests), "<u4").reshape(-1, count).T / 2**32
    )
