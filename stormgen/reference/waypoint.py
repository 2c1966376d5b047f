"""What the `waypoint` template must do, with complex numbers and radians in place of turns.

North is the real axis and east the imaginary one, so a phase is a bearing. Seen from the boat,
the real part is ahead and the imaginary part to the right.
"""

import cmath
import math
from collections.abc import Mapping
from typing import Any

_STEP = 1 / 60  # s


def _phase(vector: complex) -> float:
    """Dead astern counts as to the left."""
    angle = cmath.phase(vector)
    return -math.pi if angle > math.pi - 1e-12 else angle


class _Log:
    """The smoothed motion of the boat, and the arc that it sailed in the last tick."""

    def __init__(self) -> None:
        self.velocity = 0j  # seen from the boat
        self.rate = 0.0
        self.arc = (0.0, 0.0)  # its length and its angle
        self._last: tuple[complex, complex] | None = None

    def note(self, position: complex, bow: complex) -> None:
        last, self._last, self.arc = self._last, (position, bow), (0.0, 0.0)
        if last is None or abs(position - last[0]) > 5:
            return
        moved, swung = (position - last[0]) / bow, _phase(bow / last[1])
        change = moved / _STEP - self.velocity
        self.velocity += complex(change.real / 15, change.imag / 30)
        self.rate = 0.9 * self.rate + 0.1 * swung / _STEP
        self.arc = abs(moved), swung


class _Helmsman:
    """Learns the turning circle from hard turns, and the gain from the rudder's swings."""

    def __init__(self, params: Mapping[str, Any]) -> None:
        self._params = params
        self._radius = 0.0
        self._length = self._angle = 0.0  # of the hard turn so far
        self._standing_on = False
        self._calm = 0.0  # the logarithm of the share of the gain in use
        self._last_swing_right = True

    def rudder(self, sight: complex, log: _Log) -> float:
        """`sight` is the waypoint as seen along the course."""
        params, off = self._params, _phase(sight)
        self._standing_on = self._is_too_near(sight)
        self._measure(log.arc, is_hard=abs(off) >= math.radians(30) and not self._standing_on)

        foreseen = (0 if self._standing_on else off) - params["lead"] * log.rate
        command = params["gain"] * math.exp(self._calm) * foreseen / math.tau
        if abs(command) > 0.3 and (command > 0) != self._last_swing_right:
            self._last_swing_right = command > 0
            self._calm += math.log(0.7)
        self._calm = min(0, self._calm + math.log(1.001))
        return math.copysign(min(abs(command), 1), command)

    def _is_too_near(self, sight: complex) -> bool:
        radius = self._radius
        if self._standing_on:
            return abs(sight) - radius < 2 * radius * abs(math.sin(cmath.phase(sight)))
        if abs(sight.imag) <= sight.real:
            return False
        centre = complex(0, math.copysign(radius, sight.imag))
        return bool(abs(sight - centre) ** 2 < radius * (radius - self._params["radius"]))

    def _measure(self, arc: tuple[float, float], *, is_hard: bool) -> None:
        length, angle = self._length + arc[0], self._angle + arc[1]
        if abs(angle) > math.pi / 2:
            self._radius, is_hard = length / abs(angle), False
        self._length, self._angle = (length, angle) if is_hard else (0, 0)


class _Engineer:
    """Takes the drag's time constant from the speeds of each spell without thrust."""

    def __init__(self, params: Mapping[str, Any]) -> None:
        self._params = params
        self._longest_lag = 0.0
        self._coast = [0.0]

    def throttle(self, clear_run: float, speed: float) -> float:
        params, least = self._params, self._params["braking_time"]
        time = min(max(least, 1.5 * self._longest_lag), 3 * least)
        command = 0.35 * (params["creep_speed"] + clear_run / time - speed)
        first = self._coast[0]
        if command > 0:
            self._coast = [speed]
        elif first > 2 and first - speed > 0.3 * first:
            distance = math.fsum((*self._coast[1:], speed)) * _STEP
            self._longest_lag = max(self._longest_lag, distance / (first - speed))
            self._coast = [speed]
        else:
            self._coast.append(speed)
        return float(sorted((params["min_throttle"], command, params["max_throttle"]))[1])


class Waypoint:
    """Steers its course over the ground at the waypoint, at a speed that falls with the range."""

    def __init__(self, params: Mapping[str, Any]) -> None:
        self._params = params
        self._route = [complex(north, east) for east, north in params["route"]]
        self._passed = 0
        self._stopped_at: complex | None = None
        self._log, self._helmsman, self._engineer = _Log(), _Helmsman(params), _Engineer(params)

    def tick(self, inputs: Mapping[str, Any]) -> Mapping[str, float | bool]:
        params = self._params
        position = complex(inputs["position_z"], inputs["position_x"])
        bow = cmath.rect(1, -math.tau * inputs["compass"])
        self._log.note(position, bow)

        ahead = self._route[self._passed :] or [complex(inputs["target_z"], inputs["target_x"])]
        sight = ahead[0] - position
        idle = {"rudder": 0.0, "throttle": 0.0, "leg": self._passed + 1}
        if not (self._route or ahead[0]) or (params["switch"] and not inputs["enable"]):
            self._stopped_at = None
            return idle | {"arrived": False}

        clear_run, speed = abs(sight), self._log.velocity.real
        if len(ahead) > 1:
            self._passed += abs(sight) < params["pass_radius"]
            onward = ((ahead[1] - ahead[0]) * sight.conjugate()).real
            clear_run += max(0, onward / max(1, abs(sight)))
        elif (self._stopped_at == ahead[0] and abs(sight) < params["return_radius"]) or (
            abs(sight) < params["radius"] and speed - params["creep_speed"] < 0.8
        ):
            self._stopped_at = ahead[0]
            return idle | {"arrived": True}
        self._stopped_at = None

        made_good = complex(max(speed, 2), self._log.velocity.imag)
        course = bow * made_good / abs(made_good)
        return {
            # On top of the waypoint there is no direction: take north.
            "rudder": self._helmsman.rudder((sight or 1e-300) / course, self._log),
            "throttle": self._engineer.throttle(clear_run, speed),
            "leg": self._passed + 1,
            "arrived": False,
        }
