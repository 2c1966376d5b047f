"""Random webs of modules, joined, against the same files loaded by Lua's own `require`."""

import random

from lupa.lua53 import LuaRuntime

from stormgen.linker.require import load_source
from stormgen.sandbox import Sandbox

USES = [
    "require(M)",
    "do require(M) end",
    "local v = require(M) debug.log(v)",
    "v2 = require(M) or require(M)",
    "debug.log(require(M))",
    "if false then require(M) end",
    "if true then debug.log(require(M)) end",
    "debug.log(1 or require(M))",
    "local function never() return require(M) end",
    "later[#later + 1] = function() require(M) end",
    "later[#later + 1] = function() debug.log(require(M)) end",
    "for i = 1, 2 do debug.log(require(M)) end",
]
ENDINGS = ["", "return N", "return N;", "if later then return N end debug.log(0)"]


def web(rng, count):
    """Each file's text. A file requires only later ones, and the first is the script."""
    texts = []
    for n in range(count):
        targets = rng.choices(range(n + 1, count), k=rng.randint(1, 3)) if n + 1 < count else []
        lines = [rng.choice(USES).replace("M", f'"m{target}"') for target in targets]
        lines.insert(rng.randint(0, len(lines)), f'debug.log("m{n} runs")')
        ending = rng.choice(ENDINGS).replace("N", str(n))
        if n == 0:
            lines, ending = ["later = {}", *lines], "for _, f in ipairs(later) do f() end"
        texts.append(rng.choice([" ", "\n"]).join([*lines, ending]))
    return texts


def test_modules_run_in_the_order_and_give_the_values_that_they_do_in_lua(tmp_path):
    for seed in range(150):
        texts = web(random.Random(seed), 5)
        lua, expected = LuaRuntime(), []
        lua.globals().debug.log = expected.append
        for n, text in enumerate(texts):
            (tmp_path / f"m{n}.lua").write_bytes(text.encode())
            lua.globals().package.preload[f"m{n}"] = lua.compile(text)
        lua.execute(texts[0])
        assert Sandbox(load_source(tmp_path / "m0.lua")).logs == expected, texts
