"""One file in plants/ is all that a new plant takes."""

import json
import sys

import pytest
from click.testing import CliRunner

from stormgen.cli import cli
from stormgen.sim import plants
from tests.projects import write

LIFT = '''\
"""A lift whose speed is set by a winch."""

from typing import Annotated

import numpy as np

from stormgen.sim.engine.lockstep import DT, clamp
from stormgen.sim.engine.plant import Plant
from stormgen.sim.engine.referee import Ending, Score
from stormgen.sim.engine.settings import AirframeSettings, ScenarioSettings, Span, Within


class Winch(AirframeSettings, frozen=True, kw_only=True):
    winch_speed: Annotated[Span, Within(0, 50, "m/s")] = (20, 30)


class Lift(Plant):
    name = "lift"
    inputs = ("height",)
    steering = rate_names = ("winch",)
    airframe_type, airframes = Winch, {"crane": {}}
    scenario_type, scenarios = ScenarioSettings, {"to-the-top": {"time_limit": 2}}
    shown = ("winch_speed",)
    control_label, rate_label = "winch command", "share of full speed"

    def __init__(self, draws, wanted):
        self.speed, self.height = draws["winch_speed"], np.zeros(draws.count)
        self.score = Score(draws, 20 - self.height)

    def read(self, tick):
        return {"height": self.height}

    def step(self, tick, controls):
        self.effort = self.rates = clamp(controls["winch"])[None]
        self.height = self.height + self.effort[0] * self.speed * DT
        self.score.miss = abs(20 - self.height)
        self.score.end(tick, tick >= self.score.deadline, Ending.OUT_OF_TIME)

    def trace(self):
        height = self.height[None]
        return {"position": height, "target": 20 + 0 * height, "rates": self.rates}

    @staticmethod
    def draw_paths(figure, paths):
        for path in paths:
            figure.add_scatter(x=path.time, y=path.own[:, 0], **path.style)


MODELS = (Lift,)
'''
PROJECT = """\
[scripts.up]
source = "up.lua"
plant = "lift"
inputs = { height = 1 }
outputs = { winch = 1 }
properties = { gain = 0.02 }

[airframes.strong]
winch_speed = 45
"""
UP = """\
function onTick()
  output.setNumber(1, property.getNumber("gain") * (20 - input.getNumber(1)))
end"""


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    write(tmp_path, {"plants/lift.py": LIFT, "stormgen.toml": PROJECT, "up.lua": UP})
    monkeypatch.setattr(plants, "__path__", [*plants.__path__, str(tmp_path / "plants")])
    monkeypatch.chdir(tmp_path)
    yield tmp_path
    del sys.modules[f"{plants.__name__}.lift"]


def run(line):
    result = CliRunner().invoke(cli, line.split(), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_it_is_flown_with_its_own_settings_and_labels(root):
    line = "sim up --airframe strong --shot 0 --set properties.gain=0.1 --report up.html"
    flown = json.loads(run(f"{line} --format json"))
    assert (flown["scenario"], flown["hits"], flown["shot"]["winch_speed"]) == ("to-the-top", 1, 45)
    assert "winch command" in (root / "up.html").read_text("utf-8")


def test_it_is_diagnosed_tuned_and_built():
    assert "winch is inverted" in run("sim up --shots 4 --set properties.gain=-1")
    tuned = json.loads(run("tune up --shots 4 --generations 3 --workers 1 --format json"))
    assert (tuned["before"]["hits"], tuned["after"]["hits"]) == (0, 4)
    run("build up")
