"""What stormgen.toml may hold."""

# ruff: noqa: RUF012 (msgspec copies empty defaults)

import glob
import os
import re
from functools import partial
from pathlib import Path
from typing import Annotated, Any, ClassVar

from msgspec import Meta

from stormgen.base.conversion import Where, convert
from stormgen.base.errors import StormgenError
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
