"""The keys and the built-in scenarios that all rockets have."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from stormgen.sim.engine.settings import ANY, AirframeSettings, Scenario, Span, Within
from stormgen.sim.engine.targets import Bearing, TargetScenario

Fin = Literal["yaw", "-yaw", "pitch", "-pitch"]
Altitude = Annotated[Span, Within(0, 30_000, "m")]
Elevation = Annotated[Span, Within(-90, 90, "deg")]

_Fins = Annotated[
    tuple[Fin, Fin] | Literal["any"],
    Meta(description='list yaw and pitch, as in ["-pitch", "yaw"], or write "any"'),
]


class RocketAirframe(AirframeSettings, frozen=True, kw_only=True):
    LISTS: ClassVar[tuple[str, ...]] = ("fins",)

    roll_drift: Annotated[Span, Within(-10, 10, "rad/s")] = (-1, 1)  # uncommanded
    radar_range: Annotated[Span, Within(1, 100_000, "m")] = 4000
    radar_fov: Annotated[Span, Within(0.01, 0.25, "turns")] = 0.25  # the full angle, both ways
    # What the script's two fin channels really do, lower channel first. None: as it expects.
    fins: _Fins | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        listed = self.fins not in (None, ANY)
        if listed and {fin.lstrip("-") for fin in self.fins or ()} != {"yaw", "pitch"}:
            raise ValueError('fins must name yaw once and pitch once, as in ["-yaw", "pitch"]')


class RocketScenario(TargetScenario, frozen=True, kw_only=True):
    elevation: Elevation = (10, 70)
    bank: Bearing = (-180, 180)
    altitude: Altitude = (20, 200)
    # If set, the rail points this far above the target instead.
    aim_error: Annotated[Span | None, Within(-180, 180, "deg")] = None
    target_altitude: Altitude = (200, 900)
    other_targets: Annotated[int, Meta(ge=0, le=7)] = 0  # that only the radar sees
    other_offset: Annotated[Span, Within(0, 10_000, "m")] = (150, 500)  # from the real target
    other_after: Annotated[Span, Within(0, 600, "s")] = (2, 3)  # they appear, after the launch


_RADAR = Scenario(aim_error=(0, 10), target_bearing=(-10, 10), motions=("still", "straight"))

SCENARIOS = {
    "standard": Scenario(),
    "rough": Scenario(
        elevation=(10, 90), target_bearing=(-180, 180), fix_interval=(1, 6), fix_noise=(0, 1.5)
    ),
    "dropouts": Scenario(dropout=(0.2, 0.6)),
    "due-east": Scenario(heading=90, bank=0, wait=(0.5, 1)),
    "radar": _RADAR,
    "crowd": Scenario(_RADAR, other_targets=3),
    "handover": Scenario(
        motions=("still", "straight"), fix_error=(10, 40), other_targets=2, other_after=0
    ),
    "ground": Scenario(
        motions=("still",),
        target_distance=(3000, 6000),
        target_altitude=(0, 30),
        wait=(0.5, 2),
        cold_start=True,
    ),
}

# Near enough for a launch, a turn and a pass in a few seconds, through every kind of bad reading.
SHORT = Scenario(
    elevation=(15, 45),
    altitude=(100, 200),
    target_bearing=(-25, 25),
    target_distance=(450, 700),
    target_altitude=(250, 450),
    fix_interval=(1, 3),
    fix_noise=(0, 0.5),
    dropout=(0, 0.3),
    dropout_period=(1.5, 2.5),
    other_targets=2,
    other_offset=(50, 150),
    other_after=(1, 2),
)
