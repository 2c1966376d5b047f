"""Scripts that tempt a pass into a wrong rewrite. Each must behave as it did, whichever other pass
is left out. `n` and `b` read inputs, and `log` shows a value exactly."""

import pytest

from stormgen.optimize import optimize
from stormgen.verify.side_by_side import compare

PRELUDE = "n, b, log = input.getNumber, input.getBool, debug.log\n"

IN_A_TICK = {
    "a local that is read late": """local a = n(1) local function f() a = a + 1 return 2 end
        log(a + f()) log(f() + a)""",
    "a local that was read in time": """local a = n(1) local function f() a = a + 1 return 2 end
        log(a + f()) log((nil or a) * f()) log((never or a) * f()) log(a * 1 * f())
        log(- -a - f()) log(b(1) and (function() return a end)() + f())""",
    "a closure for each turn": """local fs = {} for i = 1, 3 do local x = n(i)
        fs[i] = function() x = x + 1 return x end end log(fs[1]()) log(fs[1]()) log(fs[2]())""",
    "a local across recursion": """local function f(k) if k == 0 then return 0 end
        local x = k * n(1) local y = f(k - 1) return x + y * 2 end log(f(3))""",
    "closures that capture": """local function make(x) return function() return x end end
        log(make(1) == make(1))""",
    "a swap": "local x, y = n(1), n(2) for i = 1, 3 do x, y = y, x + y end log(x) log(y)",
    "one target twice": "local x x, x = n(1), n(2) log(x)",
    "negative zero": "local x = -n(1) log(x + 0) log(x - 0) log(0 - x) log(x * 0) log(x + -0)",
    "subtypes": """local i = b(1) and 3 or 4.0 log(i * 1) log(i * 1.0) log(i / 1) log(i * 1000)
        log(i // 1) log(i / 0.5) log(i + 0.0)""",
    "a float with no integer": "log(n(1) | 0)",
    "a numeric string": 'local s = b(1) and "10" or 3 log(s * 1) log(s + 0) log(s .. "")',
    "NaN in a comparison": """local x = n(1) / n(2) log(not (x < 1)) log(x == x)
        if x > 1 then x = 1 end log(x)""",
    "a false choice": "local x if b(1) then x = b(2) else x = 5 end log(x)",
    "a choice of two outputs": """local x = n(1) > 0 and 1 or nil
        if x then output.setBool(3, b(1)) else output.setNumber(3, b(1)) end""",
    "nil against false": "local x = b(1) or nil if b(2) then x = false end log(x == nil)",
    "a flag that is shown": "if b(1) then on = true end output.setBool(1, on) log(tostring(on))",
    "a toggle that starts nil": "if b(1) then on = not on end log(on)",
    "an unused value that raises": "if not b(1) then local unused = never + 1 end",
    "an error before an output": """local x = (b(1) or 1) + 1 output.setNumber(1, 5)
        output.setNumber(2, x)""",
    "an error that a branch avoids": """local x = b(1) and n(1) or nil
        if x then log(x * 100 + 7) end if x and b(2) then log(x * 100 + 7) end""",
    "no value at all": """local function f() if b(1) then return 1 end end
        output.setNumber(1, f()) output.setNumber(2, (f())) log(#{f()})""",
    "two values": """local function f() return n(1), n(2) end
        output.setNumber(1, f()) output.setNumber(2, (f())) log(({f(), f()})[3])""",
    "a callback of gsub": """local k = 0 local was = k
        string.gsub("abc", ".", function() k = k + 1 end) log(k .. was)""",
    "two equal tables": """local p, q = {0, 0, 0, 0}, {0, 0, 0, 0} q[n(1) > 0 and 1 or 2] = 5
        log(p[b(1) and 1 or 2]) log(q[b(1) and 1 or 2])""",
    "two equal tables compared": """local p, q = {1, 2, 3}, {1, 2, 3}
        log((b(1) and p) == (b(2) and q)) log(p[#q])""",
    "an alias of a record": "local p = {x = n(1)} local q = p q.x = q.x + 1 log(p.x)",
    "keys that are listed": "for key in pairs({speed = n(1), height = 2}) do log(key) end",
    "a computed key": 'local t = {up = 1, down = 2} log(t[b(1) and "up" or "down"] + t.up)',
    "a list with a hole": "local t = {} t[1] = n(1) t[2] = nil t[3] = 4 log(#t)",
    "an argument that the body changes": """total = n(1)
        local function f(x) total = total + 1 log(x) log(total) end f(total) f(total) f(total)""",
    "a return from a loop": """local function f() for i = 1, 3 do if b(i) then return i end end end
        log(f())""",
    "random numbers": "local unused, x = math.random(), math.random() log(math.random() - x)",
}

WHOLE = {
    "a draw before the first tick": """function onTick() x = n(1) end
        function onDraw() log(x) end""",
    "an input kept for a later tick": """function onTick()
        if not ready then ready = true first = n(1) end log(first) end""",
    "a value that only a flag vouches for": """function onTick()
        if b(1) and not ready then size = n(1) ready = true end
        if ready then log(size * 100 + 7) log(size * 100 + 7) end
        if b(2) then log(size * 100 + 7) end end""",
    "a flag that is set too early": """function onTick()
        if not ready then ready = true if b(1) then size = 8 end end
        if ready then log(size) end end""",
    "a flag that the top level sets": """ready = property.getBool("Ready") size = 1
        function onTick() if not ready then size = 8 ready = true end log(size) end""",
    "an input read while drawing": "function onDraw() local unused = n(1) end",
    "a replaced library function": """function onTick() log(math.abs(-2)) log(math.abs(-3))
        math.abs = math.floor end""",
    "a library's name reused": "function onTick() log(type) type = n(1) end",
    "a callback that replaces itself": """function onTick() log(1)
        onTick = function() log(2) end end""",
    "globals by computed names": """speed, height = 1, 2 function onTick() local x = n(1)
        log(_ENV[b(1) and "speed" or "height"] * x + x) log(_ENV[b(2) and "g" or "h"]) end""",
    "every global listed": """function onTick() local count, x = 0, n(1)
        for _ in pairs(_ENV) do count = count + 1 end log(count * x + x) end""",
    "copies of a function that another was inlined in": """local gear = {ratio = ({x = 1}).x}
        function gear.apply(speed) return gear.ratio * speed end
        local total = function(x) return gear.apply(x) end
        function sum(x, y) local part = {x = total(y, y), y = x} return y - x + part.x end
        t = {gain = total(1), inner = {x = sum(1, 1), y = sum(1, 1000)}}
        local gain = t.gain if false then else debug.log(gain) end""",
    "a local environment": """function onTick() local show, x = log, n(1)
        do local _ENV = {y = x} y = y * 2 z = y show(z) end show(z) end""",
}

SCRIPTS = {name: f"function onTick() {body} end" for name, body in IN_A_TICK.items()} | WHOLE


def results_of(source):
    """With every pass, and with each one that it uses left out."""
    whole = optimize(source.encode())
    lacking_one = [optimize(source.encode(), frozenset([each])).text for each in whole.used]
    return list(dict.fromkeys([whole.text, *lacking_one]))


@pytest.mark.parametrize("name", SCRIPTS)
def test_behaviour_is_kept(name):
    source = PRELUDE + SCRIPTS[name]
    for text in results_of(source):
        assert compare(source, text, effort=0.1).difference is None, text
