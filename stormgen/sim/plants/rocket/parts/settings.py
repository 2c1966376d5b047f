"""The keys of a rocket made of parts, the mixed set, and the built-in rockets."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from stormgen.sim.engine import targets
from stormgen.sim.engine.settings import ANY, Airframe, Scenario, Span, Wait, Within
from stormgen.sim.plants.rocket import settings
from stormgen.sim.plants.rocket.parts.layout import parse_layout

LEAST_SPEED_DAMPING = 0.1  # the laws'; the game may well take more

_Parts = Annotated[
    tuple[str, ...] | Literal["any"],
    Meta(description='list them from tail to nose, as in ["booster", "fins", "fuel*6", "sensor"]'),
]


class PartsAirframe(settings.RocketAirframe, frozen=True, kw_only=True):
    LISTS: ClassVar[tuple[str, ...]] = ("fins", "parts")

    parts: _Parts  # "any" is the mixed set, from which each shot draws a rocket
    burn_rate: Annotated[Span, Within(0, 1)] = (0.3, 1)
    endless_fuel: bool = False  # always so in the mixed set
    fin_factor: Annotated[Span, Within(0.01, 10)] = 1  # the game's setting for rocket fins
    # What the laws leave in doubt.
    fin_angle: Annotated[Span, Within(1, 90, "deg")] = (14.3, 45)  # of rocket fins at their stop
    hull_spread: Annotated[Span, Within(0, 1)] = (0, 1)  # forces 0 at its middle, or 1 along it
    turn_damping: Annotated[Span, Within(0, 20, "1/s")] = (0, 2)  # beyond the physics engine's
    speed_damping: Annotated[Span, Within(0, 0.9)] = (LEAST_SPEED_DAMPING, 0.4)  # share a second

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.parts != ANY:
            parse_layout(tuple(self.parts))

    @property
    def runs_out(self) -> bool:
        return not self.endless_fuel and self.parts != ANY


class PartsScenario(settings.RocketScenario, frozen=True, kw_only=True):
    wait: Wait = (0.1, 0.35)  # in the game, a script always runs before its launch
    elevation: settings.Elevation = (23, 70)
    target_distance: targets.Distance = (800, 2000)
    target_altitude: settings.Altitude = (200, 700)
    target_speed: targets.Speed = (0, 80)
    target_acceleration: targets.Acceleration = (0, 20)
    wind: Annotated[Span, Within(0, 100, "m/s")] = (0, 20)  # level and steady, from any side


def _rocket(parts: str, burn_rate: float) -> Airframe:
    return Airframe(parts=tuple(parts.split()), burn_rate=burn_rate)


ELECTRONICS = "battery microcontroller sensor"

AIRFRAMES = {
    "rockets": Airframe(parts=ANY),
    "first-rocket": _rocket(
        f"booster fins fuel*8 {ELECTRONICS} keypad small-keypad button warhead", 0.4
    ),
    "tail-fins": _rocket(f"booster fins*2 fuel*12 {ELECTRONICS} warhead", 0.6),
    "canards": _rocket(f"booster fins*2 fuel*10 {ELECTRONICS} reversed-fins warhead", 0.6),
    "medium": _rocket(
        f"medium-booster medium-fins*2 medium-fuel*3 {ELECTRONICS} medium-warhead", 0.5
    ),
    "control-fins": _rocket(
        f"medium-booster medium-fuel*3 medium-control-fins*5 {ELECTRONICS} "
        "reversed-medium-control-fins*2 weight*6 medium-warhead",
        0.25,
    ),
}

SCENARIOS = settings.SCENARIOS | {
    "rough": Scenario(settings.SCENARIOS["rough"], elevation=(23, 90)),
    "first-rocket": Scenario(
        motions=("still",),
        elevation=(30, 60),
        altitude=(5, 50),
        wait=(0.5, 2),
        cold_start=True,
        target_distance=(1000, 2500),
        target_altitude=(0, 300),
    ),
}
