"""Building scripts into their files, once or after each change."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from stormgen.base.errors import StormgenError
from stormgen.base.files import write_together
from stormgen.base.outputs import require_separate
from stormgen.base.watch import Dependencies
from stormgen.jobs.build import Built, build_script, dependencies
from stormgen.project.project import PROJECT_FILE, Project
from stormgen.project.script import Script
from stormgen.sim.check import check_settings


class Written(NamedTuple):
    """A script that has been built."""

    built: Built
    content: bytes
    path: Path | None  # None if it is for standard output
    earlier: Built | None  # the same builder's last result for this script


@dataclass
class Builder:
    """Each run builds the scripts that have changed since the last one."""

    names: tuple[str, ...]
    overrides: Mapping[str, Any]
    output: str | None  # in place of out/NAME.lua; "-" is standard output
    readable: bool
    results: dict[str, Built] = field(default_factory=dict)
    _states: dict[str, object] = field(default_factory=dict)

    def run(
        self, project: Project, used: Dependencies | None, report: Callable[[StormgenError], None]
    ) -> Iterator[Written]:
        """Write all and give each or, if any fails, none. Several faults each go to `report`."""
        scripts = project.scripts(self.overrides, [*dict.fromkeys(self.names)])
        read = [
            project.root / PROJECT_FILE,
            *(path for each in scripts for path in dependencies(each)),
        ]
        paths = [self._path(project, script) for script in scripts]
        if used:
            used.read([*read, *project.library_paths])
            used.wrote(*filter(None, paths))
        require_separate(filter(None, paths), [*read, *project.source_files().values()])

        states = {script.name: _state(script) for script in scripts}
        written, failed = [], []
        for script, path in zip(scripts, paths, strict=True):
            check_settings(project, script)
            if states[script.name] == self._states.get(script.name):
                continue
            try:
                built = build_script(script, fit=not self.readable)
            except StormgenError as error:
                if len(scripts) == 1:
                    raise
                failed.append(script.name)
                report(error)
            else:
                content = script.source.text if self.readable else built.text.encode("ascii")
                written.append(Written(built, content, path, self.results.get(script.name)))
        if failed:
            raise StormgenError(f"nothing was written, because of {', '.join(failed)}")
        write_together({each.path: each.content for each in written if each.path})
        self.results |= {each.built.script.name: each.built for each in written}
        yield from written
        self._states = states

    def _path(self, project: Project, script: Script) -> Path | None:
        if self.output:
            return None if self.output == "-" else Path(self.output)
        return None if self.readable else project.out_path(script.name)


def _state(script: Script) -> object:
    """Differs whenever the script needs building again."""
    saved = []
    for path in dependencies(script):
        with suppress(OSError):  # the build says what is missing
            saved.append(path.stat().st_mtime_ns)
    return replace(script, template=None), saved
