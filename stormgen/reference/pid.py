"""What the `pid` template must do."""

import math
from collections.abc import Mapping
from typing import Any

_STEP = 1 / 60  # s


class Pid:
    """Derivative on the measurement, and an integral that only takes up the room left to it."""

    def __init__(self, params: Mapping[str, Any]) -> None:
        self._params = params
        self._integral = 0.0
        self._last_process: float | None = None

    def tick(self, inputs: Mapping[str, Any]) -> Mapping[str, float | bool]:
        params = self._params
        if not (params["always_on"] or inputs["enable"]):
            self._integral, self._last_process = 0.0, None
            return {"output": 0.0}

        low, high = params["min_output"], params["max_output"]
        process = inputs["process"]
        error = self._between(inputs["setpoint"], process)
        proportional = params["kp"] * error

        gained = params["ki"] * error * _STEP
        held = proportional + self._integral
        if gained > 0 and held < high:
            self._integral += min(gained, high - held)
        elif gained < 0 and held > low:
            self._integral += max(gained, low - held)

        last = self._last_process
        rate = 0.0 if last is None else -self._between(last, process) / _STEP
        self._last_process = process
        unlimited = proportional + self._integral - params["kd"] * rate
        return {"output": sorted((low, unlimited, high))[1]}

    def _between(self, to: float, start: float) -> float:
        """On a circle it is the short way round, and backward if both ways are as long."""
        if not (period := self._params["wrap"]):
            return to - start
        way = math.remainder(to - start, period)
        return -way if 2 * way == period else way
