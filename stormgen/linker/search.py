"""Finding the file behind a module's name, the same way on every system."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from stormgen.base.errors import Place, StormgenError
from stormgen.base.files import read_bytes, shown
from stormgen.base.source import SOURCE_LIMIT

_SETTING = "lifeboatapi.stormworks.libs.libraryPaths"
_SETTINGS_FILE = ".vscode/settings.json"
_BUILD_LIBRARIES = "_build/libs"
_OUTERMOST_MARKS = ("stormgen.toml", ".git")
_JSON_STRING = r'("(?:[^"\\\n]|\\.)*+"?)'


class ModuleSearch:
    """The folders that one script's modules may be in."""

    def __init__(
        self,
        script: Path,
        root: Path | None,
        first_paths: Sequence[Path],
        library_paths: Sequence[Path],
    ) -> None:
        self._home = Path(os.path.abspath(script)).parent
        self._root = root and Path(os.path.abspath(root))
        self._first_paths = first_paths
        self._library_paths = library_paths
        self._listings: dict[Path, dict[str, list[str]]] = {}

    def find(self, name: str, requirer: Path) -> Path | None:
        """The real path of the module. A file is its own module only if there is no other."""
        itself = None
        for folder in self.folders(requirer):
            for spelling in spellings(name):
                found = self._below(folder, spelling.split("/"))
                if found and found.is_file():
                    found = found.resolve()
                    if found != requirer:
                        return found
                    itself = found
        return itself

    def folders(self, requirer: Path) -> Iterator[Path]:
        """Where to look, in order. Editor settings are read only if the search gets that far."""
        yield requirer.parent
        yield self._home
        yield from self._first_paths
        yield from self._roots
        yield from self._library_paths
        yield from self._editor_folders
        yield from (root / _BUILD_LIBRARIES for root in self._roots)
        # A LifeBoatAPI project inside a repository often has its .vscode ignored by git.
        yield from (up for up in self._home.parents if any(map(up.is_relative_to, self._roots)))

    @cached_property
    def _roots(self) -> list[Path]:
        """The project folders around the script, innermost first."""
        roots = []
        for folder in (self._home, *self._home.parents):
            if any(os.path.exists(folder / mark) for mark in _OUTERMOST_MARKS):
                roots.append(folder)
                break
            if any(os.path.exists(folder / mark) for mark in (_SETTINGS_FILE, _BUILD_LIBRARIES)):
                roots.append(folder)
        if self._root:
            roots.append(self._root)
        if self._home.is_relative_to(Path.cwd()):
            roots.append(Path.cwd())
        return list(dict.fromkeys(roots)) or [self._home]

    @cached_property
    def _editor_folders(self) -> list[Path]:
        """The library paths in VS Code's settings for the project, and in its workspace files."""
        folders = []
        for root in self._roots:
            workspaces = [*root.glob("*.code-workspace"), *root.glob("*/*.code-workspace")]
            for file in (root / _SETTINGS_FILE, *sorted(workspaces)):
                base = file.parent if file in workspaces else root
                folders += [self._on_this_machine(path, base) for path in _library_paths_in(file)]
        return folders

    def _on_this_machine(self, written: str, base: Path) -> Path:
        """A library path, which editors save as an absolute path on its author's machine.

        Where there is no such folder, the longest tail of it that is in the project stands in.
        """
        written = written.replace("\\", "/").replace("${workspaceFolder}", ".")
        if os.path.isdir(base / written):
            return base / written
        parts = [part for part in written.split("/") if part not in ("", ".")]
        for start in range(len(parts)):
            for root in (base, *self._roots):
                if found := self._below(root, parts[start:]):
                    return found
        return base / written

    def _below(self, folder: Path, parts: Sequence[str]) -> Path | None:
        """Follow a relative path as Windows does, in any letter case."""
        for part in parts:
            names = [part] if part == ".." else self._listing(folder).get(part.casefold())
            if not names:
                return None
            if len(names) > 1 and part not in names:
                raise StormgenError(
                    f"'{part}' could mean {' or '.join(sorted(names))}",
                    Place(shown(folder)),
                    "spell it in the letter case of the one that you mean",
                )
            folder /= part if part in names else names[0]
        return folder

    def _listing(self, folder: Path) -> dict[str, list[str]]:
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


def _library_paths_in(file: Path) -> list[str]:
    """The setting's value in a VS Code file, which is JSON with comments and trailing commas."""
    import json

    if not file.is_file():
        return []
    text = read_bytes(file, SOURCE_LIMIT).decode("utf-8-sig", "replace")
    if _SETTING not in text:
        return []
    comments = _JSON_STRING + r"|//[^\n]*|/\*[\s\S]*?(?:\*/|\Z)"
    text = re.sub(comments, lambda found: found[1] or "\n" * found[0].count("\n"), text)
    text = re.sub(_JSON_STRING + r"|,(?=\s*[]}])", r"\1", text)
    try:
        settings = json.loads(text)
    except json.JSONDecodeError as error:
        place = Place(shown(file), error.lineno)
        hint = "open it in VS Code, which marks the mistake"
        raise StormgenError(f"cannot read the library paths: {error.msg}", place, hint) from None
    match settings:
        case {"settings": dict() as inner} | (dict() as inner):
            paths = inner.get(_SETTING, [])
            if isinstance(paths, list) and all(isinstance(path, str) for path in paths):
                return paths
    hint = 'write it like ["C:/Stormworks/libs"]'
    raise StormgenError(f"{_SETTING} is not a list of folders", Place(shown(file)), hint)
