"""From a line number on the game's error screen back to the source."""

import os
from collections.abc import Mapping
from typing import NamedTuple

from stormgen.base.effort import Effort
from stormgen.base.errors import Place, StormgenError
from stormgen.base.files import shown
from stormgen.jobs.build import minified_as_built
from stormgen.optimize import PASS_NAMES, optimize_by_line
from stormgen.optimize.plan import SHARE_NAMES
from stormgen.project.lookup import project_for, script_behind
from stormgen.project.out_folder import read_output
from stormgen.project.script import Script

_FEW_PLACES = 3  # more make an answer too wide to be of much use


class Located(NamedTuple):
    """One line of a built script, and the source lines that it was made from."""

    text: str
    places: list[Place]  # each with its text
    warning: str = ""
    notes: tuple[str, ...] = ()  # which build this is about, and how to get a narrower answer


def locate(
    name: str,
    line: int,
    overrides: Mapping[str, object] | None = None,
    *,
    effort: Effort | None = None,
    keep_lines: bool | None = None,
) -> Located:
    """What is behind a line of a fresh build of a script. A file in out/ names its script.

    Without `effort` and `keep_lines`, the build has those that its file in out/ was built with.
    """
    project = project_for(name)
    loaded = project.script(script_behind(project, name), overrides)
    script, minified = minified_as_built(project.as_built(loaded).using(effort, keep_lines))
    built = minified.text.split("\n")
    if not 1 <= line <= len(built):
        raise StormgenError(
            f"{script.name} has no line {line}: its built script has {len(built)}",
            hint="the game may hold an older build: build and paste it again, and repeat the error",
        )

    texts = script.source.text.split(b"\n")
    numbers = sorted(minified.optimized.lines[line - 1])
    places = [
        script.source.place(number)._replace(
            text=texts[number - 1].decode(errors="replace").strip()
        )
        for number in numbers
    ]
    output, warning = project.out_path(script.name), ""
    is_built = (script.template or project.lists(script.name)) and os.path.isfile(output)
    if is_built and read_output(output) != minified.text.encode("ascii"):
        warning = (
            f"{shown(output)} differs from a fresh build, so if that is what the game holds, "
            "these may be the wrong lines"
        )
    notes = [note for note in script.notes if note not in loaded.notes]
    if len(places) > _FEW_PLACES and len(minified.text) < script.budget and _can_keep_lines(script):
        notes.append(
            "to find the one line that failed, build with --keep-lines, for which there is room, "
            "and repeat the error in the game"
        )
    return Located(built[line - 1], places, warning, tuple(notes))


def _can_keep_lines(script: Script) -> bool:
    """Most scripts fit with no more than short names, which is quick to find."""
    all_but_naming = frozenset(PASS_NAMES) - {SHARE_NAMES}
    return any(
        len(optimize_by_line(script.source.text, skip, room=script.budget).text) <= script.budget
        for skip in (all_but_naming, frozenset())
    )
