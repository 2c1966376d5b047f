"""A project's script, or a player's file, made ready to fly: what `sim`, `tune` and tests use."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, TypeVar

from msgspec.structs import asdict

from stormgen.base.conversion import convert
from stormgen.base.errors import Place, StormgenError
from stormgen.base.workers import Workers
from stormgen.project.project import Project, load_project
from stormgen.project.script import Script
from stormgen.project.settings import set_place
from stormgen.sandbox import check_syntax
from stormgen.sim.assume import Gains, assume_wiring, unfed
from stormgen.sim.batch import fly_entries, make_trial, workers_for
from stormgen.sim.catalog import DEFAULTS, find, settings_of
from stormgen.sim.flight import Progress, Trial, fly_traced
from stormgen.sim.logic import Entry
from stormgen.sim.plants import plant_named
from stormgen.sim.results import Flight, Results
from stormgen.sim.settings import Airframe, Scenario
from stormgen.verify.minify import minify_source

SHOTS = 200

_T = TypeVar("_T", Airframe, Scenario)
_WORTH_MINIFYING = 50  # shots; the pasted form runs faster, but takes a moment to make


@dataclass(frozen=True)
class Setup:
    """A script with its airframe, its scenario and a seed. `prepare` makes one."""

    script: Script  # with the wiring that it is flown with, and notes of what was assumed
    trial: Trial
    scenario_name: str
    airframe_name: str
    pasted: str | None = None  # the minified script, if it has been made already

    @cached_property
    def text(self) -> str:
        """The script as it is pasted, which behaves like the source."""
        script = self.script
        return self.pasted or minify_source(script.source, properties=script.properties).text

    def entry(self) -> Entry:
        """The pasted script, with its wiring."""
        return Entry(self.text, self.script.wiring, source=self.script.source)

    def fly(
        self, shots: int = SHOTS, workers: int | None = None, progress: Progress | None = None
    ) -> Results:
        """Fly shots 0 to `shots` - 1. An error in the script is raised, with its source line."""
        with workers_for(shots, workers) as pool:
            return self.fly_on(pool, range(shots), progress)

    def fly_on(self, pool: Workers, shots: range, progress: Progress | None = None) -> Results:
        """Fly some shots on workers that are kept for more."""
        few = len(shots) < _WORTH_MINIFYING and not self.pasted
        entry = Entry(self.script.source, self.script.wiring) if few else self.entry()
        return fly_entries([entry], self.trial, shots, pool, progress)[0]

    def trace(self, shots: Sequence[int] = (0,)) -> list[Flight]:
        """The shots with these numbers, exactly as `fly` flies them, with every tick kept."""
        return fly_traced(Entry(self.script.source, self.script.wiring), self.trial, shots)


def prepare(
    script: Script | str | os.PathLike[str],
    *,
    overrides: Mapping[str, Any] | None = None,
    scenario: Scenario | str | None = None,
    airframe: Airframe | str | None = None,
    seed: int = 0,
    pid: Gains | bool | None = None,
    project: Project | None = None,
) -> Setup:
    """Get a script, a template, a preset or a Lua file ready to fly.

    `overrides` are those of `--set`, and may include "airframe.delay" or "scenario.heading".
    `pid` is for a player's own script: the gains of its two PID blocks, or False for none.
    """
    project = project or load_project()
    overrides = overrides or {}
    own = _script_overrides(overrides)
    if not isinstance(script, Script):
        script = project.script(script, own)
    elif own:
        raise StormgenError(f"cannot set {next(iter(own))} on a script that is already resolved")
    script = _wired(script, pid)

    plant = script.plant or "airframe"
    usual_scenario, usual_airframe = DEFAULTS[plant]
    scenario_place = None if scenario else project.place(script.name, "scenario")
    airframe_place = None if airframe else project.place(script.name, "airframe")
    scenario = scenario or script.scenario or usual_scenario
    airframe = airframe or script.airframe or usual_airframe
    airframes, scenarios = settings_of(project)
    trial = make_trial(
        plant,
        _changed(find("scenario", scenario, scenarios, scenario_place), "scenario", overrides),
        _changed(find("airframe", airframe, airframes, airframe_place), "airframe", overrides),
        seed,
    )
    return Setup(script, trial, _label(scenario), _label(airframe))


def _wired(script: Script, pid: Gains | bool | None) -> Script:
    """The script with all the wiring that it is flown with."""
    check_syntax(script.source)
    if script.template and not script.plant:
        raise StormgenError(
            f"{script.name} has no plant to fly on",
            script.template.file.place(),
            'add plant = "airframe", "planar" or "first-order" to the template',
        )
    plant = script.plant or "airframe"
    if not script.template and plant == "airframe":
        script = assume_wiring(script, pid)
    elif pid is not None:
        raise StormgenError(
            "--pid and --no-pid are for a player's own rocket script",
            hint=f"`stormgen templates {script.template.name}` lists the gains to --set"
            if script.template
            else "declare its pid_blocks in stormgen.toml",
        )
    return replace(script, notes=(*script.notes, *unfed(script.wiring, plant_named(plant))))


def _label(choice: Airframe | Scenario | str) -> str:
    return choice if isinstance(choice, str) else "custom"


def _script_overrides(overrides: Mapping[str, Any]) -> dict[str, Any]:
    """Those that change the script, and not the airframe or the scenario."""
    prefixes = ("airframe.", "scenario.")
    return {key: value for key, value in overrides.items() if not key.startswith(prefixes)}


def _changed(settings: _T, kind: str, overrides: Mapping[str, Any]) -> _T:
    for key, value in overrides.items():
        head, dot, field = key.partition(".")
        if dot and head == kind:
            listed = field in ("motions", "fins") and isinstance(value, str)
            table = asdict(settings) | {field: value.split(",") if listed else value}
            settings = convert(table, type(settings), partial(_typed_as, key), kind)
    return settings


def _typed_as(key: str, *_: str | int) -> Place:
    return set_place(key)


def fly_script(
    script: Script | str | os.PathLike[str],
    *,
    shots: int = SHOTS,
    overrides: Mapping[str, Any] | None = None,
    scenario: Scenario | str | None = None,
    airframe: Airframe | str | None = None,
    seed: int = 0,
    pid: Gains | bool | None = None,
    workers: int | None = None,
    project: Project | None = None,
) -> Results:
    """`prepare` and `Setup.fly` in one call."""
    setup = prepare(
        script,
        overrides=overrides,
        scenario=scenario,
        airframe=airframe,
        seed=seed,
        pid=pid,
        project=project,
    )
    return setup.fly(shots, workers)


def measure_hit_rate(script: Script, project: Project, text: str | None = None) -> Results:
    """The shots that `stormgen sim NAME` flies, by which a required hit rate is judged."""
    return replace(prepare(script, project=project), pasted=text).fly()
