"""What a physics sensor reads, worked out with SciPy and apart from the simulator."""

import warnings

import numpy as np
from scipy.spatial.transform import Rotation


def turned(heading=0.0, climb=0.0, bank=0.0):
    """From local axes to the world's. In degrees: to the right, nose up, and right side up."""
    return Rotation.from_euler("YXZ", [heading, -climb, bank], degrees=True)


def named(name, vector):
    return {f"{name}_{axis}": float(value) for axis, value in zip("xyz", vector, strict=True)}


def sensed(rotation, position=(0, 0, 0)):
    with warnings.catch_warnings(action="ignore"):  # of gimbal lock
        angles = rotation.as_euler("xyz")
    east, up, north = rotation.apply((0, 0, 1))
    turns = np.array([-np.arctan2(east, north), np.arcsin(np.clip(up, -1, 1))]) / (2 * np.pi)
    compass, tilt = turns.round(9).tolist()
    return {**named("position", position), **named("euler", angles), "compass": compass}, tilt


def bearings(local):
    """Yaw and pitch, or azimuth and elevation, in turns."""
    right, up, forward = local
    return np.array([np.arctan2(right, forward), np.arctan2(up, np.hypot(right, forward))]) / (
        2 * np.pi
    )


LOST = {"euler_x": np.pi, "euler_y": np.nan, "euler_z": np.pi}  # the game's, due east or west
