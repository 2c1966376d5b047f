"""From the names and tables that a user gives to the conditions that a plant is flown in."""

from collections.abc import Collection, Mapping
from functools import partial
from operator import attrgetter
from typing import Any, TypeVar

from msgspec.structs import asdict

from stormgen.base.conversion import Where, convert
from stormgen.base.errors import Place, StormgenError, suggest
from stormgen.project.overrides import apply_overrides
from stormgen.project.project import Project
from stormgen.project.script import Script
from stormgen.sim.engine.plant import Conditions, Plant
from stormgen.sim.engine.settings import Settings, Table
from stormgen.sim.plants import plants

Choice = Table | str | None  # a table, the name of one, or the plant's default

KINDS = ("scenario", "airframe")
USUAL_PLANT = "airframe"  # of a player's script that names none

_T = TypeVar("_T")


def find_plant(name: str, place: Place | None = None) -> type[Plant]:
    return _find("plant", name, plants(), place)


def conditions_of(
    project: Project,
    script: Script,
    scenario: Choice = None,
    airframe: Choice = None,
    seed: int = 0,
    overrides: Table | None = None,
) -> Conditions:
    """The script's own scenario and airframe, unless others are given, with `--set` applied.

    Each of the project's tables is checked, whether it is used or not.
    """
    if seed < 0:
        raise StormgenError(f"the seed is {seed}", hint="choose a seed of 0 or more")
    plant = find_plant(script.plant or USUAL_PLANT, script.plant_place)
    chosen: dict[str, Any] = {}
    for kind, given in zip(KINDS, (scenario, airframe), strict=True):
        reader = _Reader(plant, kind)
        known = dict(reader.built_in)
        for name, table in getattr(project, f"{kind}s").items():
            where = partial(project.where, f"{kind}s", name)
            known[name] = reader.read(table, where, f"{kind}s.{name}")
        choice = getattr(script, kind) or reader.default if given is None else given
        if isinstance(choice, str):
            place = None if given else project.place(script.name, kind)
            table, chosen[f"{kind}_name"] = _find(kind, choice, known, place), choice
        else:
            table = reader.read(dict(choice), lambda *_: None, kind)
        chosen[kind] = reader.typed(table, overrides or {})
    return Conditions(plant, seed=seed, **chosen)


class _Reader:
    """Reads one plant's airframes, or its scenarios.

    A table does not say which plant it is for. Each plant takes its own keys and leaves the rest.
    """

    def __init__(self, plant: type[Plant], kind: str) -> None:
        self._kind = kind
        parts = attrgetter(f"{kind}_type", f"{kind}s")
        self._type, own = parts(plant)
        self._types: list[type[Settings]] = []
        self.default: str = next(iter(own))
        self.built_in: dict[str, Table] = {}
        for other_type, tables in map(parts, plants().values()):
            self._types.append(other_type)
            self.built_in |= {name: asdict(other_type(**keys)) for name, keys in tables.items()}
        self.built_in |= own

    def read(self, given: Any, where: Where, label: str) -> Table:
        """A user's table, checked, with the keys of the built-in one that its `base` names."""
        table = dict(convert(given, dict[str, Any], where, label))
        if "base" in table:
            name = convert(table.pop("base"), str, partial(where, "base"), f"{label}.base")
            table = {**_find(f"built-in {self._kind}", name, self.built_in, where("base")), **table}
        keys = {key for each in self._types for key in each.__struct_fields__}
        for key in (key for key in table if key not in keys):
            raise StormgenError(f"unknown key '{key}'", where(key), suggest(key, keys))
        for each in self._types:
            convert(_only(table, each.__struct_fields__), each, where, label)
        return table

    def typed(self, table: Table, overrides: Table) -> Any:
        own = _only(table, self._type.__struct_fields__)
        lists = self._type.LISTS
        return apply_overrides(self._type, own, overrides, prefix=self._kind, lists=lists)[0]


def _only(table: Table, keys: Collection[str]) -> Table:
    return {key: value for key, value in table.items() if key in keys}


def _find(kind: str, name: str, known: Mapping[str, _T], place: Place | None) -> _T:
    """What has that name, in any letter case."""
    folded = {each.casefold(): each for each in known}
    found = name if name in known else folded.get(name.casefold())
    if found is None:
        raise StormgenError(f"there is no {kind} named '{name}'", place, suggest(name, known))
    return known[found]
