import pytest

from stormgen.base.source import Source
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
        "<getX | getX = KEPT | > | t['get' .. axis]()",
        "<onTick | function onTick() KEPT() end | >",
        "<type | type = KEPT | >",
        "<helpers | function twice() KEPT() end | >",
        "<a | a = KEPT() | >",
        "<a | a = 1 | b = KEPT | >",
        "<a | function a() end | KEPT() | >",
        "<a | a(KEPT) | >",
        "t = { | <a | a = 1, KEPT, | > | }",
        "<a | function a() | > | KEPT() end",
        "<a | a = KEPT",
        "< | a = KEPT | >",
    ],
)
def test_only_unmentioned_definitions_go(text):
    lean = remove_unused_sections(source(text))
    assert b"KEPT" in lean.text
    assert b"GONE" not in lean.text
    assert lean.text.count(b"\n") == source(text).text.count(b"\n")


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
    text = minify_source(source(CLASS.replace("MORE", ""))).text
    assert "31337" not in text
    assert Sandbox(text).tick([4]).numbers[0] == 8


def test_sections_stay_if_the_script_would_notice_their_loss():
    count = "local n = 0 for _ in pairs(v) do n = n + 1 end output.setNumber(2, n)"
    result = minify_source(source(CLASS.replace("MORE", count)))
    assert Sandbox(result.text).tick([4]).numbers[:2] == (8, 4)
    assert not result.left_out
