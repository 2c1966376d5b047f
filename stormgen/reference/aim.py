"""Pointing at a place, by rotation matrices and Rodrigues' formula in place of quaternions."""

import math
from collections.abc import Mapping
from typing import Any

from stormgen.reference.geometry import Attitude, Vector, named_vector

_STEP = 1 / 60  # s
_LOCKED = 0.001  # rad from due east or west
_MOST_DISAGREEMENT = 0.002  # between the nose's height by the angles and by the tilt


class Aim:
    def __init__(self, params: Mapping[str, Any]) -> None:
        self._params = params
        self._travel = [(params[f"min_{axis}"], params[f"max_{axis}"]) for axis in ("yaw", "pitch")]
        self._turns_freely = self._travel[0] == (-0.5, 0.5)
        self._angles = self._reachable(0.0, 0.0)

    def tick(self, inputs: Mapping[str, Any]) -> dict[str, float]:
        params, lead = self._params, self._params["lead"] * _STEP
        following = self._angles
        if abs(named_vector(inputs, "target")):
            self._angles, following = (self._aimed(inputs, time) for time in (lead, lead + _STEP))
        outputs = {}
        for axis, angle, after in zip(("yaw", "pitch"), self._angles, following, strict=True):
            outputs[axis] = angle * params["output_scale"]
            if params["drive"] == "speed":
                wraps = axis == "yaw" and self._turns_freely
                rate = (math.remainder(after - angle, 1) if wraps else after - angle) / _STEP
                gap = angle - (inputs[f"pivot_{axis}"] + rate * lead)
                if wraps:
                    gap -= math.floor(gap + 0.5)
                speed = (rate + params["speed_gain"] * gap) / params["full_speed"]
                outputs[f"{axis}_speed"] = sorted((-1, speed, 1))[1]
        return outputs

    def _aimed(self, inputs: Mapping[str, Any], time: float) -> tuple[float, float]:
        """Yaw and pitch after so many seconds, in which the vehicle's own axes turn."""
        attitude, params = _attitude(inputs), self._params
        axes = [attitude.right, attitude.up, attitude.forward]
        sight = named_vector(inputs, "target") - named_vector(inputs, "position")
        if "angular_x" in inputs:
            own = attitude.to_world(named_vector(inputs, "velocity"))
            since = time + params["target_age"] * _STEP
            sight += named_vector(inputs, "target_velocity") * since - own * time
            spin = named_vector(inputs, "angular") * (math.tau * time)
            axes = [_turned(axis, spin) for axis in axes]
        right, up, forward = (
            axis @ sight - params[f"offset_{name}"]
            for axis, name in zip(axes, ("right", "up", "forward"), strict=True)
        )
        yaw, pitch = math.atan2(right, forward), math.atan2(up, math.hypot(right, forward))
        return self._reachable(yaw / math.tau, pitch / math.tau)

    def _reachable(self, yaw: float, pitch: float) -> tuple[float, float]:
        (left, right), (lowest, highest) = self._travel
        if not self._turns_freely:
            past_left = (yaw - left) % 1
            if left + past_left <= right:
                yaw = left + past_left
            else:
                yaw = right if left + past_left - right < 1 - past_left else left
        return yaw, sorted((lowest, pitch, highest))[1]


def _turned(vector: Vector, spin: Vector) -> Vector:
    angle = abs(spin)
    axis = spin * (1 / angle if angle else 0)
    along = axis * (axis @ vector)
    return along + (vector - along) * math.cos(angle) + axis.cross(vector) * math.sin(angle)


def _attitude(inputs: Mapping[str, Any]) -> Attitude:
    """By the Euler angles. Due east or west, the compass and the tilt say where the nose is."""
    x, y, z = (inputs[f"euler_{axis}"] for axis in "xyz")
    heading, climb = -inputs["compass"] * math.tau, inputs["tilt_z"] * math.tau
    quarter = math.copysign(math.pi / 2, heading)
    attitude = Attitude(Vector(x, quarter if math.isnan(y) else y, z))
    is_locked = math.hypot(attitude.right.x, attitude.right.y) < _LOCKED
    if is_locked and climb and abs(attitude.forward.y - math.sin(climb)) > _MOST_DISAGREEMENT:
        return Attitude(Vector(-climb, heading, 0))
    if math.isnan(y) and attitude.up.y < 0:  # upside down, the right wing is on the other side
        return Attitude(Vector(x, -quarter, z))
    return attitude
