"""What the names on a command line stand for: scripts, files, folders and patterns."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from stormgen.base.errors import Place, StormgenError
from stormgen.base.files import shown
from stormgen.project.patterns import common_folder, is_pattern, lua_files, matches, split_pattern
from stormgen.project.project import PROJECT_FILE, Project, load_project
from stormgen.project.script import Script


@dataclass(frozen=True, eq=False)
class Target:
    """One script that a command works on."""

    project: Project
    wanted: str  # what `Project.script` takes
    name: str = ""  # in place of the file's own, for one of a folder that no project lists
    loaded: Script | None = None  # if finding it took that already

    def load(self, overrides: Mapping[str, Any] | None = None) -> Script:
        script = (not overrides and self.loaded) or self.project.script(self.wanted, overrides)
        return replace(script, name=self.name) if self.name else script


def project_for(name: str, folder: str | os.PathLike[str] | None = None) -> Project:
    """The project that a file is in, or else the one that `folder` is in."""
    own = load_project(Path(name).parent) if os.path.isfile(name) else None
    return own if own and own.file else load_project(folder)


def is_saved_file(name: str) -> bool:
    """Whether it stands for a saved vehicle or microcontroller."""
    return name.lower().endswith(".xml") and not os.path.isdir(name)


def script_behind(project: Project, name: str) -> str:
    """The script that builds this file of out/. Any other name stands for itself."""
    path, out = Path(os.path.realpath(name)), os.path.realpath(project.out_folder)
    if path.suffix.lower() == ".lua" and path.is_relative_to(out):
        built = path.relative_to(out).with_suffix("").as_posix()
        return built if project.lists(built) else name
    return name


def select(project: Project, names: Sequence[str]) -> list[Target]:
    """The scripts that the names stand for, once each; with no name, the project's."""
    if not names:
        loaded = project.discover()
        return [Target(project, name, loaded=loaded.get(name)) for name in project.default_names()]
    folders = {name: _folder_of(name) for name in names if stands_for_several(project, name)}
    top = common_folder(folders.values())
    targets: list[Target] = []
    for name in names:
        if name in folders:
            targets += _in_folder(project, name, top)
        else:
            targets += [Target(project, each) for each in project.members(name) or [name]]
    return [*{(each.project.root, each.wanted): each for each in targets}.values()]


def stands_for_several(project: Project, name: str) -> bool:
    """Whether it is a pattern or a folder, and not the name of a script or a template."""
    if is_pattern(name) and not os.path.lexists(name):
        return True
    if not os.path.isdir(name):
        return False
    from stormgen.templating.manifest import MANIFEST

    is_template = os.path.isfile(Path(name, MANIFEST)) or name in project.catalog.names()
    return not (is_template or project.lists(name))


def _folder_of(name: str) -> Path:
    return Path(os.path.abspath(name if os.path.isdir(name) else split_pattern(name)[0]))


def _in_folder(project: Project, name: str, top: Path) -> list[Target]:
    """A folder's scripts, each with the settings of the project that it is in, if any."""
    from stormgen.project.discovery import scripts_among

    folder = _folder_of(name)
    projects = {project.root: project}

    def owner(inside: Path) -> Project:
        if inside not in projects:
            is_top = os.path.isfile(inside / PROJECT_FILE)
            outermost = inside == inside.parent
            projects[inside] = (
                Project(inside) if is_top else project if outermost else owner(inside.parent)
            )
        return projects[inside]

    if os.path.isfile(Path(name, PROJECT_FILE)):
        return select(owner(folder), ())
    pattern = "**" if os.path.isdir(name) else split_pattern(name)[1]
    files = [file for file in lua_files(folder) if matches(pattern, file, folder)]
    targets: list[Target] = []
    for file in scripts_among(files, lambda file: owner(file.parent).script(file).source):
        targets += _for_file(owner(file.parent), file, top, folder)
    if not targets:
        raise StormgenError(
            f"there is no {PROJECT_FILE} here, and no Lua file with onTick or onDraw",
            Place(name),
            "name a Lua file, or start a project with `stormgen init`",
        )
    return targets


def _for_file(project: Project, file: Path, top: Path, folder: Path) -> Iterator[Target]:
    """The scripts that a file is the source of. What is excluded must be asked for by itself."""
    if names := project.built_from(file):
        yield from (Target(project, name) for name in names)
    elif project.is_template(file):
        yield Target(project, shown(file))
    elif not project.has_pattern_for(file) and (
        project.excludes(folder) or not project.excludes(file)
    ):
        yield Target(project, shown(file), file.relative_to(top).with_suffix("").as_posix())
