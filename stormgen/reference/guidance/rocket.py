"""One tick of the whole script: launch, target, law, drive and warhead."""

import math

from stormgen.reference.geometry import Attitude, Vector, named_vector
from stormgen.reference.guidance.autopilot import Autopilot
from stormgen.reference.guidance.laws import Engagement, Law, cruise
from stormgen.reference.guidance.seeker import Seeker, given_target
from stormgen.reference.guidance.units import RATE, STEP, Named, limited
from stormgen.reference.guidance.warhead import Warhead

_U_TURN = math.pi  # rad/s of yaw, added while the target is behind
_BEHIND_MARGIN = 5400.0  # m²/s: the speed times how far behind it must be
_SURELY_MOVING = 10.0  # m/s
_AT_REST = 360.0  # (m/s)²; a slower path's turn counts for less


def _body_rates(inputs: Named, attitude: Attitude) -> Vector:
    """Pitch, yaw and roll rates in rad/s. The sensor gives turns a second, in world axes."""
    return attitude.to_local(named_vector(inputs, "angular") * math.tau)


class Guidance:
    """The reference for every law, drive and option of the `guidance` template."""

    def __init__(self, params: Named) -> None:
        filtered = (
            params["tracking_filter"]
            or params["coast"]
            or params["seeker"] != "coordinates"
            or params["law"] == "augmented-pn"
        )
        self._params = params
        self._seeker = Seeker(params) if filtered else None
        self._law = Law(params)
        self._autopilot = Autopilot(params)
        self._warhead = Warhead(params) if params["fuze"] or params["self_destruct"] else None
        self._last_position = self._last_velocity = self._last_target = Vector()
        self._flight_ticks = 0
        self._diving = not params["cruise"]

    def tick(self, inputs: Named) -> dict[str, float | bool]:
        position = named_vector(inputs, "position")
        velocity = (position - self._last_position) * RATE
        attitude = self._attitude(inputs, velocity)
        now, has_target = self._observe(inputs, position, velocity, attitude)

        outputs: dict[str, float | bool] = {}
        if position @ self._last_position > 0:  # otherwise one of the two is no reading
            if self._flight_ticks or self._launches(inputs, now):
                self._flight_ticks += 1
                outputs |= self._fly(now, inputs, attitude)
            if self._warhead:
                self._warhead.update(now, signal=inputs["launch"], has_target=has_target)
        if not self._flight_ticks:
            self._law.launch_point = position
        if self._warhead:
            outputs["detonate"] = self._warhead.fired
        self._last_position = position
        return outputs

    def _attitude(self, inputs: Named, velocity: Vector) -> Attitude:
        """The sensor's attitude. Due east or west it gives NaN, and the velocity must tell."""
        angles = named_vector(inputs, "euler")
        if math.isnan(angles.y):
            angles.y = math.copysign(math.pi / 2, velocity.x) if velocity.x else 0.0
            if self._params["seeker"] != "coordinates":
                angles.x, angles.z = -math.atan2(velocity.y, abs(velocity.x)), 0.0
        return Attitude(angles)

    def _observe(
        self, inputs: Named, position: Vector, velocity: Vector, attitude: Attitude
    ) -> tuple[Engagement, bool]:
        """Where the rocket and the target are, and whether that is a real target."""
        if self._seeker:
            blind = math.isnan(inputs["euler_y"]) and abs(velocity.x) <= _SURELY_MOVING
            launched = self._flight_ticks > 0
            self._seeker.update(inputs, position, None if blind else attitude, launched)
            target, *motion = self._seeker.target()
            has_target = abs(target) > 0 and not self._seeker.tracker.stale
            return Engagement(position, velocity, target - position, *motion), has_target
        given = given_target(self._params, inputs)
        moving, self._last_target = (given - self._last_target) * RATE, given
        target = given + moving * (self._params["target_age"] * STEP)
        return Engagement(position, velocity, target - position, moving, Vector()), abs(given) > 0

    def _launches(self, inputs: Named, now: Engagement) -> bool:
        if self._params["launch"] == "signal":
            return bool(inputs["launch"])
        return bool(abs(now.velocity) > self._params["launch_speed"])

    def _fly(self, now: Engagement, inputs: Named, attitude: Attitude) -> dict[str, float]:
        params = self._params
        outputs = {}
        if params["roll_damping"]:
            outputs["roll"] = limited(-params["roll_gain"] * _body_rates(inputs, attitude).z, 1)
        delay = params["steering_delay"] if params["launch"] == "signal" else 0
        if self._flight_ticks > delay * RATE and (not self._seeker or self._seeker.tracker.found):
            wanted = attitude.to_local(self._turn(now))
            if now.velocity @ now.sight < -_BEHIND_MARGIN:
                wanted.y += math.copysign(_U_TURN, wanted.y)
            outputs |= self._drive(wanted, now, inputs, attitude)
        return outputs

    def _turn(self, now: Engagement) -> Vector:
        params = self._params
        turn = self._law.turn(now)
        if not self._diving:
            self._diving = math.hypot(now.sight.x, now.sight.z) < params["dive_range"]
        return turn if self._diving else cruise(now, params["cruise_altitude"])

    def _drive(
        self, wanted: Vector, now: Engagement, inputs: Named, attitude: Attitude
    ) -> dict[str, float]:
        params = self._params
        if params["drive"] == "direct":
            push, most = wanted * (abs(now.sight) * params["direct_gain"]), params["full_fin"]
            return {"yaw": limited(push.y, most), "pitch": limited(push.x, most)}
        body = _body_rates(inputs, attitude)
        if params["drive"] == "pid-blocks":
            rates = {"yaw": wanted.y, "pitch": wanted.x, "yaw_rate": body.y, "pitch_rate": body.x}
            return {name: limited(rate, params["max_rate"]) for name, rate in rates.items()}
        acceleration = (now.velocity - self._last_velocity) * RATE
        self._last_velocity = now.velocity
        path = now.velocity.cross(acceleration) * (1 / (now.velocity @ now.velocity + _AT_REST))
        turns = (complex(each.y, each.x) for each in (wanted, attitude.to_local(path), body))
        fins = self._autopilot.outputs(*turns)
        return {"yaw": fins.real, "pitch": fins.imag}
