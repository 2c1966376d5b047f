"""How `--set` changes a table of settings."""

from collections.abc import Collection, Mapping
from copy import deepcopy
from typing import Any, TypeVar

from msgspec import Struct

from stormgen.base.conversion import Where, convert
from stormgen.base.errors import Place, StormgenError

_T = TypeVar("_T", bound=Struct)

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
        keys = (key.partition(".")[2],) if prefix else _script_keys(key, kind)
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

    def where(*keys: str | int) -> Place | None:
        for changed, place in origins.items():
            if (keys or prefix) and keys[: len(changed)] == changed[: len(keys)]:
                return place
        return in_file(*keys)

    return convert(merged, kind, where, prefix), where


def set_place(key: str) -> Place:
    """What an error gives in place of a file and line, for a setting that came from `--set`."""
    return Place(f"--set {key}")


def _script_keys(key: str, kind: type[Struct]) -> tuple[str, ...]:
    """The keys in a script's table that a `--set` key stands for. A bare one is a parameter."""
    head, dot, rest = key.partition(".")
    if not dot:
        return (key,) if key in ("budget", "tunable") else ("params", key)
    if rest in ("channel", "inverted") and head not in kind.__struct_fields__:
        hint = f"write inputs.{key} or outputs.{key}"
        raise StormgenError("a signal needs its side", set_place(key), hint)
    return (head, *rest.split(".", 1)) if head in _SIDES else (head, rest)
