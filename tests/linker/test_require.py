"""Joined programs are run, so that the tests say what a require does and not how it is written."""

import pytest

from stormgen.linker.require import load_source
from stormgen.sandbox import Sandbox, ScriptError
from tests.linker.loading import COUNTED, VALUED, logs, refusal


@pytest.mark.parametrize(
    "call",
    [
        'require("a.b")',
        "require 'a.b'",
        "require [[a/b]];",
        r'require("a\\b")',
        'require ( -- why\n "A.B" )',
        'require("./a/b.lua")',
        'require("a.b", "a/b")',
        'require{"a.b"}',
        '(require)(("a.b"))',
    ],
)
def test_a_statement_is_pasted_once_however_it_is_spelt(load, call):
    main = f'{call}\nrequire("a.b") debug.log(loads) debug.log(hidden)'
    assert logs(load({"main.lua": main, "a/b.lua": COUNTED + "local hidden = 7"})) == [1, 7]


@pytest.mark.parametrize(
    ("main", "expected"),
    [
        ('local m = require("m") debug.log(m.n)', [5]),
        ('debug.log(require("m").n)', [5]),
        ('local a = require("m") local b = require "M" debug.log(a == b)', [True]),
        ('t = {} t.m = require("m") debug.log(t.m.n)', [5]),
        ('local a, b = 1, require("m") debug.log(b.n)', [5]),
        ('local a, b = require("m"), 2 debug.log(a.n + b)', [7]),
        ('t = {1; require("m"); k = require("m")} debug.log(t[2] == t.k)', [True]),
        ('require("m").n = 6 debug.log(require("m").n)', [6]),
        ('require("m") debug.log(require("m").n)', [5]),
        ('local m = require("m") require("m") debug.log(m.n)', [5]),
        ('function onTick() debug.log(require("m").n) end', [5, 5]),
        ('function f() return require("m") end local m = require("m") debug.log(f() == m)', [True]),
        ('if false then require("m") end require("m")', []),
        ('for i = require("m").n, 5 do debug.log(i) end', [5]),
        ('debug.log(loads == nil) local m = require("m")', [True]),
        ('local m = false and require("m") debug.log(loads == nil) m = require("m")', [True]),
    ],
)
def test_an_expression_gives_the_value_of_a_module_that_runs_once(load, main, expected):
    source = load({"main.lua": main + "\nfunction onDraw() debug.log(loads) end", "m.lua": VALUED})
    sandbox = Sandbox(source)
    sandbox.tick(times=2)
    sandbox.draw()
    assert sandbox.logs == [*expected, 1]


@pytest.mark.parametrize(
    ("main", "module", "expected"),
    [
        ('local m = require("m") debug.log(m)', "x = 1", [True]),
        ('require("m") debug.log(require("m"))', "x = 1", [True]),
        ('require("m") debug.log(require("m"))', "x = 1 return;", [True]),
        ('debug.log(require("m"))', "return false", [False]),
        ('debug.log(require("m"))', "return", [True]),
        ('debug.log(require("m"))', "if true then return nil end return 1", [True]),
        ('require("m") debug.log(require("m"))', "return (function() end)()", [True]),
        ('debug.log(#{require("m")})', "return 1, 2", [1]),
        ('require("m") debug.log(k)', "local k = 2\nreturn debug.log(1)", [1, 2]),
        ('require("m") debug.log(2)', "if true then return end debug.log(1)", [2]),
        ('require("m")', "debug.log(...)", ["m"]),
        ('local n = 1 local m = require("m") debug.log(n)', "n = 2", [1]),
        ('local m = require("m") debug.log(k == nil)', "local k = 2", [True]),
        ('f = debug.log require("m") debug.log(2)', "(f)(1)", [1, 2]),
        ('require("m")\n(debug.log)(2)', "f = debug.log", [2]),
        ('require("m") debug.log(2)', "", [2]),
        ('require("m") debug.log(2)', "f = function() return 1 end -- return", [2]),
    ],
)
def test_what_a_module_gives_and_what_it_sees(load, main, module, expected):
    assert logs(load({"main.lua": main, "m.lua": module})) == expected


@pytest.mark.parametrize(
    ("main", "page", "expected"),
    [
        (
            "local n = 0 function onTick() n = n + 1 PAGE end",
            "if n < 2 then return end LOG(n)",
            [2],
        ),
        ("function onTick() PAGE LOG(2) end", "if true then return end", []),
        ("function onTick() PAGE LOG(2) end", "LOG(1) return -- the end", [1, 1]),
        ("function f(x) PAGE end LOG(f(4))", "local y = 2\nreturn x * y;", [8]),
        ("function f(x) if x then PAGE end return 0 end LOG(f(1)) LOG(f())", "return 5", [5, 0]),
        ("function onTick() PAGE LOG(k) end", "local k = 3 return {}", [3, 3]),
        ("function f() PAGE end function onTick() PAGE f() end", "LOG(1)", [1, 1]),
        ("function onTick() PAGE end PAGE", "LOG(1)", [1]),
        ('function onTick() PAGE LOG(require("page")) end', "LOG(1) return 2", [1, 2, 2]),
    ],
)
def test_a_statement_in_a_function_is_pasted_in_place(load, main, page, expected):
    texts = {"main.lua": main.replace("PAGE", 'require("page")'), "page.lua": page}
    files = {name: text.replace("LOG", "debug.log") for name, text in texts.items()}
    assert logs(load(files)) == expected


@pytest.mark.parametrize(
    "main",
    [
        'local gain = 2 require("empty") local m = require("m")',
        'local gain = 1 local gain = 2 function f() return require("m") end local m = f()',
        'local gain function gain() end gain = 2 local m = require("m")',
        'local gain = 2 require("m") local m = require("m")',
        'require("has_local") local m = require("m")',
        'require("requires_it")',
        'local gain = 2 local m = require("passes_it_on")',
    ],
)
def test_a_module_sees_only_its_own_and_its_pasted_files_locals(load, main):
    files = {
        "main.lua": f"{main} debug.log(gain) debug.log(m.gain())",
        "m.lua": "gain = 100 return {gain = function() return gain end}",
        "empty.lua": "",
        "has_local.lua": "local gain = 2",
        "requires_it.lua": 'local gain = 2 local m = require("m")',
        "passes_it_on.lua": 'local gain = 3 return require("m")',
    }
    assert logs(load(files)) == [2, 100]


def test_what_a_module_pastes_sees_no_more_than_the_module(load):
    files = {
        "main.lua": 'local gain = 2 debug.log(require("m"))',
        "m.lua": 'local own = 3 require("part") return gain',
        "part.lua": "gain = (gain or 100) + own",
    }
    assert logs(load(files)) == [103]


def test_a_pasted_files_local_is_not_hidden_from_a_module_by_the_scripts_own(load):
    files = {
        "main.lua": 'require("units") local KNOT = 9 debug.log(require("m")) debug.log(KNOT)',
        "units.lua": "local KNOT = 2",
        "m.lua": 'require("units") return KNOT',
    }
    assert logs(load(files)) == [2, 9]


def test_a_module_that_returned_early_did_not_load_the_rest(load):
    files = {
        "main.lua": 'local a = require("a") local m = require("m") debug.log(m.n)',
        "a.lua": 'if true then return 1 end local m = require("m")',
        "m.lua": VALUED,
    }
    assert logs(load(files)) == [5]


def test_a_cycle_of_statements_is_cut(load):
    files = {
        "main.lua": 'require("a") debug.log("main")',
        "a.lua": 'require("a") require("b") debug.log("a")',
        "b.lua": 'require("main") require("a") debug.log("b")',
    }
    assert logs(load(files)) == ["b", "a", "main"]


def test_text_that_is_in_no_file_finds_modules_from_its_path(load, tmp_path):
    load({"m.lua": "debug.log(1)"})
    source = load_source(tmp_path / "stdin", content=b'\r\nrequire("m") debug.log(2)')
    assert logs(source) == [1, 2]
    assert (source.place(0).file, source.files) == ("stdin", (tmp_path.resolve() / "m.lua",))


def test_the_games_own_libraries_may_be_required(load):
    source = load({"main.lua": 'require("table") local math = require("math") debug.log(math.pi)'})
    assert logs(source) == [pytest.approx(3.14159265)]
    assert len(source.files) == 1


def test_a_required_library_neither_hides_locals_nor_is_hidden_by_one(load):
    main = 'require("units") local math = 1 debug.log(require("math").abs(-KNOT) + math)'
    assert logs(load({"main.lua": main, "units.lua": "local KNOT = 2"})) == [3]


def test_modules_nest_and_see_the_locals_of_pasted_files(load):
    files = {
        "main.lua": 'require("units") local a = require("lib.a") debug.log(a) debug.log(loads)',
        "units.lua": "local KNOT = 2",
        "lib/a.lua": 'require("units") local b = require("b") return b.n * KNOT + require("c")',
        "lib/b.lua": VALUED,
        "lib/c.lua": 'return require("lib.b").n',
    }
    assert logs(load(files)) == [15, 1]


@pytest.mark.parametrize(
    "text",
    [
        '-- require("x")',
        '--[==[\nrequire("x") ]]\n]==]',
        's = "require(\'x\')" .. \'\\\' require("x")\' .. [[\nrequire("x")]]',
        "s = \"a\\z\n  require('x')\"",
        't = {require = tostring} t.require("x") t:require "x" prerequire = 1',
        'function require(name) end require("x")',
        "if require then end",
        'function f(require) return require("x") end',
    ],
)
def test_what_only_looks_like_a_require_is_left_alone(load, text):
    assert load({"main.lua": text}).text == text.encode()


def test_a_cycle_shows_the_chain(load):
    files = {"main.lua": 'require("a")', "a.lua": 'require("b")', "b.lua": 'x = require("A")'}
    assert str(refusal(load, files)).splitlines()[:4] == [
        "b.lua:1: a.lua requires itself in a cycle",
        "    main.lua:1 requires 'a'",
        "    a.lua:1 requires 'b'",
        "    b.lua:1 requires 'A'",
    ]


@pytest.mark.parametrize(
    ("main", "cause"),
    [
        ('\nrequire("a" .. x)', "plain string"),
        ('\nx = require("a", "a")', "only one module"),
        ('\nrequire("main")', "cycle"),
        ('\nrequire("")', "cannot find"),
    ],
)
def test_requires_that_cannot_be_joined(load, main, cause):
    error = refusal(load, {"main.lua": main, "a.lua": ""})
    assert cause in error.message
    assert str(error.place) == "main.lua:2"


@pytest.mark.parametrize("module", ["\nfunction f()", "\nx =", "\n--[[ open"])
def test_an_unfinished_module_is_blamed_and_not_the_file_after_it(load, module):
    error = refusal(load, {"main.lua": 'require("m")\nf() --]]', "m.lua": module})
    assert str(error.place) == "m.lua:2"


def test_every_line_is_traced_to_its_file(load, tmp_path):
    files = {
        "main.lua": 'at = "main.lua:1" require(\n"a") at = "main.lua:2"\n'
        'b = require("b")\nat = "main.lua:4"\n',
        "a.lua": '---@section __LB_SIMULATOR_ONLY__\nx()\n---@endsection\nat = "a.lua:4"',
        "b.lua": '\r\nat = "b.lua:2"\r\nreturn function() return nil + 1 end',
    }
    source = load(files)
    lines = source.text.decode().split("\n")
    assert len(lines) == len(source.origins)
    marked = {n: line.split('"')[1] for n, line in enumerate(lines, 1) if "at = " in line}
    assert {n: str(source.place(n)) for n in marked} == marked
    assert len(marked) == 5
    assert source.place(0).file == "main.lua"
    assert source.files == tuple(tmp_path.resolve() / name for name in files)
    with pytest.raises(ScriptError, match=r"b\.lua:3"):
        Sandbox(source._replace(text=source.text + b"b()"))


def test_every_file_is_rendered_before_its_requires_are_read(load):
    def render(source):
        return source._replace(text=source.text.replace(b"WHICH", b"b").replace(b"VALUE", b"3"))

    files = {"main.lua": 'require("a")', "a.lua": 'require("WHICH")', "b.lua": "debug.log(VALUE)"}
    assert logs(load(files, render=render)) == [3]


def test_the_limits_on_a_whole_program(load):
    big = "-" * 600_000
    error = refusal(load, {"main.lua": 'require("a")\nrequire("b")', "a.lua": big, "b.lua": big})
    assert str(error).startswith("main.lua:2: with this module the program is over the limit")
    chain = {f"m{n}.lua": f'require("m{n + 1}")' for n in range(103)}
    assert "more than 100 deep" in refusal(load, chain).message
