"""A Lua 5.3 state with the host's modules in it, and its failures as stormgen's errors."""

from array import array
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from lupa.lua53 import LuaRuntime, lua_type

from stormgen.base import game
from stormgen.base.errors import StormgenError
from stormgen.base.source import Source
from stormgen.sandbox.syntax import check_syntax
from stormgen.sandbox.text import place_of, to_bytes, to_text

Properties = Mapping[str, float | bool | str]

# Limits for one callback. The count of instructions decides wherever it can, as it is the same
# on every machine; the clock catches scripts whose instructions are slow.
STEP_LIMIT = 100_000_000
SECOND_LIMIT = 1.5
CALL_LIMIT = 200_000  # recorded calls: four for each pixel of the largest monitor
MEMORY_LIMIT = 48 << 20  # bytes that a script may keep; twice that may be in use for a moment

_HOST = Path(__file__).with_name("host")
_read = cache(Path.read_bytes)
_CORE = ("guard", "order", "patterns", "library", "game")

_LOADER = b"""
function load_host(text) return load(string.dump(assert(load(text)), true)) end
return function(name, text)
  package.loaded[name] = package.loaded[name] or load_host(text)()
  return require(name)
end
"""

_RUNAWAYS = {
    b"time": (
        "runs for too long",
        "look for a loop, or a string pattern, that never finishes; "
        "the game stops a callback after 1000 ms",
    ),
    b"calls": (
        f"makes more than {CALL_LIMIT:,} screen, map, HTTP or log calls",
        "look for a loop that never finishes",
    ),
    b"memory": (
        f"uses more than {MEMORY_LIMIT >> 20} MB of memory",
        "look for a table or a string that grows without end",
    ),
    b"recursion": (
        "recurses without end (stack overflow)",
        "give the function a case in which it returns without calling itself",
    ),
}


class ScriptError(StormgenError):
    """An error that a script raised as it ran. In the game, the script stops here."""

    callback = ""  # "onTick", "onDraw", "httpReply", or "" for the top level
    tick = 0  # how many ticks had begun


class RunawayError(ScriptError):
    """The sandbox stopped a script that would not finish, or that took too much memory."""

    runaway = ""  # "time", "calls", "memory" or "recursion"


def script_error(source: Source, failure: Any, callback: str = "", tick: int = 0) -> ScriptError:
    """The error for a failure that the guard described."""
    place = place_of(source, failure[b"line"])
    error: ScriptError
    if failure[b"runaway"]:
        problem, hint = _RUNAWAYS[failure[b"runaway"]]
        error = RunawayError(f"{callback or 'the script'} {problem}", place, hint)
        error.runaway = failure[b"runaway"].decode()
    else:
        error = ScriptError(to_text(failure[b"message"]), place)
    error.callback, error.tick = callback, tick
    return error


class Runtime:
    """One Lua state. Scripts in it see only the game's globals, and hold no Python object."""

    def __init__(self, allowance: int = 0) -> None:
        """`allowance` is the bytes that the host needs, on top of what a script may keep."""
        memory = MEMORY_LIMIT + allowance
        self._lua = LuaRuntime(
            encoding=None, register_eval=False, register_builtins=False, max_memory=2 * memory
        )
        self._load = self._lua.execute(_LOADER)
        api = {
            name: {"callback": entry.callback, **dict.fromkeys(entry.counts, True)}
            for name, entry in game.API.items()
        }
        self._lua.globals()[b"package"][b"loaded"][b"settings"] = self.to_lua(
            {
                "steps": STEP_LIMIT,
                "seconds": SECOND_LIMIT,
                "calls": CALL_LIMIT,
                "kilobytes": memory >> 10,
                "large_heap": (MEMORY_LIMIT // 8 + allowance) >> 10,
                "channels": game.CHANNELS,
                "names": [*game.STANDARD, *game.API],
                "api": api,
            }
        )
        for name in _CORE:
            self.game = self.module(name)

    def module(self, name: str, folder: Path = _HOST) -> Any:
        """Load a trusted Lua file once, which later ones may `require`."""
        return self._load(name.encode(), _read(folder / f"{name}.lua"))

    def compile(self, source: Source) -> Any:
        """The script, ready to be started any number of times."""
        program = self.game[b"compile"](source.text)
        if isinstance(program, tuple):
            check_syntax(source)
            raise StormgenError(to_text(program[1]), source.place(0))
        return program

    def to_lua(self, value: Any) -> Any:
        """A copy of plain data, as Lua strings and tables."""
        if isinstance(value, str):
            return to_bytes(value)
        if isinstance(value, dict):
            return self._lua.table_from({self.to_lua(k): self.to_lua(v) for k, v in value.items()})
        if isinstance(value, list | tuple):
            return self._lua.table_from([self.to_lua(item) for item in value])
        return value

    def properties(self, properties: Properties) -> Any:
        """Property values as the game gives them: numbers are floats, of a channel's precision."""
        return self.to_lua(
            {
                label: value if isinstance(value, bool | str) else array("f", [value])[0]
                for label, value in properties.items()
            }
        )


def from_lua(value: Any, depth: int = 8) -> Any:
    """A copy of a Lua value: a sequence as a list, another table as a dict, a function by name."""
    if isinstance(value, bytes):
        return to_text(value)
    kind = lua_type(value)
    if kind != "table" or not depth:
        return f"<{kind}>" if kind else value
    items = {from_lua(key, 0): from_lua(item, depth - 1) for key, item in value.items()}
    if all(index in items for index in range(1, len(items) + 1)):
        return [items[index] for index in range(1, len(items) + 1)]
    return dict(sorted(items.items(), key=lambda item: repr(item[0])))
