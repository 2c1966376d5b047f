"""`check`, `inject` and `export` after a build with options that stormgen.toml does not have."""

from pathlib import Path

import pytest

from stormgen import read_saved
from tests.projects import write
from tests.running import as_json, stormgen
from tests.searches import SCRIPT, drop_branches, search_adding

OPTIONS = pytest.mark.parametrize("options", [["--effort", "max"], ["--keep-lines"]])
SETTINGS = '[scripts.s]\nsource = "s.lua"\ninto = { file = "s.xml" }'


@pytest.fixture(autouse=True)
def searches(root, monkeypatch):
    write(root, {"stormgen.toml": SETTINGS, "s.lua": SCRIPT})
    return search_adding(monkeypatch, drop_branches)


def saved(file):
    return read_saved(Path(file)).blocks[0].script


@OPTIONS
def test_check_accepts_what_build_wrote_until_the_source_changes(root, searches, options):
    stormgen("build", *options)
    assert as_json("check", "--strict")["scripts"][0]["size"] == len(Path("out/s.lua").read_bytes())
    searches.clear()
    write(root, {"s.lua": SCRIPT.replace("level * 2", "level * 200")})
    assert [each["rule"] for each in as_json("check", status=1)["findings"]] == ["stale-output"]
    assert not searches


@OPTIONS
@pytest.mark.parametrize("command", [["export", "s"], ["inject", "s"], ["inject"]])
def test_the_game_gets_what_is_in_out(options, command):
    stormgen("export", "s")
    usual = saved("s.xml")
    stormgen("build", *options)
    assert f"using {' '.join(options)}" in stormgen(*command).stderr
    assert saved("s.xml") == Path("out/s.lua").read_bytes() != usual


@OPTIONS
@pytest.mark.parametrize("command", ["export", "inject"])
def test_they_take_the_options_themselves(options, command):
    stormgen("export", "s")
    stormgen(command, "s", *options)
    assert saved("s.xml") == stormgen("minify", "s.lua", *options).stdout_bytes
