"""Airframes and scenarios: as they are given, and as a plant types them. Imports nothing heavy."""

from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, ClassVar, NamedTuple

from msgspec import Meta, Struct, field, structs

from stormgen.base.wiring import LARGEST_NUMBER

ANY = "any"  # in place of a list: each shot draws its own

Table = Mapping[str, Any]  # the keys that differ from the defaults

# One number, or `[low, high]`, from which each shot draws its own value.
Span = Annotated[
    float | tuple[float, float], Meta(description="give a number, or a range such as [2, 6]")
]


class Airframe(dict[str, Any]):
    """The keys of an [airframes.NAME] table, as in `Airframe(base="heavy", top_speed=250)`."""


class Scenario(dict[str, Any]):
    """The keys of a [scenarios.NAME] table, as in `Scenario(base="rough", heading=(80, 100))`."""


class Within(NamedTuple):
    """Annotates a number with the least and the most that it may be, and with its unit."""

    least: float
    most: float
    unit: str = ""

    @property
    def description(self) -> str:
        return f"give a number from {self.least:g} to {self.most:g}"


Wait = Annotated[Span, Within(0, 60, "s")]
TimeLimit = Annotated[float, Within(0.1, 3600, "s")]
_Number = Annotated[float, Meta(ge=-LARGEST_NUMBER, le=LARGEST_NUMBER)]


class Settings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A plant's airframe or scenario, with a default for each key."""

    LISTS: ClassVar[tuple[str, ...]] = ()  # keys whose items `--set` may join with commas

    def __post_init__(self) -> None:
        for name, (low, high) in self.spans().items():
            least, most, _ = self.limits()[name]
            if not (least <= low <= most and least <= high <= most):
                raise ValueError(f"{name} must be from {least:g} to {most:g}")
            if low > high:
                raise ValueError(f"{name} must be written low to high: [{high:g}, {low:g}]")

    @classmethod
    @cache
    def limits(cls) -> dict[str, Within]:
        return {
            key.name: note
            for key in structs.fields(cls)
            for note in getattr(key.type, "__metadata__", ())
            if isinstance(note, Within)
        }

    def spans(self) -> dict[str, tuple[float, float]]:
        """The low and high end of every number that is set."""
        return {
            name: (value, value) if isinstance(value, int | float) else (value[0], value[1])
            for name in self.limits()
            if (value := getattr(self, name)) is not None
        }


class AirframeSettings(Settings, frozen=True, kw_only=True):
    """The keys of every plant's airframe."""

    delay: Annotated[Span, Within(0, 30, "ticks")] = (2, 6)  # sensor to control, with PID blocks
    sensor_delay_share: Annotated[Span, Within(0, 1)] = (0, 1)  # of that, before the script


class ScenarioSettings(Settings, frozen=True, kw_only=True):
    """The keys of every plant's scenario."""

    wait: Wait = (0, 0.25)  # before the launch
    at_launch: dict[str, _Number | bool] = field(default_factory=dict)  # new values of constants
    cold_start: bool = False  # inputs are zero until the first reading has come through
    hit_radius: Annotated[float, Within(0.01, 1000)] = 2.5  # in the plant's unit
    time_limit: TimeLimit = 90  # after the launch
