"""Each fault of a rocket is named when it is there, and the parts that are printed cure it."""

import json
import re

import pytest

from stormgen.sim.engine.settings import Airframe, Scenario
from stormgen.sim.report.diagnose import diagnose
from tests.sim.rockets import NEAR, ROCKET, own

# An angle times a gain, straight on the fins, as players write it.
PURSUIT = (
    ROCKET[: ROCKET.index("function onTick")]
    + """\
function onTick()
  local x, y, z = get(7) - get(1), get(8) - get(2), get(9) - get(3)
  local scale = property.getNumber("gain") / math.sqrt(x*x + y*y + z*z)
  local right, up = rotate(x*scale, y*scale, z*scale)
  set(1, right) set(2, -up)
end
"""
)
FRONT = ["battery", "microcontroller", "sensor"]
SOUND = ["booster", "fins*2", "fuel*6", *FRONT, "reversed-fins", "warhead"]
CALM = Scenario(
    NEAR,
    aim_error=6,
    target_bearing=(-6, 6),
    wind=0,
    target_distance=700,
    time_limit=6,
    hit_radius=8,
)


def flown(folder, parts, gain=12, lua=PURSUIT, scenario=CALM):
    airframe = Airframe(parts=parts, burn_rate=0.8, fin_angle=40, delay=3)
    overrides = {"properties.gain": gain}
    setup = own(folder, lua, airframe=airframe, scenario=scenario, overrides=overrides, pid=False)
    results = setup.fly(6)
    return results.hit_rate, {each.kind: each for each in diagnose(setup, results, workers=1)}


@pytest.mark.parametrize(
    ("kind", "parts", "gain"),
    [
        ("unstable", ["booster", "fins", "fuel*6", *FRONT, "reversed-fins*2", "warhead"], 6),
        ("fuel", ["booster", "fins*2", *FRONT, "reversed-fins", "warhead"], 12),
        ("stall", ["booster", "fins", "fuel*7", *FRONT, "reversed-fins", "warhead"], 12),
    ],
)
def test_a_fault_and_its_cure(tmp_path, kind, parts, gain):
    hit_rate, faults = flown(tmp_path, parts, gain)
    assert hit_rate < 0.5 and list(faults) == [kind]
    cured = json.loads(re.search(r"parts = (\[.*\])", faults[kind].fix)[1])
    hit_rate, faults = flown(tmp_path, cured, gain)
    assert hit_rate > 0.5 and faults.keys() <= {"oscillation"}


def test_a_rocket_that_burns_out_while_flying_away_is_not_short_of_fuel(tmp_path):
    lua = PURSUIT.replace("-up)", "up)")
    assert list(flown(tmp_path, SOUND, lua=lua, scenario=Scenario(CALM, time_limit=8))[1]) == [
        "inverted"
    ]


def test_a_backward_rotation_is_found_on_parts_too(tmp_path):
    lua = PURSUIT.replace("way, w = -1", "way, w = 1")
    assert list(flown(tmp_path, SOUND, lua=lua, scenario=Scenario(CALM, wind=15))[1]) == [
        "rotation"
    ]


def test_a_nan_from_the_sensor_is_told_from_the_scripts_own(tmp_path):
    _, faults = flown(tmp_path, SOUND, scenario=Scenario(CALM, heading=90, bank=0))
    assert "channel 5 is NaN" in faults["nan"].fix
