"""One track from a radar: an observer with three equal poles, in metres and seconds.

The rule that adapts its bandwidth is the Lua's own, in other units. The tests therefore judge that
by what it achieves.
"""

import math
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from stormgen.reference.geometry import Attitude, Vector, named_vector

_STEP = 1 / 60  # s
_NARROWEST, _WIDEST = 0.12, 4.2  # bandwidths, in rad/s
_MOST_WEIGHT = 0.1  # of one reading: the bandwidth times the wait for it
_NEW_TRACK_DOUBT = 400.0  # m that the gate gains in one hold, at the widest band
_RADAR_NOISE = 0.02  # of the distance; forgiven before a contact is held against the gate


class _Pose(NamedTuple):
    position: Vector
    attitude: Attitude

    def to_world(self, local: Vector) -> Vector:
        return self.position + self.attitude.to_world(local)


class _Contact(NamedTuple):
    local: Vector  # in the radar's axes
    distance: float
    age: float  # ticks since it was sampled

    @property
    def is_new(self) -> bool:
        return self.age < 1


class _Sample(NamedTuple):
    """The last new one of the target."""

    tick: int
    pose: _Pose
    place: Vector


class _Observer:
    """The position, velocity and acceleration of one target, from its first reading on."""

    def __init__(self, position: Vector, bandwidth: float) -> None:
        self.state = [position, Vector(), Vector()]
        self.waited = 0  # ticks since the last reading
        self.bandwidth = bandwidth

    def advance(self) -> None:
        rates = [*self.state[1:], Vector()]
        self.state = [part + rate * _STEP for part, rate in zip(self.state, rates, strict=True)]
        self.waited += 1

    def residual(self, point: Vector, age: float) -> Vector:
        return point - (self.state[0] - self.state[1] * (age * _STEP))

    def observe(self, residual: Vector, past: Vector, widest: float) -> None:
        """Take in the residual of a sample, given the fading sum of those before it."""
        bandwidth = self.bandwidth
        correlation = (residual @ past) / (50 * (residual @ residual) + past @ past + 1e-4)
        bandwidth += bandwidth * correlation - bandwidth**2 * _STEP / 8
        self.bandwidth = sorted((_NARROWEST, bandwidth, widest))[1]

        wait = self.waited * _STEP
        pole = min(self.bandwidth, _MOST_WEIGHT / wait)
        for order in (1, 2, 3):  # the coefficients of (s + pole)³
            self.state[order - 1] += residual * (math.comb(3, order) * pole**order * wait)
        self.waited = 0


class RadarTracker:
    def __init__(self, params: Mapping[str, Any]) -> None:
        self._params = params
        self._tick = 0
        self._track: _Observer | None = None
        self._past_residuals = Vector()
        self._longest_hold = 1 / _WIDEST  # s; the bandwidth stays under its inverse
        self._sample: _Sample | None = None
        self._misfit_then = self._misfit_now = 0.0  # of held samples, placed by either pose

    def tick(self, inputs: Mapping[str, Any]) -> dict[str, Any]:
        self._tick += 1
        if self._track:
            self._track.advance()
            if self._track.waited > self._params["coast_time"] * 60:
                self._track = None
        pose = _pose(inputs)
        placed = [
            (each, point) for each in _contacts(inputs) if (point := self._placed(each, pose))
        ]
        if self._track and self._sample:
            placed = self._in_gate(placed, self._track, self._sample)
        if placed:
            self._take(*placed[0], pose)

        position, velocity, _ = self._track.state if self._track else [Vector()] * 3
        outputs: dict[str, Any] = {"target_found": self._track is not None}
        for name, vector in (("target", position), ("target_velocity", velocity)):
            outputs |= {f"{name}_{axis}": getattr(vector, axis) for axis in "xyz"}
        return outputs

    def _placed(self, contact: _Contact, pose: _Pose) -> Vector | None:
        """Its place in the world; None for a held sample whose taking was not seen."""
        if contact.is_new:
            return pose.to_world(contact.local)
        if not self._sample or contact.age != self._tick - self._sample.tick:
            return None
        fitting = pose if self._misfit_now < self._misfit_then else self._sample.pose
        return fitting.to_world(contact.local)

    def _in_gate(
        self, placed: list[tuple[_Contact, Vector]], track: _Observer, sample: _Sample
    ) -> list[tuple[_Contact, Vector]]:
        """Those that may be the target, the likeliest first."""

        def offset(entry: tuple[_Contact, Vector]) -> float:
            contact, point = entry
            expected = track.state[0] if contact.is_new else sample.place
            return abs(point - expected) - _RADAR_NOISE * contact.distance

        unseen = (self._tick - sample.tick) * _STEP
        unsettled = (track.bandwidth * self._longest_hold) ** 2
        gate = self._params["gate"] + _NEW_TRACK_DOUBT * unsettled * unseen / self._longest_hold
        return sorted((entry for entry in placed if offset(entry) < gate), key=offset)

    def _take(self, contact: _Contact, point: Vector, pose: _Pose) -> None:
        if contact.is_new or not self._sample:
            self._sample = _Sample(self._tick, pose, point)
        sampled, then, first = self._sample
        self._misfit_then += abs(then.to_world(contact.local) - first)
        self._misfit_now += abs(pose.to_world(contact.local) - first)
        self._longest_hold = max(self._longest_hold, (self._tick - sampled) * _STEP)
        widest = 1 / self._longest_hold
        if not self._track:
            self._track = _Observer(point, widest)
            return
        residual = self._track.residual(point, self._tick - sampled)
        self._track.observe(residual, self._past_residuals, widest)
        self._past_residuals = self._past_residuals * 0.99 + residual


def _pose(inputs: Mapping[str, Any]) -> _Pose:
    angles = named_vector(inputs, "euler")
    if math.isnan(angles.y):
        angles.y = math.pi / 2 if inputs["compass"] < 0 else -math.pi / 2
    return _Pose(named_vector(inputs, "position"), Attitude(angles))


def _contacts(inputs: Mapping[str, Any]) -> Iterator[_Contact]:
    found = inputs["radar_found"]
    for slot, present in enumerate(found if isinstance(found, tuple) else (found,)):
        if present:
            distance, azimuth, elevation, age = inputs["radar"][4 * slot : 4 * slot + 4]
            right, up = azimuth * math.tau, elevation * math.tau
            level = math.cos(up)
            direction = Vector(level * math.sin(right), math.sin(up), level * math.cos(right))
            yield _Contact(direction * distance, distance, age)
