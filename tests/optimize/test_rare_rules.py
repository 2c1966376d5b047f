"""Rules of Lua that few scripts meet, and things about the game that are not sure.

Each script must do what its source does, whichever pass is left out. The sandbox cannot judge
these: it models one guess at each weak fact, and hides the sign of a NaN.
"""

import pytest

from stormgen.optimize import optimize
from stormgen.sandbox import Sandbox
from tests.optimize.test_safety import PRELUDE, results_of
from tests.programs.strict_game import difference

REPLACED = "local t = {1, 2, k = 3} function f() old, t = t, {5, 6, k = 7} return 1 end "
FILLED = "t = {} t[1] = 1 t[2] = 2 t[3] = 3 "
HOLES = "1, " + "nil, " * 15


def tick(body):
    return f"function onTick() {body} end"


LATE_READS = {
    "in parentheses": REPLACED + tick("log((t)[f()]) t = {0} log((true and t)[f()]) log(t[f()])"),
    "of a store": REPLACED + tick("(t).k = f() log(old.k) t.k = f() log(old.k)"),
    "in a copied function": REPLACED
    + "function g() return t[f()] end "
    + tick("t = {n(1)} log(g()) t = {n(2)} log(g())"),
    "in an assignment of two": REPLACED + tick("t.k, y = 0, f() log(old.k) log(t.k + y)"),
    "by table.insert": REPLACED + tick("log(t[f()]) table.insert(t, f()) log(#old) log(#t)"),
    "in two like branches": tick("""local x, y = n(1), n(2)
        local function f() x, y = x + 1, y + 5 return 2 end
        if b(1) then z = x + f() else z = y + f() end log(z)"""),
    "once an upvalue is a local": tick("""local x = n(1) local function f() x = x + 1 return 2 end
        log(x + f()) log((function() return x + f() end)()) log(x .. f())"""),
    "of globals that become upvalues": "t = {1} function f() t = {n(1)} return 1 end "
    + tick("log(t[f()]) log(t[f()]) t[1] = f() log(t[1]) log(_ENV[b(1) and 1])"),
    "of _ENV": "local game, log = _ENV, log local function f() _ENV = {} return 4 end "
    + tick("x = f() log(x) log(game.x) _ENV = game"),
}
VARARGS = {
    "in a repeated formula": "function f(...) "
    + "".join(f"log(math.max(-1, math.min(n({i}), (...) + 1)) * 100 + 17) " for i in range(1, 9))
    + "end "
    + tick("f(1) f(2, 3)"),
    "in a setting": "function g() log(c) end function f(...) c = (...) + 1 g() g() g() end "
    + tick("f(1) f(2, 3)"),
}
LABELS = {
    "after two returns": """function f(x) if x then goto one end do return 1 end ::one::
        if b(2) then goto two end do return 2 end ::two:: local z = n(1) log(z) return z end """
    + tick("log(f(b(1)))"),
    "before a return": """function f() local i = 0 goto go ::out:: do return i end
        ::go:: i = i + 1 if i > 2 then goto out end goto go end """
    + tick("log(f())"),
}
HOLES_IN_LISTS = {
    "unpack": FILLED + tick("t[2] = b(1) or nil log(table.pack(table.unpack(t)).n)"),
    "concat": FILLED + tick("t[2] = b(1) and 2 or nil log(table.concat(t))"),
    "table.remove": FILLED + tick("t[2] = b(1) or nil log(table.remove(t))"),
    "a store after removals": "t = {1, 2} t[3] = 3 "
    + tick("for _ = 1, 3 do table.remove(t) end t[2] = 2 log(#t)"),
    "table.move": FILLED + tick("table.move({}, 1, 1, 2, t) log(#t)"),
    "unread fields": tick("local t = {1, 2, p = 1, q = 2, r = 3} t[4] = 2 log(#t)"),
    "a long list that ends in a name": tick(f"local x = n(1) log(#{{{HOLES} x}})"),
    "a long list that ends in a call": "function f() return 5 end "
    + tick(f"log(#{{{HOLES} f()}})"),
    "a long list of arguments": "function f(...) return #{...} end " + tick(f"log(f({HOLES} 2))"),
}
NANS = {
    shown: tick(f"local x = n(1) / n(2) local y = math.abs(x) y = y * (x / 3) log({shown})")
    for shown in ("y", "y .. ''", "tostring(-y + x)", "table.concat{y}", "('%g'):format(y * -1)")
}
WEAK_FACTS = {
    "a stand-in for an unknown function": """screen.drawPoint = screen.drawPoint or log
        function onDraw() screen.drawPoint(1) end""",
    "unusual arguments": tick("local unused = n(1, 2) log(b() or 3) log(input:getBool(1))"),
    "values for setBool": tick("""if b(1) then on = true end if b(2) then on = false end
        output.setBool(1, on) output.setBool(2, on ~= nil) output.setBool(3, not not on)"""),
}
SCRIPTS = LATE_READS | VARARGS | LABELS | HOLES_IN_LISTS | NANS | WEAK_FACTS


@pytest.mark.parametrize("name", SCRIPTS)
def test_behaviour_is_kept(name):
    source = PRELUDE + SCRIPTS[name]
    for text in results_of(source):
        assert difference(source, text) is None, text


@pytest.mark.parametrize(
    ("game", "script", "logged"),
    [
        ("function beep() return 'x' end", "debug.log(beep and beep() or 'none')", ["x"]),
        ("utf8 = {word = 'x'}", "debug.log(utf8 and utf8.word)", ["x"]),
        ("function math.pow() return 'x' end", "debug.log((math.pow or type)(1))", ["x"]),
        ("function property.getText() end", "debug.log(property.getText('A') or 'x')", ["x"]),
        ("property.getBool = tonumber", "debug.log(property.getBool'A' == false or 'x')", ["x"]),
        ("property.getNumber = string.len", "debug.log(property.getNumber'A' / 1 .. '')", ["1.0"]),
        ("function input.getNumber() end", "debug.log(input.getNumber(1) or 'x')", ["x"]),
        (
            "function map.fill(t) t.inner.word = t.first end",
            "t = {first = 'x', inner = {word = 'y'}} map.fill(t) debug.log(t.inner.word)",
            ["x"],
        ),
        (
            "function async.later(f) onDraw = f end",
            "word = 'x' async.later(function() debug.log(word) end) word = 'y'",
            ["y"],
        ),
    ],
)
def test_the_result_works_in_a_game_that_differs_where_we_are_unsure(game, script, logged):
    sandbox = Sandbox(f"{game}\n{optimize(script.encode()).text}")
    sandbox.draw()
    assert [call.args[0] for call in sandbox.calls] == logged


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("if print then print(1) end", ""),
        ("function math.double(x) return x * 2 end debug.log(math.double(4))", "debug.log(8)"),
        (FILLED + "table.remove(t) debug.log(#t)", "g={1,2,3}table.remove(g)debug.log(#g)"),
    ],
)
def test_what_is_sure_is_still_used(source, text):
    assert optimize(source.encode()).text == text
