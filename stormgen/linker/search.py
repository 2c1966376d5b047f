"""Finding the file behind a module's name, the same way on every system."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import takewhile
from pathlib import Path

from stormgen.base.errors import Place, StormgenError
from stormgen.base.files import shown
from stormgen.linker.editor import VS_CODE_SETTINGS, EditorSettings, settings_for
from stormgen.linker.library import BUILT_IN, EDITOR_FOLDER, LIBRARY, OWN_LIBRARY, stands_in_for

LIBRARIES_FOLDER = "_build/libs"  # where LifeBoatAPI, and `stormgen libraries`, clone libraries
_OUTERMOST_MARKS = ("stormgen.toml", ".git")


class ModuleSearch:
    """The folders that one script's modules may be in."""

    def __init__(
        self,
        script: Path,
        root: Path | None,
        first_paths: Sequence[Path],
        library_paths: Sequence[Path],
    ) -> None:
        self.found: dict[tuple[str, Path], Path | None] = {}  # by the arguments of `find`
        self._home = Path(os.path.abspath(script)).parent
        self._root = root and Path(os.path.abspath(root))
        self._first_paths = first_paths
        self._library_paths = library_paths
        self._listings: dict[str, dict[str, list[str]]] = {}
        self._real_folder = cache(os.path.realpath)

    def find(self, name: str, requirer: Path) -> Path | None:
        """The real path of the module. A file is its own module only if there is no other."""
        if (name, requirer) not in self.found:
            self.found[name, requirer] = self._search(name, requirer)
        return self.found[name, requirer]

    def _search(self, name: str, requirer: Path) -> Path | None:
        found = self._first_in(self._folders(requirer), name, requirer)
        if found and requirer.parent == LIBRARY and self._home.parent != BUILT_IN:
            own = self._first_in(self._project_folders(), name, requirer)
            return own if own and stands_in_for(own, found) else found
        if found and self._first_paths:
            # A template means the library, and not some script of the project that has its name.
            near = requirer.parent, self._home, *self._first_paths, LIBRARY
            meant = self._first_in(near, name, requirer)
            if meant and meant.parent == LIBRARY and not stands_in_for(found, meant):
                return meant
        return found

    def _first_in(self, folders: Iterable[Path], name: str, requirer: Path) -> Path | None:
        itself = None
        candidates = [spelling.split("/") for spelling in spellings(name)]
        for folder in folders:
            for parts in candidates:
                if (found := self._below(folder, parts)) and os.path.isfile(found):
                    if (path := self._real(found)) != requirer:
                        return path
                    itself = path
        return itself

    def _real(self, file: str) -> Path:
        """As `Path.resolve`, which would look at every folder above each file again."""
        folder, name = os.path.split(file)
        return (
            Path(file).resolve() if os.path.islink(file) else Path(self._real_folder(folder), name)
        )

    def advice(self, name: str, requirer: Path) -> str:
        """What to do about a module that `find` cannot find."""
        folders = ", ".join(dict.fromkeys(map(shown, (requirer.parent, *self._project_folders()))))
        modules = ", ".join(sorted(file.stem for file in LIBRARY.glob("*.lua")))
        return (
            f"none of {', '.join(spellings(name))} is in {folders}. If it is in a git library, "
            "run `stormgen libraries` to clone that; otherwise check the name, or add its folder "
            f"to library_paths in stormgen.toml. The built-in modules are {modules}"
        )

    def _folders(self, requirer: Path) -> Iterator[Path]:
        """Where to look, in order."""
        yield requirer.parent
        yield from self._project_folders()
        yield LIBRARY

    def _project_folders(self) -> Iterator[Path]:
        """Editor settings are read only if the search gets that far."""
        yield self._home
        yield from self._first_paths
        yield from self._roots
        yield from self._library_paths
        yield from self._editor_folders
        yield from self._libraries_folders
        # A LifeBoatAPI project inside a repository often has its .vscode ignored by git.
        yield from (up for up in self._home.parents if any(map(up.is_relative_to, self._roots)))
        for settings in self._editor_settings:
            paths = (path for path in settings.lua_paths() if EDITOR_FOLDER not in _parts(path))
            yield from (self._on_this_machine(path, settings) for path in paths)
        yield from (root / OWN_LIBRARY for root in self._roots if (root / OWN_LIBRARY).is_dir())

    @cached_property
    def _roots(self) -> list[Path]:
        """The project folders around the script, innermost first."""
        roots = []
        for folder in (self._home, *self._home.parents):
            if any(os.path.exists(folder / mark) for mark in _OUTERMOST_MARKS):
                roots.append(folder)
                break
            if any(os.path.exists(folder / mark) for mark in (VS_CODE_SETTINGS, LIBRARIES_FOLDER)):
                roots.append(folder)
        if self._root:
            roots.append(self._root)
        if self._home.is_relative_to(Path.cwd()):
            roots.append(Path.cwd())
        return list(dict.fromkeys(roots)) or [self._home]

    @cached_property
    def _libraries_folders(self) -> list[Path]:
        return [root / LIBRARIES_FOLDER for root in self._roots]

    @cached_property
    def _editor_settings(self) -> list[EditorSettings]:
        return [settings for root in self._roots for settings in settings_for(root)]

    @cached_property
    def _editor_folders(self) -> list[Path]:
        return [
            self._on_this_machine(path, settings)
            for settings in self._editor_settings
            for path in settings.library_paths()
        ]

    def _on_this_machine(self, written: str, settings: EditorSettings) -> Path:
        """A library path, which editors save as an absolute path on its author's machine.

        Where there is no such folder, it is taken from where the project lay on that machine.
        Failing that, the longest tail of it that is in the project or beside it stands in.
        """
        base = settings.folder
        if os.path.isdir(base / written):
            return base / written
        parts = _parts(written)
        places = []
        if home := _authors_folder(settings):
            pairs = zip(_parts(written.casefold()), home, strict=False)
            shared = len([*takewhile(lambda pair: pair[0] == pair[1], pairs)])
            places.append((base, [".."] * (len(home) - shared) + parts[shared:]))
        for roots in ((base, *self._roots), (base.parent,)):
            places += [(root, parts[start:]) for start in range(len(parts)) for root in roots]
        found = (self._below(root, tail) for root, tail in places)
        return Path(next(filter(None, found), base / written))

    def _below(self, start: Path, parts: Sequence[str]) -> str | None:
        """Follow a relative path as Windows does, in any letter case. Text is quicker than Path."""
        folder = str(start)
        for part in parts:
            names = [part] if part == ".." else self._listing(folder).get(part.casefold())
            if not names:
                return None
            if len(names) > 1 and part not in names:
                raise StormgenError(
                    f"'{part}' could mean {' or '.join(sorted(names))}",
                    Place(shown(Path(folder))),
                    "spell it in the letter case of the one that you mean",
                )
            folder = os.path.join(folder, part if part in names else names[0])
        return folder

    def _listing(self, folder: str) -> dict[str, list[str]]:
        if folder not in self._listings:
            listing = self._listings[folder] = {}
            try:
                names = os.listdir(folder)
            except (OSError, ValueError):
                names = []
            for name in names:
                listing.setdefault(name.casefold(), []).append(name)
        return self._listings[folder]


def spellings(name: str) -> list[str]:
    """The relative paths that a module's name may stand for, in order."""
    name = name.replace("\\", "/")
    relative = name.removeprefix("./")
    bare = re.sub(r"^(\.\./)*", "", relative)
    up = relative.removesuffix(bare)
    stem = up + re.sub(r"[./]+", "/", bare).strip("/")
    as_written = [relative] if name.lower().endswith((".lua", ".luah")) else []
    return [f"{stem}.lua", f"{stem}.luah", f"{stem}/init.lua", *as_written]


def _parts(path: str) -> list[str]:
    return [part for part in path.split("/") if part not in ("", ".")]


def _authors_folder(settings: EditorSettings) -> list[str]:
    """The project's path on its author's machine, in lower case, if the settings show it.

    LifeBoatAPI lists the project's own folder of libraries for the language server.
    """
    for path in map(str.casefold, settings.lua_paths()):
        if "/".join(_parts(path)[-2:]) == LIBRARIES_FOLDER:
            return _parts(path)[:-2]
    return []
