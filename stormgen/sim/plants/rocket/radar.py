"""The game's radar."""

import numpy as np

from stormgen.sim.engine.draws import Draws
from stormgen.sim.engine.lockstep import DT, TURN, Array, Lockstep, length, level
from stormgen.sim.engine.targets import Dropouts
from stormgen.sim.plants.rocket.body import Body

_RADAR_NOISE = np.array([0.01, 0.001, 0.001])[:, None, None]  # a share of the distance; turns
_METRES_PER_HELD_TICK = 2000
_OTHER_SPEED = 40.0  # m/s, the most at which another target drifts from the real one
_FLICKER = 0.3  # how much a contact's strength changes between samples, which reorders slots


class Radar(Lockstep):
    """A radar in the nose. Contacts fill its slots in order of strength, not of identity."""

    def __init__(self, draws: Draws) -> None:
        self._range = draws["radar_range"]
        self._half_view = draws["radar_fov"] / 2
        self._interval = np.maximum(1, np.rint(self._range / _METRES_PER_HELD_TICK)).astype(int)
        self._dropouts = Dropouts(draws)
        self._noise = draws.noise("radar")

        # The real target comes first, with no offset from itself.
        count = 1 + draws.scenario.other_targets
        self._offsets = np.zeros((3, count, draws.count))
        self._drifts = np.zeros_like(self._offsets)
        self._sizes = np.ones((count, draws.count))
        self._appears = np.zeros((count, draws.count), int)
        for other in range(1, count):
            bearing, height, course, speed, size = draws.shares(f"other_target {other}", 5)
            self._offsets[:, other] = level(TURN * bearing) * draws["other_offset"]
            self._offsets[1, other] = (height - 0.25) * draws["other_offset"] / 2
            self._drifts[:, other] = level(TURN * course) * speed * _OTHER_SPEED * DT
            self._sizes[other] = 2 ** (2 * size - 1)
            self._appears[other] = draws.ticks("wait") + draws.ticks("other_after")
        self._held = np.zeros((4, count, draws.count))  # distance, azimuth, elevation, strength

    def read(self, tick: int, body: Body, target: Array) -> tuple[Array, Array]:
        """The four numbers of each slot, in the game's order, and which slots are filled."""
        count, shots = self._sizes.shape
        draws = self._noise.take(4 * count).reshape(4, count, shots)
        age = tick % self._interval
        self._held = np.where(age, self._held, self._sample(tick, body, target, draws[3]))

        strength = self._dropouts.hide(tick, self._held[3])
        errors = draws[:3] * _RADAR_NOISE
        errors[0] *= self._held[0]
        contacts = np.empty((4, count, shots))
        contacts[:3], contacts[3] = self._held[:3] + errors, age
        found = strength > 0
        contacts = np.where(found, contacts, 0.0)
        if count > 1:
            order = np.argsort(-strength, axis=0, kind="stable")
            contacts = np.take_along_axis(contacts, order[None], axis=1)
            found = np.take_along_axis(found, order, axis=0)
        return contacts.swapaxes(0, 1).reshape(4 * count, shots), found

    def _sample(self, tick: int, body: Body, target: Array, flicker: Array) -> Array:
        world = (
            (target - body.position - body.axes[2] * body.radar_arm)[:, None]
            + self._offsets
            + self._drifts * tick
        )
        local = np.stack([body.to_local(world[:, one]) for one in range(world.shape[1])], axis=1)
        distance = length(local) + 1e-9
        azimuth = np.arctan2(local[0], local[2]) / TURN
        elevation = np.arcsin(local[1] / distance) / TURN
        seen = np.maximum(abs(azimuth), abs(elevation)) <= self._half_view
        seen &= (distance <= self._range) & (tick >= self._appears)
        strength = self._sizes * (1 + _FLICKER * flicker) / distance * seen
        return np.array([distance, azimuth, elevation, strength])
