"""Each mistake is named when it is made, and only then."""

import pytest

from stormgen.jobs.sim import prepare
from stormgen.project.project import Project
from stormgen.sim.engine.settings import Scenario
from stormgen.sim.report.diagnose import diagnose
from tests.sim.rockets import BACKWARD, NEAR, ROCKET, holding, own

SWAPPED = {"set(1, yaw) set(2,": "set(2, yaw) set(1,", "set(3,": "set(4 ,", "set(4,": "set(3,"}
IN_TURNS = {f"get({channel})/2": f"get({channel})*math.pi" for channel in (4, 5, 6)}
INVERTED = {"set(2, pitch)": "set(2, -pitch)", "pitch_rate * 2": "pitch_rate * -2"}


def changed(lua, changes):
    for old, new in changes.items():
        assert old in lua
        lua = lua.replace(old, new)
    return lua


def found(setup):
    return {each.kind: each for each in diagnose(setup, setup.fly(8), workers=1)}


@pytest.mark.parametrize(
    ("lua", "options", "kinds"),
    [
        (ROCKET, {}, []),
        (BACKWARD, {}, ["rotation"]),
        (BACKWARD, {"pid": (9, 1, 0)}, ["rotation"]),  # with gains that would not hit either
        (changed(BACKWARD, INVERTED), {}, ["rotation", "inverted"]),
        (changed(ROCKET, IN_TURNS), {}, ["units"]),
        (changed(ROCKET, SWAPPED), {}, ["swapped"]),
        (changed(ROCKET, {"get(5)/2, get(6)": "get(6)/2, get(5)"}), {}, ["heading"]),
        (ROCKET, {"pid": (9, 0, 0)}, ["oscillation"]),
        (ROCKET, {"overrides": {"airframe.turn_rate": 0.01}}, ["saturation"]),
        (holding(0, 0), {}, ["idle"]),
    ],
    ids=lambda value: "+".join(value) if isinstance(value, list) else "",
)
def test_mistakes(tmp_path, lua, options, kinds):
    assert list(found(own(tmp_path, lua, **options))) == kinds


def test_a_backward_rotation_is_named_even_where_it_hits(tmp_path):
    north = Scenario(NEAR, heading=0, bank=0, elevation=5, target_altitude=220, target_bearing=3)
    setup = own(tmp_path, BACKWARD, scenario=north, overrides={"airframe.roll_drift": 0})
    assert setup.fly(8).hit_rate == 1
    assert "16 of 16 trial shots hit" in found(setup)["rotation"].message


def test_nan_is_placed_on_its_output_and_tick(tmp_path):
    lua = changed(ROCKET, {"set(2, pitch)": "set(2, pitch * get(13) / get(13))"})
    assert "output 2 (pitch) on tick 2 of shot 0" in found(own(tmp_path, lua))["nan"].message


def test_the_settings_that_it_prints_mend_a_template(tmp_path):
    def flown(overrides):
        overrides = overrides | {"airframe.fins": "-pitch,yaw", "find_mounting": False}
        project = Project(tmp_path)
        options = {"scenario": NEAR, "airframe": "trainer", "project": project}
        return prepare("guidance", overrides=overrides, **options)

    diagnoses = found(flown({}))
    assert list(diagnoses) == ["swapped", "inverted"]
    settings = [word.split("=") for each in diagnoses.values() for word in each.fix.split()[1::2]]
    mended = flown({key: value == "true" or int(value) for key, value in settings})
    assert mended.fly(8).hit_rate == 1


@pytest.mark.parametrize(
    ("turn", "kind"),
    [
        ("-30 * ((bearing + get(3) + 0.5) % 1 - 0.5)", "inverted"),
        ("30 * ((bearing + get(3) / (2 * math.pi) + 0.5) % 1 - 0.5)", "units"),
    ],
)
def test_mistakes_in_a_boat(tmp_path, turn, kind):
    (tmp_path / "boat.lua").write_bytes(
        b"function onTick() local get = input.getNumber\n"
        b"local bearing = math.atan(get(4) - get(1), get(5) - get(2)) / (2 * math.pi)\n"
        b"output.setNumber(1, %b) end" % turn.encode()
    )
    (tmp_path / "stormgen.toml").write_bytes(
        b'[scripts.boat]\nsource = "boat.lua"\nplant = "planar"\noutputs = { turn = 1 }\n'
        b"inputs = { position_x = 1, position_z = 2, compass = 3, target_x = 4, target_z = 5 }"
    )
    scenario = Scenario(NEAR, target_distance=80, time_limit=5)
    assert list(found(prepare("boat", scenario=scenario, project=Project(tmp_path)))) == [kind]
