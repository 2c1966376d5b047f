"""What a name on the command line stands for, beyond what `Project.script` takes."""

import os
from pathlib import Path

from stormgen.base.errors import Place, StormgenError
from stormgen.base.files import shown
from stormgen.base.source import Source
from stormgen.linker.text import STRING_OR_COMMENT, read_source
from stormgen.project.project import PROJECT_FILE, Project, load_project

_NOT_SOURCES = ("_build", "out")  # of LifeBoatAPI, and ours


def project_for(name: str, folder: str | os.PathLike[str] | None = None) -> Project:
    """The project that a file is in, or else the one that `folder` is in."""
    own = load_project(Path(name).parent) if os.path.isfile(name) else None
    return own if own and own.file else load_project(folder)


def script_behind(project: Project, name: str) -> str:
    """The script that builds this file of out/. Any other name stands for itself."""
    path = os.path.realpath(name)
    building = (each for each in project.names if os.path.realpath(project.out_path(each)) == path)
    return next(building, name)


def scripts_in(folder: Path) -> list[str]:
    """The Lua files below a folder that name onTick or onDraw. The others are libraries."""
    found = []
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(each for each in folders if each[0] != "." and each not in _NOT_SOURCES)
        for path in (Path(parent, file) for file in sorted(files)):
            if path.suffix.lower() == ".lua" and _may_be_a_script(path):
                found.append(shown(path))
    if not found:
        raise StormgenError(
            f"this folder has no {PROJECT_FILE}, and no Lua file with onTick or onDraw",
            Place(shown(folder)),
            "name a Lua file, or start a project with `stormgen init`",
        )
    return found


def names_a_callback(source: Source) -> bool:
    """Whether onTick or onDraw stands anywhere in it but in a comment."""
    text = STRING_OR_COMMENT.sub(
        lambda piece: b"" if piece[0][:2] == b"--" else piece[0], source.text
    )
    return b"onTick" in text or b"onDraw" in text


def _may_be_a_script(path: Path) -> bool:
    try:
        return names_a_callback(read_source(path))
    except StormgenError:
        return True  # so that the fault is reported
