"""When the warhead is set off."""

from stormgen.reference.geometry import Vector
from stormgen.reference.guidance.laws import Engagement
from stormgen.reference.guidance.units import RATE, STEP, Named

_SAFE_DISTANCE = 20.0  # m from where the launch signal came
_FASTEST_PASS = 1800.0  # m/s


class Warhead:
    """Needs the launch signal, some way flown since, and a target."""

    def __init__(self, params: Named) -> None:
        self.fired = False
        self._params = params
        self._launch_point: Vector | None = None
        self._ticks = 0
        self._furthest = 0.0
        self._had_target = False

    def update(self, now: Engagement, *, signal: bool, has_target: bool) -> None:
        if self._launch_point is None:
            if not signal:
                return
            self._launch_point = now.position
        self._ticks += 1
        self._furthest = max(self._furthest, abs(now.position - self._launch_point))
        self._had_target |= has_target
        fuze = has_target and self._due("fuze", "arming_delay") and self._is_passing(now)
        timer = self._had_target and self._due("self_destruct", "self_destruct_time")
        self.fired |= (fuze or timer) and self._furthest > _SAFE_DISTANCE

    def _due(self, option: str, delay: str) -> bool:
        return bool(self._params[option] and self._ticks > self._params[delay] * RATE)

    def _is_passing(self, now: Engagement) -> bool:
        relative = now.relative_velocity
        until_closest = -(now.sight @ relative) / (relative @ relative + 1e-9 * RATE**2)
        miss = abs(now.sight + relative * max(until_closest, 0))
        due = until_closest < (self._params["fuze_lead"] + 0.5) * STEP
        return bool(due and miss < self._params["fuze_radius"] and abs(relative) < _FASTEST_PASS)
