"""Getting a script ready to fly: assumed wiring, channel maps, and the project's own settings."""

import numpy as np
import pytest
from msgspec.structs import replace

from stormgen.jobs.sim import prepare
from stormgen.project.project import Project
from stormgen.sim.engine.settings import Airframe
from tests.flights import conditions_for
from tests.projects import at, failure, write
from tests.sim.rockets import ROCKET, holding, own


def gains(setup):
    return [(block.kp, block.ki, block.kd) for block in setup.script.wiring.pid_blocks]


def test_a_script_that_writes_its_rates_gets_two_pid_blocks(tmp_path):
    setup = own(tmp_path)
    assert gains(setup) == [(0.5, 0.05, 1)] * 2
    assert gains(own(tmp_path, airframe="rockets")) == [(0.4, 0.17, 1.5)] * 2
    assert setup.script.notes[:2] == (
        "assumed inputs: 1-3 position, 4-6 euler, 7-9 target, 10-12 angular",
        "assumed outputs: 1 yaw, 2 pitch",
    )
    assert setup.fly(8).hit_rate == 1
    assert gains(own(tmp_path, pid=(1, 2, 3))) == [(1, 2, 3)] * 2
    assert gains(own(tmp_path, pid=False)) == []


def test_other_values_on_those_channels_are_not_taken_for_rates(tmp_path):
    lua = ROCKET.replace("yaw_rate * 2*math.pi", "x").replace("pitch_rate * 2*math.pi", "z")
    assert gains(own(tmp_path, lua)) == []


def test_a_channel_map_flies_the_same_shots(tmp_path):
    expected = own(tmp_path).fly(4).miss.tolist()
    moved = ROCKET
    for old, new in {"get(7)": "get(20)", "get(8)": "get(22)", "get(9)": "get(21)"}.items():
        moved = moved.replace(old, new)
    moved = moved.replace("set(1, yaw)", "set(9, yaw)").replace("set(3,", "set(11,")
    settings = """\
[scripts.mine]
source = "rocket.lua"
inputs = { target_east = 20, target_north = 21, target_altitude = 22 }
outputs = { yaw = 9, yaw_rate = 11 }
"""
    write(tmp_path, {"stormgen.toml": settings})
    setup = own(tmp_path, "\ufeff" + moved.replace("\n", "\r\n"))
    assert setup.fly(4).miss.tolist() == expected
    inputs = {signal.channel: signal.name for signal in setup.script.wiring.inputs}
    assert (inputs[7], inputs[17]) == ("velocity_x", "compass")


@pytest.mark.parametrize(
    ("lua", "overrides", "note"),
    [
        (holding('property.getNumber("N")', 0), {}, '--set "properties.N=VALUE"'),
        (holding("input.getNumber(25)", 0), {}, "reads number 25, which nothing feeds"),
        (holding("input.getBool(3) and 1 or 0", 0), {}, "--set inputs.launch.channel=3"),
        ("function onTick() output.setNumber(7, 1) end", {}, "writes number 7, which nothing"),
        (holding(0, 0), {"scenario.at_launch": {"mode": 2}}, "no effect on 'mode'"),
        (holding(0, 0), {"inputs.sped": 20}, "did you mean 'speed'?"),
    ],
)
def test_what_is_not_connected_is_noted(tmp_path, lua, overrides, note):
    assert note in own(tmp_path, lua, overrides=overrides).script.notes[-1]


PROJECT = """\
[scripts.mine]
template = "guidance"
airframe = "Dart"
scenario = "close"

[airframes.dart]
top_speed = 250
delay = [3, 4]

[scenarios.close]
target_distance = [600, 900]
"""


def test_a_project_has_its_own_airframes_and_scenarios(tmp_path):
    write(tmp_path, {"stormgen.toml": PROJECT})
    project = Project(tmp_path)
    conditions = prepare("mine", project=project, overrides={"airframe.delay": 5}).conditions
    assert (conditions.airframe.top_speed, conditions.airframe.delay) == (250, 5)
    assert conditions.scenario.target_distance == (600, 900)
    assert prepare("mine", project=project, scenario="rough").conditions.scenario.fix_interval == (
        1,
        6,
    )


@pytest.mark.parametrize(
    ("overrides", "airframe", "farthest"),
    [
        ({}, "rockets", 2000),
        ({"airframe.delay": 3, "airframe.fins": "any"}, "rockets", 2000),
        ({"airframe.parts": "booster,fins,fuel*3"}, "rockets", 2000),
        ({"airframe.top_speed": 250}, "mixed", 3000),
    ],
)
def test_the_default_is_the_mixed_set_of_parts_unless_a_key_is_an_invented_airframes(
    tmp_path, overrides, airframe, farthest
):
    conditions = prepare("guidance", project=Project(tmp_path), overrides=overrides).conditions
    assert (conditions.airframe_name, conditions.scenario.target_distance[1]) == (
        airframe,
        farthest,
    )


def test_a_sweep_may_give_numpy_numbers():
    airframe = Airframe(top_speed=np.float64(250), delay=np.arange(2, 4))
    typed = conditions_for(airframe=airframe).airframe
    assert (typed.top_speed, typed.delay) == (250, (2, 3))


def test_a_wrong_part_is_placed_in_the_project_file(tmp_path):
    write(tmp_path, {"stormgen.toml": f'{PROJECT}[airframes.b]\nburn_rate = 1\nparts = ["boster"]'})
    error = failure(prepare, "mine", project=Project(tmp_path))
    assert at(error) == ("stormgen.toml", 14) and "did you mean 'booster'?" in str(error)


def test_an_airframe_or_a_scenario_can_start_from_a_built_in_one(tmp_path):
    text = PROJECT.replace("delay =", 'base = "Heavy"\ndelay =') + 'base = "radar"'
    write(tmp_path, {"stormgen.toml": text})
    conditions = prepare("mine", project=Project(tmp_path)).conditions
    built_in = conditions_for("airframe", "radar", "heavy")
    assert conditions.airframe == replace(built_in.airframe, top_speed=250, delay=(3, 4))
    assert conditions.scenario == replace(built_in.scenario, target_distance=(600, 900))


@pytest.mark.parametrize(("base", "words"), [('"ruogh"', "did you mean 'rough'?"), ("3", "text")])
def test_a_wrong_base_is_placed_in_the_project_file(tmp_path, base, words):
    write(tmp_path, {"stormgen.toml": f"{PROJECT}base = {base}\nwait = 1"})
    error = failure(prepare, "mine", project=Project(tmp_path))
    assert at(error) == ("stormgen.toml", 12) and words in str(error)


def test_a_misspelt_airframe_is_placed_in_the_project_file(tmp_path):
    write(tmp_path, {"stormgen.toml": PROJECT.replace("Dart", "dartt")})
    error = failure(prepare, "mine", project=Project(tmp_path))
    assert (at(error), error.hint) == (("stormgen.toml", 3), "did you mean 'dart'?")


@pytest.mark.parametrize(
    ("key", "value", "words"),
    [
        ("airframe.top_sped", 3, "did you mean 'top_speed'?"),
        ("airframe.top_speed", [400, 200], "low to high: [200, 400]"),
        ("airframe.top_speed", "fast", "a range such as"),
        ("airframe.delay", float("nan"), "from 0 to 30"),
        ("airframe.fins", "yaw,yaw", "yaw once and pitch once"),
        ("scenario.motions", "stil", "still, straight"),
        ("outputs.yaw", 2, "--set outputs.pitch=CHANNEL"),
    ],
)
def test_bad_settings(tmp_path, key, value, words):
    assert words in str(failure(own, tmp_path, overrides={key: value}))
