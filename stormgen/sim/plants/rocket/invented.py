"""Invented rockets, described by their turn rates and lags. No figure here is from the game."""

from typing import Annotated

import numpy as np

from stormgen.base.game import GRAVITY
from stormgen.sim.engine.draws import Draws
from stormgen.sim.engine.lockstep import DT, Array, clamp, follow, length
from stormgen.sim.engine.plant import Conditions
from stormgen.sim.engine.settings import Airframe, Span, Within
from stormgen.sim.plants.rocket.body import RAIL, Body
from stormgen.sim.plants.rocket.rocket import Rocket
from stormgen.sim.plants.rocket.settings import RocketAirframe

_STILL_AIR = 0.05  # share of top speed below which fins do nothing: the game's 15 m/s in 300

_Share = Annotated[Span, Within(0, 1)]
_Lag = Annotated[Span, Within(0.02, 10, "s")]
_Power = Annotated[Span, Within(0, 3)]  # of the speed
_Rate = Annotated[Span, Within(0, 30, "rad/s")]


class InventedAirframe(RocketAirframe, frozen=True, kw_only=True):
    top_speed: Annotated[Span, Within(1, 3000, "m/s")] = (200, 450)
    acceleration: Annotated[Span, Within(1, 2000, "m/s²")] = (80, 200)  # from rest
    drag_power: Annotated[Span, Within(1, 4)] = (1, 3)  # drag grows as speed to this power
    burn_time: Annotated[Span, Within(0, 600, "s")] = (3, 8)  # at full thrust
    sustain: _Share = (0.9, 1)  # of the thrust that is left afterwards
    turn_rate: _Rate = (1, 6)  # at full fin and top speed
    rate_lag: _Lag = (0.06, 0.2)  # for the body rate to follow the fins
    velocity_lag: _Lag = (0.08, 0.25)  # for the velocity to follow the nose
    weathervane: _Share = (0, 0.8)  # 0: the rate is a first-order lag; 1: a spring to the airflow
    authority_power: _Power = (0, 2)  # by which the fins' effect grows
    lift_power: _Power = (0, 1)  # likewise for how fast the velocity follows the nose
    induced_drag: Annotated[Span, Within(0, 2)] = (0, 1.5)  # 2 loses all sideways motion in a turn
    fin_lag: Annotated[Span, Within(0, 5, "s")] = (0, 0.02)
    fin_travel: Annotated[Span, Within(0, 10, "s")] = (0, 0.08)  # from centre to full fin
    roll_rate: _Rate = (2, 6)  # at full roll command


_INSTANT = Airframe(fin_lag=0, fin_travel=0, sensor_delay_share=0)
_LINEAR = Airframe(weathervane=0, authority_power=0, lift_power=0, induced_drag=0)
_SIMPLE = Airframe(_INSTANT | _LINEAR, drag_power=2, sustain=1)
_AIRFRAMES = {
    "mixed": Airframe(),
    "simple": _SIMPLE,
    "weathervane": Airframe(
        weathervane=(0.7, 0.95), authority_power=2, lift_power=1, induced_drag=2
    ),
    "slow-fins": Airframe(fin_lag=(0.03, 0.08), fin_travel=(0.1, 0.25), sensor_delay_share=1),
    "short-burn": Airframe(acceleration=(150, 300), burn_time=(2, 4), sustain=(0.4, 0.6)),
    "agile": Airframe(turn_rate=(5, 6), rate_lag=(0.06, 0.08), delay=(5, 6)),
    "heavy": Airframe(
        acceleration=(50, 80), turn_rate=(1, 1.5), rate_lag=(0.16, 0.2), velocity_lag=(0.2, 0.25)
    ),
    "trainer": Airframe(
        _SIMPLE,
        top_speed=300,
        acceleration=140,
        turn_rate=3,
        rate_lag=0.12,
        velocity_lag=0.15,
        weathervane=0.4,
        authority_power=1,
        induced_drag=1,
        roll_drift=0.3,
        roll_rate=4,
        delay=4,
        sensor_delay_share=0.5,
    ),
}


class InventedBody(Body):
    def __init__(self, draws: Draws, position: Array, axes: Array) -> None:
        super().__init__(draws, position, axes)
        self.fins = np.zeros_like(position)
        self.full_rate = np.maximum(draws["turn_rate"], 1e-6)
        self._burnout = self.ignition + draws.ticks("burn_time")
        self._release = self.ignition + np.sqrt(2 * RAIL / draws["acceleration"]) / DT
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

    def step(self, tick: int, commands: Array) -> None:
        wanted = (commands - self.fins) * self._fin_step
        self.fins = self.fins + clamp(wanted, self._fin_reach)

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
        self.rotate()


class InventedRocket(Rocket):
    extras = ("roll", "detonate")
    airframe_type = InventedAirframe
    airframes = _AIRFRAMES
    body_type = InventedBody
    block_gains = (0.5, 0.05, 1.0)
    shown = (*Rocket.shown, "top_speed", "turn_rate", "rate_lag", "delay")

    @staticmethod
    def for_experiments(conditions: Conditions) -> Conditions:
        farthest = conditions.scenario.spans()["target_distance"][1]
        return conditions.cut_short(
            5 + 1.5 * farthest / conditions.airframe.spans()["top_speed"][0]
        )
