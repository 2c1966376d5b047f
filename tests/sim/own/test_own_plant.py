"""A player's own class, flown as the built-in plants are."""

import random
import re
from pathlib import Path

import pytest

from stormgen.base import watch
from stormgen.base.errors import StormgenError
from stormgen.base.workers import Workers
from stormgen.jobs.sim import fly_script, prepare
from tests.projects import MANIFEST, at, failure, scale_project, write
from tests.running import as_json, stormgen
from tests.test_manual import blocks, stormgen_commands

TANK = """\
class Tank:
    params = {"flow": (4, 6), "wanted": 2}
    time_limit, hit_radius = 2, 0.1

    def __init__(self, params):
        self.flow, self.wanted, self.level = params["flow"], params["wanted"], 0

    def tick(self, outputs):
        self.level += self.flow * outputs["valve"] / 60
        return {"low": self.wanted - self.level}

    def error(self):
        return self.wanted - self.level
"""
PROJECT = """\
[scripts.fill]
source = "fill.lua"
plant = "tank.py:Tank"
inputs = { low = 1 }
outputs = { valve = 1 }
"""
FILL = "function onTick() output.setNumber(1, input.getNumber(1)) end"


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    write(tmp_path, {"tank.py": TANK, "stormgen.toml": PROJECT, "fill.lua": FILL})
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_the_manuals_page_leads_from_a_script_that_swings_to_gains_that_hold(root):
    quick = ["--generations=3", "--shots=10", "--workers=1", "--set=scenario.time_limit=12"]
    shorter = {"sim": ["--shots=4"], "tune": quick}
    printed = {}
    for language, text, path in blocks("plants.md"):
        if language != "sh":
            write(root, {path: text})
            continue
        for words in stormgen_commands(text):
            printed[words[0]] = stormgen(*words, *shorter.get(words[0], ())).stdout
    assert "Hit 0.0%" in printed["sim"] and "4 of 4 shots kept swinging" in printed["sim"]
    assert "error (m)" in (root / "hover.html").read_text("utf-8")
    before, after = map(float, re.findall(r"% +([\d.]+) m", printed["tune"]))  # the median misses
    assert after < before / 5 and '"D" = ' in printed["tune"]
    assert "hits 100.0%" in printed["check"]


def test_its_params_are_drawn_and_can_be_changed(root):
    write(root, {"stormgen.toml": PROJECT + "[airframes.slow]\nparams = { flow = [0.1, 0.2] }"})
    usual = as_json("sim", "fill", "--shot", 3)
    assert (usual["hits"], usual["hit_radius"], usual["shot"]["wanted"]) == (1, 0.1, 2)
    assert 4 < usual["shot"]["flow"] < 6
    slow = as_json(
        "sim", "fill", "--shot", 3, "--airframe", "slow", "--set=airframe.params.wanted=3"
    )
    assert slow["shot"]["flow"] < 0.2 and slow["shot"]["wanted"] == 3
    assert [each["kind"] for each in slow["diagnoses"]] == ["unsettled"]
    assert fly_script("fill", shots=1, scenario={"wait": 0}).hit_radius == 0.1
    error = failure(prepare, "fill", overrides={"airframe.params.flwo": 1})
    assert (str(error.place), error.hint) == ("--set airframe.params.flwo", "did you mean 'flow'?")


def test_a_shot_is_the_same_alone_in_a_batch_and_in_a_worker_even_with_noise(root):
    noisy = TANK.replace("/ 60", "/ 60 + random.gauss(0, 0.01)").replace(
        ", 0\n", ", random.random()\n"
    )
    write(root, {"tank.py": "import random\n" + noisy})
    setup, state = prepare("fill"), random.getstate()
    here = setup.fly(6, workers=1).miss.tolist()
    with Workers(2) as pool:
        assert setup.fly_on(pool, range(6)).miss.tolist() == here
    assert setup.trace([4])[0].miss == here[4] and len({*here}) == 6
    assert random.getstate() == state


def test_booleans_lists_constants_and_pid_blocks_reach_it(root):
    plant = """from __future__ import annotations
from dataclasses import dataclass

@dataclass
class Tank:
    seen: object = None
    def tick(self, outputs):
        print("tick")
        self.seen = outputs
        return {"pair": [3, 4], "full": True}
    def done(self):
        return self.seen["pump"] is True
    def error(self):
        return self.seen["valve"]
"""
    wiring = """\
inputs = { pair = { channel = 1, count = 2 }, full = { channel = 1, kind = "boolean" }, \
mode = { channel = 3, value = 2 } }
outputs = { a = 1, b = 2, pump = { channel = 1, kind = "boolean" } }
pid_blocks = [{ setpoint = "a", process = "b", drives = { name = "valve", channel = 1 }, kp = 10 }]
"""
    script = """function onTick() output.setBool(1, input.getBool(1))
output.setNumber(1, input.getNumber(2) * input.getNumber(3)) output.setNumber(2, input.getNumber(1))
end"""
    project = PROJECT.partition("inputs")[0] + wiring
    write(root, {"tank.py": plant, "stormgen.toml": project, "fill.lua": script})
    flown = as_json("sim", "fill", "--shots", 2)
    assert (flown["median_miss"], flown["misses"]) == (10 * (4 * 2 - 3), {"stopped": 2})


def test_a_shot_that_runs_away_is_lost_and_the_inverted_output_is_named(root):
    write(root, {"fill.lua": FILL.replace("input", "-100 * input")})
    assert fly_script("fill", shots=2).endings() == {"lost": 2}
    write(root, {"fill.lua": FILL.replace("input", "-input")})
    assert "valve is inverted" in stormgen("sim", "fill", "--shots", 2).stdout


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("def tick(self, outputs):", "def tick(self, outputs)", 8, "SyntaxError"),
        ("class Tank:", "import helpers\nclass Tank:", 1, "only installed packages"),
        ('params["flow"]', 'params["speed"]', 6, "only the names that the class lists"),
        ('outputs["valve"]', 'outputs["vavle"]', 9, "outputs are: valve"),
        ("/ 60", "/ (self.level < 1)  / 60", 9, "ZeroDivisionError"),
        ("self.level += ", "while True: self.level += 0 * ", 9, "a loop that never ends"),
        ("self.level += ", "raise SystemExit # ", 9, "SystemExit"),
        ("tick(self, outputs)", "tick(self)", 8, "tick(self, outputs)"),
        ("def tick", "def step", 1, "has no method tick"),
        ("return {", "{", 8, "None, not a dict"),
        ('{"low"', '{"Low"', 8, "is 'Low' meant"),
        ('"low": self.wanted - self.level', '"low": "2"', 8, "give a number"),
        ("return self.wanted", "self.wanted", 12, "gave None, not a number"),
        ("(4, 6)", "(6, 4)", 2, "low to high"),
        ("(4, 6)", '"fast"', 2, "give a number, or a range"),
        ("time_limit, hit_radius = 2, 0.1", "time_limit = 0", 3, "time_limit must be from"),
    ],
)
def test_a_fault_is_placed_in_its_file(root, monkeypatch, old, new, line, words):
    monkeypatch.setattr("stormgen.verify.user_code._MOST_ROUNDS", 1000)
    write(root, {"tank.py": TANK.replace(old, new)})
    error = failure(fly_script, "fill", shots=2)
    assert at(error) == ("tank.py", line) and words in str(error)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("tank.py", "vat.py", "there is no file vat.py"),
        (":Tank", "", "names no class"),
        (":Tank", ":tank", "did you mean 'Tank'?"),
        (".py:", ":", "with its .py"),
        ("outputs = { valve = 1 }", "", "names no outputs"),
        ("valve = 1", "valve = { channel = 1, count = 2 }", "several channels"),
    ],
)
def test_a_wrong_setting_is_placed_in_the_project(root, old, new, words):
    write(root, {"stormgen.toml": PROJECT.replace(old, new)})
    error = failure(prepare, "fill")
    assert at(error) == ("stormgen.toml", 3) and words in str(error)


def test_a_file_as_windows_saves_it_is_flown_alike(root):
    expected = fly_script("fill", shots=2).miss.tolist()
    saved = "\ufeff# 水槽\n" + TANK
    project = PROJECT.replace('"tank.py:Tank"', r"'私の models\TANK.py:Tank'")
    write(root, {"私の models/tank.py": saved.replace("\n", "\r\n"), "stormgen.toml": project})
    assert fly_script("fill", shots=2).miss.tolist() == expected
    for encoding in ("utf-16", "cp932"):
        write(root, {"私の models/tank.py": (TANK + "name = '水槽'").encode(encoding)})
        assert failure(prepare, "fill").hint == "save the file as UTF-8"


def test_a_templates_plant_is_beside_it(root):
    scale_project(root, manifest='plant = "tank.py:Tank"\n' + MANIFEST)
    write(
        root,
        {"templates/scale/tank.py": TANK.replace("valve", "scaled").replace('"low"', '"level"')},
    )
    assert fly_script("s", shots=2).hit_rate == 1


def test_the_cache_gives_no_stale_result_even_for_a_file_that_the_plant_reads(root, monkeypatch):
    monkeypatch.setenv("STORMGEN_CACHE", str(root / "cache"))
    plant = TANK.replace("(4, 6)", "float(open('flow.txt').read())")
    write(root, {"tank.py": plant, "flow.txt": "5", "stormgen.toml": PROJECT + "hit_rate = 1"})
    stormgen("build")
    stormgen("check")
    write(root, {"flow.txt": "0.1"})
    assert "hits 0.0%" in stormgen("check", status=1).stdout
    write(root, {"tank.py": plant.replace("/ 60", "/ 0")})
    assert "tank.py:9" in stormgen("build", status=1).stderr


def test_it_is_watched_and_never_overwritten(root, monkeypatch):
    used, places = watch.Dependencies(), []

    def edit_and_rebuild(rebuild, folder, report):
        for text in (TANK, TANK.replace("/ 60", "/ 0"), TANK):
            write(root, {"tank.py": text})
            try:
                rebuild(used)
            except StormgenError as error:
                places.append(at(error))
        raise KeyboardInterrupt

    monkeypatch.setattr(watch, "watch", edit_and_rebuild)
    assert stormgen("build", "--watch").stdout.count("-> out/fill.lua") == 2
    assert places == [("tank.py", 9)] and root.resolve() / "tank.py" in used.files

    write(root, {"tank.py": ""})  # nothing but the project says that this is needed
    stormgen("build", "pid", "-o", "tank.py", status=1)
    assert Path("tank.py").read_bytes() == b""


def kinds_of_mistake(*arguments):
    return [each["kind"] for each in as_json("sim", *arguments, "--shots=4")["diagnoses"]]


@pytest.mark.parametrize(
    ("gain", "kind"), [(-0.02, "inverted"), (0.02, "unsettled"), (300, "oscillation")]
)
def test_a_wrong_sign_is_told_from_poor_gains(root, gain, kind):
    """None of these gains would hit with the other sign either."""
    lua = FILL.replace("input.getNumber(1)", f"math.min(math.max(input.getNumber(1)*{gain},-9),9)")
    write(root, {"fill.lua": lua})
    assert kinds_of_mistake("fill", "--set=scenario.hit_radius=0.01") == [kind]


def test_what_the_script_reads_in_vain_is_noted(root):
    lua = FILL.replace("input.getNumber(1)", "input.getNumber(4) * property.getNumber('Gain')")
    write(root, {"fill.lua": lua, "stormgen.toml": PROJECT + "properties = { gain = 1 }"})
    channel, label = prepare("fill").script.notes
    assert "reads number 4, which nothing feeds" in channel
    assert "'Gain'" in label and "Is 'gain' meant" in label
