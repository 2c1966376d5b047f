"""Joined programs are run, so that the tests say what a require does and not how it is written."""

import codecs
import json

import pytest

from stormgen.base.errors import StormgenError
from stormgen.linker.require import load_source
from stormgen.sandbox import Sandbox, ScriptError

COUNTED = "loads = (loads or 0) + 1\n"
VALUED = COUNTED + "local M = {n = 5}\nreturn M -- no final newline"
SETTING = "lifeboatapi.stormworks.libs.libraryPaths"


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Write the files, by relative path, and load the first."""
    monkeypatch.chdir(tmp_path)

    def write_and_load(files, **options):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_source(tmp_path / next(iter(files)), **options)

    return write_and_load


def logs(source, ticks=2):
    sandbox = Sandbox(source)
    sandbox.tick(times=ticks)
    return sandbox.logs


def refusal(load, files, **options):
    with pytest.raises(StormgenError) as caught:
        load(files, **options)
    return caught.value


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


@pytest.mark.parametrize(
    "module",
    [
        "src/a/b.lua",
        "src/a/b.luah",
        "src/a/b/init.lua",
        "src/A/B.LUA",
        "a/b.lua",
        "my libs/a/b.lua",
        "_build/libs/a/b.lua",
    ],
)
def test_where_modules_are_found(load, tmp_path, module):
    files = {"src/main.lua": 'require("a.b")', module: "debug.log(1)"}
    assert logs(load(files, library_paths=[tmp_path / "my libs"])) == [1]


def test_the_order_of_the_search(load, tmp_path):
    folders = ["src", "first", ".", "libs", "editor", "_build/libs"]
    files = {
        "src/main.lua": 'require("m")',
        ".vscode/settings.json": json.dumps({SETTING: ["editor"]}),
    }
    for folder in reversed(folders):
        files[f"{folder}/m.lua"] = f'debug.log("{folder}")'
        source = load(files, first_paths=[tmp_path / "first"], library_paths=[tmp_path / "libs"])
        assert logs(source) == [folder]


def test_the_project_is_found_from_outside_it(load, tmp_path, monkeypatch):
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(tmp_path / "elsewhere")
    files = {"p/src/main.lua": 'require("m")', "p/m.lua": "debug.log(1)", "p/.git/HEAD": ""}
    assert logs(load(files)) == [1]


def test_a_file_may_wrap_a_module_of_its_own_name(load):
    files = {"src/pid.lua": 'require("pid") debug.log(2)', "pid.lua": "debug.log(1)"}
    assert logs(load(files)) == [1, 2]


@pytest.mark.parametrize(
    "written",
    ["${workspaceFolder}/共有/libs", "共有\\libs\\", "C:\\Users\\me\\Stormworks\\共有\\Libs"],
)
@pytest.mark.parametrize("file", [".vscode/settings.json", "my.code-workspace"])
def test_library_paths_as_the_editor_saves_them(load, file, written):
    settings = f"""{{ // a comment, ]
        "url": "http://x/*,}}", /* another */ "{SETTING}": [{json.dumps(written)}, ],
    }}""".replace("\n", "\r\n")
    settings = settings if file.endswith("json") else f'{{"settings": {settings}}}'
    files = {"main.lua": 'require("m")', "共有/libs/m.lua": "debug.log(1)"}
    assert logs(load({**files, file: codecs.BOM_UTF8 + settings.encode()})) == [1]


@pytest.mark.parametrize(
    ("file", "settings", "library"),
    [
        (".vscode/settings.json", '{"Lua.workspace.library": ["../libs"]}', "a/libs"),
        (".vscode/settings.json", '{"Lua.workspace.library": {"D:/x/libs": true}}', "a/libs"),
        (".luarc.json", '{"workspace.library": ["/home/me/Libs/"]}', "a/p/libs"),
        (".luarc.json", '{"Lua": {"workspace": {"library": ["../../libs"]}}}', "libs"),
        (
            ".vscode/settings.json",
            '{"Lua.workspace.library": ["C:\\\\sw\\\\Libs", "c:/SW/old/name/_build/libs/"]}',
            "libs",
        ),
        (
            ".vscode/settings.json",
            '{"Lua.workspace.library": [\n<<<<<<< HEAD\n"libs"\n=======\n"x"\n>>>>>>> 26\n]}',
            "a/p/libs",
        ),
    ],
)
def test_the_language_servers_libraries_are_searched(load, tmp_path, file, settings, library):
    files = {"a/p/main.lua": 'require("m")', f"a/p/{file}": settings}
    files[f"{library}/m.lua"] = "debug.log(1)"
    assert logs(load(files, root=tmp_path / "a/p")) == [1]


@pytest.mark.parametrize(("value", "cause"), [("[1]", "not a list"), ("[}", "cannot read")])
def test_broken_settings_matter_only_when_they_are_needed(load, value, cause):
    settings = {".vscode/settings.json": f'{{"{SETTING}": {value}}}'}
    error = refusal(load, {"main.lua": 'require("m")', **settings})
    assert cause in error.message
    assert error.place.file == ".vscode/settings.json"
    assert logs(load({"main.lua": 'require("m")', "m.lua": "debug.log(1)"})) == [1]


def test_names_that_differ_only_in_case_must_be_spelt_exactly(load, tmp_path):
    files = {"main.lua": 'require("Pid")', "Pid.lua": "debug.log(1)", "pid.lua": "debug.log(2)"}
    source = load(files)
    if len(list(tmp_path.iterdir())) < len(files):
        pytest.skip("this file system ignores letter case")
    assert logs(source) == [1]
    assert "Pid.lua or pid.lua" in refusal(load, {"main.lua": 'require("PID")'}).message


def test_a_missing_module_shows_the_chain_and_the_places_searched(load):
    error = refusal(load, {"main.lua": '\nrequire("a")', "a.lua": '\n\nlocal c = require("b.c")'})
    assert str(error).splitlines()[:3] == [
        "a.lua:3: cannot find the module 'b.c'",
        "    main.lua:2 requires 'a'",
        "    a.lua:3 requires 'b.c'",
    ]
    assert "b/c.lua, b/c.luah, b/c/init.lua" in error.hint
    assert "_build/libs" in error.hint
    assert "`stormgen libraries`" in error.hint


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


SIMULATOR = "---@section __LB_SIMULATOR_ONLY__"


@pytest.mark.parametrize(
    "text",
    [
        f'{SIMULATOR}\nrequire("sim") not Lua "$$x"\n---@endsection\nKEEP',
        "  --- @section __LB_SIMULATOR_ONLY__ \r\nx()\r\n\t--- @endsection \r\nKEEP",
        f"{SIMULATOR}\n---@section a\nx()\n---@endsection\ny()\n---@endsection\nKEEP",
        f"{SIMULATOR} 1 _SIM\nx()\n---@endsection\ny()\n---@endsection _SIM\nKEEP",
        f"---@section a 1 _A\n{SIMULATOR}\nx()\n---@endsection\nKEEP\n---@endsection _A\na = 1",
        f"{SIMULATOR}\n---@section open\n---@endsection\nKEEP\n{SIMULATOR}\nx()\n---@endsection",
        f"{SIMULATOR}\ns = [[\n---@endsection\n]] x()\n---@endsection\nKEEP",
        f"--[[\n{SIMULATOR}\n]]\nKEEP\n---@endsection",
        "---@endsection\n---@section\n---@section never_closed\nKEEP",
    ],
)
def test_simulator_sections_go_and_others_do_no_harm(load, text):
    assert logs(load({"main.lua": text.replace("KEEP", "debug.log(1)")})) == [1]


def test_a_simulator_section_must_end(load):
    error = refusal(load, {"main.lua": f"\n{SIMULATOR}\nfunction onTick() end"})
    assert (str(error.place), error.message) == (
        "main.lua:2",
        "this simulator-only section never ends",
    )


SPARE = "---@section spare\n{}\n---@endsection\n"


def test_a_require_goes_with_its_section(load):
    gone = SPARE.format('require("simulator") require("a") local b = require("b")')
    files = {"main.lua": gone + 'require("a") debug.log(require("b").n)', "a.lua": "debug.log(1)"}
    assert logs(load({**files, "b.lua": VALUED})) == [1, 5]
    error = refusal(load, {"main.lua": gone + "spare = 1"})
    assert str(error).startswith("main.lua:2: cannot find the module 'simulator'")


def test_a_section_is_mentioned_from_any_file_and_ends_in_its_own(load):
    files = {
        "main.lua": 'require("a")\ndebug.log(2)\nrequire("b")',
        "a.lua": SPARE.format("debug.log(1)") + "---@section open",
        "b.lua": "---@endsection\nspare = 1",
    }
    assert logs(load(files)) == [1, 2]


def test_placeholders_become_values_in_every_file(load):
    files = {
        "main.lua": "require '$$law' debug.log('$$n'^2) debug.log'$$on' debug.log(\"$$text\")"
        'debug.log("$$") debug.log("in $$n") -- "$$unset"',
        "pn.lua": 'debug.log(1-"$$n")',
    }
    text = 'end"]] \n\\ 日本 $$n'
    source = load(files, params={"law": "pn", "n": -3, "on": False, "text": text})
    assert logs(source) == [4, 9, False, text, "$$", "in $$n"]


def test_a_placeholder_needs_a_value(load):
    error = refusal(load, {"main.lua": '\nx = "$$gian"'}, params={"gain": 1})
    assert str(error.place) == "main.lua:2"
    assert "did you mean 'gain'" in error.hint


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp932", "euc-jp", "gbk"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_change_nothing(load, encoding, newline):
    texts = {
        "main.lua": '-- 表示 能\nrequire("m") --[[ 十 ]]\ndebug.log(s)',
        "m.lua": "s = [[a\nb]] -- 表",
    }
    files = {name: text.replace("\n", newline).encode(encoding) for name, text in texts.items()}
    assert logs(load(files)) == ["a\nb"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("x = 1".encode("utf-16"), "UTF-16"),
        (codecs.BOM_UTF16_BE + "x = 1".encode("utf-16-be"), "UTF-16"),
        ("x = 1".encode("utf-16-le"), "UTF-16"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text"),
        (b"-" * 1_000_001, "over the limit of 1,000,000 bytes"),
    ],
    ids=range(5),
)
def test_files_that_cannot_be_lua(load, content, cause):
    error = refusal(load, {"main.lua": 'require("m")', "m.lua": content})
    assert cause in str(error)
    assert error.place.file == "m.lua"


def test_the_limits_on_a_whole_program(load):
    big = "-" * 600_000
    error = refusal(load, {"main.lua": 'require("a")\nrequire("b")', "a.lua": big, "b.lua": big})
    assert str(error).startswith("main.lua:2: with this module the program is over the limit")
    chain = {f"m{n}.lua": f'require("m{n + 1}")' for n in range(103)}
    assert "more than 100 deep" in refusal(load, chain).message
