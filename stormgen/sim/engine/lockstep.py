"""What every part of the simulator shares: many shots held in arrays and stepped together.

The last axis of every array runs over the shots. Nothing may mix two shots' numbers, and matrix
products are spelt out, since BLAS rounds differently for different sizes. A shot therefore has
the same result whatever it is flown beside.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from stormgen.base.game import TICKS_PER_SECOND

Array = NDArray[Any]

DT = 1 / TICKS_PER_SECOND
TURN = 2 * np.pi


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


def clamp(value: Array, limit: Array | float = 1.0) -> Array:
    """As `np.clip` to -limit..limit, which is several times slower on small arrays."""
    return np.asarray(np.minimum(np.maximum(value, -limit), limit))
