import pytest

from stormgen.base.source import Source
from stormgen.linker.require import load_text
from stormgen.linker.unused import remove_unused_sections
from stormgen.sandbox import Sandbox
from stormgen.verify.minify import minify_source


def source(text):
    """`<name` starts a section and `>` ends one, each on a line of its own."""
    lines = text.replace(" | ", "\n").replace("<", "---@section ").replace(">", "---@endsection ")
    return Source.of(lines.encode())


@pytest.mark.parametrize(
    "text",
    [
        "<spare | function spare() return GONE end | > | KEPT = 1 -- spare",
        "<spare | local function spare() spare(GONE) end | > | KEPT = 1",
        "<spare | function a.b:spare() f(GONE) end | > | KEPT = 1",
        "t = { | <spare | spare = function() f(GONE) end; | > | KEPT }",
        "t = { | <spare | spare = 2 * GONE, | > | KEPT }",
        "<a | a = function() b(GONE) end | > | <b | b = function() a(GONE) end | > | KEPT = 1",
        "<a | a = function() KEPT() end | > | <b | b = function() a() end | > | b()",
        "<C 1 CLASS | C = { | <m | m = GONE; | > | } | >CLASS | KEPT.m()",
        "<C 1 CLASS | C = { | <m | m = GONE; | > | <n | n = KEPT; | > | } | >CLASS | C.n()",
        "<a | a = KEPT | > | f('a')",
        "t = {} | <getX | t.getX = KEPT | > | t['get' .. axis]()",
        "<onTick | function onTick() KEPT() end | >",
        "<type | type = KEPT | >",
        "<helpers | function twice() KEPT() end | > | twice()",
        "<vectors | V = {} function V.new() KEPT() end | > | V.new()",
        "<constants | GAIN = KEPT | SPARE = 1 | > | f(2 * GAIN)",
        "<DEBUG | gain = GONE | > | KEPT(2 * (gain or 1))",
        "gain = KEPT | <DEBUG | gain = GONE | > | f(2 * gain)",
        "<DEBUG | input = {GONE} | > | input.getBool(KEPT)",
        "t = { | <setState | addState = function() KEPT() end; | > | } | t:addState()",
        "<a | function a() | > | KEPT() end",
        "<a | a = KEPT",
        "< | a = KEPT | >",
        "<a | function a() | > | KEPT() end | <b | GONE() | >",
        # Statements go too.
        "<a | a = GONE() | > | KEPT()",
        "<a | function a() end | GONE() | > | KEPT()",
        "t = { | <a | a = 1, GONE, | > | KEPT }",
        "<helpers | function twice() GONE() end | > | KEPT()",
        "<DEBUG | GONE() | > | KEPT('DEBUG') | <DEBUG | GONE() | >",
        "<debug | debug.log(GONE) | > | KEPT()",
        "<DEBUG | function onDraw() GONE() end | > | KEPT()",
        "<DEBUG | if GONE then | > | KEPT() | <DEBUG | end | >",
        "<DEBUG | function trace() GONE() end | > | if trace then trace(KEPT) end",
        "function trace() end | <DEBUG | function trace() GONE() end | > | trace(KEPT)",
        "<DEBUG | on = GONE function trace() end | > | if on then trace(KEPT) end",
        "<DEBUG | function input.getBool() return GONE end | > | input.getBool(KEPT)",
        "t = {a = KEPT} | <DEBUG | t.a = GONE | > | f(t[k])",
        "<a | b(GONE) | > | <b | c(GONE) | > | <c | GONE() | > | KEPT()",
        "<a | b(KEPT) | > | <b | a() | >",
        "<a 2 | GONE() | > | a(KEPT)",
        "<EXACT a 2 A | KEPT() | >A | a(a)",
        "<PATTERN cmd%d+ | KEPT() | > | <PATTERN key%d+ | GONE(key1) | > | cmd12(keys)",
        "<PATTERN [a | KEPT() | >",
    ],
)
def test_a_section_goes_unless_the_rest_needs_it(text):
    lean = remove_unused_sections(source(text))
    assert b"KEPT" in lean.text
    assert b"GONE" not in lean.text
    assert lean.text.count(b"\n") == source(text).text.count(b"\n")


COMMANDS = """
t = { | <cmd1 | cmd1 = function() debug.log("ran") end, | > | }
function deep(from)
    if type(from) ~= "table" then return from end
    local to = {}
    for key, value in pairs(from) do to[key] = deep(value) end
    return to
end
function copy(from, to)
    for key, value in pairs(from) do to[key] = to[key] or value end
    return to
end
function t.other() end
key = "cmd" .. 1
"""


@pytest.mark.parametrize(
    "use",
    [
        "t[key]()",
        "local run = t[string.format('cmd%d', 1)] if run then run() end",
        "for _, run in pairs(t) do run() end",
        "for name in pairs(t) do t[name]() end",
        "for _, run in next, t do run() end",
        "local each = pairs for _, run in each(t) do run() end",
        "copy(t, {})[key]()",
        "deep({t})[1][key]()",
        "_ENV['t'][key]()",
        "local out = {} for name, run in pairs(t) do out[name] = run() end",
        "local keys = {} for name in pairs({up = 1}) do keys[name] = t[key] end keys.up()",
        "local list = {} for _, run in pairs(t) do list[#list + 1] = run end list[1]() list[2]()",
        "('x'):gsub('x', t[key])",
        "function onTick() t[key]() end",
    ],
)
def test_a_function_that_can_be_called_through_a_key_stays(use):
    sandbox = Sandbox(remove_unused_sections(source(f"{COMMANDS};{use}")))
    sandbox.tick()
    assert sandbox.logs == ["ran"]


@pytest.mark.parametrize(
    "use",
    [
        "copy(t, {}).other()",
        "deep(t):other()",
        "local to = {} for name in pairs(t) do to[name] = t[name] end to.other()",
        "local others = {t.other} for i = 1, #others do others[i]() end",
        "for _, run in pairs({t.other}) do run(t) end",
        "for i = 1, #t do t[i]() end",
        "for _, value in pairs(t) do if type(value) == 'number' then debug.log(value) end end",
        "x = t[key] == 2",
        "function never() t[key]() end",
        "| <DEBUG | t[key]() | >",
    ],
)
def test_one_that_is_only_copied_or_is_out_of_reach_goes(use):
    assert b"ran" not in remove_unused_sections(source(f"{COMMANDS} {use}")).text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("t = {} | <n1 | t.n1 = 7 | > | debug.log(t['n' .. 1])", [7]),
        ("<f1 | function f1() debug.log(1) end | > | _ENV['f' .. 1]()", [1]),
        ("t = {} | <more | t[1] = function() debug.log(1) end | > | t[#t]()", [1]),
        (
            "t = {} | <f1 | function t.f1() help() end | > | "
            "<help | function help() t['f' .. 2]() end | > | "
            "<f2 | function t.f2() debug.log(2) end | > | t['f' .. 1]()",
            [2],
        ),
    ],
)
def test_whatever_a_key_leads_to_stays(text, expected):
    assert Sandbox(remove_unused_sections(source(text))).logs == expected


CLASS = """
function copy(from, to) for key, value in pairs(from) do to[key] = value end return to end
Vec = {
    new = function(class, x) return copy(class, {x = x}) end;
    <double | double = function(self) return self.x * 2 end; | >
    <spare | spare = function(self) return self.x * 31337 end; | >
}
function onTick()
    local v = Vec:new(input.getNumber(1))
    output.setNumber(1, v:double())
    MORE
end
"""


def test_methods_that_are_only_copied_are_dropped():
    text = minify_source(load_text(source(CLASS.replace("MORE", "")).text)).text
    assert "31337" not in text
    assert Sandbox(text).tick([4]).numbers[0] == 8


def test_sections_stay_if_the_script_would_notice_their_loss():
    count = "local n = 0 for _ in pairs(v) do n = n + 1 end output.setNumber(2, n)"
    result = minify_source(load_text(source(CLASS.replace("MORE", count)).text))
    assert Sandbox(result.text).tick([4]).numbers[:2] == (8, 4)
    assert not result.left_out
