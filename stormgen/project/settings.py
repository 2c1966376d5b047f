"""What stormgen.toml may hold, and how `--set` changes one script's part of it."""

# ruff: noqa: RUF012 (msgspec copies empty defaults)

import glob
import os
import re
from collections.abc import Mapping
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import Annotated, Any, ClassVar

from msgspec import Meta

from stormgen.base.conversion import Where, convert
from stormgen.base.errors import Place, StormgenError
from stormgen.base.game import SCRIPT_LIMIT
from stormgen.base.outputs import require_file_name
from stormgen.base.toml_file import TomlFile
from stormgen.templating.manifest import PidBlockSpec, Table

Budget = Annotated[
    int, Meta(ge=1, le=SCRIPT_LIMIT, description=f"give 1 to {SCRIPT_LIMIT} characters")
]
Share = Annotated[float, Meta(ge=0, le=1, description="give a share from 0 to 1, such as 0.95")]
Number = Annotated[float, Meta(ge=-1e38, le=1e38, description="give a number, true, false or text")]
Names = Annotated[list[str], Meta(description='write a list: ["first", "second"]')]
Move = Annotated[
    int | dict[str, Any], Meta(description="give a channel, or a table such as { channel = 2 }")
]


class ScriptSettings(Table):
    """One [scripts.NAME] table."""

    ADVICE: ClassVar[str] = (  # for an unknown key
        "a parameter goes in params = { ... }, and library_paths above the first table; or "
    )

    template: str | None = None
    source: str | None = None
    budget: Budget = SCRIPT_LIMIT
    params: dict[str, int | float | bool | str] = {}
    tunable: Names = []
    inputs: dict[str, Move] = {}
    outputs: dict[str, Move] = {}
    properties: dict[str, Number | bool | str] = {}
    pid_blocks: list[PidBlockSpec] = []
    hit_rate: Share | None = None
    airframe: str | None = None
    scenario: str | None = None
    plant: str | None = None


class ProjectSettings(Table):
    """The whole file. The simulator types the airframes and scenarios."""

    library_paths: Names = []
    scripts: dict[str, ScriptSettings] = {}
    airframes: dict[str, Any] = {}
    scenarios: dict[str, Any] = {}


def read_settings(file: TomlFile) -> ProjectSettings:
    """The file's settings, each of the right type, with scripts that can be written to out/."""
    settings = convert(file.data, ProjectSettings, file.place)
    by_folded: dict[str, str] = {}
    for name, script in settings.scripts.items():
        require_file_name(name, partial(file.place, "scripts", name))
        twin = by_folded.setdefault(name.casefold(), name)
        if twin != name:
            message = f"scripts '{twin}' and '{name}' would be one file on Windows and macOS"
            hint = "make the names differ by more than letter case"
        elif (script.template is None) == (script.source is None):
            message = f"script '{name}' needs either a template or a source, and not both"
            hint = 'give it one line like template = "guidance" or source = "src/hud.lua"'
        else:
            continue
        raise StormgenError(message, file.place("scripts", name), hint)
    return settings


def typed_path(root: Path, text: str, where: Where) -> Path:
    """A path of the project file, read as Windows would: either slash, and any letter case."""
    if "\ufffd" in text:
        raise StormgenError("this path is not UTF-8", where(), "save the file as UTF-8")
    if re.search(r"[\x00-\x1f]", text):
        message = f"a \\ in this path was read as an escape: {text!r}"
        raise StormgenError(message, where(), "write paths with / instead of \\")
    text = text.replace("\\", "/")
    if not os.path.exists(root / text):
        pattern = re.sub("[A-Za-z]", lambda c: f"[{c[0]}{c[0].swapcase()}]", glob.escape(text))
        found = glob.glob(pattern, root_dir=root)
        text = found[0] if len(found) == 1 else text
    return root / text


def override(
    table: Mapping[str, Any], overrides: Mapping[str, Any], in_file: Where
) -> tuple[ScriptSettings, Where]:
    """A script's table with `--set`'s changes made, and what places its settings afterwards."""
    merged = deepcopy(dict(table))
    origins = {}
    for key, value in overrides.items():
        keys = _keys(key)
        origins[keys] = set_place(key)
        if keys == ("tunable",) and isinstance(value, str):
            value = value.replace(",", " ").split()
        target = merged
        for part in keys[:-1]:
            inner = target.get(part, {})
            target[part] = inner if isinstance(inner, dict) else {"channel": inner}
            target = target[part]
        if keys[0] in ("inputs", "outputs") and isinstance(target.get(keys[-1]), dict):
            value = target[keys[-1]] | (value if isinstance(value, dict) else {"channel": value})
        target[keys[-1]] = value

    def where(*keys: str | int) -> Place | None:
        for changed, place in origins.items():
            if keys and keys[: len(changed)] == changed[: len(keys)]:
                return place
        return in_file(*keys)

    return convert(merged, ScriptSettings, where), where


def set_place(key: str) -> Place:
    """What an error gives in place of a file and line, for a setting that came from `--set`."""
    return Place(f"--set {key}")


def _keys(key: str) -> tuple[str, ...]:
    """The keys in a script's table that a `--set` key stands for. A bare one is a parameter."""
    head, dot, rest = key.partition(".")
    if not dot:
        return (key,) if key in ("budget", "tunable") else ("params", key)
    if rest in ("channel", "inverted") and head not in ScriptSettings.__struct_fields__:
        hint = f"write inputs.{key} or outputs.{key}"
        raise StormgenError("a signal needs its side", set_place(key), hint)
    return (head, *rest.split(".", 1)) if head in ("inputs", "outputs") else (head, rest)
