"""From a line number on the game's error screen back to the source."""

import os
from collections.abc import Mapping
from typing import NamedTuple

from stormgen.base.errors import Place, StormgenError
from stormgen.base.files import shown
from stormgen.jobs.build import minified_alone
from stormgen.project.lookup import project_for, script_behind
from stormgen.project.out_folder import read_output


class Located(NamedTuple):
    """One line of a built script, and the source lines that it was made from."""

    text: str
    places: list[Place]  # each with its text
    warning: str = ""


def locate(name: str, line: int, overrides: Mapping[str, object] | None = None) -> Located:
    """What is behind a line of a fresh build of a script. A file in out/ names its script."""
    project = project_for(name)
    script = project.script(script_behind(project, name), overrides)
    minified = minified_alone(script)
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
    return Located(built[line - 1], places, warning)
