"""Where a required module is looked for, and what is said when it is not there."""

import codecs
import json

import pytest

from tests.linker.loading import logs, refusal

SETTING = "lifeboatapi.stormworks.libs.libraryPaths"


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
