"""Building scripts into their files, once or after each change."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from stormgen.base.errors import StormgenError, counted
from stormgen.base.files import write_atomically
from stormgen.base.outputs import require_separate
from stormgen.jobs.build import Built, build_all, dependencies, load_target
from stormgen.jobs.incremental import Progress
from stormgen.project.lookup import Target
from stormgen.project.out_folder import holds
from stormgen.project.overrides import load_with_overrides
from stormgen.project.script import Script

if TYPE_CHECKING:
    from stormgen.base.watch import Dependencies


class Written(NamedTuple):
    """A script that has been built."""

    built: Built
    content: bytes
    path: Path | None  # None if it is for standard output
    is_new: bool  # False if the file held this content already
    earlier: Built | None  # the same builder's last result for this script


@dataclass
class Builder:
    """Each run builds the scripts that have changed since the last one."""

    overrides: Mapping[str, Any]
    output: str | None  # in place of out/NAME.lua; "-" is standard output
    readable: bool
    progress: Progress | None = None
    options: Mapping[str, Any] = field(default_factory=dict)  # those of `Script.using`
    passing: list[Built] = field(default_factory=list)  # those of the last run, changed or not
    failing: list[str] = field(default_factory=list)  # the names of the others
    _results: dict[str, Built] = field(default_factory=dict)  # each script's last good one
    _outcomes: dict[str, tuple[object, bool]] = field(default_factory=dict)  # state, and success

    def run(
        self, targets: Sequence[Target], used: Dependencies | None = None
    ) -> Iterator[Written | StormgenError]:
        """Write and give each script that passes, and give the fault of each that does not.

        One that fails keeps its old output. `used` is told what was read and written.
        """
        loaders = [partial(self._load, target) for target in targets]
        loaded = dict(zip(targets, load_with_overrides(loaders, self.overrides), strict=True))
        scripts = {target: each for target, each in loaded.items() if isinstance(each, Script)}
        paths = {target: self._path(target, script) for target, script in scripts.items()}
        read = [path for script in scripts.values() for path in dependencies(script)]
        self._protect([*filter(None, paths.values())], read, targets)
        if used:
            used.read([*read, *(path for each in targets for path in each.project.library_paths)])
            used.wrote(*filter(None, paths.values()))

        states = {target: _state(each) for target, each in loaded.items()}
        changed = [each for each in targets if self._is_due(each, states[each], paths.get(each))]
        due = [scripts[target] for target in changed if target in scripts]
        results = build_all(due, fit=not self.readable, progress=self.progress)
        for target in changed:
            script = loaded[target]
            result = script if isinstance(script, StormgenError) else next(results)
            outcome = (
                result
                if isinstance(result, StormgenError)
                else self._write(target, result, paths[target])
            )
            yield outcome
            self._outcomes[_key(target)] = states[target], isinstance(outcome, Written)
        next(results, None)  # lets the workers end

        passes = {target: self._outcomes[_key(target)][1] for target in targets}
        self.passing = [self._results[_key(each)] for each in targets if passes[each]]
        self.failing = [each.name or each.wanted for each in targets if not passes[each]]

    def summary_of_failures(self) -> StormgenError:
        """What to end a run over several scripts with, if some are `failing`."""
        total = counted(len(self.passing) + len(self.failing), "script")
        listed = "".join(f"\n    {name}" for name in self.failing)
        return StormgenError(
            f"{len(self.failing)} of {total} failed, and were not written:{listed}",
            hint='correct them, or leave them out with exclude = ["PATH.lua"] in stormgen.toml',
        )

    def _load(self, target: Target, overrides: Mapping[str, Any]) -> Script:
        script = load_target(target, overrides)
        used = script.using(**self.options)
        has_less = script.keep_lines > used.keep_lines or (
            script.effort == "max" != used.effort and not used.keep_lines
        )
        if has_less and not self.output:
            note = "stormgen.toml asks for another build, so `check` will call this one stale"
            return replace(used, notes=(*used.notes, note))
        return used

    def _path(self, target: Target, script: Script) -> Path | None:
        if self.output:
            return None if self.output == "-" else Path(self.output)
        return None if self.readable else target.project.out_path(script.name)

    def _protect(self, paths: list[Path], read: list[Path], targets: Sequence[Target]) -> None:
        projects = {target.project for target in targets}
        sources = [*read, *(path for each in projects for path in each.source_files().values())]
        if self.output and not self._results:
            from stormgen.jobs.overwriting import require_replaceable

            require_replaceable(paths, sources)
        else:
            require_separate(paths, sources)

    def _is_due(self, target: Target, state: object, path: Path | None) -> bool:
        earlier, passed = self._outcomes.get(_key(target), (None, False))
        return state != earlier or bool(passed and path and not path.exists())

    def _write(self, target: Target, built: Built, path: Path | None) -> Written | StormgenError:
        content = built.script.source.text if self.readable else built.text.encode("ascii")
        is_new = not (path and holds(path, content))
        try:
            if path and is_new:
                write_atomically(path, content)
        except StormgenError as error:
            return error
        earlier, self._results[_key(target)] = self._results.get(_key(target)), built
        return Written(built, content, path, is_new, earlier)


def _key(target: Target) -> str:
    """Tells a script from the others, in this run and in later ones."""
    return f"{target.project.root}: {target.wanted}"


def _state(loaded: Script | StormgenError) -> object:
    """Differs whenever the script needs building again. Saving one of its files counts."""
    if isinstance(loaded, StormgenError):
        return str(loaded)
    saved = []
    for path in dependencies(loaded):
        with suppress(OSError):  # the build says what is missing
            saved.append(path.stat().st_mtime_ns)
    return loaded.build_key, loaded.into, saved
