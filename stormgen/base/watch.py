"""Running a build again whenever a file that it depends on changes."""

import os
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from threading import Event

from stormgen.base.errors import Place, StormgenError
from stormgen.base.files import folded, shown

_SOURCE_SUFFIXES = (".lua", ".luah", ".toml", ".py", ".json")
_STEP_MS = 40  # the quiet time that ends a burst of changes


class Dependencies:
    """What one run of a build touched. The build fills it in as it goes, so it outlasts errors."""

    def __init__(self) -> None:
        self.files: set[Path] = set()
        self.outputs: set[Path] = set()
        self.any_source = False  # whether a source that was not read may matter too

    def read(self, paths: Iterable[Path]) -> None:
        """Note files that the result depends on, present or not, or folders of modules."""
        self.files.update(path.resolve() for path in paths)

    def wrote(self, *paths: Path) -> None:
        """Note outputs, so that writing them does not start another build."""
        self.outputs.update(path.resolve() for path in paths)

    def include(self, path: Path) -> bool:
        """Whether a change to this path calls for another run."""
        # macOS reports a file in its own spelling, whichever one was used to open it.
        changed, files = folded(path), {*map(folded, self.files)}
        if any(folded(output).is_relative_to(changed) for output in self.outputs):
            return False
        may_matter = self.any_source and (
            path.suffix.lower() in _SOURCE_SUFFIXES or _holds_lua(path)
        )
        # Moving a folder away reports the folder alone.
        took_one = not os.path.exists(path) and any(changed in file.parents for file in files)
        return changed in files or took_one or may_matter


def _holds_lua(folder: Path) -> bool:
    """A folder that arrives whole is reported without its files."""
    return any(name.endswith(".lua") for _, _, names in os.walk(folder) for name in names)


class _Folders:
    """A watcher for each folder: none is restarted when one is added, so no change falls in a gap.

    Folders and not files, because many editors save by renaming a new file over the old one.
    """

    def __init__(self) -> None:
        self._watchers: dict[Path, Iterator[Iterable[tuple[int, str]]]] = {}

    def cover(self, paths: Iterable[Path]) -> list[Path]:
        """Start watching these paths, and return those that were not watched before."""
        import watchfiles

        new = sorted(path for path in paths if not self._covers(path))
        for path in new:
            folder = next(up for up in (path, *path.parents) if os.path.isdir(up))
            if not (self._covers(path) or folder in self._watchers):
                self._watchers[folder] = watchfiles.watch(
                    folder,
                    watch_filter=None,
                    recursive=_is_watched_below(folder),
                    step=_STEP_MS,
                    rust_timeout=_STEP_MS,
                    yield_on_timeout=True,
                    ignore_permission_denied=True,
                )
        return new

    def _covers(self, path: Path) -> bool:
        return any(
            up in self._watchers and (up in (path, path.parent) or _is_watched_below(up))
            for up in (path, *path.parents)
        )

    def changes(self) -> list[Path]:
        """The paths changed since the last call, after a short wait. It starts new watchers."""
        changed = []
        for folder, watcher in [*self._watchers.items()]:
            try:
                changed += [Path(name) for _, name in next(watcher)]
            except FileNotFoundError:
                del self._watchers[folder]  # it went just as its watcher started
            except OSError as error:
                raise StormgenError(
                    f"cannot watch this folder: {error}",
                    Place(shown(folder)),
                    "set WATCHFILES_FORCE_POLLING=1 in the environment",
                ) from None
            if folder in changed:  # it may have been replaced, and the watcher has the old one
                self._watchers.pop(folder, None)
        return changed


def _is_watched_below(folder: Path) -> bool:
    """A home folder holds too much to watch it all."""
    return not Path.home().is_relative_to(folder)


def watch(
    rebuild: Callable[[Dependencies], None],
    root: Path,
    report: Callable[[StormgenError], None],
    stop: Event | None = None,
) -> None:
    """Call `rebuild` now and after each change, until Ctrl-C or `stop`. Errors go to `report`."""
    folders, used = _Folders(), Dependencies()
    root = root.resolve()
    folders.cover([root])
    folders.changes()
    started, stale = 0.0, True
    while not (stop and stop.is_set()):
        if stale:
            started, used = time.time(), _run(rebuild, report, used)
        unwatched = folders.cover([root, *used.files])
        changed = folders.changes()
        # A file that this build was the first to name may have been saved while it ran.
        changed += [path for path in unwatched if started <= _saved_at(path) <= time.time()]
        stale = any(map(used.include, changed))


def _run(
    rebuild: Callable[[Dependencies], None],
    report: Callable[[StormgenError], None],
    earlier: Dependencies,
) -> Dependencies:
    used = Dependencies()
    try:
        rebuild(used)
    except StormgenError as error:
        used.any_source = True  # it may be the cure, as a module that was missing is
        used.files |= earlier.files
        used.read([Path(error.place.file)] if error.place else [])
        report(error)
    return used


def _saved_at(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0.0
