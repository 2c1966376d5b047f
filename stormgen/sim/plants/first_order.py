"""A first-order lag that is asked for a step. Its miss is the worst error once settled."""

from collections.abc import Collection
from typing import Annotated

import numpy as np

from stormgen.sim.engine.draws import Draws
from stormgen.sim.engine.lockstep import follow
from stormgen.sim.engine.plant import Signals
from stormgen.sim.engine.settings import AirframeSettings, ScenarioSettings, Span, Within
from stormgen.sim.engine.settling import Holder, Settling


class ProcessAirframe(AirframeSettings, frozen=True, kw_only=True):
    process_gain: Annotated[Span, Within(0.001, 1000)] = (1, 3)  # steady response to an output of 1
    process_lag: Annotated[Span, Within(0.02, 600, "s")] = (0.3, 1)


class Process(Holder):
    name = "first-order"
    inputs = ("setpoint", "process", "enable")
    steering = rate_names = ("output",)
    airframe_type, airframes = ProcessAirframe, {"mixed": {}}
    scenario_type, scenarios = ScenarioSettings, {"step": {"wait": 0.5, "time_limit": 15}}
    unit = "%"
    shown = ("process_gain", "process_lag", "delay")
    value_label, control_label, rate_label = "process", "output", "error (share of step)"

    def __init__(self, draws: Draws, wanted: Collection[str]) -> None:
        self._gain = draws["process_gain"]
        self._step = follow(draws["process_lag"])
        # Within reach of an output from -1 to 1, and never so small that a share of it is noise.
        size = (0.2 + 0.6 * draws.share("step_size")) * self._gain
        self._setpoint = np.where(draws.share("step_sign") < 0.5, -size, size)
        self._value = np.zeros(draws.count)
        self.score = Settling(draws)

    def read(self, tick: int) -> Signals:
        enable = tick >= self.score.launch
        return {"setpoint": self._setpoint, "process": self._value, "enable": enable}

    def step(self, tick: int, controls: Signals) -> None:
        output = controls["output"].astype(float)
        self._value = self._value + (self._gain * output - self._value) * self._step
        error = 1 - self._value / self._setpoint
        self.effort, self.rates = output[None], error[None]
        self.score.watch(tick, 100 * error)

    def trace(self) -> Signals:
        return {"position": self._value[None], "target": self._setpoint[None], "rates": self.rates}


MODELS = (Process,)
