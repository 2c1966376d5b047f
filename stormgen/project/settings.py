"""What stormgen.toml may hold."""

# ruff: noqa: RUF012 (msgspec copies empty defaults)

import glob
import os
import re
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any, ClassVar

from msgspec import Meta

from stormgen.base.conversion import Where, convert
from stormgen.base.effort import Effort
from stormgen.base.errors import StormgenError, suggest
from stormgen.base.game import SCRIPT_LIMIT
from stormgen.base.outputs import require_file_name
from stormgen.base.rules import RULES, Level
from stormgen.base.toml_file import TomlFile
from stormgen.project.patterns import is_pattern
from stormgen.templating.manifest import PidBlockSpec, Table, Value

Budget = Annotated[
    int, Meta(ge=1, le=SCRIPT_LIMIT, description=f"give 1 to {SCRIPT_LIMIT} characters")
]
Share = Annotated[float, Meta(ge=0, le=1, description="give a share from 0 to 1, such as 0.95")]
Number = Annotated[float, Meta(ge=-1e38, le=1e38, description="give a number, true, false or text")]
Names = Annotated[list[str], Meta(description='write a list: ["first", "second"]')]
Move = Annotated[
    int | dict[str, Any], Meta(description="give a channel, or a table such as { channel = 2 }")
]


class BindingSettings(Table):
    """A script's `into`, or one item of it."""

    file: str
    blocks: Names = []


class LibrarySettings(Table):
    """One [libraries.NAME] table."""

    git: str
    commit: str = ""


class ScriptSettings(Table):
    """One [scripts.NAME] table."""

    ADVICE: ClassVar[str] = (  # for an unknown key
        "a parameter goes in params = { ... }, and library_paths above the first table; or "
    )

    template: str | None = None
    source: str | None = None
    exclude: Names = []
    budget: Budget = SCRIPT_LIMIT
    effort: Effort | None = None  # None for the project's
    keep_lines: bool | None = None  # likewise
    params: dict[str, Value] = {}
    tunable: Names = []
    inputs: dict[str, Move] = {}
    outputs: dict[str, Move] = {}
    properties: dict[str, Number | bool | str] = {}
    pid_blocks: list[PidBlockSpec] = []
    hit_rate: Share | None = None
    airframe: str | None = None
    scenario: str | None = None
    plant: str | None = None
    screen: str | None = None
    rules: dict[str, Level] = {}
    into: BindingSettings | list[BindingSettings] = []


class ProjectSettings(Table):
    """The whole file. The simulator types the airframes and scenarios."""

    library_paths: Names = []
    effort: Effort = "default"
    keep_lines: bool = False
    exclude: Names = []
    rules: dict[str, Level] = {}
    libraries: dict[str, LibrarySettings] = {}
    scripts: dict[str, ScriptSettings] = {}
    airframes: dict[str, Any] = {}
    scenarios: dict[str, Any] = {}


def read_settings(file: TomlFile) -> ProjectSettings:
    """The file's settings, each of the right type, with scripts that can be written to out/."""
    settings = convert(file.data, ProjectSettings, file.place)
    require_rules(settings.rules, partial(file.place, "rules"))
    _require_paths(settings.exclude, partial(file.place, "exclude"))
    by_folded: dict[str, str] = {}
    for name, script in settings.scripts.items():
        where = partial(file.place, "scripts", name)
        for part in name.split("/"):
            require_file_name(part, where)
        if (twin := by_folded.setdefault(name.casefold(), name)) != name:
            message = f"scripts '{twin}' and '{name}' would be one file on Windows and macOS"
            raise StormgenError(message, where(), "make the names differ by more than letter case")
        _require_consistent(name, script, where)
    return settings


def require_rules(severities: Mapping[str, Level], where: Where) -> None:
    """Raise StormgenError at a name that is no rule whose severity can be set."""
    for rule in (each for each in severities if each not in RULES):
        message = f"there is no rule '{rule}' whose severity can be set"
        raise StormgenError(message, where(rule), suggest(rule, RULES))


def _require_consistent(name: str, script: ScriptSettings, where: Where) -> None:
    require_rules(script.rules, partial(where, "rules"))
    _require_paths(script.exclude, partial(where, "exclude"))
    has_pattern = is_pattern(script.source or "")
    if has_pattern:
        _require_paths([script.source or ""], partial(where, "source"))
    if script.template is not None and script.source is not None:
        message = f"script '{name}' needs either a template or a source, and not both"
        raise StormgenError(message, where(), "remove one of them")
    if script.exclude and not has_pattern:
        hint = "move it above the first table, or into a table whose source has a *"
        raise StormgenError("only a pattern has files to exclude", where("exclude"), hint)
    if script.into and has_pattern:
        hint = "give each script a table of its own, with its source and its blocks"
        raise StormgenError("a pattern's scripts cannot share a block", where("into"), hint)


def _require_paths(texts: Sequence[str], where: Where) -> None:
    for text in texts:
        if "\ufffd" in text:
            raise StormgenError("this path is not UTF-8", where(), "save the file as UTF-8")
        if re.search(r"[\x00-\x1f]", text):
            message = f"a \\ in this path was read as an escape: {text!r}"
            raise StormgenError(message, where(), "write paths with / instead of \\")


def typed_path(root: Path, text: str, where: Where) -> Path:
    """A path of the project file, read as Windows would: either slash, and any letter case."""
    _require_paths([text], where)
    text = text.replace("\\", "/")
    if not os.path.exists(root / text):
        pattern = re.sub("[A-Za-z]", lambda c: f"[{c[0]}{c[0].swapcase()}]", glob.escape(text))
        found = glob.glob(pattern, root_dir=root)
        text = found[0] if len(found) == 1 else text
    return root / text
