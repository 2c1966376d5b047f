"""Scripts as they were at an earlier commit."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from stormgen.base.errors import StormgenError
from stormgen.base.files import shown
from stormgen.base.git import mirror_at
from stormgen.project.lookup import Target
from stormgen.project.out_folder import outputs_in, read_output
from stormgen.project.project import Project
from stormgen.project.script import Script

_SETTINGS_SUFFIXES = (".lua", ".luah", ".toml", ".json", ".code-workspace")


@dataclass(frozen=True, eq=False)
class Earlier:
    """One script at that commit."""

    name: str
    script: Script | StormgenError
    committed: int | None  # the size of its file in out/ there

    def is_like(self, now: Script) -> bool:
        """Whether it was the same Lua as today's."""
        return isinstance(self.script, Script) and self.script.source.text == now.source.text


def earlier_scripts(
    project: Project, scripts: Mapping[Target, Script], ref: str
) -> tuple[dict[Target, Earlier], list[Earlier]]:
    """What each of the scripts was at a git ref, if it existed; and the project's others then."""
    read = {path for script in scripts.values() for path in script.source.files}
    modules = {path for script in scripts.values() for path in script.source.files[1:]}
    suffixes = {*_SETTINGS_SUFFIXES, *(path.suffix.lower() for path in read)}
    libraries = [path for path in modules if path.suffix.lower() != ".toml"]
    with mirror_at(project.root, ref, suffixes, libraries) as mirrored:
        roots = {project.root, *(target.project.root for target in scripts)}
        copies = {root: _Copy(root, mirrored) for root in roots}
        kept = {}
        for target, script in scripts.items():
            copy = copies[target.project.root]
            if not target.name and target.project.lists(script.name):
                wanted = copy.names.get(script.name.casefold())
            elif script.template:
                wanted = target.wanted
            else:
                file = mirrored(Path(target.wanted))
                wanted = str(file) if os.path.isfile(file) else None
            if wanted:
                kept[target] = copy.load(wanted)
        copy, loaded = copies[project.root], {each.name for each in kept.values()}
        return kept, [copy.load(name) for name in copy.names.values() if name not in loaded]


class _Copy:
    """A project in the temporary copy of its repository."""

    def __init__(self, root: Path, mirrored: Callable[[Path], Path]) -> None:
        self._prefixes = f"{shown(mirrored(root))}/", f"{shown(root)}/".removeprefix("./")
        self._outputs = outputs_in(mirrored(root) / "out")
        self._project: Project | StormgenError
        try:
            self._project = Project(mirrored(root))
            names = self._project.names
        except StormgenError as error:
            self._project, names = error, tuple(self._outputs)
        self.names = {name.casefold(): name for name in names}

    def load(self, wanted: str) -> Earlier:
        output = self._outputs.get(wanted)
        return Earlier(wanted, self._script(wanted), len(read_output(output)) if output else None)

    def _script(self, wanted: str) -> Script | StormgenError:
        """With the paths of the work tree: for messages, and so that the cache knows it again."""
        try:
            if isinstance(self._project, StormgenError):
                raise self._project
            script = self._project.script(wanted)
        except StormgenError as error:
            return StormgenError(error.message.replace(*self._prefixes))
        origins = tuple(
            (file.replace(*self._prefixes), line) for file, line in script.source.origins
        )
        return replace(script, source=script.source._replace(origins=origins))
