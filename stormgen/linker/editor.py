"""What the editor's settings say about libraries: LifeBoatAPI's, and the Lua language server's."""

import os
import re
from functools import cached_property
from pathlib import Path
from typing import Any

from stormgen.base.errors import Place, StormgenError
from stormgen.base.files import read_bytes, shown
from stormgen.base.source import SOURCE_LIMIT

VS_CODE_SETTINGS = ".vscode/settings.json"
LANGUAGE_SERVER_SETTINGS = ".luarc.json"

_LIBRARY_PATHS = "lifeboatapi.stormworks.libs.libraryPaths"
_GIT_LIBRARIES = "lifeboatapi.stormworks.libs.gitLibraries"
_LUA_PATHS = "Lua.workspace.library"

_STRING = r'("(?:[^"\\\n]|\\.)*+"?)'
_COMMENT = r"//[^\n]*|/\*[\s\S]*?(?:\*/|\Z)"
# An editor works on with a merge conflict in its settings, so some are committed with one.
_OTHER_SIDE_OF_CONFLICT = r"^<{7}.*|^[=|]{7}[\s\S]*?(?:^>{7}.*|\Z)"
_TRAILING_COMMA = r",(?=\s*[]}])"


class EditorSettings:
    """One settings file, whose relative paths start in `folder`.

    It is parsed only if it mentions a setting that is asked for.
    """

    def __init__(self, file: Path, folder: Path) -> None:
        self.file = file
        self.folder = folder

    def library_paths(self) -> list[str]:
        """The folders in which LifeBoatAPI looks for modules."""
        return self._paths(_LIBRARY_PATHS)

    def lua_paths(self) -> list[str]:
        """The folders in which the Lua language server does."""
        return self._paths(_LUA_PATHS)

    def mentions(self, text: str) -> bool:
        """Whether the file holds this text. It need not be valid."""
        return text in self._text

    def git_libraries(self) -> list[tuple[str, str]]:
        """The name and URL of each library that LifeBoatAPI would clone."""
        libraries = []
        entries = self._value(_GIT_LIBRARIES)
        for entry in entries if isinstance(entries, list) else [entries]:
            match entry:
                case {"name": str(name), "gitUrl": str(url)}:
                    libraries.append((name, url))
                case _:
                    message = f"{_GIT_LIBRARIES} is not a list of names and URLs"
                    hint = (
                        'write it like [{"name": "Kit", "gitUrl": "https://example.com/kit.git"}]'
                    )
                    raise StormgenError(message, self.place(_GIT_LIBRARIES), hint)
        return libraries

    def place(self, text: str) -> Place:
        """The first line that holds this text."""
        offset = self._text.find(text)
        return Place(shown(self.file), self._text.count("\n", 0, offset) + 1 if offset >= 0 else 0)

    def _paths(self, key: str) -> list[str]:
        paths = self._value(key)  # older language servers saved {"path": true}
        if not isinstance(paths, list | dict) or not all(isinstance(path, str) for path in paths):
            hint = 'write it like ["C:/Stormworks/libs"]'
            raise StormgenError(f"{key} is not a list of folders", self.place(key), hint)
        return [path.replace("\\", "/").replace("${workspaceFolder}", ".") for path in paths]

    def _value(self, key: str) -> Any:
        if f'{key.rpartition(".")[2]}"' not in self._text:
            return []
        # A workspace file holds them under "settings", and the language server's omits "Lua".
        spellings = (key, f"settings.{key}", key.removeprefix("Lua."))
        return next(filter(None, (_looked_up(self._data, each) for each in spellings)), [])

    @cached_property
    def _text(self) -> str:
        return read_bytes(self.file, SOURCE_LIMIT).decode("utf-8-sig", "replace")

    @cached_property
    def _data(self) -> Any:
        """The file is JSON with comments and trailing commas."""
        import json

        text = self._text
        for extra in (f"{_OTHER_SIDE_OF_CONFLICT}|{_COMMENT}", _TRAILING_COMMA):
            text = re.sub(f"(?m){_STRING}|{extra}", _string_or_line_ends, text)
        try:
            return json.loads(text)
        except (ValueError, RecursionError) as error:
            message = f"cannot read these settings: {getattr(error, 'msg', error)}"
            place = Place(shown(self.file), getattr(error, "lineno", 0))
            hint = "open the file in VS Code, which marks the mistake"
            raise StormgenError(message, place, hint) from None


def settings_at(folder: Path) -> list[EditorSettings]:
    """The folder's own settings files, and the workspace files in it."""
    own = (folder / name for name in (VS_CODE_SETTINGS, LANGUAGE_SERVER_SETTINGS))
    files = (*own, *sorted(folder.glob("*.code-workspace")))
    return [EditorSettings(file, folder) for file in files if os.path.isfile(file)]


def settings_for(root: Path) -> list[EditorSettings]:
    """Those at a project's root, then the workspace files one folder below it."""
    below = sorted(root.glob("*/*.code-workspace"))
    return settings_at(root) + [EditorSettings(file, file.parent) for file in below]


def _string_or_line_ends(found: re.Match[str]) -> str:
    return found[1] or "\n" * found[0].count("\n")


def _looked_up(data: Any, key: str) -> Any:
    """The value of a key such as "a.b", which may be written {"a.b": 1} or {"a": {"b": 1}}."""
    if not isinstance(data, dict):
        return None
    inner = (name for name in data if key.startswith(f"{name}."))
    values = (_looked_up(data[name], key.removeprefix(f"{name}.")) for name in inner)
    return data.get(key) or next(filter(None, values), None)
