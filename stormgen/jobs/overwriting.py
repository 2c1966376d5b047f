"""Which files `-o` may replace: earlier results, and never the player's own work."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from stormgen.base.errors import Place, StormgenError
from stormgen.base.files import shown
from stormgen.base.outputs import require_separate
from stormgen.linker.text import read_source
from stormgen.project.discovery import defines_a_callback, without_comments
from stormgen.project.project import Project, find_root
from stormgen.sandbox import check_syntax

_LIBRARY_CODE = re.compile(rb"\b(?:function|return)\b")


def require_replaceable(outputs: Sequence[Path], sources: Iterable[Path]) -> None:
    """Raise StormgenError if one is among the `sources`, is read by a project, or is no script.

    The projects are those around the outputs, the sources and the current folder.
    """
    sources = [*sources]
    require_separate(outputs, sources)
    existing = [path for path in outputs if os.path.isfile(path)]
    if not existing:
        return
    folders = {Path(), *(path.parent for path in (*existing, *sources))}
    all_known = True
    for root in {find_root(folder) for folder in folders}:
        read = [*_files_read(Project(root))]
        require_separate(existing, filter(None, read))
        all_known &= None not in read
    for path in existing:
        if kind := _other_kind(path, may_be_a_module=not all_known):
            raise StormgenError(
                f"the result would overwrite {kind}",
                Place(shown(path)),
                "name another file with -o, or delete this one first",
            )


def _files_read(project: Project) -> Iterator[Path | None]:
    """None stands for the modules of a script that is too broken to tell them."""
    yield from (project.root / "templates").glob("**/*.*")
    if not project.file:
        return
    from stormgen.jobs.build import dependencies

    yield project.file
    for name in project.names:
        try:
            yield from dependencies(project.script(name))
        except StormgenError:
            yield from (project.source_file(name), None)


def _other_kind(path: Path, may_be_a_module: bool) -> str:
    """What the file is, unless it could be an earlier result. One in a .txt file could."""
    is_lua = path.suffix.lower() == ".lua"
    try:
        source = read_source(path)
        if not source.text.strip():
            return ""
        if not is_lua:
            check_syntax(source)
    except StormgenError:
        return "a file that is not Lua"
    if defines_a_callback(source.text):
        return ""
    if not is_lua:
        return "a file that is not a Lua script"
    is_library = may_be_a_module or _LIBRARY_CODE.search(without_comments(source.text))
    return "a Lua file without onTick or onDraw, which may be a module" if is_library else ""
