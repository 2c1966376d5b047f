"""Targets that stand still, fly straight, circle or weave, and the fixes of their positions."""

from typing import Annotated, ClassVar, Literal, get_args

import numpy as np
from msgspec import Meta

from stormgen.sim.engine.draws import Draws
from stormgen.sim.engine.lockstep import DT, Array, Lockstep, level
from stormgen.sim.engine.settings import ScenarioSettings, Span, Within

Motion = Literal["still", "straight", "turning", "weaving"]
MOTIONS: tuple[Motion, ...] = get_args(Motion)

Bearing = Annotated[Span, Within(-360, 360, "deg")]
Distance = Annotated[Span, Within(10, 100_000, "m")]
Speed = Annotated[Span, Within(0, 1000, "m/s")]
Acceleration = Annotated[Span, Within(0, 300, "m/s²")]
Period = Annotated[Span, Within(0.5, 120, "s")]

_WEAVE_SHARE = 0.7  # the most of its speed that a weaving target spends sideways


class TargetScenario(ScenarioSettings, frozen=True, kw_only=True):
    """A launch, a target and the fixes of its position, seen from above."""

    LISTS: ClassVar[tuple[str, ...]] = ("motions",)

    heading: Bearing = (0, 360)  # clockwise from north
    origin_distance: Annotated[Span, Within(0, 500_000, "m")] = (0, 60_000)  # from the map's middle
    motions: Annotated[  # taken in turn
        tuple[Motion, ...], Meta(min_length=1, description=f"list some of: {', '.join(MOTIONS)}")
    ] = MOTIONS
    target_distance: Distance = (1200, 3000)
    target_bearing: Bearing = (-40, 40)  # right of the launch heading
    target_course: Bearing = (0, 360)  # right of the line of sight; 0 flies away
    target_speed: Speed = (40, 130)
    target_acceleration: Acceleration = (10, 40)  # turning, or at the peak of a weave
    weave_period: Period = (3, 8)
    fix_interval: Annotated[Span, Within(1, 600, "ticks")] = 1
    fix_age: Annotated[Span, Within(0, 600, "ticks")] = 0  # how old a fix is when it comes
    fix_noise: Annotated[Span, Within(0, 1000, "m")] = 0  # the most on each axis, new for each fix
    fix_error: Annotated[Span, Within(0, 10_000, "m")] = 0  # a level offset for the whole flight
    dropout: Annotated[Span, Within(0, 600, "s")] = 0  # target lost, at the end of each period
    dropout_period: Annotated[Span, Within(0.1, 600, "s")] = (2, 4)


class Targets(Lockstep):
    """One target a shot. Each is at `start` on the tick of its shot's launch."""

    def __init__(self, draws: Draws, start: Array, *, flat: bool = False) -> None:
        motions = np.array([MOTIONS.index(motion) for motion in draws.scenario.motions])
        self.motion = motions[draws.numbers % len(motions)]
        still, turning, weaving = (
            self.motion == MOTIONS.index(name) for name in ("still", "turning", "weaving")
        )
        speed = np.maximum(draws["target_speed"], 1e-6)
        acceleration = np.maximum(draws["target_acceleration"], 1e-6)
        course = _line_of_sight(draws) + draws.radians("target_course")
        ahead = level(course)
        aside = level(course + np.pi / 2) * np.where(draws.share("target_side") < 0.5, -1, 1)

        # A weave lies in any plane through the course, but never swings as low as the ground.
        weave_rate = 2 * np.pi / draws["weave_period"]
        sway = np.minimum(acceleration / weave_rate, _WEAVE_SHARE * speed)
        swing = sway / weave_rate
        tilt = draws.share("weave_tilt") * np.pi / 2 * (start[1] > 2 * swing) * (not flat)
        across = aside * np.cos(tilt) + np.array([[0], [1], [0]]) * np.sin(tilt)

        radius = speed * speed / acceleration
        forward_speed = np.where(weaving, np.sqrt(speed * speed - sway * sway), speed)
        self._velocity = ahead * forward_speed * ~(still | turning)
        self._rate = np.where(turning, acceleration / speed, weave_rate)
        self._phase = draws.angle("weave_phase") * weaving
        self._sine = ahead * radius * turning + across * swing * weaving
        self._cosine = -aside * radius * turning
        self._launch = draws.ticks("wait")
        self._centre = start - self._sine * np.sin(self._phase) - self._cosine

    def at(self, tick: Array | int) -> Array:
        time = (tick - self._launch) * DT
        angle = self._rate * time + self._phase
        swing = self._sine * np.sin(angle) + self._cosine * np.cos(angle)
        position: Array = self._centre + self._velocity * time + swing
        return position

    def velocity_at(self, tick: Array | int) -> Array:
        angle = self._rate * (tick - self._launch) * DT + self._phase
        swing = self._sine * np.cos(angle) - self._cosine * np.sin(angle)
        return np.asarray(self._velocity + swing * self._rate)


def place(draws: Draws, *, flat: bool = False) -> tuple[Array, Array]:
    """Where each shot and its target start. A `flat` pair is at sea level."""
    start = level(draws.angle("origin_bearing")) * draws["origin_distance"]
    rise = np.zeros(draws.count)
    if not flat:
        start[1] = draws["altitude"]
        rise = draws["target_altitude"] - start[1]
    distance = draws["target_distance"]
    over_ground = np.sqrt(np.maximum(distance * distance - rise * rise, 0))
    target = start + level(_line_of_sight(draws)) * over_ground
    target[1] += rise
    return start, target


def _line_of_sight(draws: Draws) -> Array:
    """The heading from the launch to the target."""
    return np.asarray(draws.radians("heading") + draws.radians("target_bearing"))


class Dropouts(Lockstep):
    """The spells in which the target is lost."""

    def __init__(self, draws: Draws) -> None:
        self._period = draws.ticks("dropout_period")
        self._seen = self._period - draws.ticks("dropout")
        self._any = draws.scenario.spans()["dropout"][1] > 0

    def hide(self, tick: int, readings: Array) -> Array:
        if not self._any:
            return readings
        return np.where(tick % self._period < self._seen, readings, readings.dtype.type(0))


class Fixes(Lockstep):
    """News of the target from outside: late, noisy, offset or lost, as the scenario says."""

    def __init__(self, draws: Draws, *, with_velocity: bool = False) -> None:
        self._interval = draws.whole("fix_interval")
        self._age = draws.whole("fix_age")
        self._aged = bool(self._age.any())
        self._size = draws["fix_noise"]
        self._offset = level(draws.angle("fix_error_bearing")) * draws["fix_error"]
        self._with_velocity = with_velocity
        self._held = np.zeros((7, draws.count))
        self._noise = draws.noise("fix")
        self._noisy = draws.scenario.spans()["fix_noise"][1] > 0
        self._dropouts = Dropouts(draws)

    def read(self, tick: int, targets: Targets, position: Array) -> Array:
        """Three rows of position, three of velocity, and a 1. All are 0 in a dropout.

        `position` is where the targets are now, which takes a while to work out again.
        """
        latest = np.ones_like(self._held)
        latest[:3] = (targets.at(tick - self._age) if self._aged else position) + self._offset
        if self._noisy:
            latest[:3] += self._noise.take(3) * self._size
        latest[3:6] = targets.velocity_at(tick - self._age) if self._with_velocity else 0
        self._held = np.where(tick % self._interval, self._held, latest)
        return self._dropouts.hide(tick, self._held)
