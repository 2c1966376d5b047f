"""An invented boat with a rudder and a throttle, which must stop at its last waypoint."""

from collections.abc import Collection
from typing import Annotated

import numpy as np
from msgspec import Meta

from stormgen.project.script import Script
from stormgen.sim.engine import targets
from stormgen.sim.engine.chase import COMPASS_IN_RADIANS, compass
from stormgen.sim.engine.draws import Draws
from stormgen.sim.engine.lockstep import DT, TURN, Array, Lockstep, clamp, follow, length, level
from stormgen.sim.engine.plant import COMMON, Conditions, Diagnosis, Plant, Refly, Signals
from stormgen.sim.engine.referee import Ending, Score
from stormgen.sim.engine.results import Results
from stormgen.sim.engine.settings import (
    Airframe,
    AirframeSettings,
    Scenario,
    ScenarioSettings,
    Span,
    Table,
    TimeLimit,
    Within,
)
from stormgen.sim.plants.boat import Boat

_IDLE_THROTTLE = 0.01
_STOPPED_SPEED = 1.0  # m/s through the water
_STOPPED_TICKS = 600  # with the throttle idle
_WORST_SKID = 0.7  # sideways speed, as a share of that ahead
_UNSTOPPED_MISS = 2  # hit radii, at least

_Lag = Annotated[Span, Within(0.02, 10, "s")]
_Place = Annotated[float, Meta(ge=-1e6, le=1e6)]


class Hull(AirframeSettings, frozen=True, kw_only=True):
    delay: Annotated[Span, Within(0, 30, "ticks")] = (2, 12)
    top_speed: Annotated[Span, Within(1, 3000, "m/s")] = (4, 35)
    coast_time: Annotated[Span, Within(0.5, 120, "s")] = (2, 20)  # the lag of a low speed
    square_drag: Annotated[Span, Within(0, 0.9)] = (0, 0.8)  # share of the drag at top speed
    engine_lag: _Lag = (0.1, 2)
    astern: Annotated[Span, Within(0, 1)] = (0, 0.6)  # thrust in reverse, as a share of ahead
    turning_radius: Annotated[Span, Within(1, 2000, "m")] = (8, 120)  # at top speed
    turn_rate: Annotated[Span, Within(0, 30, "rad/s")] = (0.3, 1.2)  # the most, whatever the radius
    rudder_power: Annotated[Span, Within(0.5, 2)] = (1, 1.5)  # of the speed, in the turn rate
    prop_wash: Annotated[Span, Within(0, 1)] = (0, 0.3)  # share of the turn that thrust gives
    prop_walk: Annotated[Span, Within(-1, 1)] = (-0.2, 0.2)  # as rudder, at full thrust
    rudder_lag: _Lag = (0.05, 1)
    rate_lag: _Lag = (0.3, 5)
    velocity_lag: _Lag = (0.1, 3)  # for the course to follow the bow


class Passage(ScenarioSettings, frozen=True, kw_only=True):
    heading: targets.Bearing = (0, 360)
    origin_distance: Annotated[Span, Within(0, 500_000, "m")] = (0, 60_000)
    target_distance: targets.Distance = (30, 1500)
    target_bearing: targets.Bearing = (-180, 180)
    route: Annotated[
        tuple[tuple[_Place, _Place], ...], Meta(description="give [[east, north], ...], in metres")
    ] = ()
    start_speed: Annotated[Span, Within(0, 1)] = (0, 0.5)  # share of the top speed
    current: Annotated[Span, Within(0, 20, "m/s")] = (0, 1)  # steady, from any side
    wave_yaw: Annotated[Span, Within(0, 30, "deg")] = (0, 3)  # of the compass, to each side
    wave_period: targets.Period = (3, 8)
    hit_radius: Annotated[float, Within(0.01, 1000)] = 25
    time_limit: TimeLimit = 900


_HULLS = {
    "boats": Airframe(),
    "speedboat": Airframe(
        top_speed=(20, 40), coast_time=(2, 8), turning_radius=(10, 40), rate_lag=(0.2, 1)
    ),
    "ship": Airframe(
        top_speed=(5, 12), coast_time=(12, 20), turning_radius=(60, 150), rate_lag=(3, 7)
    ),
}
_PASSAGES = {"voyage": Scenario(), "harbour": Scenario(target_distance=(30, 150))}


class _Motion(Lockstep):
    """Speeds are through the water, as shares of the top speed."""

    def __init__(self, draws: Draws) -> None:
        self.top_speed = draws["top_speed"]
        self.full_rate = np.minimum(self.top_speed / draws["turning_radius"], draws["turn_rate"])
        self._square, self._astern = draws["square_drag"], draws["astern"]
        self._surge_step = follow(draws["coast_time"] * (1 - self._square))
        self._power, self._wash = draws["rudder_power"], draws["prop_wash"]
        self._walk = draws["prop_walk"]
        lags = ("engine_lag", "rudder_lag", "rate_lag", "velocity_lag")
        self._steps = np.array([follow(draws[name]) for name in lags])
        self.heading = draws.radians("heading")
        self.ahead = draws["start_speed"]
        self._thrust = self._drag()
        self.rate, self._rudder, self._skid = np.zeros((3, draws.count))

    def _drag(self) -> Array:
        return np.asarray(self.ahead * (1 + self._square * (abs(self.ahead) - 1)))

    def step(self, rudder: Array, throttle: Array) -> Array:
        """Advance one tick, and give the velocity in m/s."""
        engine_step, rudder_step, rate_step, skid_step = self._steps
        self._thrust += (np.maximum(throttle, throttle * self._astern) - self._thrust) * engine_step
        self._rudder += (rudder - self._rudder) * rudder_step
        self.ahead += (self._thrust - self._drag()) * self._surge_step

        flow = np.copysign(abs(self.ahead) ** self._power, self.ahead)
        flow += (np.maximum(self._thrust, 0) - flow) * self._wash
        self.rate += (self._rudder * flow + self._walk * self._thrust - self.rate) * rate_step
        turn = self.rate * self.full_rate * DT
        self.heading = self.heading + turn
        self._skid = clamp((self._skid - turn) * (1 - skid_step), _WORST_SKID)
        return np.asarray(level(self.heading + self._skid) * (self.ahead * self.top_speed))


class Voyage(Plant):
    name = "boat"
    inputs = ("position_x", "position_z", "compass", "speed", "target_x", "target_z", "enable")
    steering = rate_names = ("rudder", "throttle")
    airframe_type, airframes = Hull, _HULLS
    scenario_type, scenarios = Passage, _PASSAGES
    short_scenario = Scenario(target_distance=(10, 60))
    shots_a_worker = 100
    caveat = "The boat is invented: the game will differ."
    shown = (
        *("heading", "target_distance", "target_bearing", "current", "top_speed", "coast_time"),
        *("turning_radius", "rate_lag", "velocity_lag", "prop_walk", "delay"),
    )
    control_label, rate_label = "command", "turn rate and speed (share)"
    misreadings = (COMPASS_IN_RADIANS,)
    draw_paths = staticmethod(Boat.draw_paths)

    @classmethod
    def defaults(cls, script: Script) -> Table:
        route = script.params.get("route")
        return {"route": route} if isinstance(route, list) else {}

    @classmethod
    def breakdowns(cls, results: Results) -> dict[str, dict[str, Results]]:
        return {"heading": results.by_heading()}

    @staticmethod
    def for_experiments(conditions: Conditions) -> Conditions:
        return conditions.cut_short(200)

    @staticmethod
    def handling_faults(conditions: Conditions, results: Results, refly: Refly) -> list[Diagnosis]:
        missed = results[~results.hit]
        if len(missed) < COMMON * len(results):
            return []
        unstopped = int((missed.ending == Ending.OUT_OF_TIME).sum())
        message = (
            f"of {len(results)} boats, {len(missed) - unstopped} stopped in the wrong place or "
            f"left out a waypoint, and {unstopped} never stopped"
        )
        fix = (
            "slow down sooner if they coast past; if they weave or circle, ease the rudder sooner. "
            "--report shows their paths, and `stormgen tune` searches for gains"
        )
        return [Diagnosis("arrival", message, fix)]

    def __init__(self, draws: Draws, wanted: Collection[str]) -> None:
        self._motion = _Motion(draws)
        if route := draws.scenario.route:
            points = np.array([(east, 0.0, north) for east, north in route])
            self._route = np.repeat(points[:, :, None], draws.count, axis=2)
        else:
            self._route = (level(draws.angle("origin_bearing")) * draws["origin_distance"])[None]
        self._target = self._route[0]
        self._leg = np.zeros(draws.count, int)
        sight = level(draws.radians("heading") + draws.radians("target_bearing"))
        self._position = self._target - sight * draws["target_distance"]
        self._current = level(draws.angle("current_bearing")) * draws["current"]
        self._wave = draws.radians("wave_yaw")
        self._wave_rate = TURN * DT / draws["wave_period"]
        self._launch_heading = draws["heading"] % 360
        self._radius = draws.scenario.hit_radius
        self._speed = self._motion.ahead * self._motion.top_speed
        self._idle = np.zeros(draws.count, int)  # ticks
        self._nearest = draws["target_distance"]  # that it has been to the present waypoint
        self.score = Score(draws, self._nearest)

    def read(self, tick: int) -> Signals:
        heading = self._motion.heading + self._wave * np.sin(self._wave_rate * tick)
        (east, _, north), (target_x, _, target_z) = self._position, self._target
        enable = tick >= self.score.launch
        readings = east, north, compass(heading), self._speed, target_x, target_z, enable
        return dict(zip(self.inputs, readings, strict=True))

    def step(self, tick: int, controls: Signals) -> None:
        motion = self._motion
        self.effort = clamp(np.array([controls[name] for name in self.steering], float))
        velocity = motion.step(*self.effort) + self._current
        self._position = self._position + velocity * DT
        self._speed = length(velocity)
        self.rates = np.array([motion.rate, motion.ahead])

        distance = length(self._target - self._position)
        if len(self._route) > 1:
            self._follow_route(distance)
        idle = (abs(self.effort[1]) < _IDLE_THROTTLE) & (tick >= self.score.launch)
        self._idle = (self._idle + 1) * idle
        slow = abs(motion.ahead) * motion.top_speed < _STOPPED_SPEED
        stopped, late = slow & (self._idle >= _STOPPED_TICKS), tick >= self.score.deadline
        if (stopped | late).any():
            self._judge(tick, distance, stopped, late)

    def _follow_route(self, distance: Array) -> None:
        passed = (distance <= self._radius) & (self._leg < len(self._route) - 1)
        self._nearest = np.minimum(self._nearest, distance)
        if passed.any():
            self._leg = self._leg + passed
            self._target = self._route[self._leg, :, np.arange(len(passed))].T
            self._nearest = np.where(passed, length(self._target - self._position), self._nearest)

    def _judge(self, tick: int, distance: Array, stopped: Array, late: Array) -> None:
        """A boat that left out a waypoint misses by as much as it missed that one."""
        miss = np.where(self._leg < len(self._route) - 1, self._nearest, distance)
        miss = np.where(stopped, miss, np.maximum(miss, _UNSTOPPED_MISS * self._radius))
        self.score.miss = np.where(self.score.ending, self.score.miss, miss)
        self.score.end(tick, stopped, Ending.STOPPED)
        self.score.end(tick, late, Ending.OUT_OF_TIME)

    def figures(self) -> Signals:
        return {"heading": self._launch_heading}

    def trace(self) -> Signals:
        return {"position": self._position, "target": self._target, "rates": self.rates}


MODELS = (Voyage,)
