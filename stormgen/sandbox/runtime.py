"""A Lua 5.3 state with the host's modules in it, and its failures as stormgen's errors."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from lupa.lua53 import LuaRuntime, lua_type

from stormgen.base import game
from stormgen.base.errors import Place, StormgenError
from stormgen.base.source import Source
from stormgen.base.wiring import Choice
from stormgen.sandbox.syntax import check_syntax
from stormgen.sandbox.text import place_of, to_bytes, to_text

Properties = Mapping[str, float | bool | str]

# Limits for one callback. They count and never time, so they are the same on every machine.
STEP_LIMIT = 100_000_000
CALL_LIMIT = 200_000  # recorded calls: four for each pixel of the largest monitor
MEMORY_LIMIT = 48 << 20  # bytes that a script may keep; twice that may be in use for a moment

_HOST = Path(__file__).with_name("host")
_CORE = ("guard", "order", "patterns", "library", "game")

_LOADER = b"""
function load_host(text) return load(string.dump(assert(load(text)), true)) end
return function(name, bytecode)
  package.loaded[name] = package.loaded[name] or load(bytecode)()
  return require(name)
end
"""
_NAN_TEXT = re.compile(rb"-nan\b(\(ind\))?")  # as `..` writes it with some C libraries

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
    suspects: tuple[Place, ...] = ()  # the loops that were running, and where it was stopped


def script_error(source: Source, failure: Any, callback: str = "", tick: int = 0) -> ScriptError:
    """The error for a failure that the guard described."""
    lines = [failure[b"line"]]
    runaway = failure[b"runaway"]
    if runaway in (b"time", b"calls"):
        from stormgen.sandbox.loops import loops_around  # it needs the parser

        lines = loops_around(source.text, [*failure[b"stack"].values()]) + lines
    place = place_of(source, lines[0])
    error: ScriptError
    if runaway:
        problem, hint = _RUNAWAYS[runaway]
        error = RunawayError(f"{callback or 'the script'} {problem}", place, hint)
        error.runaway, error.suspects = runaway.decode(), tuple(map(source.place, lines))
    else:
        error = ScriptError(to_text(failure[b"message"]), place)
    error.callback, error.tick = callback, tick
    return error


@cache
def _bytecode(folder: Path, name: str) -> Any:
    """A host file without its line numbers, by which the guard tells it from a script."""
    return _compiler()((folder / f"{name}.lua").read_bytes())


@cache
def _compiler() -> Any:
    dump = "function(s) return string.dump(assert(load(s)), true) end"
    return LuaRuntime(encoding=None).eval(dump)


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
            name: {
                "callback": entry.callback,
                "has_results": bool(entry.results),
                "ignores_arguments": entry.ignores_arguments,
                **dict.fromkeys(entry.counts, True),
            }
            for name, entry in game.API.items()
        }
        self._lua.globals()[b"package"][b"loaded"][b"settings"] = self.to_lua(
            {
                "steps": STEP_LIMIT,
                "calls": CALL_LIMIT,
                "kilobytes": memory >> 10,
                "channels": game.CHANNELS,
                "names": [*game.STANDARD, *game.API],
                "api": api,
            }
        )
        for name in _CORE:
            self.game = self.module(name)

    def module(self, name: str, folder: Path = _HOST) -> Any:
        """Load a trusted Lua file once, which later ones may `require`."""
        return self._load(name.encode(), _bytecode(folder, name))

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
            return self.list_of([self.to_lua(item) for item in value])
        return value

    def list_of(self, items: list[Any]) -> Any:
        """A Lua sequence of values that need no converting."""
        return self._lua.table_from(items)

    def properties(self, properties: Properties) -> Any:
        """Property values as the game gives them: numbers are floats, of a channel's precision."""

        def given(value: float | bool | str) -> Any:
            if isinstance(value, Choice):  # it has a value for each of two Lua types
                return {"number": game.float32(value), "string": value.text}
            return value if isinstance(value, bool | str) else game.float32(value)

        return self.to_lua({label: given(value) for label, value in properties.items()})


class Opaque(str):
    """Stands for a value that is not copied, as in "<table>" and "<function>"."""


def from_lua(value: Any, depth: int = 8) -> Any:
    """A copy of a Lua value: a sequence as a list, another table as a dict, a function by name."""
    if isinstance(value, bytes):
        return _NAN_TEXT.sub(b"nan", value).decode("utf-8", "surrogateescape")
    kind = lua_type(value)
    if kind != "table" or not depth:
        return Opaque(f"<{kind}>") if kind else value
    items = {from_lua(key, 0): from_lua(item, depth - 1) for key, item in value.items()}
    if all(index in items for index in range(1, len(items) + 1)):
        return [items[index] for index in range(1, len(items) + 1)]
    return dict(sorted(items.items(), key=lambda item: repr(item[0])))
