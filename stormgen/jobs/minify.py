"""Loading a player's file to minify it, and whether the result fits."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from stormgen.base.errors import StormgenError, counted
from stormgen.base.game import SCRIPT_LIMIT
from stormgen.base.source import Source
from stormgen.linker.require import load_source, needs_settings
from stormgen.linker.text import read_source
from stormgen.project.project import PROJECT_FILE, load_project
from stormgen.verify.minify import Minified

_FUNCTIONS_SHOWN = 5


def load_file(path: Path, overrides: Mapping[str, Any] = {}) -> tuple[Source, Mapping[str, Any]]:
    """A file's whole program and its properties, with the settings of the project that it is in.

    That is the project above the file or, if it needs one, the project above the current folder.
    The project's own files count among the program's, so that no output replaces them.
    """
    project = load_project(path.parent)
    if not os.path.lexists(path) and str(path) in (*project.names, *project.catalog.names()):
        hint = f"`stormgen build {path}` builds it, minified"
        raise StormgenError(f"minify takes a Lua file, and '{path}' names a script", hint=hint)
    if not project.file and path.is_file() and needs_settings(read_source(path)):
        project = load_project()
    if not project.file and not overrides:
        return load_source(path), {}  # the same, without the imports that settings need
    script = project.script(path.absolute(), overrides)
    files = (*script.source.files, project.root / PROJECT_FILE, *project.source_files().values())
    return script.source._replace(files=files), script.properties


def require_fit(
    minified: Minified, source: Source, budget: int = SCRIPT_LIMIT, name: str = ""
) -> None:
    """Raise StormgenError, with the overshoot and the largest functions, unless the result fits.

    `name` tells apart scripts that share a template's file.
    """
    size = len(minified.text)
    limit = min(budget, SCRIPT_LIMIT)
    if size <= limit:
        return
    if limit < SCRIPT_LIMIT:
        what, hint = "its budget", "shorten the script, or raise its budget in stormgen.toml"
    else:
        what, hint = "the game's limit", "shorten the script, or split it between two Lua blocks"
    over = f"{counted(size - limit, 'character')} over {what} ({size:,} of {limit:,})"
    lines = [f"{name} is {over}" if name else over]
    largest = minified.optimized.functions[:_FUNCTIONS_SHOWN]
    if largest:
        lines.append("  largest functions:")
    lines += [f"    {length:>6,}  {each} ({source.place(line)})" for each, line, length in largest]
    raise StormgenError("\n".join(lines), source.place(0), hint)
