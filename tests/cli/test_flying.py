"""`stormgen sim` and `stormgen tune`, as a player types them."""

import json
import re
import shlex
from itertools import chain
from pathlib import Path

import pytest
from click.testing import CliRunner

from stormgen.cli import cli
from stormgen.jobs.sim import prepare
from stormgen.project.project import Project
from stormgen.sim.plants import plants
from stormgen.sim.plants.rocket.parts.layout import PARTS
from stormgen.sim.tuning import search
from tests.projects import write
from tests.sim.rockets import BACKWARD, ROCKET

DOCS = Path(__file__).parents[2] / "docs"
MANUAL = "".join(
    (DOCS / page).read_text("utf-8") for page in ("sim.md", "sim-settings.md", "rockets.md")
)
PROJECT = """\
[scripts.weak]
template = "true-pn"
params = { navigation_constant = 1 }

[scenarios.near]
motions = ["still", "straight"]
elevation = 25
altitude = 200
target_bearing = [-15, 15]
target_distance = 600
target_altitude = 350
target_speed = 20
time_limit = 5
"""
NEAR = "--scenario near --airframe trainer"


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    write(tmp_path, {"stormgen.toml": PROJECT, "ロケット 1.lua": ROCKET, "backward.lua": BACKWARD})
    monkeypatch.chdir(tmp_path)
    return tmp_path


def run(line, status=0):
    result = CliRunner().invoke(cli, shlex.split(line), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def test_a_batch_as_text_and_as_json(root):
    line = f"sim 'ロケット 1.lua' {NEAR} --shots 8"
    text = run(f"{line} --report pages/flight.html")
    assert re.search(r"target straight +4 +100.0%", text.stdout) and "heading " in text.stdout
    assert "note: assumed inputs" in text.stderr and "note:" not in text.stdout
    assert "<h1>ロケット 1</h1>" in (root / "pages/flight.html").read_text("utf-8")

    batch = json.loads(run(f"{line} --format json").stdout)
    assert (batch["shots"], batch["hit_rate"], batch["diagnoses"]) == (8, 1, [])
    assert list(batch["by_motion"]) == ["still", "straight"]
    assert sum(part["shots"] for part in batch["by_heading"].values()) == 8


def test_a_rocket_of_parts_has_its_figures_and_its_faults(root):
    line = "sim pursuit --set airframe.parts=booster,fuel*5,fins,battery --scenario near --shot 0"
    text = run(f"{line} --report tumbling.html").stdout
    assert re.search(r"mass +45\n.*top speed.*burn time.*range.*it tumbles.*Shot 0", text, re.S)
    assert 'parts: ["booster", "fuel*5", "fins", "battery"]' in text and "\nunstable: " in text
    assert "mass 45; top speed" in (root / "tumbling.html").read_text("utf-8")
    assert json.loads(run(f"{line} --format json").stdout)["vehicle"]["mass"] == [45, 45]


def test_the_worst_shot_can_be_flown_again_and_points_to_the_rotation():
    line = f"sim backward.lua {NEAR}"
    batch = json.loads(run(f"{line} --shots 8 --format json").stdout)
    assert [each["kind"] for each in batch["diagnoses"]] == ["rotation"]
    again = run(f"{line} --shot {batch['worst_shots'][0]}").stdout
    assert re.search(rf"Missed \(.*\): {batch['worst_miss']:.0f} m after", again)
    assert "\nrotation: " in again and "fix: use the conjugate" in again


def test_tune_prints_settings_that_work_and_changes_no_file(root, monkeypatch):
    monkeypatch.setattr(search, "_SHOTS", 2)
    monkeypatch.setattr(search, "_FINAL_SHOTS", 2)
    text = run(f"tune weak {NEAR} --generations 3 --shots 6 --workers 1").stdout
    assert "Type these into the game's PID blocks" in text
    assert (root / "stormgen.toml").read_text("utf-8") == PROJECT and not (root / "out").exists()

    settings = re.search(r"^  (--set .*)", text, re.M)[1]
    flown = run(f"sim weak {NEAR} --shots 6 {settings}").stdout
    after = re.search(r"^  after (.*)", text, re.M)[1].split()
    assert re.search(r"^  all (.*)", flown, re.M)[1].split() == after[:-2]


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        ("sim guidance --scenario rugh", 1, "did you mean 'rough'?"),
        ("sim guidance --pid 1 0 0", 1, "a player's own rocket script"),
        ("sim guidance --shots 2000000 --workers 1", 1, "1 to 1,000,000"),
        ("sim nowhere.lua", 1, "there is no file nowhere.lua"),
        ("sim guidance --shot 1 --shots 2", 2, "contradict"),
        ("sim backward.lua --pid 1 0 0 --no-pid", 2, "contradict"),
        ("sim backward.lua --pid nan 0 0", 2, "must be a number"),
        ("sim guidance --report backward.lua", 2, "must end in .html"),
        ("tune guidance --gain navigaton_constant", 1, "did you mean 'navigation_constant'?"),
    ],
)
def test_mistaken_calls(line, status, words):
    assert words in run(line, status).stderr


def test_the_help_and_the_manual_name_all_that_is_built_in():
    in_help = run("sim --help").stdout
    names = set()
    for plant in chain(*plants().values()):
        assert all(name in in_help for name in (*plant.airframes, *plant.scenarios))
        names |= {*plant.airframes, *plant.airframe_type.__struct_fields__}
        names |= {*plant.scenarios, *plant.scenario_type.__struct_fields__}
        signals = (*plant.inputs, *plant.steering, *plant.extras)
        names |= {name for name in signals if not name.endswith(("_y", "_z"))}
    names |= {name for name in PARTS if not name.startswith("reversed-")}
    assert {name for name in names if f"`{name}`" not in MANUAL} == set()


def test_the_manuals_project_files_can_be_flown(root):
    tables = re.findall(r"```toml\n(.*?)```", MANUAL, re.S)
    write(root, {"stormgen.toml": "\n".join(tables), "src/rocket.lua": ROCKET})
    project = Project(root)
    setups = [prepare(name, project=project) for name in project.names]
    assert [setup.conditions.airframe_name for setup in setups] == ["rockets", "dart"]
