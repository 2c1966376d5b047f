"""Invented pivots that must keep pointing at a target. The miss is their worst error, once set."""

from collections.abc import Collection, Sequence
from typing import Annotated, Any

import numpy as np

from stormgen.sim.engine import targets
from stormgen.sim.engine.draws import Draws
from stormgen.sim.engine.lockstep import DT, TURN, Array, clamp, dot, length
from stormgen.sim.engine.plant import Path, Plant, Signals
from stormgen.sim.engine.settings import Airframe, Scenario, Span, Within
from stormgen.sim.engine.settling import Settling
from stormgen.sim.plants.pivot.deck import NAN_ADVICE, Deck, DeckAirframe, DeckScenario
from stormgen.sim.plants.rocket.sensors import READINGS, read_sensors, xyz

_FIX = (*xyz("target"), *xyz("target_velocity"))
_ANGLES = ("pivot_yaw", "pivot_pitch")

Offset = Annotated[Span, Within(-500, 500, "m")]


class PivotAirframe(DeckAirframe, frozen=True, kw_only=True):
    pivot_speed: Annotated[Span, Within(0.001, 100, "turns/s")] = 0.5  # its fastest
    pivot_scale: Annotated[Span, Within(0.01, 360)] = 1  # the input for an angle of one turn
    mount_right: Offset = 0  # of the physics sensor
    mount_up: Offset = 0
    mount_forward: Offset = 0


class PivotScenario(DeckScenario, frozen=True, kw_only=True):
    target_distance: targets.Distance = (600, 2000)
    target_altitude: Annotated[Span, Within(0, 50_000, "m")] = (0, 200)
    target_speed: targets.Speed = (5, 30)
    target_acceleration: targets.Acceleration = (1, 5)


class Pivot(Plant):
    """Each pivot goes the short way to its angle or, if it is given a speed, turns at that."""

    name = "pivot"
    inputs = (*READINGS, *_FIX, *_ANGLES)
    steering = rate_names = ("yaw", "pitch")
    extras = ("yaw_speed", "pitch_speed")
    airframe_type, airframes = PivotAirframe, {"deck": Airframe()}
    scenario_type, scenarios = PivotScenario, {"swell": Scenario(hit_radius=2, time_limit=15)}
    short_scenario = Scenario(time_limit=2)
    caveat = "The deck and its pivots are invented: the game will differ."
    unit = "deg"
    shown = ("heading", "target_distance", "target_bearing", "deck_roll", "wave_period", "delay")
    control_label, rate_label = "share of full speed", "pivot speed (turns/s)"
    nan_advice = NAN_ADVICE

    score: Settling

    @staticmethod
    def draw_paths(figure: Any, paths: Sequence[Path]) -> None:
        for path in paths:
            error = _wrapped(path.own - path.target) * 360
            figure.add_scatter(x=path.time, y=error[:, 0], **path.style)
            figure.add_scatter(x=path.time, y=error[:, 1], line_dash="dot", **path.style)
        figure.update_layout(xaxis_title="time (s)", yaxis_title="yaw error, pitch dotted (deg)")

    def __init__(self, draws: Draws, wanted: Collection[str]) -> None:
        start, target = targets.place(draws)
        self._wanted = frozenset(wanted)
        self._deck = Deck(draws, start)
        self._targets = targets.Targets(draws, target)
        self._fixes = targets.Fixes(draws, with_velocity=True)
        self._mount = np.array([draws[f"mount_{way}"] for way in ("right", "up", "forward")])
        self._full_speed, self._scale = draws["pivot_speed"], draws["pivot_scale"]
        self._heading = draws["heading"] % 360
        self._angles = np.zeros((2, draws.count))
        self.score = Settling(draws)

    def read(self, tick: int) -> Signals:
        self._target = self._targets.at(tick)
        fix = self._fixes.read(tick, self._targets, self._target)[: len(_FIX)]
        others = zip((*_FIX, *_ANGLES), (*fix, *self._angles), strict=True)
        return read_sensors(self._deck, self._wanted) | dict(others)

    def step(self, tick: int, controls: Signals) -> None:
        shares = [
            controls[speed]
            if speed in controls
            else _wrapped(controls[name] / self._scale - angle) / (self._full_speed * DT)
            for name, speed, angle in zip(self.steering, self.extras, self._angles, strict=True)
        ]
        self.effort = self.rates = clamp(np.array(shares, float))
        before, self._angles = self._angles, self._angles + self.effort * self._full_speed * DT

        # An angle counts from the tick that it arrives on, so `delay` is all of its lag. A speed
        # takes that tick to act.
        sight = self._deck.to_local(self._target - self._deck.position) - self._mount
        self._sight = sight / (length(sight) + 1e-9)
        yaw, pitch = TURN * (before if self.extras[0] in controls else self._angles)
        facing = np.array([np.cos(pitch) * np.sin(yaw), np.sin(pitch), np.cos(pitch) * np.cos(yaw)])
        self.score.watch(tick, np.degrees(np.arccos(clamp(dot(facing, self._sight)))))
        self._deck.step(tick)

    def trace(self) -> Signals:
        right, up, forward = self._sight
        wanted = np.array([np.arctan2(right, forward), np.arcsin(clamp(up))]) / TURN
        return {"position": self._angles, "target": wanted, "rates": self.rates * self._full_speed}

    def figures(self) -> Signals:
        return {"motion": self._targets.motion, "heading": self._heading}


def _wrapped(turns: Array) -> Array:
    return np.asarray((turns + 0.5) % 1 - 0.5)
