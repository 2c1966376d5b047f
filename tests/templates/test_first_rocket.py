"""docs/first-rocket.md, followed to the letter."""

import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from stormgen.cli import cli
from stormgen.jobs.export import export
from stormgen.jobs.inject import inject
from stormgen.lua.parser import parse
from stormgen.lua.printer import print_chunk
from stormgen.project.project import Project
from stormgen.saves import folder
from stormgen.saves.scripts import read_saved
from tests.circuit.logic import Logic, load
from tests.circuit.test_flight import miss
from tests.projects import write
from tests.saves.fixtures import placed, vehicle

PAGE = (Path(__file__).parents[2] / "docs/first-rocket.md").read_text(encoding="utf-8")
FIN_TABLE = re.findall(r"^\| (right|left|down|up) \| (\w+) \| (?:`(.*)`|nothing) \|$", PAGE, re.M)
FINS = {"right": "yaw", "left": "-yaw", "down": "pitch", "up": "-pitch"}


def code(language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", PAGE, re.S))


def project(root, line=""):
    settings = code("toml").replace("[scripts.rocket]\n", f"[scripts.rocket]\n{line}\n")
    write(root, {"stormgen.toml": settings, "fin-check.lua": code("lua")})
    return Project(root)


def test_its_commands_give_the_microcontrollers_that_it_describes(tmp_path, monkeypatch):
    project(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(folder, "_candidates", lambda system: [tmp_path])
    write(tmp_path, {"data/vehicles/My rocket.xml": vehicle(placed("rocket", id6=b'"old=1"'))})
    for line in code("sh").splitlines():
        result = CliRunner().invoke(cli, shlex.split(line)[1:], catch_exceptions=False)
        assert result.exit_code == 0, result.output

    saved = tmp_path / "data/microprocessors"
    rocket = load(saved / "rocket.xml")
    assert f"{rocket.width} x {rocket.length} blocks" in PAGE
    assert all(f"| `{node.label}` |" in PAGE for node in rocket.nodes)
    (injected,) = read_saved(tmp_path / "data/vehicles/My rocket.xml").blocks
    assert injected.script == read_saved(saved / "rocket.xml").blocks[0].script
    fins = Logic(load(saved / "fin-check.xml")).tick({})["Fins"]
    assert (fins["number", 1], fins["number", 2]) == pytest.approx((0.1, 0))


def test_each_row_of_the_fin_check_leads_to_a_hit_by_injection_alone(tmp_path):
    assert len(FIN_TABLE) == 8
    path = export("rocket", "", project(tmp_path).script("rocket").wiring, tmp_path / "r.xml").path
    for first, second, line in FIN_TABLE:
        source = project(tmp_path, line).script("rocket").source
        inject(print_chunk(parse(source.text)), path)
        assert miss(path, "airframe", "standard", 0, (FINS[first], FINS[second])) <= 2.5
