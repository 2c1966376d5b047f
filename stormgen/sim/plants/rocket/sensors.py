"""What the sensors on a rocket read of its own motion."""

from collections.abc import Set

import numpy as np

from stormgen.sim.engine.chase import compass
from stormgen.sim.engine.lockstep import TURN, Array, length
from stormgen.sim.plants.rocket.body import Body, euler_angles

# The game takes an arcsine in float32, whose argument rounding can push past 1. Saved worlds show
# NaN up to 0.0009 rad from due east or west, and none from 0.005 rad on.
_NAN_WITHIN = 0.001  # rad


def xyz(name: str) -> tuple[str, ...]:
    return tuple(f"{name}_{axis}" for axis in "xyz")


EULER = xyz("euler")

_POSITION = (*xyz("position"), "gps_x", "altitude", "gps_y")  # the map's Y is the world's Z
_VELOCITY = (*xyz("velocity"), "speed")
_ANGULAR = (*xyz("angular"), "angular_speed")
_TILTS = xyz("tilt")
_COMPASSES = ("compass_x", "compass_y", "compass")

READINGS = _POSITION + EULER + _VELOCITY + _ANGULAR + _TILTS + _COMPASSES


def read_sensors(body: Body, wanted: Set[str]) -> dict[str, Array]:
    """The wanted READINGS, and some others. All sensors are at the body's `sensor_arm`."""
    position = tuple(body.position + body.axes[2] * body.sensor_arm)
    signals = dict(zip(_POSITION, position * 2, strict=True))
    if not wanted.isdisjoint(EULER):
        signals.update(zip(EULER, sensed_euler_angles(body.axes), strict=True))
    if not wanted.isdisjoint(_VELOCITY):
        velocity = body.to_local(body.velocity)
        velocity[0] += body.rates[1] * body.sensor_arm
        velocity[1] -= body.rates[0] * body.sensor_arm
        signals.update(zip(_VELOCITY, (*velocity, length(velocity)), strict=True))
    if not wanted.isdisjoint(_ANGULAR):
        angular = body.to_world(body.rates / TURN)
        signals.update(zip(_ANGULAR, (*angular, length(angular)), strict=True))
    if not wanted.isdisjoint(_TILTS):
        signals.update(zip(_TILTS, np.arcsin(np.clip(body.axes[:, 1], -1, 1)) / TURN, strict=True))
    if not wanted.isdisjoint(_COMPASSES):
        headings = np.arctan2(body.axes[:, 0], body.axes[:, 2])
        signals.update(zip(_COMPASSES, compass(headings), strict=True))
    return signals


def sensed_euler_angles(axes: Array) -> Array:
    """As the physics sensor gives them: level and due east or west, they are (pi, NaN, pi)."""
    angles = euler_angles(axes)
    locked = abs(angles[1]) > np.pi / 2 - _NAN_WITHIN
    if locked.any():
        # Only the sum or the difference of x and z means anything there, so x makes up for z.
        x = angles[0] + np.sign(angles[1]) * (np.pi - angles[2])
        angles[0, locked] = (np.pi - (np.pi - x + 1e-9) % TURN + 1e-9)[locked]
        angles[1:, locked] = [[np.nan], [np.pi]]
    return angles
