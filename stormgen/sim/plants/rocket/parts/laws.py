"""The game's force laws in air, from a published analysis of its executable (see docs/rockets.md).

Masses and forces are in the game's units: force = mass * m/s². An `airspeed` is that of the point
on which the force acts. Each law is for sea level; `pressure` scales it to an altitude.
"""

from typing import NamedTuple

import numpy as np

from stormgen.sim.engine.lockstep import Array

BLOCK = 0.25  # m
FACE = BLOCK * BLOCK  # m²
FUEL_A_BLOCK = 20_000
THRUST_A_FUEL = 60  # for each unit of fuel that is burnt in a tick
TOP_OF_THE_AIR = 40_000  # m

_STILL = 15  # m/s, below which the air exerts no force
_FIN_MASS_SCALE = 3e-5  # a fin's force grows with the body's mass, by this for each unit


class FinLaw(NamedTuple):
    """How one kind of fin answers its input and the airflow."""

    full_input: float  # at which it reaches its stop
    travel: float | None  # rad at the stop; None where that is in doubt
    strength: float
    most_scale: float  # where the growth with the body's mass ends
    plane_limit: float  # m/s² that one of a section's two planes can give at most
    section_limit: float  # and both together

    def stiffness(self, area: float, mass: float) -> float:
        """Force for each m/s through the fin, and each m/s of `excess` airspeed."""
        return self.strength * area * min(_FIN_MASS_SCALE * mass, self.most_scale)


ROCKET_FIN = FinLaw(10, None, 10, 0.01, np.inf, 80)
CONTROL_FIN = FinLaw(1, 0.25, 24, 0.2, 2 * 5, np.inf)  # a plane is a pair, each limited to 5
CONTROL_SURFACE = CONTROL_FIN._replace(travel=np.pi / 4)


def pressure(altitude: Array) -> Array:
    """As a share of that at sea level."""
    return np.asarray(np.maximum(1 - 2.2414e-5 * altitude, 0) ** 5.3595)


def fuel_a_tick(width: Array | int, burn_rate: Array | float) -> Array:
    """What a booster of this width, in blocks, burns."""
    return np.asarray(np.trunc(400 * width * width * burn_rate) + 1)


def excess(airspeed: Array) -> Array:
    return np.asarray(np.maximum(airspeed - _STILL, 0))


def skin_drag(airspeed: Array) -> Array:
    """On each m² of hull, against its velocity. It sets the top speed."""
    return np.asarray(6.9e-5 * excess(airspeed) ** 2 * (1 + 8 * np.maximum(airspeed - 50, 0)))


def hull_pressure(airspeed: Array, cosine: Array) -> Array:
    """On 1 m² that meets the airflow at this cosine, less that on the sheltered face behind it.

    The game pushes a sheltered face inward too, so below a cosine of 1/32 this is negative.
    """
    speed, root = excess(airspeed), cosine**0.2
    return np.asarray((0.1 * speed + 0.05) * speed * root * root * (root - 0.5))


def hull_lift(airspeed: Array, cosine: Array) -> Array:
    """Outward on 1 m² that faces straight up. On a small rocket it nearly cancels gravity."""
    return np.asarray(0.25 * np.minimum(excess(airspeed) ** 2, 2500) * (1 - cosine))


def turn_damping(ground_speed: Array) -> Array:
    """The share of the turn rates that the physics engine takes in a second."""
    return np.asarray(np.minimum(np.maximum((ground_speed - 50) / 100, 0.1), 0.9))
