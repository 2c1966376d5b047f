"""How `--set` changes a table of settings."""

from collections.abc import Callable, Collection, Mapping, Sequence
from copy import deepcopy
from functools import partial
from typing import Any, TypeVar

from msgspec import Struct

from stormgen.base.conversion import Where, convert
from stormgen.base.errors import Place, StormgenError
from stormgen.templating.manifest import UndeclaredError

_T = TypeVar("_T", bound=Struct)
_Script = TypeVar("_Script")

_SIDES = ("inputs", "outputs")


def apply_overrides(
    kind: type[_T],
    table: Mapping[str, Any],
    overrides: Mapping[str, Any],
    in_file: Where = lambda *keys: None,
    *,
    prefix: str = "",
    lists: Collection[str] = (),
) -> tuple[_T, Where]:
    """The changed table as the type `kind`, and what places its settings afterwards.

    The table is a script's, unless a `prefix` such as "airframe" says which keys are for it. The
    settings in `lists` may be typed as "a,b".
    """
    merged = deepcopy(dict(table))
    origins = {}
    for key, value in overrides.items():
        if prefix and not key.startswith(f"{prefix}."):
            continue
        keys = tuple(key.split(".", 2)[1:]) if prefix else _script_keys(key, kind)
        origins[keys] = set_place(key)
        if ".".join(keys) in lists and isinstance(value, str):
            value = value.replace(",", " ").split()
        target = merged
        for part in keys[:-1]:
            inner = target.get(part, {})
            target[part] = inner if isinstance(inner, dict) else {"channel": inner}
            target = target[part]
        if keys[0] in _SIDES and isinstance(target.get(keys[-1]), dict):
            value = target[keys[-1]] | (value if isinstance(value, dict) else {"channel": value})
        target[keys[-1]] = value

    where = partial(_place, origins, in_file, bool(prefix))
    return convert(merged, kind, where, prefix), where


def load_with_overrides(
    loaders: Sequence[Callable[[dict[str, Any]], _Script]], overrides: Mapping[str, Any]
) -> list[_Script | StormgenError]:
    """Each script, with those of the overrides that it has a setting for; or else its fault.

    An override that no script takes is raised.
    """
    refusals: dict[str, list[UndeclaredError]] = {key: [] for key in overrides}
    taken: set[str] = set()

    def attempt(load: Callable[[dict[str, Any]], _Script]) -> _Script | StormgenError:
        changes = dict(overrides)
        while True:
            try:
                script = load(changes)
            except StormgenError as error:
                key = next((key for key in changes if error.place == set_place(key)), None)
                if key is None or not isinstance(error, UndeclaredError):
                    return error
                refusals[key].append(error)
                del changes[key]
            else:
                taken.update(changes)
                return script

    scripts = [*map(attempt, loaders)]
    for key, errors in refusals.items():
        if errors and key not in taken:
            raise next((each for each in errors if each.hint.endswith("?")), errors[0])
    return scripts


def _place(
    origins: Mapping[tuple[str, ...], Place], in_file: Where, as_a_whole: bool, *keys: str | int
) -> Place | None:
    """Where a setting was last typed. With `as_a_whole`, the table counts as changed too."""
    for changed, place in origins.items():
        if (keys or as_a_whole) and keys[: len(changed)] == changed[: len(keys)]:
            return place
    return in_file(*keys)


def set_place(key: str) -> Place:
    """What an error gives in place of a file and line, for a setting that came from `--set`."""
    return Place(f"--set {key}")


def _script_keys(key: str, kind: type[Struct]) -> tuple[str, ...]:
    """The keys in a script's table that a `--set` key stands for. A bare one is a parameter."""
    head, dot, rest = key.partition(".")
    if not dot:
        return (key,) if key in ("budget", "plant", "tunable") else ("params", key)
    if rest in ("channel", "inverted") and head not in kind.__struct_fields__:
        hint = f"write inputs.{key} or outputs.{key}"
        raise StormgenError("a signal needs its side", set_place(key), hint)
    return (head, *rest.split(".", 1)) if head in _SIDES else (head, rest)
