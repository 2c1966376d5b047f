"""The commands on whole folders of a player's own scripts."""

import io
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from stormgen.base import watch
from stormgen.cli import cli, progress
from tests.projects import scale_project, write
from tests.running import as_json, commit, logging, snapshot, stormgen

BOAT = {
    "src/air/main.lua": logging("air"),
    "src/海 1/main.lua": 'require("kit") function onTick() say("sea") end',
    "shared/lua/kit.lua": "function say(text) debug.log(text) end",
    "src/air/_build/out/main.lua": logging("built"),
}
ALL = 'library_paths = ["shared/lua"]\n[scripts.all]\nsource = "src/**/*.lua"\n'

pytestmark = pytest.mark.usefixtures("root")


def logged(folder):
    """What each built script below a folder logs."""
    files = Path(folder).rglob("*.lua")
    return {f.relative_to(folder).as_posix(): f.read_text("ascii").split('"')[1] for f in files}


def warnings(*arguments):
    return [(each["rule"], each["file"]) for each in as_json("check", *arguments)["findings"]]


def test_init_takes_in_the_scripts_that_are_there_and_changes_none(root):
    write(root, BOAT)
    before = snapshot()
    assert "has 2 scripts" in stormgen("init").stderr
    new = snapshot().keys() - before.keys()
    added = {".stormgen" if ".stormgen" in path.parts else path.name for path in new}
    for_an_editor = {".luarc.json", ".stormgen"}
    assert added == {
        "stormgen.toml",
        "stormgen.yml",
        ".gitattributes",
        ".gitignore",
        *for_an_editor,
    }
    stormgen("build")
    assert logged("out") == {"air/main.lua": "air", "海 1/main.lua": "sea"}
    assert warnings("--strict") == []
    assert before.items() <= snapshot().items()


def test_init_does_not_guess_between_two_modules_of_one_name(root):
    write(root, BOAT | {"old/kit.lua": "function say() end"})
    stormgen("init")
    assert "cannot find the module 'kit'" in stormgen("build", status=1).stderr


def test_check_warns_of_a_script_that_the_project_leaves_out(root):
    settings = '[scripts.a]\nsource = "a.lua"'
    files = {"a.lua": f'require("draw") {logging("a")}', "draw.lua": "function onDraw() end"}
    write(root, files | {"stormgen.toml": settings, "new/b.lua": logging("b"), "lib.lua": "x = 1"})
    stormgen("build")
    assert warnings() == [("left-out", "new/b.lua")]
    for line in ('exclude = ["new"]', 'rules.left-out = "off"'):
        write(root, {"stormgen.toml": f"{line}\n{settings}"})
        assert warnings() == []


def test_the_output_of_a_deleted_script_is_a_stray_in_any_folder(root):
    write(root, BOAT | {"stormgen.toml": ALL})
    stormgen("build")
    Path("src/air/main.lua").unlink()
    assert warnings() == [("stray-output", "out/air/main.lua")]


@pytest.mark.parametrize("name", ["src/air", "src/a*/*.lua", "air/main", "src/air/main.lua"])
def test_part_of_a_project_is_built_to_its_usual_place(root, name):
    write(root, BOAT | {"stormgen.toml": ALL})
    stormgen("build", name)
    assert logged("out") == {"air/main.lua": "air"}
    assert [each["name"] for each in as_json("size", name)["scripts"]] == ["air/main"]
    assert [each["name"] for each in as_json("check", name)["scripts"]] == ["air/main"]


def test_a_module_is_no_script_when_only_its_folder_or_file_is_asked_for(root):
    files = {"src/a.lua": 'require("parts.draw")', "src/parts/b.lua": logging("b")}
    write(root, files | {"stormgen.toml": ALL, "src/parts/draw.lua": logging("draw")})
    stormgen("build", "src/parts")
    assert logged("out") == {"parts/b.lua": "b"}
    assert warnings("src/parts/draw.lua") == []


def test_another_projects_folder_is_built_into_its_own_out(root):
    write(root / "boat", BOAT | {"stormgen.toml": ALL})
    stormgen("build", "boat")
    assert (len(logged("boat/out")), Path("out").exists()) == (2, False)


def test_a_folder_needs_no_project(root):
    write(root, {"lua/a/main.lua": logging("a"), "lua/b/main.lua": logging("b"), "lua/c.lua": ""})
    wanted = {"a/main.lua": "a", "b/main.lua": "b"}
    stormgen("build", "lua")
    assert logged("out") == wanted
    assert [each["name"] for each in as_json("size", "lua")["scripts"]] == ["a/main", "b/main"]
    for _ in range(2):  # what the first run wrote is no source for the second
        stormgen("minify", "lua", "-o", "lua/small")
    assert logged("lua/small") == wanted
    assert "overwrite a source" in stormgen("minify", "lua", "-o", "lua", status=1).stderr


def test_minify_writes_the_scripts_of_a_folder_that_pass(root):
    write(root, {"lua/a.lua": logging("a"), "lua/b.lua": "\nfunction onTick( end"})
    assert "lua/b.lua:2" in stormgen("minify", "lua", status=1).stderr
    assert logged("out") == {"a.lua": "a"}


@pytest.mark.parametrize("arguments", [["-"], []])
def test_minify_reads_standard_input(root, arguments):
    def piped(text):
        return CliRunner().invoke(cli, ["minify", *arguments, "--set", "n=7"], input=text)

    write(root, {"kit.lua": "function say(text) debug.log(text) end"})
    result = piped(b'\xef\xbb\xbfrequire("kit")\r\nfunction onTick() say("$$n") end')
    assert result.stdout.endswith("debug.log(7)end")
    assert "stdin:2:" in piped("\nx = = 1").stderr


def test_of_many_scripts_only_the_changed_ones_are_reported(root, monkeypatch):
    monkeypatch.setattr("stormgen.cli.build._FEW", 1)
    write(root, BOAT | {"stormgen.toml": ALL})
    stormgen("build")
    commit()
    write(root, {"src/air/main.lua": logging("airs")})
    report = stormgen("build").stdout
    assert ("air/main" in report, "海" in report) == (True, False)
    assert report.endswith("1 script up to date in out/\n")
    total, *rest = stormgen("size", "--against", "HEAD").stdout.splitlines()
    assert total.endswith(", +1 since HEAD. 1 of 2 scripts changed in size.")
    assert ("air/main" in rest[2], "海" in "".join(rest)) == (True, False)


def test_watching_takes_in_a_new_script_and_reports_a_fault_once(root, monkeypatch):
    def edit_and_rebuild(rebuild, folder, report):
        for files in ({}, {"src/new.lua": logging("new")}, {}):
            write(root, files)
            used = watch._run(rebuild, report, watch.Dependencies())
            assert used.include(root / "src/later.lua")

    write(root, {"stormgen.toml": ALL, "src/a.lua": logging("a"), "src/b.lua": "onTick = = 1"})
    monkeypatch.setattr(watch, "watch", edit_and_rebuild)
    assert stormgen("build", "--watch").stderr.count("src/b.lua:1") == 1
    assert logged("out") == {"a.lua": "a", "new.lua": "new"}


@pytest.mark.parametrize("command", ["build", "minify"])
@pytest.mark.parametrize(
    "target",
    [
        "data.lua",
        "broken_data.lua",
        "broken.lua",
        "src/found.lua",
        "templates/scale/reference.py",
        "templates/scale/template.toml",
        "templates/scale/unused.lua",
        ".vscode/settings.json",
        "tool.py",
        "notes.txt",
        "picture.png",
        "library.lua",
    ],
)
def test_o_replaces_nothing_that_the_project_reads_and_no_other_kind_of_file(root, command, target):
    tables = '[scripts.all]\nsource = "src/*.lua"\n'
    scale_project(root, tables + ('[scripts.b]\nsource = "broken.lua"' * ("broken" in target)))
    write(
        root,
        {
            "mine.lua": logging("mine"),
            "src/found.lua": f'require("data") {logging("x")}',
            "data.lua": "function onDraw() end",
            "broken.lua": 'require("broken_data") onTick = = 1',
            "broken_data.lua": "LIMIT = 3",
            "templates/scale/unused.lua": "function onDraw() end",
            ".vscode/settings.json": "{}",
            "tool.py": "x = 1",
            "notes.txt": "to do: function onTick",
            "picture.png": b"\x89PNG\0",
            "library.lua": "function clamp() end",
        },
    )
    before = snapshot()
    assert "would overwrite" in stormgen(command, "mine.lua", "-o", target, status=1).stderr
    assert snapshot() == before


@pytest.mark.parametrize("target", ["try.lua", "paste.txt"])
def test_o_replaces_an_earlier_result(root, target):
    for text in ("first", "second"):
        write(root, {"mine.lua": logging(text)})
        stormgen("minify", "mine.lua", "-o", target)
    assert "second" in Path(target).read_text("ascii")


@pytest.mark.parametrize("is_console", [True, False])
def test_progress_is_wiped_from_a_console_and_logged_elsewhere(monkeypatch, is_console):
    stream = io.StringIO()
    stream.isatty = lambda: is_console
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setattr(progress, "_LOG_INTERVAL", -1)
    with progress.ShowProgress("building")(3, 10):
        pass
    line = "building: 3 of 10 done"
    assert stream.getvalue() == (f"{line}\r{' ' * len(line)}\r" if is_console else f"{line}\n")


def test_check_says_that_it_runs_a_projects_python():
    assert "own references and plants are run" in stormgen("check", "--help").stdout
