"""A first-order lag that is asked for a step. Its miss is the worst error once settled."""

from collections.abc import Collection, Sequence
from typing import Annotated, Any

import numpy as np

from stormgen.sim.engine.draws import Draws
from stormgen.sim.engine.lockstep import DT, follow
from stormgen.sim.engine.plant import Path, Plant, Signals
from stormgen.sim.engine.referee import Ending, Score
from stormgen.sim.engine.settings import AirframeSettings, ScenarioSettings, Span, Within

_SETTLED = 0.6  # share of the time limit after which a process is expected at its set point


class ProcessAirframe(AirframeSettings, frozen=True, kw_only=True):
    process_gain: Annotated[Span, Within(0.001, 1000)] = (1, 3)  # steady response to an output of 1
    process_lag: Annotated[Span, Within(0.02, 600, "s")] = (0.3, 1)


class Process(Plant):
    name = "first-order"
    inputs = ("setpoint", "process", "enable")
    steering = rate_names = ("output",)
    airframe_type, airframes = ProcessAirframe, {"mixed": {}}
    scenario_type, scenarios = ScenarioSettings, {"step": {"wait": 0.5, "time_limit": 15}}
    unit = "%"
    shown = ("process_gain", "process_lag", "delay")
    control_label, rate_label = "output", "error (share of step)"

    @staticmethod
    def draw_paths(figure: Any, paths: Sequence[Path]) -> None:
        for path in paths:
            figure.add_scatter(x=path.time, y=path.own[:, 0], **path.style)
            figure.add_scatter(
                x=path.time, y=path.target[:, 0], line_dash="dot", **path.target_style
            )
        figure.update_layout(xaxis_title="time (s)", yaxis_title="process")

    def __init__(self, draws: Draws, wanted: Collection[str]) -> None:
        self._gain = draws["process_gain"]
        self._step = follow(draws["process_lag"])
        # Within reach of an output from -1 to 1, and never so small that a share of it is noise.
        size = (0.2 + 0.6 * draws.share("step_size")) * self._gain
        self._setpoint = np.where(draws.share("step_sign") < 0.5, -size, size)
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


MODELS = (Process,)
