"""The built-in airframes and scenarios. Every figure in them is invented."""

from collections.abc import Mapping
from functools import partial
from typing import Any, TypeVar

from msgspec.structs import asdict, replace

from stormgen.base.conversion import Where, convert
from stormgen.base.errors import Place, StormgenError, suggest
from stormgen.project.project import Project
from stormgen.sim.settings import Airframe, Scenario

_T = TypeVar("_T", Airframe, Scenario)

_SIMPLE = Airframe(
    drag_power=2,
    sustain=1,
    weathervane=0,
    authority_power=0,
    lift_power=0,
    induced_drag=0,
    fin_lag=0,
    fin_travel=0,
    sensor_delay_share=0,
)

AIRFRAMES: dict[str, Airframe] = {
    "mixed": Airframe(),
    "simple": _SIMPLE,
    "weathervane": Airframe(
        weathervane=(0.7, 0.95), authority_power=2, lift_power=1, induced_drag=2
    ),
    "slow-fins": Airframe(fin_lag=(0.03, 0.08), fin_travel=(0.1, 0.25), sensor_delay_share=1),
    "short-burn": Airframe(acceleration=(150, 300), burn_time=(2, 4), sustain=(0.4, 0.6)),
    "agile": Airframe(turn_rate=(5, 6), rate_lag=(0.06, 0.08), delay=(5, 6)),
    "heavy": Airframe(
        acceleration=(50, 80), turn_rate=(1, 1.5), rate_lag=(0.16, 0.2), velocity_lag=(0.2, 0.25)
    ),
    "trainer": replace(
        _SIMPLE,
        top_speed=300,
        acceleration=140,
        turn_rate=3,
        rate_lag=0.12,
        velocity_lag=0.15,
        weathervane=0.4,
        authority_power=1,
        induced_drag=1,
        roll_drift=0.3,
        roll_rate=4,
        delay=4,
        sensor_delay_share=0.5,
    ),
    "boat": Airframe(top_speed=(20, 35), turn_rate=(0.8, 1.5), rate_lag=(0.1, 0.3)),
}

_RADAR = Scenario(aim_error=(0, 10), target_bearing=(-10, 10), motions=("still", "straight"))

SCENARIOS: dict[str, Scenario] = {
    "standard": Scenario(),
    "rough": Scenario(
        elevation=(10, 90), target_bearing=(-180, 180), fix_interval=(1, 6), fix_noise=(0, 1.5)
    ),
    "dropouts": Scenario(dropout=(0.2, 0.6)),
    "radar": _RADAR,
    "crowd": replace(_RADAR, other_targets=3),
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
    "sea": Scenario(
        target_distance=(200, 500),
        target_bearing=(-30, 30),
        target_speed=(4, 12),
        target_acceleration=(0.3, 1.5),
        weave_period=(8, 16),
    ),
    "step": Scenario(motions=("still",), wait=0.5, time_limit=15),
}

# The scenario and the airframe that each plant is flown with unless others are named.
DEFAULTS = {
    "airframe": ("standard", "mixed"),
    "planar": ("sea", "boat"),
    "first-order": ("step", "mixed"),
}


def find(kind: str, choice: _T | str, known: Mapping[str, _T], place: Place | None = None) -> _T:
    """The airframe or scenario of that name, in any letter case, or the one given as a value."""
    if not isinstance(choice, str):
        return choice
    folded = {name.casefold(): settings for name, settings in known.items()}
    if found := known.get(choice) or folded.get(choice.casefold()):
        return found
    raise StormgenError(f"there is no {kind} named '{choice}'", place, suggest(choice, known))


def from_tables(kind: type[_T], tables: Mapping[str, Any], where: Where) -> dict[str, _T]:
    """A project file's airframes or scenarios. `base` names a built-in one to start from."""
    word = kind.__name__.lower()
    built_in: Mapping[str, Any] = AIRFRAMES if kind is Airframe else SCENARIOS
    typed = {}
    for name, table in tables.items():
        at, path = partial(where, f"{word}s", name), f"{word}s.{name}"
        if isinstance(table, dict) and "base" in table:
            base = convert(table["base"], str, partial(at, "base"), f"{path}.base")
            table = asdict(find(f"built-in {word}", base, built_in, at("base"))) | table
            del table["base"]
        typed[name] = convert(table, kind, at, path)
    return typed


def settings_of(project: Project) -> tuple[dict[str, Airframe], dict[str, Scenario]]:
    """The airframes and scenarios that a project can name. A wrong table raises StormgenError."""
    airframes = from_tables(Airframe, project.airframes, project.where)
    return AIRFRAMES | airframes, SCENARIOS | from_tables(
        Scenario, project.scenarios, project.where
    )
