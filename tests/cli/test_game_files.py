"""`export`, `inject` and `extract`, and `build` with --into, --copy and --watch."""

import queue
import subprocess
import sys
import threading

import pyperclip
import pytest
from click.testing import CliRunner

from stormgen.cli import cli
from stormgen.saves import folder
from stormgen.saves.scripts import read_saved
from tests.circuit.logic import Logic, load
from tests.projects import MAIN, scale_project, write
from tests.saves.fixtures import boat, microcontroller

SETTINGS = """\
[scripts.lift]
source = "lift.lua"
inputs = { height = 4, armed = { channel = 2, kind = "boolean" } }
outputs = { throttle = 3 }
properties = { Gain = 2 }
"""
LIFT = """\
function onTick()
    local wanted = input.getNumber(4) * property.getNumber("Gain")
    output.setNumber(3, input.getBool(2) and wanted or 0)
end
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {"stormgen.toml": SETTINGS, "lift.lua": LIFT}
    write(tmp_path, files | {"boat.xml": boat(), "mc.xml": microcontroller()})


def run(line, code=0):
    result = CliRunner().invoke(cli, line.split(), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def test_a_players_script_is_exported_with_its_channels_and_properties(tmp_path):
    assert "delay to Throttle: 4 ticks" in run("export lift").stdout
    logic = Logic(load(tmp_path / "lift.xml"))
    throttle = [logic.tick({"Height": 21, "Armed": True})["Throttle"] for _ in range(4)]
    assert throttle == [0, 0, 0, 42]


def test_a_constant_input_is_exported_as_a_block_and_costs_no_tick(tmp_path):
    constants = "--set inputs.height.value=21 --set inputs.armed.value="
    for armed, throttle in (("true", 42), ("false", 0)):
        assert " in " not in run(f"export lift {constants}{armed}").stdout
        logic = Logic(load(tmp_path / "lift.xml"))
        assert [logic.tick({})["Throttle"] for _ in range(5)][-1] == throttle
    assert "delay to Throttle: 4 ticks" in run("export lift --set inputs.armed.value=true").stdout
    run(f"export lift {constants}true")
    path = tmp_path / "lift.xml"
    path.write_bytes(path.read_bytes().replace(b'text="21" value="21"', b'text="9" value="9"'))
    assert "have been changed" in run(f"export lift {constants}true", 1).stderr


def test_exporting_again_says_what_it_kept_and_other_files_need_force(tmp_path):
    run("export lift")
    path = tmp_path / "lift.xml"
    path.write_bytes(path.read_bytes().replace(b'text="2" value="2"', b'text="2.5" value="2.5"'))
    assert "kept your Gain = 2.5 (the default is 2" in run("export lift").stdout
    assert "kept" not in run("export lift --reset").stdout
    assert "not an earlier export" in run("export lift -o boat.xml", 1).stderr
    assert "backup: boat.xml.1.bak" in run("export lift -o boat.xml --force").stdout
    assert "another kind" in run("export lift -o lift.lua --force", 1).stderr
    assert (tmp_path / "lift.lua").read_text("utf-8") == LIFT


def test_an_export_can_go_into_a_folder(tmp_path):
    run("export lift -o new/")
    run("export lift -o new")
    assert [path.name for path in (tmp_path / "new").iterdir()] == ["lift.xml"]
    run("export lift -o -", 2)


def test_files_in_the_games_folder_go_by_name(tmp_path, monkeypatch):
    monkeypatch.setattr(folder, "_candidates", lambda system: [tmp_path / "Stormworks"])
    assert "start the game once" in run("export lift --game", 1).stderr
    (tmp_path / "Stormworks").mkdir()
    run("export lift --game -o Lift1.0")
    assert (tmp_path / "Stormworks/data/microprocessors/Lift1.0.xml").is_file()
    assert "already holds this script" in run("inject lift --game --into Lift1.0").stdout
    assert "already holds this script" in run("build lift --game --into Lift1.0").stderr
    assert "lift#" in run("extract --game Lift1.0").stdout


def test_inject_lists_the_blocks_until_one_is_named_and_extract_gives_the_script_back(tmp_path):
    assert "3  Missile#4" in run("inject lift --into boat.xml", 1).stderr
    run("inject lift --into boat.xml --all", 2)
    assert (tmp_path / "boat.xml").read_bytes() == boat()
    result = run("inject lift.lua --into boat.xml --block Bridge#9")
    assert "backup: boat.xml.1.bak" in result.stdout
    assert "add a property block labelled 'Gain'" in result.stderr

    built = run("build lift -o -").stdout_bytes
    assert run("extract boat.xml --block 2").stdout_bytes == built
    assert run("extract mc.xml -o -").stdout == "x=1"
    assert len(run("extract boat.xml").stdout.splitlines()) == 4
    assert len(run("extract boat.xml -o all").stdout.splitlines()) == 4
    assert (tmp_path / "all/02-Bridge.lua").read_bytes() == built
    assert "has 4 Lua blocks" in run("extract boat.xml -o one.lua", 1).stderr


def test_build_injects_into_every_copy_of_a_microcontroller(tmp_path):
    run("build lift --into boat.xml --block Missile#4 --all")
    built = (tmp_path / "out/lift.lua").read_bytes()
    scripts = [run(f"extract boat.xml --block {number}").stdout_bytes for number in (2, 3, 4)]
    assert scripts == [b"b=2", built, built]


def test_inject_warns_when_an_export_was_wired_for_other_channels():
    run("export lift")
    assert "warning" not in run("inject lift --into lift.xml --set properties.Gain=3").stderr
    assert "other wiring" in run("inject lift --into lift.xml --set inputs.height=5").stderr


@pytest.mark.parametrize("line", ["inject lift --into mc.xml", "export lift -o new.xml"])
def test_a_script_that_does_not_build_reaches_no_file(tmp_path, line):
    write(tmp_path, {"lift.lua": "function onTick("})
    assert "lift.lua:1" in run(line, 1).stderr
    assert (tmp_path / "mc.xml").read_bytes() == microcontroller()
    assert not [*tmp_path.glob("*.bak"), *tmp_path.glob("new.xml")]


@pytest.mark.parametrize("command", ["build lift", "minify lift.lua"])
def test_copy_fills_the_clipboard_or_says_that_there_is_none(tmp_path, monkeypatch, command):
    held = []
    monkeypatch.setattr(pyperclip, "copy", held.append)
    monkeypatch.setattr(pyperclip, "paste", lambda: held[-1])
    run(f"{command} --copy -o a.lua")
    assert held == [(tmp_path / "a.lua").read_bytes().decode()]

    copy, _ = pyperclip.init_no_clipboard()
    monkeypatch.setattr(pyperclip, "copy", copy)
    assert "no clipboard" in run(f"{command} --copy -o b.lua").stderr
    assert held == [(tmp_path / "b.lua").read_bytes().decode()]


def test_watch_follows_every_kind_of_file_and_injects_each_build(tmp_path):
    main = 'require("util.extra")\n' + MAIN
    scale_project(tmp_path, main=main)
    write(tmp_path, {"util/extra.lua": ""})
    command = [sys.executable, "-m", "stormgen", "build", "--watch", "--into", "mc.xml"]
    lines = queue.Queue()

    def after(files, *words):
        """Save files as editors do, by renaming, and wait for the words in turn."""
        for name, content in files.items():
            write(tmp_path, {f"{name}~": content})
            (tmp_path / f"{name}~").replace(tmp_path / name)
        for word in words:
            while word not in lines.get(timeout=60):
                pass
        return read_saved(tmp_path / "mc.xml").blocks[0].script

    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        reader = threading.Thread(target=lambda: [lines.put(line) for line in process.stdout])
        reader.start()
        try:
            first = after({}, b"watching")
            assert after({"util/extra.lua": "x = = 1"}, b"extra.lua:1") == first
            assert b"marker" in after(
                {"util/extra.lua": 'debug.log("marker")'}, b", +", b"watching"
            )
            settings = '[scripts.s]\ntemplate = "scale"\nparams = { gain = 7.25 }'
            after({"stormgen.toml": "[scripts"}, b"stormgen.toml")
            assert b"7.25" in after({"stormgen.toml": settings}, b"watching")
            last = after({"templates/scale/main.lua": MAIN}, b", -", b"watching")
        finally:
            process.kill()
            reader.join()
    assert b"marker" not in last and last == (tmp_path / "out/s.lua").read_bytes()
    assert [path.read_bytes() for path in tmp_path.glob("*.bak")] == [microcontroller()]


@pytest.mark.parametrize("command", ["export pid", "inject pid --into mc.xml"])
def test_a_setting_without_effect_is_noted_as_in_a_build(command):
    result = run(f"{command} --set always_on=true --set inputs.enable=2")
    assert "inputs.enable has no effect" in result.stderr


def test_a_name_from_the_game_needs_its_option():
    assert "add --game" in run("inject pid --into Boat", 1).stderr
