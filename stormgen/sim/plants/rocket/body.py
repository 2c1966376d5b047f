"""A rigid body with six degrees of freedom, and what a physics sensor on it reads.

World axes are X east, Y up, Z north; local axes are X right, Y up, Z forward. Positive rotation
about them lowers the nose, turns right and lifts the right side.
"""

from abc import ABC, abstractmethod

import numpy as np

from stormgen.sim.engine.draws import Draws
from stormgen.sim.engine.lockstep import DT, Array, Lockstep, dot

RAIL = 4.0  # m

# Indexing a vector by these rotates its components, which makes a cross product two multiplies.
_NEXT = np.array([1, 2, 0])
_LAST = np.array([2, 0, 1])


def attitude(heading: Array, elevation: Array, bank: Array) -> Array:
    """The right, up and forward axes in the world: `axes[axis, component]`."""
    sin_h, cos_h = np.sin(heading), np.cos(heading)
    sin_e, cos_e = np.sin(elevation), np.cos(elevation)
    right = np.array([cos_h, np.zeros_like(cos_h), -sin_h])
    up = np.array([-sin_e * sin_h, cos_e, -sin_e * cos_h])
    forward = np.array([cos_e * sin_h, sin_e, cos_e * cos_h])
    sin_b, cos_b = np.sin(bank), np.cos(bank)
    return np.array([right * cos_b + up * sin_b, up * cos_b - right * sin_b, forward])


def inverse_euler_angles(angles: Array) -> Array:
    """The Euler angles of the opposite rotation."""
    (sin_x, sin_y, sin_z), (cos_x, cos_y, cos_z) = np.sin(angles), np.cos(angles)
    right = np.array([cos_y * cos_z, cos_y * sin_z, -sin_y])
    level_up = np.array([-sin_z, cos_z, np.zeros_like(sin_z)])
    up = level_up * cos_x + cross(right, level_up) * sin_x
    return euler_angles(np.array([right, up, cross(right, up)]).swapaxes(0, 1))


def euler_angles(axes: Array) -> Array:
    """The x, y and z for which Rz·Ry·Rx turns local vectors into world ones."""
    right, up, forward = axes
    z = np.arctan2(right[1], right[0])
    sin_z, cos_z = np.sin(z), np.cos(z)
    # Taking x from z keeps the pair consistent due east and west, where z is arbitrary.
    x = np.arctan2(sin_z * forward[0] - cos_z * forward[1], cos_z * up[1] - sin_z * up[0])
    y = np.arctan2(-right[2], cos_z * right[0] + sin_z * right[1])
    return np.array([x, y, z])


def cross(a: Array, b: Array) -> Array:
    product: Array = a.take(_NEXT, 0) * b.take(_LAST, 0) - a.take(_LAST, 0) * b.take(_NEXT, 0)
    return product


class Body(Lockstep, ABC):
    """Rockets from the rail onwards. Vectors of rates and fins run pitch, yaw, roll."""

    full_rate: Array  # rad/s, against which its swings are measured
    full_command: Array | float = 1.0  # at which the fins reach their stop
    sensor_arm: Array | float = 0.0  # m ahead of the centre of mass
    radar_arm: Array | float = 0.0

    def __init__(self, draws: Draws, position: Array, axes: Array) -> None:
        self.position = position
        self.axes = axes
        self.velocity = np.zeros_like(position)
        self.speed = np.zeros(draws.count)
        self.rates = np.zeros_like(position)  # rad/s, local
        self.ignition = draws.ticks("wait")

    def to_local(self, vector: Array) -> Array:
        return dot(self.axes.swapaxes(0, 1), vector[:, None])

    def to_world(self, vector: Array) -> Array:
        return dot(self.axes, vector[:, None])

    @abstractmethod
    def step(self, tick: int, commands: Array) -> None:
        """Advance one tick with the fins commanded to these shares of their travel."""

    def rotate(self) -> None:
        """Turn the axes by one tick of the rates."""
        # Cayley's form of the rotation is exactly orthogonal, so the axes never drift.
        half = (self.rates * (-DT / 2))[:, None]
        swing = cross(half, self.axes)
        self.axes = self.axes + (swing + cross(half, swing)) * (2 / (1 + dot(half, half)))
