"""An invented rocket with six degrees of freedom, and what a physics sensor on it reads.

World axes are X east, Y up, Z north; local axes are X right, Y up, Z forward. Positive rotation
about them lowers the nose, turns right and lifts the right side.
"""

import numpy as np

from stormgen.base.game import GRAVITY
from stormgen.sim.lockstep import DT, TURN, Array, Draws, Lockstep, dot, follow, length

_RAIL = 4.0  # m
_STILL_AIR = 0.05  # share of top speed below which fins do nothing: the game's 15 m/s in 300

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


def euler_angles(axes: Array) -> Array:
    """The x, y and z for which Rz·Ry·Rx turns local vectors into world ones."""
    right, up, forward = axes
    z = np.arctan2(right[1], right[0])
    sin_z, cos_z = np.sin(z), np.cos(z)
    # Taking x from z keeps the pair consistent due east and west, where z is arbitrary.
    x = np.arctan2(sin_z * forward[0] - cos_z * forward[1], cos_z * up[1] - sin_z * up[0])
    y = np.arctan2(-right[2], cos_z * right[0] + sin_z * right[1])
    return np.array([x, y, z])


def compass(heading: Array) -> Array:
    """The game's compass: turns from north, with east at -0.25."""
    return np.asarray((0.5 - heading / TURN) % 1 - 0.5)


def _cross(a: Array, b: Array) -> Array:
    product: Array = a.take(_NEXT, 0) * b.take(_LAST, 0) - a.take(_LAST, 0) * b.take(_NEXT, 0)
    return product


class Body(Lockstep):
    """Rockets from the rail onwards. Vectors of rates and fins run pitch, yaw, roll."""

    def __init__(self, draws: Draws, position: Array, axes: Array) -> None:
        self.position = position
        self.axes = axes
        self.velocity = np.zeros_like(position)
        self.speed = np.zeros(draws.count)
        self.rates = np.zeros_like(position)  # rad/s, local
        self.fins = np.zeros_like(position)
        self.ignition = draws.ticks("wait")

        self._burnout = self.ignition + draws.ticks("burn_time")
        self._release = self.ignition + np.sqrt(2 * _RAIL / draws["acceleration"]) / DT
        self._last_release = float(self._release.max())
        self._push = draws["acceleration"] * DT
        self._sustain = draws["sustain"]
        self._top_speed = draws["top_speed"]
        self._powers = np.array(
            [draws["drag_power"], draws["authority_power"], draws["lift_power"]]
        )
        self._full_rates = np.array([draws["turn_rate"], draws["turn_rate"], draws["roll_rate"]])
        self._roll_drift = draws["roll_drift"]
        self._rate_step = follow(draws["rate_lag"])
        self._velocity_step = follow(draws["velocity_lag"])
        self._weathervane = draws["weathervane"]
        self._induced_drag = draws["induced_drag"]
        self._fin_step = follow(draws["fin_lag"])
        self._fin_reach = DT / np.maximum(draws["fin_travel"], 1e-6)

    def to_local(self, vector: Array) -> Array:
        return dot(self.axes.swapaxes(0, 1), vector[:, None])

    def to_world(self, vector: Array) -> Array:
        return dot(self.axes, vector[:, None])

    def step(self, tick: int, commands: Array) -> None:
        """Advance one tick with the fins commanded to these positions, each from -1 to 1."""
        wanted = (commands - self.fins) * self._fin_step
        self.fins = self.fins + np.minimum(np.maximum(wanted, -self._fin_reach), self._fin_reach)

        pace = self.speed / self._top_speed
        drag, authority, lift = np.exp(np.log(pace + 1e-12) * self._powers)
        in_air = np.minimum(pace / _STILL_AIR, 1.0)
        thrust = np.where(tick < self._burnout, 1.0, self._sustain)
        fall: Array | float = GRAVITY * DT
        if tick <= self._last_release:
            free = tick > self._release
            in_air, fall, thrust = in_air * free, fall * free, thrust * (tick >= self.ignition)
        bend = self._velocity_step * lift * in_air
        course = self.velocity / (self.speed + 1e-9)
        airflow = self.to_local(course)

        path_rate = (bend + self._push * thrust * in_air / self._top_speed) / DT
        self._turn(authority * in_air, path_rate, airflow, in_air)

        # The velocity swings toward the nose; what that costs in speed is set apart from it.
        forward = self.axes[2]
        course = course + (forward - course) * bend
        kept = length(course) + 1e-12
        speed = self.speed * (1 - self._induced_drag * (1 - kept)) - self._push * drag
        self.velocity = course * (np.maximum(speed, 0.0) / kept) + forward * (self._push * thrust)
        self.velocity[1] -= fall
        self.speed = length(self.velocity)
        self.position = self.position + self.velocity * DT

    def _turn(self, authority: Array, path_rate: Array, airflow: Array, in_air: Array) -> None:
        """Fins drive the rates; damping and the airflow hold them back.

        `path_rate` is how fast lift and thrust turn the velocity, for each radian of slip. With
        that as the airflow's part, a steady turn at top speed is the same for any `weathervane`.
        Only the way there differs: a plain lag, or an overshoot.
        """
        excess = self.fins * self._full_rates * authority - self.rates
        excess[0] += self._weathervane * (self.rates[0] - airflow[1] * path_rate)
        excess[1] += self._weathervane * (self.rates[1] + airflow[0] * path_rate)
        excess[2] += self._roll_drift * in_air
        self.rates = self.rates + excess * self._rate_step

        # Cayley's form of the rotation is exactly orthogonal, so the axes never drift.
        half = (self.rates * (-DT / 2))[:, None]
        swing = _cross(half, self.axes)
        self.axes = self.axes + (swing + _cross(half, swing)) * (2 / (1 + dot(half, half)))
