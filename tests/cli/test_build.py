import errno
import os
from pathlib import Path

import pytest
from click.testing import CliRunner

from stormgen.base import clipboard, watch
from stormgen.base.errors import StormgenError
from stormgen.cli import cli
from stormgen.sandbox import Sandbox
from tests.projects import MAIN, REFERENCE, scale_project, write

OWN = '[scripts.own]\nsource = "own.lua"'
DOUBLER = "-- doubles\nfunction onTick() output.setNumber(1, 2 * input.getNumber(1)) end"

pytestmark = pytest.mark.usefixtures("root")


def run(*arguments):
    return CliRunner().invoke(cli, arguments, catch_exceptions=False)


def scaled(text, level=3):
    return Sandbox(text).tick({1: level}).numbers[0]


def test_an_empty_folder_gets_a_verified_guidance_script(root):
    result = run("build")
    text = (root / "out/guidance.lua").read_bytes()
    assert result.exit_code == 0
    assert text.isascii() and text == text.strip()
    assert f"guidance: {len(text):,} of 8,192 characters" in result.stdout
    assert "`stormgen init`" in result.stderr
    for words in ("closed-loop runs", "matches the Python reference", "Physics sensor 10"):
        assert words in result.stdout


def test_every_script_goes_to_the_projects_out_folder(root, monkeypatch):
    scale_project(root, f'tunable = ["lamp"]\n{OWN}')
    write(root, {"own.lua": DOUBLER})
    monkeypatch.chdir(root / "templates")
    result = run("build", "--set", "gain=-1.5")
    assert scaled((root / "out/s.lua").read_bytes()) == -4.5
    assert scaled((root / "out/own.lua").read_bytes()) == 6
    assert "Property blocks to add:\n  Label  Kind    Value\n  lamp   toggle  true" in result.stdout


def test_the_output_can_be_another_file_or_standard_output(root):
    scale_project(root)
    run("build", "s", "-o", "new/誘導 1.lua")
    assert run("build", "s", "-o", "-").stdout_bytes == (root / "new/誘導 1.lua").read_bytes()
    assert not (root / "out").exists()


def test_readable_gives_the_commented_lua_and_leaves_out_alone(root):
    scale_project(root, "budget = 1", main="-- scales\n" + MAIN)
    result = run("build", "--readable")
    assert result.stdout.startswith("-- scales\nfunction onTick()\n")
    assert scaled(result.stdout) == 6
    assert not (root / "out").exists()


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"templates/scale/reference.py": REFERENCE.replace("level *", "-level *")}, "differs"),
        ({"own.lua": "function onTick() if input.getBool(9) then print(1) end end"}, "own.lua:1"),
        ({"own.lua": "\nfunction onTick( end"}, "own.lua:2"),
        ({"own.lua": DOUBLER.replace("end", "output.setBool(1, true) end")}, "over its budget"),
    ],
)
def test_a_script_that_fails_keeps_its_old_output_and_the_others_are_written(root, files, words):
    scale_project(root, f"{OWN}\nbudget = 70")
    write(root, {"own.lua": DOUBLER, "out/s.lua": "old", "out/own.lua": "old"} | files)
    failing, passing = ("own", "s") if "own.lua" in files else ("s", "own")
    result = run("build")
    assert result.exit_code == 1
    assert words in result.stderr
    summary = f"1 of 2 scripts failed, and were not written:\n    {failing}\n"
    assert result.stderr.rpartition("  fix: correct them")[0].endswith(summary)
    assert (root / f"out/{failing}.lua").read_bytes() == b"old"
    assert scaled((root / f"out/{passing}.lua").read_bytes()) == 6


@pytest.mark.parametrize(
    "target",
    ["own.lua", "stormgen.toml", "templates/scale/main.lua", "templates/scale/reference.py"],
)
def test_a_source_is_never_overwritten(root, target):
    scale_project(root, OWN)
    write(root, {"own.lua": DOUBLER})
    before = (root / target).read_bytes()
    assert run("build", "s", "-o", target).exit_code == 1
    assert (root / target).read_bytes() == before


def test_two_files_of_one_name_do_not_share_an_output(root):
    write(root, {"a/x.lua": DOUBLER, "b/x.lua": DOUBLER})
    assert "same name" in run("build", "a/x.lua", "b/x.lua").stderr


def test_a_folder_that_cannot_be_written_is_an_error(root):
    scale_project(root)
    write(root, {"out": "a file in the folder's place"})
    result = run("build")
    assert result.exit_code == 1
    assert "out/s.lua: cannot write" in result.stderr


def test_a_folder_without_write_permission_keeps_its_old_output(root, monkeypatch):
    def refuse(path, mode="r", *rest, **keywords):
        if "r" not in mode:
            raise PermissionError(errno.EACCES, "Permission denied")
        return open_file(path, mode, *rest, **keywords)

    scale_project(root)
    write(root, {"out/s.lua": "old"})
    open_file = Path.open
    monkeypatch.setattr(Path, "open", refuse)  # no mode bits stop an administrator
    result = run("build")
    assert (result.exit_code, "Permission denied" in result.stderr) == (1, True)
    assert [path.read_bytes() for path in root.glob("out/*")] == [b"old"]


def test_ctrl_c_while_writing_leaves_the_old_file_alone(root, monkeypatch):
    def interrupt(descriptor):
        raise KeyboardInterrupt

    scale_project(root)
    write(root, {"out/s.lua": "old"})
    monkeypatch.setattr(os, "fsync", interrupt)
    assert run("build").exit_code == 1
    assert [path.read_bytes() for path in root.glob("out/*")] == [b"old"]


@pytest.mark.parametrize(
    "arguments",
    [
        ["--set", "gain"],
        ["pid", "pursuit", "-o", "x.lua"],
        ["pid", "pursuit", "--copy"],
        ["-o", "vehicle.XML"],
        ["--block", "1"],
        ["--game"],
        ["--into", "x.xml", "--all"],
        ["--readable", "--into", "x.xml"],
    ],
)
def test_a_wrong_call_exits_with_2(root, arguments):
    assert run("build", *arguments).exit_code == 2
    assert not list(root.iterdir())


def test_copy_puts_the_written_script_on_the_clipboard(root, monkeypatch):
    copied = []
    scale_project(root)
    monkeypatch.setattr(clipboard, "copy", copied.append)
    run("build", "--copy")
    assert copied == [(root / "out/s.lua").read_text("ascii")]


def test_without_a_clipboard_the_file_is_still_written(root, monkeypatch):
    def refuse(text):
        raise clipboard.NoClipboardError("no clipboard")

    scale_project(root)
    monkeypatch.setattr(clipboard, "copy", refuse)
    result = run("build", "--copy")
    assert (result.exit_code, "no clipboard" in result.stderr) == (0, True)
    assert scaled((root / "out/s.lua").read_bytes()) == 6


def test_watching_follows_edits_injects_and_survives_errors(root, monkeypatch):
    scale_project(root)
    assert run("export", "s", "-o", "saved.xml").exit_code == 0
    edits = [
        {},
        {"templates/scale/main.lua": MAIN.replace("${gain}", "${gain} * 100")},
        {"templates/scale/reference.py": REFERENCE.replace("level *", "level * 100 *")},
    ]
    errors, used = [], watch.Dependencies()

    def edit_and_rebuild(rebuild, folder, report):
        for files in edits:
            write(root, files)
            try:
                rebuild(used)
            except StormgenError as error:
                errors.append(error.message)
        raise KeyboardInterrupt

    monkeypatch.setattr(watch, "watch", edit_and_rebuild)
    result = run("build", "--watch", "--into", "saved.xml")
    assert (result.exit_code, len(errors)) == (0, 1)
    assert result.stdout.count("Wiring:") == 1
    assert "), +" in result.stdout.splitlines()[-1]
    assert scaled((root / "out/s.lua").read_bytes()) == 600
    assert scaled(run("extract", "saved.xml", "-o", "-").stdout) == 600
    names = {path.name for path in used.files}
    assert names == {"stormgen.toml", "template.toml", "main.lua", "reference.py"}


def test_watching_builds_only_what_has_changed(root, monkeypatch):
    def edit_and_rebuild(rebuild, folder, report):
        for text in (DOUBLER, DOUBLER.replace("2", "25")):
            write(root, {"own.lua": text})
            rebuild(watch.Dependencies())

    scale_project(root, OWN)
    monkeypatch.setattr(watch, "watch", edit_and_rebuild)
    sizes = [line for line in run("build", "--watch").stdout.splitlines() if "->" in line]
    assert [line.partition(":")[0] for line in sizes] == ["s", "own", "own"]
    assert ", +1 -> out/own.lua" in sizes[-1]


def test_what_a_reference_prints_stays_out_of_the_script(root):
    scale_project(root, reference="print('checking')\n" + REFERENCE)
    result = run("build", "-o", "-")
    assert scaled(result.stdout) == 6
    assert "checking" in result.stderr


def test_templates_lists_the_projects_own_and_the_built_in_ones(root):
    scale_project(root)
    names = [line.split()[0] for line in run("templates").stdout.splitlines()[1:]]
    assert names[:2] == ["scale", "coarse"]
    assert {"guidance", "true-pn", "true-pn-direct", "pursuit", "planar-pn", "pid"} < set(names)


def test_templates_shows_parameters_and_the_wiring_that_would_result(root):
    scale_project(root)
    rows = [
        " ".join(line.split())
        for line in run("templates", "coarse", "--set", "inputs.bank=8").stdout.splitlines()
    ]
    assert "gain 2 a number from -10 to 10 1/m" in rows
    assert "steps 2 a whole number [when mode == 'stepped']" in rows
    assert "in number 8-9 bank" in rows
