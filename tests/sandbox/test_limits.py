"""What a script cannot reach, and how one that would never end is stopped."""

import pytest
from lupa.lua53 import LuaRuntime

from stormgen.base.errors import StormgenError
from stormgen.sandbox import RunawayError, Sandbox, check_syntax, runtime

# Goes through every value that a script can get hold of without calling anything.
KINDS = """
local seen = {} kinds = {}
local function visit(value)
  kinds[type(value)] = true
  if type(value) == "table" and not seen[value] then
    seen[value] = true
    for key, item in pairs(value) do visit(key) visit(item) end
  end
end
visit(_ENV)
function httpReply(...) visit({...}) end
function onDraw() visit({screen.getWidth(), property.getText("a"), pairs({a = 1})}) end
"""


@pytest.fixture
def short_limits(monkeypatch):
    monkeypatch.setattr(runtime, "STEP_LIMIT", 2_000_000)
    monkeypatch.setattr(runtime, "MEMORY_LIMIT", 8 << 20)
    monkeypatch.setattr(runtime, "CALL_LIMIT", 1000)


def test_a_script_holds_no_python_object_file_or_coroutine():
    sandbox = Sandbox(KINDS, {"a": "text"})
    sandbox.draw()
    sandbox.reply(80, "/", "body")
    assert set(sandbox.variable("kinds")) == {"table", "function", "string", "number", "boolean"}


def test_string_methods_are_the_scripts_own_and_the_host_does_not_use_them():
    sandbox = Sandbox(
        "function string.twice(s) return s .. s end x = ('a'):twice()\n"
        "for name in pairs(string) do string[name] = nil end\n"
        "function onTick() y = ('').rep z = tostring({}) output.setNumber(33, 0) end"
    )
    sandbox.tick()
    assert [sandbox.variable(name) for name in "xyz"] == ["aa", None, "table: 0x00000001"]
    assert sandbox.faults[0].kind == "channel"
    assert Sandbox("x = ('a'):rep(2)").variable("x") == "aa"


def test_bytecode_is_not_run():
    dump = LuaRuntime(encoding=None).eval("string.dump(function() x = 1 end)")
    with pytest.raises(StormgenError, match="not Lua source text"):
        Sandbox(dump)


def test_a_request_is_only_recorded():
    sandbox = Sandbox("async.httpGet(1, '/a') function httpReply() x = 1 end")
    sandbox.tick(times=3)
    assert (sandbox.requests, sandbox.variable("x")) == ([(1, "/a")], None)


@pytest.mark.parametrize(
    ("body", "runaway"),
    [
        ("while true do end", "time"),
        ("::again:: goto again", "time"),
        ("local function f() return f() end f()", "time"),
        ("while true do input.getNumber(1) end", "time"),
        ("x = ('a'):rep(200):find(('a*'):rep(20) .. 'b')", "time"),
        ("x = ('a'):rep(40):match(('a?'):rep(40) .. ('a'):rep(40))", "time"),
        ("x = ('a'):rep(1e5):gsub('.-.-b', '')", "time"),
        ("for _ in ('a'):rep(1e5):gmatch('a*b') do end", "time"),
        ("x = ('('):rep(1e6):find('%b()')", "time"),
        ("x = (''):rep(1e15)", "time"),
        ("table.move({}, 1, 1e15, 2)", "time"),
        ("local t = {} while true do t[#t + 1] = {} end", "memory"),
        ("local s = 'x' while true do s = s .. s end", "memory"),
        ("x = ('x'):rep(1e9)", "memory"),
        ("local function f() return 1 + f() end f()", "recursion"),
        ("local function f() ('a'):gsub('.', f) end f()", "recursion"),
        ("while true do debug.log(1) end", "calls"),
    ],
)
def test_a_runaway_is_stopped_and_named(short_limits, body, runaway):
    sandbox = Sandbox(f"function onTick()\n{body}\nend")
    with pytest.raises(RunawayError) as caught:
        sandbox.tick()
    assert (caught.value.runaway, caught.value.place.line) == (runaway, 2)
    assert caught.value.message.startswith("onTick ") and caught.value.hint


@pytest.mark.parametrize(
    "loop",
    [
        "while true do s:upper() end",
        "while true do x = s .. s end",
        "local other = s:sub(2) .. 'x' while s == other do end",
        "while true do s:find('y', 1, true) end",
        "local t = {s:byte(1, -1)} while true do table.unpack(t) end",
    ],
)
def test_slow_instructions_count_for_more(short_limits, loop):
    counted = Sandbox(
        f"s = ('x'):rep(1e5) n = 0 function onTick() local s = s {loop[:-3]} n = n + 1 end end"
    )
    with pytest.raises(RunawayError, match="onTick runs for too long"):
        counted.tick()
    assert counted.variable("n") < 50_000  # the instructions alone would allow far more


def test_the_limits_are_for_one_callback_and_for_what_is_kept(short_limits):
    sandbox = Sandbox("function onTick() for i = 1, 5e5 do end x = ('x'):rep(2e6) end")
    sandbox.tick(times=10)
    assert sandbox.steps == pytest.approx(5e6, rel=0.1)


@pytest.mark.parametrize(
    "search",
    [
        "s:find('(%d+)%s*,%s*(%a+)$')",
        "s:match('^(.-)(%d+), (.-)end')",
        "s:gsub('%f[%w](%w+)%s*=%s*(%b())', '%2%1')",
        "s:gsub('(%a)%a-%1', '<%0>', 7)",
        "s:gmatch('([^,]*),?([^,]*)')()",
        "s:find(('ab = (c), '):rep(9) .. '12', 1, true)",
    ],
)
def test_long_searches_that_end_give_what_lua_gives(search):
    script = f"local s = ('ab = (c), '):rep(300) .. '12, end' x = table.concat({{{search}}}, '|')"
    assert Sandbox(script).variable("x") == LuaRuntime().execute(script + " return x")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x = 1\ny = = 2", "script:2: unexpected symbol near '='\n    y = = 2\n        ^"),
        ("if x != 1 then end", "~="),
        ("x =\u30001", "full-width space"),
        ("function f()\nif x then\nend\n\n", "script:3: 'end' expected (to close 'function' at"),
        ("do " * 300 + "end " * 300, "nested too deeply"),
    ],
    ids=["caret", "not equal", "wide space", "unclosed", "nesting"],
)
def test_a_syntax_error_says_where_and_why(text, expected):
    with pytest.raises(StormgenError) as caught:
        check_syntax(text)
    assert expected in str(caught.value)
