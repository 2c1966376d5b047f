"""An invented mass that a rotor lifts off the ground, and that must hover at a height."""

from collections.abc import Collection
from typing import Annotated

import numpy as np

from stormgen.base.game import GRAVITY
from stormgen.sim.engine.draws import Draws
from stormgen.sim.engine.lockstep import DT, clamp, follow
from stormgen.sim.engine.plant import Signals
from stormgen.sim.engine.settings import (
    AirframeSettings,
    ScenarioSettings,
    Span,
    TimeLimit,
    Within,
)
from stormgen.sim.engine.settling import Holder, Settling


class Mass(AirframeSettings, frozen=True, kw_only=True):
    lift: Annotated[Span, Within(0, 1000, "m/s²")] = (15, 30)  # at an output of 1
    lift_lag: Annotated[Span, Within(0, 10, "s")] = (0.05, 0.3)
    climb_drag: Annotated[Span, Within(0, 10, "1/s")] = (0, 0.5)


class Climb(ScenarioSettings, frozen=True, kw_only=True):
    hover_height: Annotated[Span, Within(1, 30_000, "m")] = (10, 100)
    hit_radius: Annotated[float, Within(0.01, 1000)] = 1
    time_limit: TimeLimit = 60


class Hover(Holder):
    name = "hover"
    inputs = ("setpoint", "process", "enable")
    steering = rate_names = ("output",)
    airframe_type, airframes = Mass, {"hovering": {}}
    scenario_type, scenarios = Climb, {"climb": {}}
    shown = ("hover_height", "lift", "lift_lag", "climb_drag", "delay")
    value_label, control_label, rate_label = "height (m)", "output", "error (m)"

    def __init__(self, draws: Draws, wanted: Collection[str]) -> None:
        self._lift, self._drag = draws["lift"], draws["climb_drag"]
        self._lift_step = follow(draws["lift_lag"])
        self._setpoint = draws["hover_height"]
        self._height, self._climb, self._rotor = np.zeros((3, draws.count))
        self.score = Settling(draws)

    def read(self, tick: int) -> Signals:
        enable = tick >= self.score.launch
        return {"setpoint": self._setpoint, "process": self._height, "enable": enable}

    def step(self, tick: int, controls: Signals) -> None:
        self.effort = clamp(controls["output"].astype(float))[None]
        self._rotor += (self.effort[0] - self._rotor) * self._lift_step
        self._climb += (self._lift * self._rotor - GRAVITY - self._drag * self._climb) * DT
        self._height = np.maximum(self._height + self._climb * DT, 0)
        self._climb *= self._height > 0
        self._error = self._setpoint - self._height
        self.score.watch(tick, self._error)
        self.rates = self.score.as_rates(self._error)

    def trace(self) -> Signals:
        rows = {"position": self._height, "target": self._setpoint, "rates": self._error}
        return {name: row[None] for name, row in rows.items()}


MODELS = (Hover,)
