import pytest

from stormgen.lua.literals import literal
from stormgen.lua.parser import parse
from stormgen.lua.printer import print_chunk


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("if x > 1 then y = 2 end", "if x>1then y=2 end"),
        ("x = 0 x = 1 .. 2", "x=0 x=1 ..2"),
        ("x = a - -b", "x=a- -b"),
        ("x = (a * b) + (c ^ d) - (e - f)", "x=a*b+c^d-(e-f)"),
        ("x = (-a) ^ -(b)", "x=(-a)^-b"),
        ("x = (a .. b) .. (c .. d)", "x=(a..b)..c..d"),
        ("f((g()), (g()))", "f(g(),(g()))"),
        ('f("a") f({}) x = t["end"], t["a"]', 'f"a"f{}x=t["end"],t.a'),
        ("x = y; (f or g)()", "x=y;(f or g)()"),
        (r"x = t[ [[\]] ]", r'x=t["\\"]'),
        (r"x = t[ [[\\\]] ]", r"x=t[ [[\\\]]]"),
        (r"x = t[ [=[\\\\\]]]=] ]", r"x=t[ [=[\\\\\]]]=]]"),
        ("local t x = (t)[f()] + (t).y, (t):m()", "local t x=(t)[f()]+(t).y,t:m()"),
    ],
)
def test_only_what_lua_needs_is_printed(source, expected):
    assert print_chunk(parse(source.encode())).replace("\n", " ") == expected


@pytest.mark.parametrize(
    ("value", "text"),
    [(0.5, ".5"), (1000.0, "1e3"), (1000, "1000"), (-0.0, "-0."), (1e-5, "1e-5"), (b'"', "'\"'")],
)
def test_a_literal_is_the_shortest_of_its_subtype(value, text):
    assert literal(value) == text
