"""Random programs of several files, each with what a judge other than the linker makes of it.

Each kind keeps to what its judge defines: Lua's own `require`, a plain paste, or for sections the
program as it stands and LifeBoatAPI's rule carried out on the text.
"""

import random
import re
from itertools import count
from typing import NamedTuple

from lupa.lua53 import LuaRuntime

from stormgen.linker.require import load_source
from stormgen.sandbox import Sandbox


class Program(NamedTuple):
    files: dict[str, str]  # by module name; "main" is the script
    expected: list  # what it logs
    absent: str = ""  # text that must not be in the linked program


def logs_in_lua(main, modules):
    lua, logs = LuaRuntime(), []
    lua.globals().debug.log = logs.append
    for name, text in modules.items():
        lua.globals().package.preload[name] = lua.compile(text)
    lua.execute(main)
    return logs


def variables(rng, numbers):
    """Statements that make, change and show a few names, which every file shares."""
    forms = [
        "local V = N",
        "local V, W = N, V or N",
        "V = N",
        "V = (V or 0) + N",
        "debug.log(V or 0)",
        "debug.log(V or 0)",
        "do local V = N debug.log(W or 0) end",
        "later[#later + 1] = function() debug.log(V or 0) W = N end",
    ]
    return [
        re.sub(r"\bN\b", lambda _: str(next(numbers)), form)
        .replace("V", rng.choice("xyz"))
        .replace("W", rng.choice("xyz"))
        for form in rng.choices(forms, k=rng.randint(1, 5))
    ]


RUN_LATER = "for i = 1, #later do later[i]() end"
VALUE_USES = [
    "local x = require(M)",
    "y = require(M)",
    "debug.log(require(M))",
    "do local z = 1 debug.log(require(M)) end",
    "if x == 1 then debug.log(require(M)) end",
    "for y = 1, 2 do debug.log(require(M)) end",
    "later[#later + 1] = function(z) debug.log(require(M)) end",
    "local function never() return require(M) end",
]


def modules(rng):
    """Modules that are required as expressions, and files of globals that they all paste."""
    numbers, size = count(1), rng.randint(2, 6)
    files = {
        "helper": 'debug.log("helper") function helped() return 1 end',
        "other": 'require("helper") other = helped()',
    }
    for n in range(size):
        lines = variables(rng, numbers)
        for target in rng.choices(range(n + 1, size), k=rng.randint(1, 3)) if n + 1 < size else []:
            lines.append(rng.choice(VALUE_USES).replace("M", f'"m{target}"'))
        pasted = ['require("helper")', 'require("other") debug.log(other)']
        lines += rng.choices(pasted, k=rng.randrange(3))
        lines += ["if z == 2 then return 0 end"] * (n > 0 and rng.random() < 0.2)
        rng.shuffle(lines)
        ending = [f"return {n}"] if n else [RUN_LATER]
        files[f"m{n}" if n else "main"] = rng.choice(" \n").join([*lines, *ending])
    files["main"] = "later = {} " + files["main"]
    return Program(files, logs_in_lua(files["main"], files))


PAGE_USES = [
    "later[#later + 1] = function()\nlocal x = 5\nrequire(M)\nend",
    "later[#later + 1] = function()\nif y then\nrequire(M)\nend\ndebug.log(x or 0)\nend",
    "local function f(z)\nrequire(M)\nend\ndebug.log(f(1) or 0) debug.log(f() or 0)",
    "local function f()\nfor z = 1, 2 do\nrequire(M)\nend\nend\ndebug.log(f() or 0)",
]


def pastes(rng):
    """Statements alone, with cycles. Pages are required only in functions, and may return."""
    numbers, files = count(1), {}

    def write(name, is_page):
        files[name] = ""
        lines = []
        for _ in range(rng.randint(1, 3)):
            lines += variables(rng, numbers)
            if is_page and rng.random() < 0.3:
                lines.append(f"if (y or 0) % 2 == 1 then return {next(numbers)} end")
            in_function = rng.random() < 0.4
            wants_page = in_function or is_page
            target = f"{'page' if wants_page else 'file'}{rng.randrange(4)}"
            if rng.random() < 0.2:  # any file so far, those still being pasted included
                target = rng.choice([each for each in files if wants_page or "page" not in each])
            if target == name == "main":
                continue
            if target not in files:
                # What is pasted into the middle of a block cannot end with a `return`.
                write(target, wants_page)
                files[target] += f"\nreturn {next(numbers)}" * (in_function and rng.random() < 0.4)
            use = rng.choice(PAGE_USES) if in_function else "require(M)"
            lines.append(use.replace("M", f'"{target}"'))
        files[name] = "\n".join(lines)

    write("main", is_page=False)
    files["main"] = f"later = {{}}\n{files['main']}\n{RUN_LATER}"

    text, seen = files["main"], {"main"}
    while found := re.search(r'require\("(\w+)"\)', text):
        pasted = "" if found[1] in seen else files[found[1]]
        text = text[: found.start()] + pasted + text[found.end() :]
        seen.add(found[1])
    return Program(files, logs_in_lua(text, {}))


def statement_sections(rng):
    """Sections of statements, nested and over two files, that mention one another."""
    labels = count()

    def block(depth):
        lines = []
        for _ in range(rng.randint(1, 4)):
            label = next(labels)
            if depth < 3 and rng.random() < 0.6:
                start = f"---@section s{rng.randrange(8)} {rng.choice([1, 1, 2])} L{label}"
                lines += [start, *block(depth + 1), f"---@endsection L{label}"]
            else:
                lines.append(f"debug.log(s{rng.randrange(8)} or {label}) -- s{rng.randrange(8)}")
        return lines

    library, main = block(0), block(0)
    lines = library + main
    while True:
        starts = ((n, line.split()) for n, line in enumerate(lines) if "@section" in line)
        for start, (_, name, needed, label) in starts:
            rest = lines[:start] + lines[lines.index(f"---@endsection {label}") + 1 :]
            if sum(f"({name} " in line for line in rest) < int(needed):
                lines = rest
                break
        else:
            files = {
                "main": "\n".join(['require("library")', *main]),
                "library": "\n".join(library),
            }
            return Program(files, logs_in_lua("\n".join(lines), {}))


CLASSES = """
function copy(from, to) for k, v in pairs(from) do to[k] = to[k] or v end return to end
function deep(from)
    if type(from) ~= "table" then return from end
    local to = {} for k, v in pairs(from) do to[k] = deep(v) end return to
end
function same(...) return ... end
function each(list) local i = 0 return function() i = i + 1 return list[i] end end
Wanted = {
    get = function(self, value) return value end;
    ---@section run1
    run1 = function() debug.log("ran") end;
    ---@endsection
}
Spare = {
    new = function(class) return copy(class, {}) end;
    ---@section idle
    idle = function() debug.log("idle") end;
    ---@endsection
}
spare = {Spare.new}
for i = 1, #spare do spare[i](Spare) end
"""
# Each of these gives X, a table or a function, by a way that the linker has to follow.
CARRIERS = [
    "same(X)",
    "(X or nil)",
    "(1 and X)",
    "({X})[1]",
    "({k = X}).k",
    "({k = X})['k' .. '']",
    "Wanted:get(X)",
    "table.unpack({X})",
    "table.remove({X})",
    "table.pack(1, X)[2]",
    "table.move({X}, 1, 1, 1, {})[1]",
    "copy({k = X}, {}).k",
    "deep({k = X}).k",
    "(function(a, b) return b end)(same(1, X))",
    "(function(...) local _, b = ... return b end)(1, X)",
    "(function() held = X end)() or held",
    "(function(t) table.insert(t, X) return t[#t] end)({})",
    "(function(t) for _, v in ipairs(t) do return v end end)({X})",
    "(function(t) for _, v in next, t do return v end end)({k = X})",
    "(function(t) for k in pairs(t) do return k end end)({[X] = true})",
    "(function(t) for v in each(t) do return v end end)({X})",
    "(function(t) local _, v = next(t) return v end)({k = X})",
    "(function(t) table.sort(t, function(a) held = a end) return held end)({X, X})",
]
LOOKUPS = [
    "(X)['run' .. 1]",
    "(function(t) for k, v in pairs(t) do if #k == 4 then return v end end end)(X)",
    "(function(t) for k in pairs(t) do if #k == 4 then return t[k] end end end)(X)",
]


def computed_keys(rng):
    """A method in a section, which the script calls without ever naming it."""
    steps = [
        *rng.choices(CARRIERS, k=rng.randint(0, 3)),
        rng.choice(LOOKUPS),
        *rng.choices(CARRIERS, k=rng.randint(0, 3)),
    ]
    lines = ['require("classes")', "local v0 = Wanted"]
    lines += (f"local v{n + 1} = {step.replace('X', f'v{n}')}" for n, step in enumerate(steps))
    main = "\n".join([*lines, f"v{len(steps)}()"])
    expected = logs_in_lua(main, {"classes": CLASSES})
    assert expected == ["ran"]
    # Calls of one function are not told apart, so through `copy` either class may seem to come.
    return Program({"main": main, "classes": CLASSES}, expected, "" if "copy" in main else "idle")


KINDS = (modules, pastes, statement_sections, computed_keys)


def fault_in(kind, seed, folder):
    """How the linker's program differs from the judge's, with its files; "" if it does not."""
    program = kind(random.Random(seed))
    for name, text in program.files.items():
        (folder / f"{name}.lua").write_bytes(text.encode())
    try:
        source = load_source(folder / "main.lua")
        logs = Sandbox(source).logs
    except Exception as error:
        fault = str(error)
    else:
        if logs != program.expected:
            fault = f"it logs {logs}, not {program.expected}"
        elif program.absent and program.absent.encode() in source.text:
            fault = f"'{program.absent}' was kept"
        else:
            return ""
    listing = "".join(f"\n-- {name}.lua\n{text}" for name, text in program.files.items())
    return f"{kind.__name__}, seed {seed}: {fault}{listing}"
