from pathlib import Path

import pytest

from stormgen.linker.require import load_source
from tests.lint.helpers import brief, in_rare_branch, read
from tests.projects import write

CASES = Path(__file__).parents[1] / "cases"

# Code for a branch of onTick: the rule, and words of the message or the fix.
FAULTS = [
    ("print(1)", "missing-function", "debug.log"),
    ("x = math.atan2(1, 2)", "missing-function", "math.atan(y, x)"),
    ("x = math.pow(1, 2)", "missing-function", "x ^ y"),
    ("x = math['atan2'](1, 2)", "missing-function", "math.atan2"),
    ("local m = math x = m.atan2(1, 2)", "missing-function", "math.atan2"),
    ("m, s = math, screen a = m.atan2 x = a(1, 2)", "missing-function", "here named 'a'"),
    ("local say = print say(1)", "missing-function", "'print'"),
    ("local kit = {say = print} kit.say(1)", "missing-function", "'print'"),
    ("local function use(f) f(1) end use(print)", "missing-function", "'print'"),
    ("local pcall = pcall pcall(onTick)", "missing-function", "'pcall'"),
    ("local f = print or error f(1)", "missing-function", "'error'"),
    ("local clock = os.clock", "missing-function", "count ticks"),
    ("_G.x = 1", "missing-function", "_ENV"),
    ("_ENV.print(1)", "missing-function", "'print'"),
    ("x = table.maxn({})", "missing-function", "#t"),
    ("x = unpack({})", "missing-function", "table.unpack"),
    ("x = ('a,b'):split(',')", "missing-function", "string.split"),
    ("x = math.PI * 2", "missing-function", "'math.pi'"),
    ("output.setnumber(1, 1)", "missing-function", "'output.setNumber'"),
    ("x = output.getNumber(1)", "missing-function", "'input.getNumber'"),
    ("x = input.getBoolean(1)", "missing-function", "'input.getBool'"),
    ("speed = 1 x = speeed * 2", "undefined-global", "'speed'"),
    ("target = {} x = traget.x", "undefined-global", "'target'"),
    ("state.x = 1", "undefined-global", "indexing"),
    ("function clamp() end clmap()", "undefined-global", "'clamp'"),
    ("x = sin(1)", "undefined-global", "'math.sin'"),
    ("x = 'a' .. label", "undefined-global", "concatenation"),
    ("x = 1 < limit", "undefined-global", "comparison"),
    ("x = #list", "undefined-global", "length"),
    ("x = -gain", "undefined-global", "arithmetic"),
    ("for i = 1, count do end", "undefined-global", "loop"),
    ("for _ in pairs(list) do end", "undefined-global", "pairs"),
    ("x = math.abs(offset)", "undefined-global", "math.abs"),
    ("x = late + 1 local late = 2", "undefined-global", "not in scope"),
    ("x = math.max(0, offset)", "undefined-global", "math.max"),
    ("t = {} t[key] = 1", "undefined-global", "key"),
    ("count = count + 1", "undefined-global", "`count = 0`"),
    ("mean = (mean * 9 + 1) / 10", "undefined-global", "first value"),
    ("screen.drawClear()", "wrong-callback", "outside onDraw"),
    ("local s = screen x = s.getWidth()", "wrong-callback", "screen.getWidth"),
    ("output.setNumber(1)", "argument-count", "takes 2 arguments but is given 1"),
    ("output.setNumber(1, 2, 3)", "argument-count", "given 3"),
    ("x = input:getNumber(1)", "argument-count", "colon"),
    ("output.setNumber(1, math.modf(1.5))", "argument-count", "parentheses"),
    ("debug.log(('a'):gsub('a', 'b'))", "argument-count", "parentheses"),
    ("function two() return 1, 2 end output.setNumber(1, two())", "argument-count", "given 3"),
    ("function none() end output.setNumber(1, none())", "argument-count", "given 1"),
    ("debug.log(1, 2, table.unpack({}))", "argument-count", "2 or more"),
    ("output.setNumber(0, 1)", "channel-range", "channel 0"),
    ("x = input.getBool(33)", "channel-range", "channel 33"),
    ("x = input.getNumber(-1)", "channel-range", "channel -1"),
    ("local BASE = 30 output.setBool(BASE + 4, true)", "channel-range", "channel 34"),
    ("local CH = {fuel = 40} output.setNumber(CH.fuel, 1)", "channel-range", "channel 40"),
    ("for i = 0, 31 do output.setNumber(i, 1) end", "channel-range", "channel 0"),
    ("for i = 1, 40, 8 do output.setNumber(i, 1) end", "channel-range", "channel 33"),
    (
        "for i = 0, 8 do for j = 1, 1 do output.setNumber(4 * i + j, 1) end end",
        "channel-range",
        "33",
    ),
    ("function put(c) output.setNumber(c, 1) end put(1) put(35)", "channel-range", "channel 35"),
    ("debug.log('20°')", "non-ascii", "U+00B0"),
    ("t = {['°'] = 1} debug.log((next(t)))", "non-ascii", "U+00B0"),
    ("debug.log([[速度]])", "non-ascii", "U+901F"),
]

# Whole scripts that work in the game.
SOUND = [
    "if print then print(1) end",
    "if print ~= nil then print(1) end",
    "if type(os) == 'table' then os.exit() end",
    "if type(print) ~= 'nil' then print(1) end",
    "x = os and os.clock() or 0",
    "x = (print and ready) and print(1)",
    "function log(x) if not print then return end print(x) end log(1)",
    "if not input then print('on a desktop') end",
    "if screen == nil then dofile('stub.lua') end",
    "if simulator then simulator:setScreen(1) print(1) end",
    "print = print or function() end print(1)",
    "local print = debug.log print(1)",
    "function select(n, ...) return ({...})[n] end x = select(1, 2)",
    "local unpack = unpack or table.unpack x = unpack({1})",
    "local atan2 = math.atan2 or math.atan x = atan2(1, 2)",
    "atan2 = math.atan2 if not atan2 then atan2 = math.atan end x = atan2(1, 2)",
    "math.atan2 = math.atan2 or math.atan x = math.atan2(1, 2)",
    "m = math function m.clamp(x) return x end x = math.clamp(1)",
    "function extend(t) t.clamp = math.min end extend(math) extend({}) x = math.clamp(1)",
    "for k, v in pairs({clamp = math.min}) do math[k] = v end x = math.clamp(1)",
    "function string.trim(s) return s end x = ('a'):trim()",
    "local atan2, unused = math.atan2, print",
    "for k, v in pairs(math) do _ENV[k] = v end x = sin(pi)",
    "_ENV.gain = 2 x = gain * 2",
    "_ENV['pr' .. 'int'] = debug.log print(1)",
    "local _ENV = {print = debug.log} print(1)",
    "function f(print, input) print(input.getNumber(99)) end f(tostring, {getNumber = math.abs})",
    "x = (never or 0) + 1 y = never == nil z = not never",
    "count = (count or 0) + 1 if sum then sum = sum + 1 end",
    "function f(a, b) return b and a + b or a end x = f(1, never)",
    "function f(a) a = a or 0 return a + 1 end x = f(never)",
    "function f(a) if not a then return end return a + 1 end x = f(never) y = f(1)",
    "x = ('%s'):format(never) y = type(print)",
    "x = never function onTick() x = 1 output.setNumber(1, x + 1) end",
    "function onTick() if last then y = last + 1 end last = 1 end",
    "function onTick() output.setBool(1, never) end",
    "get, draw = input.getNumber, screen.drawClear function onTick() get(1) end onDraw = draw",
    "function both(draws) if draws then screen.drawClear() else output.setBool(1, true) end end "
    "function onTick() both(false) end function onDraw() both(true) end",
    "function show() screen.drawClear() end function both(draws) if draws then show() end end "
    "function onTick() both(false) end function onDraw() both(true) end",
    "function each(f) f() end function onTick() each(function() x = input.getBool(1) end) end "
    "function onDraw() each(function() screen.drawClear() end) end",
    "function onTick() later = function() screen.drawClear() end end "
    "function onDraw() if later then later() end end",
    "A = {run = function() screen.drawClear() end} B = {run = function() input.getBool(1) end} "
    "function onTick() B.run() end function onDraw() A.run() end",
    "function onTick() f = input.getNumber f(1) end function onDraw() f = screen.drawClear f() end",
    "function onDraw() screen.setColor(table.unpack({1, 2, 3})) end",
    "function rgb() return 1, 2, 3 end function onDraw() screen.setColor(rgb()) end",
    "function put(...) output.setNumber(...) end function onTick() put(1, 2) end",
    "function onTick() output.setNumber(1, (math.modf(1.5))) end",
    "function onDraw() screen.drawLine(0, 0, map.mapToScreen(0, 0, 1, 32, 32, 5, 5)) end",
    "function f(x) if x > 0 then return 1 end end function onTick() output.setNumber(1, f(1)) end",
    "function onTick() for i = 1, 40 do if i <= 32 then output.setNumber(i, 1) end end end",
    "function onTick() for i = 1, 40 do output.setNumber(i, 1) if i == 32 then break end end end",
    "function onTick() for i = 2, 33, 2 do output.setNumber(i, 1) end end",
    "function onTick() for i = 0, -1 do output.setNumber(i, 1) end end",
    "function onTick() for i = 0, 3 do i = i + 1 output.setNumber(i, 1) end end",
    "function onTick() output.setNumber(32.5, 1) end",
    "c = 0 function onTick() c = 1 output.setNumber(c, 1) end",
    "t = {c = 0} function onTick() t.c = 1 output.setNumber(t.c, 1) end",
    "t = {c = 0} function onTick() for k in pairs(t) do t[k] = 1 end output.setBool(t.c, 1) end",
    "function put(c) if c > 0 then output.setBool(c, 1) end end function onTick() put(0) end",
    "function put(c) c = c + 1 output.setBool(c, 1) end function onTick() put(0) put(1) end",
    "-- 速度\nunused = '°' debug.log('\\xB0')",
]


@pytest.mark.parametrize(("code", "rule", "words"), FAULTS)
def test_a_fault_is_found_in_a_branch_that_never_runs(code, rule, words):
    findings = read(in_rare_branch(code))
    assert brief(findings) == [("error", rule, 2)]
    assert words in f"{findings[0].message} {findings[0].hint}"


@pytest.mark.parametrize("code", SOUND)
def test_a_sound_script_has_no_finding(code):
    assert read(code) == []


def test_the_corner_cases_of_lua_raise_no_false_alarm():
    paths = sorted((CASES / "semantics").glob("*.lua"))
    found = {(path.name, each.rule) for path in paths for each in read(load_source(path))}
    assert found == {("string_escapes.lua", "non-ascii")}


@pytest.mark.parametrize(
    ("definitions", "call"),
    [
        ("function show()", "show()"),
        ("local function show()", "local alias = show alias()"),
        ("function outer() inner() end function inner()", "outer()"),
        ("Hud = {} function Hud.show()", "Hud.show()"),
        ("Hud = {} function Hud:show()", "for _, each in ipairs({Hud}) do each:show() end"),
        ("function each(f) f() end function show()", "each(show) each(type)"),
        ("function onDraw()", "onDraw()"),
    ],
)
def test_the_wrong_callback_is_found_through_helpers(definitions, call):
    findings = read(f"{definitions}\nscreen.drawClear() end\nfunction onTick()\n{call} end")
    assert brief(findings) == [("error", "wrong-callback", 2)]
    assert "onTick calls it through the call at a.lua:4" in findings[0].message


@pytest.mark.parametrize(
    ("code", "caller"),
    [
        ("\nx = input.getNumber(1)", "the top level"),
        ("function httpReply()\noutput.setBool(1, true) end", "httpReply"),
        (
            "function f()\nreturn input.getBool(1) end onTick = f function onDraw() f() end",
            "onDraw",
        ),
    ],
)
def test_input_and_output_belong_to_on_tick(code, caller):
    findings = read(code)
    assert brief(findings) == [("error", "wrong-callback", 2)]
    assert f"outside onTick: {caller} calls" in findings[0].message


@pytest.mark.parametrize(
    "code",
    [
        "DEBUG = false\nif DEBUG then print(1) end",
        "local MODE = 1\nif MODE == 2 then print(1) end",
        "config = {verbose = false}\nif config.verbose then print(1) end",
        "function f(verbose)\nif verbose then print(1) end end f()",
        "function unused()\nprint(1) end",
        "Kit = {} function Kit.unused()\nprint(1) end",
    ],
)
def test_code_that_cannot_run_gets_only_a_warning(code):
    assert brief(read(code)) == [("warning", "missing-function", 2)]


@pytest.mark.parametrize(
    "code",
    [
        "on = false function onTick() on = input.getBool(1)\nif on then print(1) end end",
        "function onTick() if not started then\nprint(1) end started = true end",
        "function onTick() if not get then get = input.getBool\nprint(1) end end",
        "pages = {} function pages.one()\nprint(1) end function onTick() pages['o' .. 'ne']() end",
        "pages = {function()\nprint(1) end} function onTick() pages[1]() end",
        "function onTick() goto last\n::last:: print(1) end",
    ],
)
def test_code_that_may_run_is_not_taken_for_dead(code):
    assert brief(read(code)) == [("error", "missing-function", 2)]


def test_a_library_is_judged_by_the_part_that_is_used(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    library = "function unused() print(1) end\nfunction used()\n  return math.pow(2, 2)\nend"
    write(tmp_path, {"kit/lib.lua": library, "main.lua": 'require("kit.lib")\nx = used()'})
    assert [str(each.place) for each in read(load_source(Path("main.lua")))] == ["kit/lib.lua:3"]


def test_a_nil_that_goes_to_the_game_is_a_warning():
    findings = read("function onTick() speed = 1\noutput.setNumber(1, sped) end")
    assert brief(findings) == [("warning", "undefined-global", 2)]


@pytest.mark.parametrize(
    "code",
    [
        "\nfunction ontick() end",
        "\nlocal function onDraw() end",
        "\nfunction onTick() end\nfunction onTick() end",
    ],
)
def test_a_callback_that_never_runs_is_a_warning(code):
    assert brief(read(code)) == [("warning", "unused-callback", 2)]


def test_a_label_is_checked_only_against_declared_properties():
    code = "get = property.getNumber a = get('Gain')\nb = get('gain')"
    findings = read(code, ["Gain"])
    assert brief(findings) == [("error", "unknown-property", 2)]
    assert "did you mean 'Gain'?" in findings[0].hint
    assert read(code) == []


def test_text_in_another_encoding_is_found():
    assert brief(read("\ndebug.log('速度')".encode("cp932"))) == [("error", "non-ascii", 2)]


@pytest.mark.parametrize("code", ["table.sort({}, print)", "tools = {math.sin, math.atan2}"])
def test_a_missing_function_that_cannot_be_followed_is_a_warning(code):
    assert brief(read(in_rare_branch(code))) == [("warning", "missing-function", 2)]


def test_a_misspelt_argument_is_reported_where_it_is_written():
    helpers = "function square(x) return x * x end function size(a, b) return square(a) + b end"
    findings = read(f"{helpers} speed = 1 y = size(speed, 1)\ny = size(sped, 2)")
    assert brief(findings) == [("error", "undefined-global", 2)]
    assert "'speed'" in findings[0].hint


def test_long_chains_need_no_deep_stack():
    aliases = "".join(f"a{n + 1} = a{n} " for n in range(3000))
    code = f"a0 = print {aliases} x = {' + '.join(['1'] * 3000)}\na3000()"
    assert brief(read(code)) == [("error", "missing-function", 2)]
