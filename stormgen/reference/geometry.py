"""Vectors and rotation matrices in the game's axes: x east or right, y up, z north or forward."""

import math
from collections.abc import Mapping


class Vector:
    """Three numbers. `a @ b` is the dot product and `abs(a)` the length."""

    __slots__ = ("x", "y", "z")

    def __init__(self, x: float = 0.0, y: float = 0.0, z: float = 0.0) -> None:
        self.x, self.y, self.z = x, y, z

    def __add__(self, other: "Vector") -> "Vector":
        return Vector(self.x + other.x, self.y + other.y, self.z + other.z)

    def __sub__(self, other: "Vector") -> "Vector":
        return Vector(self.x - other.x, self.y - other.y, self.z - other.z)

    def __mul__(self, factor: float) -> "Vector":
        return Vector(self.x * factor, self.y * factor, self.z * factor)

    def __matmul__(self, other: "Vector") -> float:
        return self.x * other.x + self.y * other.y + self.z * other.z

    def __abs__(self) -> float:
        return math.hypot(self.x, self.y, self.z)

    def cross(self, other: "Vector") -> "Vector":
        return Vector(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )


def named_vector(signals: Mapping[str, float], name: str) -> Vector:
    """The signals NAME_x, NAME_y and NAME_z."""
    return Vector(signals[f"{name}_x"], signals[f"{name}_y"], signals[f"{name}_z"])


class Attitude:
    """The matrix Rz·Ry·Rx of a physics sensor's Euler angles, which takes local to world.

    Its columns are the sensor's own axes, seen in the world.
    """

    __slots__ = ("forward", "right", "up")

    def __init__(self, angles: Vector) -> None:
        sx, sy, sz = math.sin(angles.x), math.sin(angles.y), math.sin(angles.z)
        cx, cy, cz = math.cos(angles.x), math.cos(angles.y), math.cos(angles.z)
        self.right = Vector(cz * cy, sz * cy, -sy)
        self.up = Vector(cz * sy * sx - sz * cx, sz * sy * sx + cz * cx, cy * sx)
        self.forward = Vector(cz * sy * cx + sz * sx, sz * sy * cx - cz * sx, cy * cx)

    def to_world(self, local: Vector) -> Vector:
        return self.right * local.x + self.up * local.y + self.forward * local.z

    def to_local(self, world: Vector) -> Vector:
        return Vector(self.right @ world, self.up @ world, self.forward @ world)
