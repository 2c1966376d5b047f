"""What to write in place of the parts of desktop Lua that the game leaves out."""

_PLAIN_FUNCTIONS = "there are no metatables: call plain functions, such as add(a, b)"
_NO_CATCHING = "errors cannot be caught: test the values first, then call the function directly"
_NO_LOADING = "code cannot be loaded while running: write it as a function"
_PASTE_IN = 'use require("name") with a literal name, which stormgen pastes in'
_NO_FILES = "there are no files: read property.getText(label), and write with debug.log(text)"

OF_ADDONS = ("server", "matrix")

REPLACEMENTS = {
    "print": "use debug.log(text), or screen.drawText in onDraw",
    "setmetatable": _PLAIN_FUNCTIONS,
    "getmetatable": _PLAIN_FUNCTIONS,
    "pcall": _NO_CATCHING,
    "xpcall": _NO_CATCHING,
    "error": "report it with debug.log(text), then return",
    "assert": "write `if not condition then debug.log(text) return end`",
    "select": "use table.pack(...).n for the count, and ({...})[n] for one value",
    "rawget": "use t[key]",
    "rawset": "use t[key] = value",
    "rawequal": "use a == b",
    "rawlen": "use #t",
    "unpack": "use table.unpack",
    "_G": "use _ENV",
    "load": _NO_LOADING,
    "loadstring": _NO_LOADING,
    "loadfile": _PASTE_IN,
    "dofile": _PASTE_IN,
    "require": _PASTE_IN,
    "package": _PASTE_IN,
    "collectgarbage": "remove the call: the game collects garbage by itself",
    "os": "count ticks in onTick for the time: 60 make a second",
    "io": _NO_FILES,
    "coroutine": "keep the state in variables, and do one step in each onTick",
    "utf8": "use string.char, string.byte and #text: the game's text is ASCII",
    "bit32": "use the operators & | ~ << >>",
    "bit": "use the operators & | ~ << >>",
    "server": "it belongs to addon scripts: a microcontroller has input, output and property",
    "matrix": "it belongs to addon scripts: write the arithmetic out",
    "math.atan2": "use math.atan(y, x)",
    "math.pow": "use x ^ y",
    "math.log10": "use math.log(x, 10)",
    "math.ldexp": "use m * 2 ^ e",
    "math.frexp": "use e = math.floor(math.log(math.abs(x), 2)) + 1 and m = x / 2 ^ e",
    "math.mod": "use x % y, or math.fmod(x, y)",
    "math.sinh": "use (math.exp(x) - math.exp(-x)) / 2",
    "math.cosh": "use (math.exp(x) + math.exp(-x)) / 2",
    "math.tanh": "use 1 - 2 / (math.exp(2 * x) + 1)",
    "math.round": "use math.floor(x + 0.5)",
    "math.clamp": "use math.max(low, math.min(high, x))",
    "math.sign": "use x > 0 and 1 or x < 0 and -1 or 0",
    "string.gfind": "use string.gmatch",
    "table.getn": "use #t",
    "table.maxn": "use #t, or find the largest key with pairs",
    "table.foreach": "use `for key, value in pairs(t) do`",
    "table.foreachi": "use `for index, value in ipairs(t) do`",
    "debug.traceback": "use debug.log(text), the only function in debug",
    "debug.getinfo": "use debug.log(text), the only function in debug",
}
