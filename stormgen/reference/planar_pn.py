"""What the `planar-pn` template must do, with vectors and a rotation matrix in place of angles."""

import math
from collections import deque
from collections.abc import Mapping
from typing import Any

_STEP = 1 / 60  # s

Vector = tuple[float, float]  # east and north, or right and ahead


def _seen_along(vector: Vector, forward: Vector) -> Vector:
    """`vector` in a frame whose second axis is `forward`, scaled by the length of `forward`."""
    sine, cosine = forward
    return cosine * vector[0] - sine * vector[1], sine * vector[0] + cosine * vector[1]


class PlanarPn:
    """Turn rate = navigation constant x the line of sight's mean rate in the world."""

    def __init__(self, params: Mapping[str, Any]) -> None:
        self._params = params
        window_ticks = max(1, math.floor(params["window"] * 60 + 0.5))
        self._sights: deque[Vector] = deque(maxlen=window_ticks + 1)
        self._given_up = False

    def tick(self, inputs: Mapping[str, Any]) -> Mapping[str, float | bool]:
        params = self._params
        target = inputs["target_x"], inputs["target_z"]
        sight = target[0] - inputs["position_x"], target[1] - inputs["position_z"]
        if not any(sight):
            sight = (0.0, 1.0)  # on top of the target there is no direction: take north
        heading = -math.tau * inputs["compass"]
        right, ahead = _seen_along(sight, (math.sin(heading), math.cos(heading)))
        in_cone = math.degrees(math.atan2(abs(right), ahead)) <= params["cone"]

        limit = params["max_turn_rate"]
        # Dead astern counts as to the left, whatever rounding makes of it.
        hard_over = limit if right > 1e-12 * abs(ahead) else -limit
        comes_round = params["relock"] and any(target)

        if self._given_up or not (any(target) and in_cone):
            if self._sights and not params["relock"]:
                self._given_up = True
            self._sights.clear()
            return {"turn": hard_over if comes_round else 0.0, "locked": False}

        self._sights.append(sight)
        if comes_round and ahead < -1e-12 * abs(right):
            return {"turn": hard_over, "locked": True}
        swept = math.atan2(*_seen_along(sight, self._sights[0]))
        if swept == math.pi:
            swept = -swept  # an exact reversal counts as a swing to the left
        seconds = max(1, len(self._sights) - 1) * _STEP
        turn = params["navigation_constant"] * swept / seconds
        return {"turn": math.copysign(min(abs(turn), limit), turn), "locked": True}
