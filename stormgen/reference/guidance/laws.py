"""The guidance laws. Each gives the angular velocity, in rad/s, at which the path should turn."""

import math
from typing import NamedTuple

from stormgen.reference.geometry import Vector
from stormgen.reference.guidance.units import GRAVITY, RATE, STEP, Named

_LEAST_SPEED = 30.0  # m/s toward a point, so that one abeam or behind draws a finite turn to it
_TINY = 1e-9  # keeps a divisor off zero; in metres and ticks
_HORIZON = 3.0  # s; augmented PN looks no further ahead
_LONGEST_CORRECTION = 1.25  # s; and takes no longer over a correction
_CRUISE_LOOKAHEAD = 400.0  # m
_CRUISE_GAIN = 2.0  # 1/s


class Engagement(NamedTuple):
    """The rocket and its target at one moment, in the world's axes."""

    position: Vector
    velocity: Vector
    sight: Vector  # from the rocket to the target
    target_velocity: Vector
    target_acceleration: Vector

    @property
    def relative_velocity(self) -> Vector:
        return self.target_velocity - self.velocity

    @property
    def time_to_go(self) -> float:
        return abs(self.sight) / (abs(self.relative_velocity) + _TINY * RATE)

    def error_toward(self, point: Vector) -> Vector:
        """The axis from the velocity to a point, as long as the tangent of the angle between."""
        along = max(self.velocity @ point, abs(point) * _LEAST_SPEED, _TINY * RATE)
        return self.velocity.cross(point) * (1 / along)


class Law:
    """The law that the parameters name, and what it remembers."""

    def __init__(self, params: Named) -> None:
        self.launch_point = Vector()
        self._navigation: float = params["navigation_constant"]
        self._augmentation: float = params["augmentation"]
        self._heading_gain: float = params["heading_gain"]
        self._lookahead: float = params["beam_lookahead"]
        self._last_speed: float | None = None
        self._axial_acceleration = 0.0
        self.turn = {
            "pursuit": self._pursuit,
            "pure-pn": self._pure_pn,
            "true-pn": self._true_pn,
            "augmented-pn": self._augmented_pn,
            "modified-pn": self._modified_pn,
            "constant-bearing": self._constant_bearing,
            "beam-rider": self._beam_rider,
        }[params["law"]]

    def _pursuit(self, now: Engagement) -> Vector:
        return now.error_toward(now.sight) * self._heading_gain

    def _constant_bearing(self, now: Engagement) -> Vector:
        meeting = now.sight + now.target_velocity * now.time_to_go
        return now.error_toward(meeting) * self._heading_gain

    def _beam_rider(self, now: Engagement) -> Vector:
        ahead = self._lookahead
        flown = now.position - self.launch_point
        beam = flown + now.sight + now.target_velocity * ahead
        reach = abs(flown + now.velocity * ahead)
        point = beam * (reach / (abs(beam) + _TINY)) - flown
        return now.error_toward(point) * self._heading_gain

    def _pure_pn(self, now: Engagement) -> Vector:
        sight_rate = now.sight.cross(now.relative_velocity) * (1 / (now.sight @ now.sight + _TINY))
        return sight_rate * self._navigation

    def _true_pn(self, now: Engagement) -> Vector:
        return self._cancel(now, self._proportional(now))

    def _modified_pn(self, now: Engagement) -> Vector:
        speed = abs(now.velocity)
        gained = 0.0 if self._last_speed is None else (speed - self._last_speed) * RATE
        self._last_speed = speed
        self._axial_acceleration += (gained - self._axial_acceleration) / 8
        own = now.velocity * (self._axial_acceleration / (speed + _TINY * RATE))
        own -= Vector(y=GRAVITY)
        return self._cancel(now, self._proportional(now) - own * (abs(now.sight) + _TINY))

    def _augmented_pn(self, now: Engagement) -> Vector:
        left = min(now.time_to_go, _HORIZON)
        lasting = now.target_acceleration * self._augmentation
        meeting = now.sight + now.target_velocity * left + lasting * (left**2 / 2)
        urgency = self._navigation / (min(left, _LONGEST_CORRECTION) + 3 * STEP)
        return now.error_toward(meeting) * urgency

    def _proportional(self, now: Engagement) -> Vector:
        """True PN's acceleration, times the range. Only its part across the sight line counts."""
        relative = now.relative_velocity
        return relative * (self._navigation * abs(relative))

    @staticmethod
    def _cancel(now: Engagement, ranged_acceleration: Vector) -> Vector:
        """The turn that gives an acceleration across the line of sight."""
        distance = abs(now.sight) + _TINY
        along = max(now.velocity @ now.sight, distance * _LEAST_SPEED)
        return now.sight.cross(ranged_acceleration) * (1 / (distance * along))


def cruise(now: Engagement, altitude: float) -> Vector:
    """The turn that heads for the target over the ground and holds an altitude."""
    slope = (altitude - now.position.y) / _CRUISE_LOOKAHEAD
    point = Vector(now.sight.x, slope * math.hypot(now.sight.x, now.sight.z), now.sight.z)
    return now.error_toward(point) * _CRUISE_GAIN
