"""Sending built scripts to saved files: to a chosen block, or to those that they are bound to."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from stormgen.base.errors import Place, StormgenError
from stormgen.base.files import shown
from stormgen.jobs.build import Built, build_all
from stormgen.jobs.incremental import Progress
from stormgen.jobs.inject import Injected, Placement, inject, require_callback
from stormgen.linker.text import read_source
from stormgen.project.binding import Binding
from stormgen.project.project import Project
from stormgen.saves.scripts import SavedFile, read_saved


class Injector:
    """It remembers what it wrote, so that a watcher does not back up its own versions."""

    def __init__(self) -> None:
        self._earlier: dict[str, Injected] = {}

    def put(self, built: Built, path: Path, selector: str | None, several: bool) -> Injected:
        """Put a script into the block that `selector` names, or else those it is bound to there."""
        require_callback(built.text, built.script.source)
        bindings = [each for each in built.script.into if _real(each.file) == _real(path)]
        bound = [each for binding in bindings for each in _placements(built, binding, None)]
        chosen = Placement(built.text, selector, several, built.script.wiring)
        return self._inject(bound if bound and selector is None else [chosen], path)

    def put_back(
        self, results: Iterable[Built], into: Path | None = None
    ) -> Iterator[Injected | StormgenError]:
        """Put scripts into the blocks that they are bound to, with one write for each file.

        A block that holds its script's source as it is, comments and all, keeps it. `into` stands
        in for the bound file. A fault is given and not raised, so the other scripts still go in.
        """
        by_file: defaultdict[str, list[Placement]] = defaultdict(list)
        for built in (each for each in results if each.script.into):
            try:
                require_callback(built.text, built.script.source)
            except StormgenError as error:
                yield error
                continue
            source = None if built.script.template else _source_text(built.script.source.files[0])
            for binding in built.script.into:
                by_file[_real(into or binding.file)] += _placements(built, binding, source)
        for file, placements in by_file.items():
            try:
                yield self._inject(placements, Path(file))
            except StormgenError as error:
                yield error

    def _inject(self, placements: Sequence[Placement], path: Path) -> Injected:
        injected = inject(placements, path, self._earlier.get(_real(path)))
        self._earlier[_real(path)] = injected
        return injected


def put_back_project(
    project: Project, into: Path | None = None, progress: Progress | None = None
) -> Iterator[Built | Injected | StormgenError]:
    """Build the project's bound scripts and put them back. Gives each result or fault in turn.

    A script whose blocks all hold its source as it is needs no build, and its faults stop nothing.
    """
    scripts, passing = [], []
    for name in _edited(project, into):
        try:
            scripts.append(project.as_built(project.script(name)))
        except StormgenError as error:
            yield error
    for result in build_all(scripts, progress=progress):
        passing += [result] if isinstance(result, Built) else []
        yield result
    yield from Injector().put_back(passing, into)


def _edited(project: Project, into: Path | None) -> list[str]:
    """The names of the bound scripts whose source is not what their blocks hold."""
    bindings = project.bindings
    if not bindings:
        raise StormgenError(
            "no script of this project is bound to a saved file",
            Place(shown(project.file)) if project.file else None,
            "name one, as in `stormgen inject hud --into Boat.xml`, "
            "or make a project of a saved file with `stormgen init --from Boat.xml`",
        )
    files = {_real(binding.file) for each in bindings.values() for binding in each}
    if into and len(files) > 1:
        message = "this project's scripts are bound to several files, so --into needs a NAME"
        raise StormgenError(message, hint="leave out --into, or name one script")
    saved = cache(read_saved)
    sources = project.source_files()

    def is_unedited(name: str) -> bool:
        source = _source_text(sources.get(name))
        return all(_holds(saved(into or each.file), each, source) for each in bindings[name])

    return [name for name in bindings if not is_unedited(name)]


def _holds(saved: SavedFile, binding: Binding, script: bytes | None) -> bool:
    """Whether each of the binding's blocks is there, and holds this script."""
    named = [saved.named(selector) for selector in binding.blocks] or [saved.blocks]
    return all({block.script for block in blocks} == {script} for blocks in named)


def _source_text(file: Path | None) -> bytes | None:
    with suppress(StormgenError):  # loading the script says what is wrong with it
        return read_source(file).text if file else None
    return None


def _placements(built: Built, binding: Binding, source: bytes | None) -> list[Placement]:
    wiring = built.script.wiring
    return [
        Placement(built.text, selector, selector is not None, wiring, source, binding)
        for selector in binding.blocks or [None]
    ]


def _real(path: Path) -> str:
    return os.path.realpath(path)
