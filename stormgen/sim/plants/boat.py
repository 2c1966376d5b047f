"""An invented boat or torpedo at a steady speed, whose turn rate follows the command with a lag."""

from collections.abc import Collection, Sequence
from typing import Annotated, Any

import numpy as np

from stormgen.sim.engine import targets
from stormgen.sim.engine.chase import COMPASS_IN_RADIANS, Chaser, compass, from_launch
from stormgen.sim.engine.draws import Draws
from stormgen.sim.engine.lockstep import DT, clamp, follow, level
from stormgen.sim.engine.plant import Path, Signals
from stormgen.sim.engine.settings import Airframe, AirframeSettings, Scenario, Span, Within


class BoatAirframe(AirframeSettings, frozen=True, kw_only=True):
    top_speed: Annotated[Span, Within(1, 3000, "m/s")] = (20, 35)
    turn_rate: Annotated[Span, Within(0, 30, "rad/s")] = (0.8, 1.5)
    rate_lag: Annotated[Span, Within(0.02, 10, "s")] = (0.1, 0.3)


class BoatScenario(targets.TargetScenario, frozen=True, kw_only=True):
    target_distance: targets.Distance = (200, 500)
    target_bearing: targets.Bearing = (-30, 30)
    target_speed: targets.Speed = (4, 12)
    target_acceleration: targets.Acceleration = (0.3, 1.5)
    weave_period: targets.Period = (8, 16)


class Boat(Chaser):
    name = "planar"
    inputs = ("position_x", "position_z", "compass", "target_x", "target_z")
    steering = rate_names = ("turn",)
    airframe_type, airframes = BoatAirframe, {"boat": Airframe()}
    scenario_type, scenarios = BoatScenario, {"sea": Scenario()}
    short_scenario = Scenario(target_distance=(50, 90))
    shown = (*Chaser.shown, "top_speed", "turn_rate", "rate_lag", "delay")
    control_label, rate_label = "share of full turn", "turn rate (rad/s)"
    misreadings = (COMPASS_IN_RADIANS,)
    flat = True

    @staticmethod
    def draw_paths(figure: Any, paths: Sequence[Path]) -> None:
        for path in paths:
            dotted = path.target_style | {"line_dash": "dot"}
            for points, style in ((path.own, path.style), (path.target, dotted)):
                east, _, north = from_launch(points, path)
                figure.add_scatter(x=east, y=north, **style)
        figure.update_layout(xaxis_title="east (m)", yaxis_title="north (m)", yaxis_scaleanchor="x")

    def __init__(self, draws: Draws, wanted: Collection[str]) -> None:
        super().__init__(draws, wanted)
        self._position = self._start
        self._heading = draws.radians("heading")
        self._stride = draws["top_speed"] * DT
        self._full_rate = np.maximum(draws["turn_rate"], 1e-6)
        self._rate_step = follow(draws["rate_lag"])
        self.rates = np.zeros((1, draws.count))

    def read(self, tick: int) -> Signals:
        east, _, north = self._position
        target_x, _, target_z = self._fixes.read(tick, self._targets, self._target)[:3]
        readings = east, north, compass(self._heading), target_x, target_z
        return dict(zip(self.inputs, readings, strict=True))

    def step(self, tick: int, controls: Signals) -> None:
        self.effort = clamp(controls["turn"] / self._full_rate)[None]
        self.rates = self.rates + (self.effort - self.rates) * self._rate_step
        self._heading = self._heading + self.rates[0] * self._full_rate * DT
        self._position = self._position + level(self._heading) * self._stride
        self._move_target(tick, self._position)

    def trace(self) -> Signals:
        rates = self.rates * self._full_rate
        return {"position": self._position, "target": self._target, "rates": rates}


MODELS = (Boat,)
