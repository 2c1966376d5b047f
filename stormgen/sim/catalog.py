"""From the names and tables that a user gives to the conditions that a plant is flown in.

A table does not say which plant it is for. Each plant takes its own keys and leaves the rest.
"""

from collections.abc import Collection, Mapping
from functools import partial
from itertools import chain
from typing import Any, TypeVar

from msgspec import structs, to_builtins

from stormgen.base.conversion import Where, convert
from stormgen.base.errors import Place, StormgenError, suggest
from stormgen.base.names import lookup
from stormgen.project.overrides import apply_overrides, set_place
from stormgen.project.project import Project
from stormgen.project.script import Script
from stormgen.sim.engine.plant import Conditions, Plant
from stormgen.sim.engine.settings import ANY, Settings, Table
from stormgen.sim.own.plant import OwnPlant, own_plant
from stormgen.sim.plants import Models, plants

Choice = Table | str | None  # a table, the name of one, or the plant's default

KINDS = ("scenario", "airframe")
USUAL_PLANT = "airframe"  # of a player's script that names none

_T = TypeVar("_T")


def find_plant(script: Script) -> Models:
    """The script's plant. A player's own is loaded, which runs its file."""
    if script.plant_file:
        return (own_plant(script, script.plant_file),)
    name, known = script.plant or USUAL_PLANT, plants()
    if ":" in name:
        hint = 'name your own in a script\'s table, with its .py: plant = "plant.py:Helicopter"'
        raise StormgenError(f"there is no plant named '{name}'", script.plant_place, hint)
    return _find("plant", name, known, script.plant_place)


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
    models = find_plant(script)
    overrides = overrides or {}
    changed = [key.partition(".")[2] for key in overrides if key.startswith("airframe.")]

    def choose(kind: str, given: Choice, own: Models, usual: type[Plant]) -> tuple[str, Table]:
        built_in = _built_in(kind, own)
        known = dict(built_in)
        for name, table in getattr(project, f"{kind}s").items():
            where = partial(project.where, f"{kind}s", name)
            known[name] = _read(kind, table, built_in, where, f"{kind}s.{name}")
        default = next(iter(_tables(kind, usual)))
        choice = getattr(script, kind) or default if given is None else given
        if not isinstance(choice, str):
            plain = to_builtins(dict(choice), enc_hook=_without_numpy)
            return "custom", _read(kind, plain, built_in, lambda *_: None, kind)
        return choice, _find(
            kind, choice, known, None if given else project.place(script.name, kind)
        )

    # With no airframe named, `--set` with its keys starts from the model that has most of them.
    usual = max(models, key=lambda model: len({*changed} & {*_keys("airframe", model)}))
    airframe_name, airframe_table = choose("airframe", airframe, models, usual)
    keys = [*airframe_table, *changed]
    plant = _model_for(models, keys)
    _refuse_other_models(models, keys[::-1], lambda key: set_place(f"airframe.{key}"))
    scenario_name, scenario_table = choose("scenario", scenario, (plant,), plant)
    defaults = plant.defaults(script)
    if "params" in defaults:
        where = partial(project.where, "airframes", airframe_name, "params")
        airframe_table = _with_params(airframe_table, defaults["params"], changed, where)
    return Conditions(
        plant,
        _typed("scenario", plant, {**defaults, **scenario_table}, overrides),
        _typed("airframe", plant, airframe_table, overrides),
        seed,
        scenario_name,
        airframe_name,
    )


def _with_params(table: Table, declared: Table, changed: list[str], where: Where) -> Table:
    """An airframe for a player's plant: the `params` of the class, with the table's over them."""
    places = {name: where(name) for name in table.get("params", {})}
    for key in (key for key in changed if key.startswith("params.")):
        places[key.removeprefix("params.")] = set_place(f"airframe.{key}")
    for name in (name for name in places if name not in declared):
        message = f"the plant has no '{name}' in its params"
        raise StormgenError(message, places[name], suggest(name, declared))
    return {**table, "params": {**declared, **table.get("params", {})}}


def _built_in(kind: str, own: Models) -> dict[str, Table]:
    """The tables of these models, and those of the others with their defaults written out."""
    tables: dict[str, Table] = {}
    for model in chain(*plants().values()):
        for name, table in _tables(kind, model).items():
            tables[name] = structs.asdict(_type(kind, model)(**table))
    for model in own:
        tables |= _tables(kind, model)
    return tables


def _read(kind: str, given: Any, built_in: Mapping[str, Table], where: Where, label: str) -> Table:
    """A user's table, checked, with the keys of the built-in one that its `base` names."""
    table = dict(convert(given, dict[str, Any], where, label))
    if "base" in table:
        name = convert(table.pop("base"), str, partial(where, "base"), f"{label}.base")
        table = {**_find(f"built-in {kind}", name, built_in, where("base")), **table}
    every_plant: list[Models] = [*plants().values(), (OwnPlant,)]
    keys = {key for model in chain(*every_plant) for key in _keys(kind, model)}
    for key in (key for key in table if key not in keys):
        raise StormgenError(f"unknown key '{key}'", where(key), suggest(key, keys))
    for models in every_plant:
        if kind == "airframe":
            _refuse_other_models(models, [*table][::-1], where)
            models = (_model_for(models, table),)
        for model in models:
            convert(_only(table, _keys(kind, model)), _type(kind, model), where, label)
    return table


def _model_for(models: Models, keys: Collection[str]) -> type[Plant]:
    """The model whose `mark` is among an airframe's keys, or else the one that has no mark."""
    marked = (model for model in models if model.mark in keys)
    return next(chain(marked, (model for model in models if not model.mark)))


def _refuse_other_models(models: Models, keys: list[str], where: Where) -> None:
    """A key that only another model of the same plant has would silently do nothing."""
    model = _model_for(models, keys)
    for key in (key for key in keys if key not in _keys("airframe", model)):
        for other in (other for other in models if key in _keys("airframe", other)):
            raise StormgenError(
                f"'{key}' is only for {other.origin} airframes",
                where(key),
                f"add the key '{other.mark}', or take '{key}' out"
                if other.mark
                else f"take it out, or start from the airframe '{next(iter(other.airframes))}'",
            )


def _typed(kind: str, plant: type[Plant], table: Table, overrides: Table) -> Any:
    settings = _type(kind, plant)
    lists = [key for key in settings.LISTS if overrides.get(f"{kind}.{key}") != ANY]
    own = _only(table, _keys(kind, plant))
    return apply_overrides(settings, own, overrides, prefix=kind, lists=lists)[0]


def _type(kind: str, plant: type[Plant]) -> type[Settings]:
    return plant.airframe_type if kind == "airframe" else plant.scenario_type


def _tables(kind: str, plant: type[Plant]) -> Mapping[str, Table]:
    return plant.airframes if kind == "airframe" else plant.scenarios


def _keys(kind: str, plant: type[Plant]) -> tuple[str, ...]:
    return _type(kind, plant).__struct_fields__


def _without_numpy(value: Any) -> Any:
    """A sweep in Python gives numpy's numbers. Anything else is left to be refused, as text."""
    return value.tolist() if hasattr(value, "tolist") else repr(value)


def _only(table: Table, keys: Collection[str]) -> Table:
    return {key: value for key, value in table.items() if key in keys}


def _find(kind: str, name: str, known: Mapping[str, _T], place: Place | None) -> _T:
    """What has that name, in any letter case."""
    if not (found := lookup(name, known)):
        raise StormgenError(f"there is no {kind} named '{name}'", place, suggest(name, known))
    return found[1]
