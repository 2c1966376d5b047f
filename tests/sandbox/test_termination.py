"""Only a script that cannot run away goes uncounted."""

import pytest

from stormgen.sandbox import RunawayError, SandboxBatch, runtime
from stormgen.sandbox.termination import always_terminates

DOUBLING = "function f0() end " + " ".join(
    f"function f{n + 1}() f{n}() f{n}() end" for n in range(40)
)


@pytest.mark.parametrize(
    "script",
    [
        "get = input.getNumber function onTick() output.setNumber(1, math.cos(get(1))) end",
        "p = function(p) return p.x end function onTick() for i = 0, 6, 2 do p{x = i} end end",
        "local function f() return property.getNumber('N') end x = f() + f()",
        "g = math c = g.cos g = function(x) return c(x) end y = function() return g(1) end y = y()",
        "V = {} function V.half(x) return x / 2 end function onTick() V.half(V.half(1)) end",
    ],
)
def test_plain_arithmetic_terminates(script):
    assert always_terminates(script.encode())


@pytest.mark.parametrize(
    "script",
    [
        "while x do end",
        "repeat until x > 1",
        "::again:: goto again",
        "for _ in math.random do end",
        "for i = 1, x do end",
        "for i = 2, 1, 0 do end",
        "for i = 1, 2, 1e-9 do end",
        "for i = 0x7ffffffffffffffe, 0x7fffffffffffffff do end",
        "for i = 1, 999 do for j = 1, 999 do end end",
        "function f() for i = 1, 999 do end end for j = 1, 999 do f() end",
        "local function f() return f() end f()",
        "function f() end function g() f() end function f() g() end",
        "function f() g() end g = f",
        "function f(g) g(g) end f(f)",
        "function f() (y or f)() end",
        "t = {} function t.f() t.f() end t.f()",
        "function f() return function() g() end end g = f()",
        "function f() _ENV.f() end",
        "function f() t.f() end t = _ENV",
        "t = {} function f(_ENV, u) function g() u.g() end end f(t, t) t.g()",
        "s = s .. s",
        "s = ('x'):rep(1e7)",
        "s = ('x')[property.getText('a')](s, 1e7)",
        "table.unpack(t)",
        "x = = 1",
        pytest.param(DOUBLING, id="doubling"),
        pytest.param("if x then " + "elseif x then " * 2000 + "end", id="deep"),
    ],
)
def test_anything_in_doubt_is_not(script):
    given = "x, s, t = property.getNumber('x'), 's', {}"
    calls = "function onTick() (f40 or g or f)() end"  # what nothing calls cannot run away
    assert not always_terminates(f"{given} {script} {calls}".encode())


def test_an_uncounted_script_still_has_its_errors_placed_and_its_memory_limited(monkeypatch):
    batch = SandboxBatch("function onTick()\nx = y + 1 end", 1, inputs=[])
    batch.tick(b"")
    assert batch.errors[0].place.line == 2

    monkeypatch.setattr(runtime, "MEMORY_LIMIT", 2 << 20)
    script = "function onTick() for i = 1, 999 do t = {t} end end"
    assert always_terminates(script.encode())
    batch = SandboxBatch(script, 2, inputs=[])
    with pytest.raises(RunawayError, match="MB of memory"):
        for _ in range(100):
            batch.tick(b"")
