"""The three things that a script can steer: a rocket, a boat, and a first-order process."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from typing import ClassVar

import numpy as np

from stormgen.base.errors import StormgenError, suggest
from stormgen.sim.body import Body, attitude, compass, euler_angles
from stormgen.sim.lockstep import DT, TURN, Array, Draws, Lockstep, follow, length, level
from stormgen.sim.referee import Ending, Referee, Score
from stormgen.sim.sensors import Fixes, Radar
from stormgen.sim.targets import Targets, line_of_sight, place

Signals = Mapping[str, Array]

_AFTER_A_HIT = 0.5  # s for which a shot that hit flies on, to see whether its fuze fires
_SETTLED = 0.6  # share of the time limit after which a process is expected at its set point


def _xyz(name: str) -> tuple[str, ...]:
    return tuple(f"{name}_{axis}" for axis in "xyz")


_POSITION, _EULER, _VELOCITY, _ANGULAR, _TARGET = (
    _xyz(name) for name in ("position", "euler", "velocity", "angular", "target")
)
_KEYPAD = ("target_east", "target_altitude", "target_north")
_GAUGES = ("angular_speed", "tilt_z", "tilt_x", "compass")
_RADAR = ("radar", "radar_found")


class Plant(Lockstep, ABC):
    """Shots of one kind. `wanted` names the inputs and controls that are connected."""

    inputs: ClassVar[tuple[str, ...]]
    steering: ClassVar[tuple[str, ...]]  # the controls that it cannot do without
    extras: ClassVar[tuple[str, ...]] = ()
    unit: ClassVar[str] = "m"  # of a miss

    score: Score
    rates: Array  # how fast it answers each of `steering`, as a share of the fastest
    effort: Array  # each of `steering` as commanded, as a share of its limit

    def __init__(self, draws: Draws, wanted: Collection[str]) -> None:
        self._wanted = frozenset(wanted)
        self.burst = np.full((2, draws.count), np.nan)  # when it detonated, and at what range

    @abstractmethod
    def read(self, tick: int) -> Signals:
        """The inputs by name. A signal of several channels has a row for each."""

    @abstractmethod
    def step(self, tick: int, controls: Signals) -> None:
        """Advance one tick."""

    @abstractmethod
    def trace(self) -> Signals:
        """The true `position`, `target` and `rates`, for plots."""

    def over(self, tick: int) -> Array:
        """Which shots need no more ticks."""
        return np.asarray(self.score.ending != 0)

    def _wants(self, names: tuple[str, ...]) -> bool:
        return not self._wanted.isdisjoint(names)


class Rocket(Plant):
    inputs = (
        *_POSITION, *_EULER, *_VELOCITY, *_ANGULAR, "speed", *_GAUGES,
        *_TARGET, *_KEYPAD, "launch", *_RADAR,
    )  # fmt: skip
    steering = ("yaw", "pitch")
    extras = ("roll", "detonate")

    score: Referee

    def __init__(self, draws: Draws, wanted: Collection[str]) -> None:
        super().__init__(draws, wanted)
        start, self._target = place(draws)
        elevation = draws.radians("elevation")
        if draws.scenario.aim_error is not None:
            gap = self._target - start
            elevation = np.arcsin(gap[1] / length(gap)) + draws.radians("aim_error")
        axes = attitude(draws.radians("heading"), elevation, draws.radians("bank"))
        self.body = Body(draws, start, axes)
        course = line_of_sight(draws) + draws.radians("target_course")
        self._targets = Targets(draws, self._target, course)
        self._target = self._targets.at(0)
        self._fixes = Fixes(draws)
        self._radar = Radar(draws) if self._wants(_RADAR) else None
        self._noise = draws.noise()
        self._full_rate = np.maximum(draws["turn_rate"], 1e-6)
        self._hit_radius = draws.scenario.hit_radius
        self.score = Referee(draws, start, self._target)
        # Shots whose sensor reports the inverse rotation: a trial that undoes a backward one.
        self.backward: Array | None = None

    def read(self, tick: int) -> Signals:
        body = self.body
        signals = dict(zip(_POSITION, body.position, strict=True))
        signals["speed"] = body.speed
        if self._wants(_EULER):
            axes = body.axes
            if self.backward is not None:
                axes = np.where(self.backward, axes.swapaxes(0, 1), axes)
            signals.update(zip(_EULER, euler_angles(axes), strict=True))
        if self._wants(_VELOCITY):
            signals.update(zip(_VELOCITY, body.to_local(body.velocity), strict=True))
        if self._wants(_ANGULAR):
            signals.update(zip(_ANGULAR, body.to_world(body.rates / TURN), strict=True))
        if self._wants(_GAUGES):
            tilt_x, _, tilt_z = np.arcsin(np.clip(body.axes[:, 1], -1, 1)) / TURN
            heading = np.arctan2(body.axes[2, 0], body.axes[2, 2])
            gauges = length(body.rates) / TURN, tilt_z, tilt_x, compass(heading)
            signals.update(zip(_GAUGES, gauges, strict=True))
        if self._wants(_TARGET + _KEYPAD):
            fix = tuple(self._fixes.read(tick, self._target, self._noise))
            signals.update(zip(_TARGET + _KEYPAD, fix + fix, strict=True))
        if "launch" in self._wanted:
            signals["launch"] = tick >= body.ignition
        if self._radar:
            contacts = self._radar.read(tick, body, self._target, self._noise)
            signals.update(zip(_RADAR, contacts, strict=True))
        return signals

    def step(self, tick: int, controls: Signals) -> None:
        commands = np.zeros_like(self.body.fins)
        commands[0], commands[1] = controls["pitch"], controls["yaw"]
        if "roll" in controls:
            commands[2] = controls["roll"]
        commands = np.minimum(np.maximum(commands, -1.0), 1.0)
        self.body.step(tick, commands)
        self.effort = commands[1::-1]
        self.rates = self.body.rates[1::-1] / self._full_rate
        self._target = self._targets.at(tick + 1)
        self.score.watch(tick, self.body.position, self._target)
        if "detonate" in controls:
            fires = (controls["detonate"] != 0) & np.isnan(self.burst[0])
            if fires.any():
                now = np.array([self._time(tick), length(self.score.gap)])
                self.burst = np.where(fires, now, self.burst)
                self.score.end(tick, fires, Ending.DETONATED)

    def over(self, tick: int) -> Array:
        """A shot with a fuze flies on after its pass, to show when the fuze fires."""
        ended = super().over(tick)
        if "detonate" not in self._wanted or not ended.any():
            return ended
        score = self.score
        hit = (score.miss <= self._hit_radius) & (self._time(tick) > score.time + _AFTER_A_HIT)
        gone = ~np.isnan(self.burst[0]) | (self.body.position[1] < 0) | (tick >= score.deadline)
        return np.asarray(ended & (hit | gone))

    def trace(self) -> Signals:
        body = self.body
        return {"position": body.position, "target": self._target, "rates": body.rates[[1, 0, 2]]}

    def _time(self, tick: int) -> Array:
        return np.asarray((tick + 1 - self.score.launch) * DT)


class Boat(Plant):
    """A boat or torpedo at a steady speed, whose turn rate follows the command with a lag."""

    inputs = ("position_x", "position_z", "compass", "target_x", "target_z")
    steering = ("turn",)

    score: Referee

    def __init__(self, draws: Draws, wanted: Collection[str]) -> None:
        super().__init__(draws, wanted)
        self._position, target = place(draws, flat=True)
        course = line_of_sight(draws) + draws.radians("target_course")
        self._targets = Targets(draws, target, course, flat=True)
        self._target = self._targets.at(0)
        self._fixes = Fixes(draws)
        self._noise = draws.noise()
        self._heading = draws.radians("heading")
        self._stride = draws["top_speed"] * DT
        self._full_rate = np.maximum(draws["turn_rate"], 1e-6)
        self._rate_step = follow(draws["rate_lag"])
        self.rates = np.zeros((1, draws.count))
        self.score = Referee(draws, self._position, self._target)

    def read(self, tick: int) -> Signals:
        east, _, north = self._position
        target_x, _, target_z = self._fixes.read(tick, self._target, self._noise)
        readings = east, north, compass(self._heading), target_x, target_z
        return dict(zip(self.inputs, readings, strict=True))

    def step(self, tick: int, controls: Signals) -> None:
        self.effort = np.minimum(np.maximum(controls["turn"] / self._full_rate, -1.0), 1.0)[None]
        self.rates = self.rates + (self.effort - self.rates) * self._rate_step
        self._heading = self._heading + self.rates[0] * self._full_rate * DT
        self._position = self._position + level(self._heading) * self._stride
        self._target = self._targets.at(tick + 1)
        self.score.watch(tick, self._position, self._target)

    def trace(self) -> Signals:
        rates = self.rates * self._full_rate
        return {"position": self._position, "target": self._target, "rates": rates}


class Process(Plant):
    """A first-order lag that is asked for a step. Its miss is the worst error once settled."""

    inputs = ("setpoint", "process", "enable")
    steering = ("output",)
    unit = "%"

    def __init__(self, draws: Draws, wanted: Collection[str]) -> None:
        super().__init__(draws, wanted)
        self._gain = draws["process_gain"]
        self._step = follow(draws["process_lag"])
        # Within reach of an output from -1 to 1, and never so small that a share of it is noise.
        size = (0.2 + 0.6 * draws.share()) * self._gain
        self._setpoint = np.where(draws.share() < 0.5, -size, size)
        self._value = np.zeros(draws.count)
        self.score = Score(draws, np.zeros(draws.count))
        self._tolerance = draws.scenario.hit_radius / 100
        self._last_off = self.score.launch  # the last tick with an error over the tolerance
        self._settled = self.score.launch + _SETTLED * draws.ticks("time_limit")

    def read(self, tick: int) -> Signals:
        enable = tick >= self.score.launch
        return {"setpoint": self._setpoint, "process": self._value, "enable": enable}

    def step(self, tick: int, controls: Signals) -> None:
        output = controls["output"].astype(float)
        self._value = self._value + (self._gain * output - self._value) * self._step
        error = 1 - self._value / self._setpoint
        self.effort, self.rates = output[None], error[None]
        score = self.score
        judged = (tick >= self._settled) & (score.ending == 0)
        score.miss = np.maximum(score.miss, 100 * abs(error) * judged)
        self._last_off = np.where(abs(error) > self._tolerance, tick, self._last_off)
        done = (tick >= score.deadline) & (score.ending == 0)
        score.end(tick, done, Ending.OUT_OF_TIME)
        score.time = np.where(done, (self._last_off + 1 - score.launch) * DT, score.time)

    def trace(self) -> Signals:
        return {"position": self._value[None], "target": self._setpoint[None], "rates": self.rates}


PLANTS: dict[str, type[Plant]] = {"airframe": Rocket, "planar": Boat, "first-order": Process}


def plant_named(name: str) -> type[Plant]:
    if name not in PLANTS:
        raise StormgenError(f"there is no plant named '{name}'", hint=suggest(name, PLANTS))
    return PLANTS[name]
