"""What the Lua language server needs to complete and check a script: the library and the API."""

import json
from collections.abc import Iterator
from pathlib import Path

from stormgen.base.game import API, CALLBACKS, LIBRARIES, STANDARD, GameFunction
from stormgen.linker.editor import LANGUAGE_SERVER_SETTINGS, settings_at
from stormgen.linker.library import EDITOR_FOLDER, LIBRARY

_HEADING = (
    "-- For your editor. No build reads this file, and `stormgen init --editor` replaces it.\n"
)
# The language server can switch off a whole library. Of "basic" the game keeps too much for that.
_LUA_LIBRARIES = ("coroutine", "debug", "io", "os", "utf8")


def editor_files() -> dict[str, bytes]:
    """A copy of each module of the library, and the game's API, by their paths in a project."""
    texts = {file.name: file.read_text("utf-8") for file in sorted(LIBRARY.glob("*.lua"))}
    files = {name: f"{_HEADING}{text}" for name, text in texts.items()}
    files["stormworks.lua"] = f"---@meta\n{_HEADING}\n" + "\n\n".join(_definitions()) + "\n"
    return {f"{EDITOR_FOLDER}/{name}": text.encode() for name, text in files.items()}


def editor_settings(folder: Path) -> dict[str, bytes]:
    """The language server's settings file; none if it would override libraries that are set."""
    others = (each for each in settings_at(folder) if each.file.name != LANGUAGE_SERVER_SETTINGS)
    if any(each.mentions('library"') for each in others) or (folder / ".luarc.jsonc").exists():
        return {}
    settings = {
        "runtime.version": "Lua 5.3",
        "runtime.builtin": dict.fromkeys(_LUA_LIBRARIES, "disable"),
        "workspace.library": [EDITOR_FOLDER],
        "workspace.ignoreDir": ["out", "templates"],  # minified, and not yet Lua
        "diagnostics.globals": CALLBACKS,
        "diagnostics.disable": ["lowercase-global"],
    }
    return {LANGUAGE_SERVER_SETTINGS: f"{json.dumps(settings, indent=2)}\n".encode()}


def knows_library(folder: Path) -> bool:
    """Whether the folder's editor settings name the copies."""
    return any(each.mentions(EDITOR_FOLDER) for each in settings_at(folder))


def _definitions() -> Iterator[str]:
    standard = {name.partition(".")[0] for name in STANDARD}
    yield "\n".join(f"{name} = {{}}" for name in sorted(LIBRARIES - standard))
    for name, function in API.items():
        yield "\n".join(_definition(name, function))


def _definition(name: str, function: GameFunction) -> Iterator[str]:
    yield f"---{function.summary}"
    if function.callback:
        yield f"---Only in `{function.callback}`."
    for index, parameter in enumerate(function.parameters):
        optional = "?" if index >= min(function.counts) else ""
        yield f"---@param {parameter.name}{optional} {parameter.type}"
    for result in function.results:
        yield f"---@return {result}"
    yield f"function {name}({', '.join(each.name for each in function.parameters)}) end"
