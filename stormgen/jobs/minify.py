"""The smallest verified form of a player's own Lua, and whether a result fits."""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from stormgen.base.effort import MOST_SEARCH_GAIN
from stormgen.base.errors import StormgenError, counted
from stormgen.base.game import SCRIPT_LIMIT, Composite
from stormgen.base.source import Source
from stormgen.jobs.searching import JobSearcher
from stormgen.linker.require import load_source, needs_settings
from stormgen.linker.text import read_source
from stormgen.lint import Finding, lint_source
from stormgen.project.project import load_project
from stormgen.project.script import Script
from stormgen.verify.minify import Minified, minify_source

STANDARD_INPUT = "stdin"  # its name in messages

_FUNCTIONS_SHOWN = 5


class Shortened(NamedTuple):
    """A minified script, and the quick lint's findings as warnings."""

    minified: Minified
    warnings: list[Finding]


def load_file(path: Path, overrides: Mapping[str, Any] = {}) -> Script:
    """A file's whole program, with the settings of the project that it is in.

    That is the project above the file or, if it needs one, the project above the current folder.
    """
    project = load_project(path.parent)
    if not os.path.lexists(path) and str(path) in (*project.names, *project.catalog.names()):
        hint = f"`stormgen build {path}` builds it, minified"
        raise StormgenError(f"minify takes a Lua file, and '{path}' names a script", hint=hint)
    if not project.file and path.is_file() and needs_settings(read_source(path)):
        project = load_project()
    if not project.file and not overrides:
        return Script(path.stem, load_source(path))  # the same, without the settings' imports
    return project.script(path.absolute(), overrides)


def load_piped(content: bytes, params: Mapping[str, Any]) -> Script:
    """The same for standard input, which counts as a file in the current folder."""
    project = load_project()
    source = load_source(
        Path(STANDARD_INPUT),
        content=content,
        root=project.root,
        library_paths=project.library_paths,
        params=params,
    )
    script = Script(STANDARD_INPUT, source, params=params, severities=project.severities)
    return script.using(project.effort, project.keep_lines)


def minify_script(
    script: Script,
    runs: Sequence[Sequence[Composite]] = (),
    meanwhile: Callable[[], object] | None = None,
) -> Minified:
    """`minify_source`, with the script's settings."""
    return minify_source(
        script.source,
        properties=script.properties,
        runs=runs,
        severities=script.severities,
        effort=script.effort,
        budget=script.budget,
        keep_lines=script.keep_lines,
        searcher=JobSearcher(script.name),
        meanwhile=meanwhile,
    )


def shorten(script: Script) -> Shortened:
    """What `stormgen minify` makes of one script."""
    lint = cache(partial(lint_source, script.source, script.properties, script.severities))
    minified = minify_script(script, meanwhile=lint)
    return Shortened(minified, [finding.as_warning() for finding in lint()])


def build_notes(script: Script, minified: Minified) -> list[str]:
    """What to tell the user if the result's lines are kept, or if the deeper search has run."""
    if minified.keeps_lines:
        how = "`stormgen where` leads from a line in the game to one of the source"
        if minified.optimized.is_aligned:
            how = f"line N in the game is line N of {script.source.place(0).file}"
        idle = ["the deeper search is left out, as it would merge lines"]
        return [f"its lines are kept: {how}", *(idle if script.effort == "max" else ())]
    if (before := minified.size_before_search) is None:
        return []
    saved = f"saved {counted(before - len(minified.text), 'character')}"
    if script.effort == "max":
        return [f"the deeper search (--effort max) {saved}"]
    over = _overshoot(before, script.budget)
    return [f"it was {over}, so the deeper search (--effort max) ran, and {saved}"]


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
        hint = "shorten the script, or raise its budget in stormgen.toml"
    else:
        hint = "shorten the script, or split it between two Lua blocks"
    over = f"{_overshoot(size, limit)} ({size:,} of {limit:,})"
    lines = [f"{name} is {over}" if name else over]
    if minified.keeps_lines:
        lines.append("  that is with its lines kept, which takes more room")
        hint = "build it without --keep-lines, and without keep_lines in stormgen.toml"
    elif before := minified.size_before_search:
        lines.append(
            f"  that is after the deeper search (--effort max), which saved {before - size:,}"
        )
    else:
        lines.append(
            "  the deeper search (--effort max) was not tried: "
            f"it saves less than {MOST_SEARCH_GAIN:.0%}, which is not enough"
        )
    largest = minified.optimized.functions[:_FUNCTIONS_SHOWN]
    if largest:
        lines.append("  largest functions:")
    lines += [f"    {length:>6,}  {each} ({source.place(line)})" for each, line, length in largest]
    raise StormgenError("\n".join(lines), source.place(0), hint)


def _overshoot(size: int, limit: int) -> str:
    what = "its budget" if limit < SCRIPT_LIMIT else "the game's limit"
    return f"{counted(size - limit, 'character')} over {what}"
