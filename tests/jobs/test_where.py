from pathlib import Path

import pytest

from stormgen.sandbox import Sandbox, ScriptError
from tests.projects import MAIN, scale_project, write
from tests.running import stormgen

LIBRARY = """\
-- Picks a track.
function range_of(tracks, index)
  if index > 100 then
    return 0
  end
  local track = tracks[index]
  return track.range
end
"""
MAIN_FILE = """\
require("tracks")
tracks = {[0] = {range = 5}, {range = 7}}
function onTick()
  if input.getBool(1) then
    output.setBool(1, true)
  end
  output.setNumber(1, range_of(tracks, input.getNumber(1)))
  if input.getBool(2) then
    output.setBool(2, true)
  end
end
"""


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    settings = '[scripts.radar]\nsource = "main.lua"'
    write(tmp_path, {"stormgen.toml": settings, "main.lua": MAIN_FILE, "tracks.lua": LIBRARY})
    return tmp_path


@pytest.mark.parametrize("name", ["radar", "main.lua", "out/radar.lua"])
def test_the_line_of_an_error_in_the_built_script_leads_to_its_source(name):
    stormgen("build")
    with pytest.raises(ScriptError) as caught:
        Sandbox(Path("out/radar.lua").read_bytes()).tick({1: 9})
    result = stormgen("where", name, caught.value.place.line)
    assert "tracks.lua:7: return track.range\n" in result.stdout
    assert "setBool(2" not in result.stdout.partition("\n")[2]
    assert "warning" not in result.stderr


def test_lines_are_traced_through_a_template(root):
    scale_project(root)
    built = stormgen("build", "s", "--set", "mode=stepped", "-o", "-").stdout
    line = built[: built.index("setBool")].count("\n") + 1
    shown = stormgen("where", "s", line, "--set", "mode=stepped").stdout
    assert "setBool" in MAIN.splitlines()[6]
    assert "templates/scale/main.lua:7: output.setBool(1, " in shown


def test_a_stale_output_gets_a_warning(root):
    write(root, {"out/radar.lua": "older"})
    assert "may be the wrong lines" in stormgen("where", "radar", 1).stderr


def test_a_line_past_the_end():
    assert "has no line 500" in stormgen("where", "radar", 500, status=1).stderr
