"""The game's limits and Lua API, written once for the sandbox, the lint and the optimizer.

All of this is well attested, so that the optimizer may rely on it, unless it is marked unsure.
What the game does with any other argument count, type or library member is unsure too.
"""

from array import array
from functools import partial
from typing import Literal, NamedTuple

SCRIPT_LIMIT = 8192  # characters in one Lua block
CHANNELS = 32  # numbers, and booleans, in one composite signal
TICKS_PER_SECOND = 60
GRAVITY = 10.0  # m/s², for vehicles

MAIN_CALLBACKS = ("onTick", "onDraw")  # without one, a script cannot act on its vehicle
CALLBACKS = (*MAIN_CALLBACKS, "httpReply")


def float32(value: float) -> float:
    """The nearest value that a channel can carry; infinity if it is too large."""
    return array("f", [value])[0]


class Composite(NamedTuple):
    """One tick of a composite signal. Channel 1 is at index 0."""

    numbers: tuple[float, ...] = (0.0,) * CHANNELS
    booleans: tuple[bool, ...] = (False,) * CHANNELS


Result = Literal["number", "boolean", "string"]


class Parameter(NamedTuple):
    name: str
    type: str  # as the Lua language server writes it


class GameFunction(NamedTuple):
    """A function that the game adds to Lua."""

    summary: str
    parameters: tuple[Parameter, ...]
    counts: tuple[int, ...]  # the argument counts that it is documented to take
    results: tuple[Result, ...]
    callback: str | None  # the only callback that may call it
    # Unsure: with another count it works all the same, where other functions do nothing.
    ignores_arguments: bool


_TYPES = {"label": "string", "path": "string", "text": "string|number", "on": "boolean"}


def _function(callback: str | None, names: str, summary: str, *results: Result) -> GameFunction:
    """`names` are of its parameters: numbers unless `_TYPES` has them, and optional after a ?."""
    required, _, optional = (part.split() for part in names.partition("?"))
    parameters = tuple(Parameter(name, _TYPES.get(name, "number")) for name in required + optional)
    counts = tuple(range(len(required), len(parameters) + 1))
    return GameFunction(summary, parameters, counts, results, callback, not parameters)


_tick, _draw, _anywhere = (partial(_function, each) for each in ("onTick", "onDraw", None))

_COLOUR = "r g b ? a"
_BOX, _CORNERS = "x y width height", "x1 y1 x2 y2 x3 y3"
_VIEW = "map_x map_y zoom width height"
_MAP_LAYERS = ("Ocean", "Shallows", "Land", "Grass", "Sand", "Snow", "Rock", "Gravel")

API: dict[str, GameFunction] = {
    "input.getNumber": _tick("channel", "The number on a channel, 1 to 32.", "number"),
    "input.getBool": _tick("channel", "The boolean on a channel, 1 to 32.", "boolean"),
    "output.setNumber": _tick("channel value", "Sets a channel, which keeps its number."),
    "output.setBool": _tick("channel on", "Sets a channel, which keeps its boolean."),
    "property.getNumber": _anywhere("label", "A number, slider or dropdown property.", "number"),
    "property.getBool": _anywhere("label", "A toggle property.", "boolean"),
    "property.getText": _anywhere("label", "A text property.", "string"),
    "screen.getWidth": _draw("", "The monitor's width in pixels.", "number"),
    "screen.getHeight": _draw("", "The monitor's height in pixels.", "number"),
    "screen.setColor": _draw(_COLOUR, "The colour to draw with. Each part is 0 to 255."),
    "screen.drawClear": _draw("", "Fills the monitor with the colour."),
    "screen.drawLine": _draw("x1 y1 x2 y2", "A line between two pixels."),
    "screen.drawCircle": _draw("x y radius", "The outline of a circle."),
    "screen.drawCircleF": _draw("x y radius", "A filled circle."),
    "screen.drawRect": _draw(_BOX, "The outline of a rectangle."),
    "screen.drawRectF": _draw(_BOX, "A filled rectangle."),
    "screen.drawTriangle": _draw(_CORNERS, "The outline of a triangle."),
    "screen.drawTriangleF": _draw(_CORNERS, "A filled triangle."),
    "screen.drawText": _draw("x y text", "Text, from its top left corner."),
    "screen.drawTextBox": _draw(f"{_BOX} text ? h_align v_align", "Text, aligned by -1, 0 or 1."),
    "screen.drawMap": _draw("x y zoom", "The map, around a place in the world."),
    **{
        f"screen.setMapColor{layer}": _draw(_COLOUR, f"The map's colour for {layer.lower()}.")
        for layer in _MAP_LAYERS
    },
    "map.screenToMap": _anywhere(f"{_VIEW} x y", "A pixel's place on the map.", "number", "number"),
    "map.mapToScreen": _anywhere(f"{_VIEW} east north", "A place's pixel.", "number", "number"),
    "async.httpGet": _anywhere("port path", "A request to this computer. `httpReply` answers."),
    "debug.log": _anywhere("text", "Writes to the game's debug output."),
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
