"""What `init` gives an editor."""

import json
import re
from pathlib import Path

import pytest

from stormgen import minify_file
from stormgen.base.game import API
from stormgen.linker.library import LIBRARY
from tests.projects import write
from tests.running import snapshot, stormgen

SCRIPT = 'require("angle") function onTick() output.setNumber(1, Angle.wrap(0.75)) end'


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, {"s.lua": SCRIPT})
    return tmp_path


def test_the_editor_is_given_the_library_and_all_of_the_api():
    stormgen("init")
    (folder,) = map(Path, json.loads(Path(".luarc.json").read_bytes())["workspace.library"])
    assert {file.name for file in folder.iterdir()} > {file.name for file in LIBRARY.iterdir()}
    api = (folder / "stormworks.lua").read_text("ascii")
    assert re.findall(r"^function ([\w.]+)", api, re.M) == [*API]
    assert "---@param a? number\nfunction screen.setColor(r, g, b, a) end" in api
    assert "---@param label string\n---@return boolean\nfunction property.getBool(" in api


@pytest.mark.parametrize("file", sorted(LIBRARY.iterdir()), ids=lambda file: file.stem)
def test_every_parameter_of_the_library_is_annotated(file):
    functions = re.findall(r"^((?:--.*\n)*)function .*\((.*)\)", file.read_text("ascii"), re.M)
    assert functions
    for comment, parameters in functions:
        assert re.findall(r"---@param (\w+)", comment) == re.findall(r"\w+", parameters)


@pytest.mark.parametrize(
    "settings", [".luarc.json", ".luarc.jsonc", ".vscode/settings.json", "boat.code-workspace"]
)
@pytest.mark.parametrize("arguments", [[], ["--editor"]])
def test_settings_of_the_player_are_neither_changed_nor_overridden(root, settings, arguments):
    write(root, {settings: '{"Lua.workspace.library": ["libs"]} '})
    before = snapshot()
    assert 'add ".stormgen"' in stormgen("init", *arguments).stderr
    assert snapshot().items() >= before.items()
    assert Path(".luarc.json").exists() == (settings == ".luarc.json")


def test_no_build_reads_the_copies_and_they_can_be_brought_up_to_date(root):
    stormgen("init", "--editor")
    fresh = snapshot()
    write(root, {".stormgen/angle.lua": "Angle = { wrap = function() return 7 end }"})
    assert "-.25" in minify_file("s.lua").text
    assert "settings" not in stormgen("init", "--editor").stderr
    assert snapshot() == fresh and Path("stormgen.toml") not in fresh
