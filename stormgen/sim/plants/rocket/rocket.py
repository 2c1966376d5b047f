"""What all rockets share: their sensors, their controls and their fuze."""

from collections.abc import Collection, Sequence
from itertools import permutations, product
from typing import ClassVar

import numpy as np

from stormgen.project.script import Script
from stormgen.sim.engine.chase import COMPASS_IN_RADIANS, VELOCITIES, Chaser
from stormgen.sim.engine.draws import Draws
from stormgen.sim.engine.lockstep import DT, TURN, Array, clamp, length
from stormgen.sim.engine.plant import Diagnosis, Gains, Misreading, Mounting, Signals
from stormgen.sim.engine.referee import Ending
from stormgen.sim.engine.settings import ANY, Scenario
from stormgen.sim.plants.rocket.assume import assume_wiring
from stormgen.sim.plants.rocket.body import Body, attitude, inverse_euler_angles
from stormgen.sim.plants.rocket.plots import draw_paths
from stormgen.sim.plants.rocket.radar import Radar
from stormgen.sim.plants.rocket.sensors import EULER, READINGS, read_sensors, xyz
from stormgen.sim.plants.rocket.settings import SCENARIOS, SHORT, RocketScenario

_AFTER_A_HIT = 0.5  # s for which a shot that hit flies on, to see whether its fuze fires

_TARGET = (*xyz("target"), "target_east", "target_altitude", "target_north")
_FIX = (*_TARGET, *VELOCITIES, "target_found")
_MOUNTINGS = [
    (one + first, other + second)
    for first, second in permutations(("yaw", "pitch"))
    for one, other in product(("", "-"), repeat=2)
]
_RADAR = ("radar", "radar_found")

_BACKWARD = Misreading(
    EULER,
    inverse_euler_angles,
    Diagnosis(
        "rotation",
        "the script applies the physics sensor's rotation backward. With q = qz*qy*qx, "
        "q v q* (or R = Rz*Ry*Rx) goes from local to world, not from world to local",
        "use the conjugate, q* v q (or the transpose of R), to turn world vectors into local ones",
    ),
)
_EULER_IN_TURNS = Misreading(
    EULER,
    lambda radians: radians / TURN,
    Diagnosis(
        "units",
        "the script takes the physics sensor's Euler angles for turns, but they are radians",
        "use them as they are, without multiplying by 2*math.pi",
    ),
)


class Rocket(Chaser):
    name = "airframe"
    inputs = (*READINGS, *_FIX, "launch", *_RADAR)
    steering = ("yaw", "pitch")
    scenario_type = RocketScenario
    scenarios = SCENARIOS
    short_scenario = SHORT
    shots_a_worker = 100
    shown = (*Chaser.shown, "target_altitude", "elevation", "bank")
    rate_names = ("yaw", "pitch", "roll")
    control_label, rate_label = "fin command", "body rate (rad/s)"
    misreadings = (_BACKWARD, _EULER_IN_TURNS, COMPASS_IN_RADIANS)
    frames_advice = (
        "check that Y is up, that the Euler angles are radians with R = Rz*Ry*Rx, and that "
        "the angular velocity is taken as a world vector"
    )
    nan_advice = (
        "the physics sensor's channel 5 is NaN when it faces due east or west, as in the game. "
        "Where y ~= y, use pi/2 if the compass is negative, and -pi/2 if not"
    )
    turnable = Scenario(Chaser.turnable, bank=(-180, 180), other_targets=0)
    draw_paths = staticmethod(draw_paths)

    body_type: ClassVar[type[Body]]
    block_gains: ClassVar[Gains]  # per tick, that suit a rate command on its default airframe

    @classmethod
    def wired(cls, script: Script, pid: Gains | bool | None) -> Script:
        if script.template:
            return super().wired(script, pid)
        return assume_wiring(script, pid, cls, cls.block_gains)

    @classmethod
    def mountings(cls, draws: Draws) -> Sequence[Mounting | None]:
        if draws.airframe.fins == ANY:
            return [_MOUNTINGS[int(share * len(_MOUNTINGS))] for share in draws.share("fins")]
        return [draws.airframe.fins] * draws.count

    @classmethod
    def drawn(cls, draws: Draws) -> dict[str, tuple[float | str, str]]:
        values = super().drawn(draws)
        if draws.scenario.aim_error is not None:
            del values["elevation"]
        if mounting := cls.mountings(draws)[0]:
            values["fins"] = ",".join(mounting), ""
        return values

    def __init__(self, draws: Draws, wanted: Collection[str]) -> None:
        super().__init__(draws, wanted)
        elevation = draws.radians("elevation")
        if draws.scenario.aim_error is not None:
            gap = self.score.gap
            elevation = np.arcsin(gap[1] / length(gap)) + draws.radians("aim_error")
        axes = attitude(draws.radians("heading"), elevation, draws.radians("bank"))
        self.body = self.body_type(draws, self._start, axes)
        self._wanted = frozenset(wanted)
        self._radar = Radar(draws) if self._wants(_RADAR) else None
        self._hit_radius = draws.scenario.hit_radius
        self._burst = np.full((2, draws.count), np.nan)  # when it detonated, and at what range

    def read(self, tick: int) -> Signals:
        body = self.body
        signals = read_sensors(body, self._wanted)
        if self._wants(_FIX):
            fix = self._fixes.read(tick, self._targets, self._target)
            values = *fix[:3], *fix[:6], *fix[3:6] * DT, fix[6] > 0
            signals.update(zip(_FIX, values, strict=True))
        if "launch" in self._wanted:
            signals["launch"] = tick >= body.ignition
        if self._radar:
            contacts = self._radar.read(tick, body, self._target)
            signals.update(zip(_RADAR, contacts, strict=True))
        return signals

    def step(self, tick: int, controls: Signals) -> None:
        commands = np.zeros_like(self.body.rates)
        commands[0], commands[1] = controls["pitch"], controls["yaw"]
        if "roll" in controls:
            commands[2] = controls["roll"]
        commands = clamp(commands / self.body.full_command)
        self.body.step(tick, commands)
        self.effort = commands[1::-1]
        self.rates = self.body.rates[1::-1] / self.body.full_rate
        self._move_target(tick, self.body.position)
        if "detonate" in controls:
            fires = (controls["detonate"] != 0) & np.isnan(self._burst[0])
            if fires.any():
                now = np.array([self._time(tick), length(self.score.gap)])
                self._burst = np.where(fires, now, self._burst)
                self.score.end(tick, fires, Ending.DETONATED)

    def over(self, tick: int) -> Array:
        """A shot with a fuze flies on after its pass, to show when the fuze fires."""
        ended = super().over(tick)
        if "detonate" not in self._wanted or not ended.any():
            return ended
        score = self.score
        hit = (score.miss <= self._hit_radius) & (self._time(tick) > score.time + _AFTER_A_HIT)
        gone = ~np.isnan(self._burst[0]) | (self.body.position[1] < 0) | (tick >= score.deadline)
        return np.asarray(ended & (hit | gone))

    def trace(self) -> Signals:
        body = self.body
        return {"position": body.position, "target": self._target, "rates": body.rates[[1, 0, 2]]}

    def figures(self) -> Signals:
        return {**super().figures(), "burst_time": self._burst[0], "burst_range": self._burst[1]}

    def _wants(self, names: tuple[str, ...]) -> bool:
        return not self._wanted.isdisjoint(names)

    def _time(self, tick: int) -> Array:
        return np.asarray((tick + 1 - self.score.launch) * DT)
