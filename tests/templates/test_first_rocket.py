"""docs/first-rocket.md, followed to the letter."""

import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from stormgen.cli import cli
from stormgen.jobs.export import export
from stormgen.project.project import Project
from stormgen.saves import folder
from tests.circuit.logic import load
from tests.circuit.test_flight import flown, miss
from tests.flights import conditions_for
from tests.projects import write

PAGE = (Path(__file__).parents[2] / "docs/first-rocket.md").read_text(encoding="utf-8")
PROJECT, WITH_FUZE = re.findall(r"```toml\n(.*?)```", PAGE, re.S)
(WITH_RADAR,) = re.findall(r"`(params = .*?radar.*?)`", PAGE)


def exported(root, params=None):
    settings = re.sub(r"params = .*", params.strip(), PROJECT) if params else PROJECT
    write(root, {"stormgen.toml": settings})
    script = Project(root).script("rocket")
    assert not script.notes
    path = export("rocket", script.source.text.decode(), script.wiring, root / "r.xml").path
    assert all(f"`{node.label}`" in PAGE for node in load(path).nodes)
    return path


def test_its_commands_give_the_microcontroller_that_it_describes(tmp_path, monkeypatch):
    write(tmp_path, {"stormgen.toml": PROJECT, "data/vehicles/other.xml": ""})
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(folder, "_candidates", lambda system: [tmp_path])
    for line in "".join(re.findall(r"```sh\n(.*?)```", PAGE, re.S)).splitlines():
        result = CliRunner().invoke(cli, shlex.split(line)[1:], catch_exceptions=False)
        assert result.exit_code == 0, result.output
    assert "Hit 100.0%" in result.output

    rocket = load(tmp_path / "data/microprocessors/rocket.xml")
    assert f"{rocket.width} x {rocket.length} blocks" in PAGE
    assert all(f"| `{node.label}` |" in PAGE for node in rocket.nodes)


def test_its_rocket_is_the_built_in_one(tmp_path):
    write(tmp_path, {"stormgen.toml": PROJECT})
    described = Project(tmp_path).airframes["my-rocket"]
    built_in = conditions_for(airframe="first-rocket").airframe
    assert tuple(described["parts"]) == built_in.parts
    assert described["burn_rate"] == built_in.burn_rate


@pytest.mark.parametrize("fins", [("yaw", "-pitch"), ("-pitch", "yaw")], ids=str)
def test_the_exported_blocks_hit_with_the_fins_turned_another_way(tmp_path, fins):
    path = exported(tmp_path)
    assert miss(path, "airframe", "first-rocket", 0, fins, airframe="first-rocket") <= 2.5


def test_the_warhead_bursts_on_command_beside_the_target(tmp_path):
    path = exported(tmp_path, WITH_FUZE)
    plant = flown(path, "airframe", "first-rocket", 0, airframe="first-rocket")
    assert plant.figures()["burst_range"].item() <= 2.25


def test_the_radar_finds_the_target(tmp_path):
    path = exported(tmp_path, WITH_RADAR)
    assert miss(path, "airframe", "radar", 0, airframe="first-rocket") <= 2.5
