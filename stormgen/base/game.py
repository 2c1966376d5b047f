"""The game's limits and Lua API, written once for the sandbox, the lint and the optimizer.

All of this is well attested, so that the optimizer may rely on it, unless it is marked unsure.
What the game does with any other argument count, type or library member is unsure too.
"""

from array import array
from typing import Literal, NamedTuple

SCRIPT_LIMIT = 8192  # characters in one Lua block
CHANNELS = 32  # numbers, and booleans, in one composite signal
TICKS_PER_SECOND = 60
GRAVITY = 10.0  # m/s², for vehicles

CALLBACKS = ("onTick", "onDraw", "httpReply")


def float32(value: float) -> float:
    """The nearest value that a channel can carry; infinity if it is too large."""
    return array("f", [value])[0]


class Composite(NamedTuple):
    """One tick of a composite signal. Channel 1 is at index 0."""

    numbers: tuple[float, ...] = (0.0,) * CHANNELS
    booleans: tuple[bool, ...] = (False,) * CHANNELS


class GameFunction(NamedTuple):
    """A function that the game adds to Lua."""

    counts: tuple[int, ...]  # the argument counts that it is documented to take
    results: tuple[Literal["number", "boolean", "string"], ...] = ()
    callback: str | None = None  # the only callback that may call it
    # Unsure: with another count it works all the same, where other functions do nothing.
    ignores_arguments: bool = False


def _draw(*counts: int) -> GameFunction:
    return GameFunction(counts, (), "onDraw")


_MAP_LAYERS = ("Ocean", "Shallows", "Land", "Grass", "Sand", "Snow", "Rock", "Gravel")

API: dict[str, GameFunction] = {
    "input.getNumber": GameFunction((1,), ("number",), "onTick"),
    "input.getBool": GameFunction((1,), ("boolean",), "onTick"),
    "output.setNumber": GameFunction((2,), (), "onTick"),
    "output.setBool": GameFunction((2,), (), "onTick"),
    "property.getNumber": GameFunction((1,), ("number",)),
    "property.getBool": GameFunction((1,), ("boolean",)),
    "property.getText": GameFunction((1,), ("string",)),
    "screen.getWidth": GameFunction((0,), ("number",), "onDraw", ignores_arguments=True),
    "screen.getHeight": GameFunction((0,), ("number",), "onDraw", ignores_arguments=True),
    "screen.setColor": _draw(3, 4),
    "screen.drawClear": GameFunction((0,), (), "onDraw", ignores_arguments=True),
    "screen.drawLine": _draw(4),
    "screen.drawCircle": _draw(3),
    "screen.drawCircleF": _draw(3),
    "screen.drawRect": _draw(4),
    "screen.drawRectF": _draw(4),
    "screen.drawTriangle": _draw(6),
    "screen.drawTriangleF": _draw(6),
    "screen.drawText": _draw(3),
    "screen.drawTextBox": _draw(5, 6, 7),
    "screen.drawMap": _draw(3),
    **{f"screen.setMapColor{layer}": _draw(3, 4) for layer in _MAP_LAYERS},
    "map.screenToMap": GameFunction((7,), ("number", "number")),
    "map.mapToScreen": GameFunction((7,), ("number", "number")),
    "async.httpGet": GameFunction((2,)),
    "debug.log": GameFunction((1,)),
}

_KEPT_OF_LUA = {
    "": "ipairs next pairs tonumber tostring type",
    "math.": "abs acos asin atan ceil cos deg exp floor fmod huge log max maxinteger min "
    "mininteger modf pi rad random randomseed sin sqrt tan tointeger type ult",
    "string.": "byte char dump find format gmatch gsub len lower match pack packsize rep "
    "reverse sub unpack upper",
    "table.": "concat insert move pack remove sort unpack",
}

# What the game keeps of Lua 5.3's own library, by full name: "pairs", "math.sin", "math.pi".
STANDARD = tuple(prefix + name for prefix, names in _KEPT_OF_LUA.items() for name in names.split())

LIBRARIES = frozenset(name.partition(".")[0] for name in (*STANDARD, *API) if "." in name)

# What desktop Lua has and the game is known to lack, and what it is only thought to lack.
_ABSENT = (
    "print pcall xpcall error assert select setmetatable getmetatable rawget rawset rawequal "
    "rawlen unpack _G load loadstring loadfile dofile require collectgarbage os io package "
    "coroutine"
)
ABSENT_GLOBALS, UNSURE_GLOBALS = frozenset(_ABSENT.split()), frozenset({"utf8"})

# Every global that exists before a script runs.
GLOBALS = frozenset(name.partition(".")[0] for name in (*STANDARD, *API))
