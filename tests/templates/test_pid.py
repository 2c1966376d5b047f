import itertools
import math
import re
from pathlib import Path

import pytest

from stormgen.base.errors import StormgenError
from stormgen.jobs.build import build_script
from stormgen.project.project import Project
from stormgen.reference.pid import Pid
from stormgen.sandbox import Sandbox
from tests.flights import fly
from tests.projects import write

WIDE = {"min_output": -1000, "max_output": 1000}


@pytest.fixture(params=["script", "reference"])
def controller(request, tmp_path):
    """Makes a function of set point, process and enable: the template's, or its reference's."""

    def make(**params):
        script = Project(tmp_path).script("pid", params)
        sandbox, reference = Sandbox(script.source), Pid(script.params)

        def tick(setpoint, process, enable=True):
            if request.param == "script":
                return sandbox.tick([setpoint, process], [enable]).numbers[0]
            inputs = {"setpoint": setpoint, "process": process, "enable": enable}
            return reference.tick(inputs)["output"]

        return tick

    return make


def test_gains_are_per_second(controller):
    # The game's block gives these for its per-tick gains 2, 0.5 and 3.
    tick = controller(kp=2, ki=30, kd=0.05, **WIDE)
    assert [tick(0, -error) for error in (1, 1, 2)] == pytest.approx([2.5, 3, 9])


def test_a_new_set_point_gives_no_kick(controller):
    tick = controller(kp=1, ki=0, kd=10, **WIDE)
    assert [tick(setpoint, 5) for setpoint in (5, 8)] == [0, 3]


@pytest.mark.parametrize("side", [1, -1])
def test_the_output_leaves_its_limit_as_soon_as_the_error_turns(controller, side):
    tick = controller(kp=0.5, ki=6)
    assert [tick(side, 0) for _ in range(600)][5:] == pytest.approx([side] * 595)
    assert tick(0, 0.1 * side) == pytest.approx(side * (0.5 - 0.05 - 0.01))


def test_it_climbs_into_limits_that_leave_out_zero(controller):
    tick = controller(kp=0, ki=6, min_output=0.25, max_output=0.75)
    assert [tick(1, 0) for _ in range(9)][::2] == pytest.approx([0.25, 0.3, 0.5, 0.7, 0.75])


def test_while_disabled_it_gives_zero_and_forgets(controller):
    tick = controller(kd=1, **WIDE)
    first = tick(3, 1)
    tick(9, 4)
    assert (tick(3, 7, enable=False), tick(3, 1)) == (0, first)
    assert controller(kd=1, always_on=True, **WIDE)(3, 1, enable=False) == first


@pytest.mark.parametrize("turn", [1, 360])
def test_with_wrap_it_goes_the_short_way_round(controller, turn):
    tick = controller(kp=1 / turn, ki=0, wrap=turn)
    pairs = ((0.49, -0.49), (-0.49, 0.49), (0.2, 0.1), (3.1, -2), (0.5, 0), (0, 0.5))
    outputs = [tick(setpoint * turn, process * turn) for setpoint, process in pairs]
    assert outputs == pytest.approx([-0.02, 0.02, 0.1, 0.1, -0.5, -0.5], abs=1e-6)
    assert controller(kp=1, ki=0)(0.49, -0.49) == pytest.approx(0.98)


def test_with_wrap_crossing_south_gives_no_kick(controller):
    tick = controller(kp=0, ki=0, kd=1 / 60, wrap=1)
    outputs = [tick(0, process) for process in (0.48, 0.49, -0.5, -0.49)]
    assert outputs == pytest.approx([0, -0.01, -0.01, -0.01], abs=1e-6)


def test_extreme_inputs_and_gains_give_finite_outputs(controller):
    tick = controller(kp=1e6, ki=1e6, kd=1e6)
    for inputs in itertools.product((0, 3e38, -3e38, 1e-45), repeat=2):
        assert math.isfinite(tick(*inputs))


def test_crossed_limits_are_refused(tmp_path):
    with pytest.raises(StormgenError, match="min_output must be less than max_output"):
        Project(tmp_path).script("pid", {"min_output": 1})


def test_it_settles_every_first_order_plant_and_needs_its_integral_to(tmp_path):
    for params, rate in (({}, 1), ({"ki": 0}, 0)):
        script = Project(tmp_path).script("pid", params)
        results = fly(script.source, script.wiring, plant="first-order", shots=20, workers=1)
        assert results.hit_rate == rate


def test_the_gains_that_its_page_gives_for_an_altitude_hold_a_hovering_mass(tmp_path):
    page = (Path(__file__).parents[2] / "docs/pid.md").read_text("utf-8")
    (line,) = re.findall(r"stormgen sim pid --set plant=hover (.*)", page)
    gains = {name: float(value) for name, value in re.findall(r"--set (\w+)=(\S+)", line)}
    for params, rate in ((gains, 1), (gains | {"kd": 0}, 0)):
        script = Project(tmp_path).script("pid", params)
        assert fly(script.source, script.wiring, plant="hover", shots=20).hit_rate == rate


def test_it_verifies_with_every_signal_inverted_and_every_number_tunable(tmp_path):
    settings = """[scripts.s]
template = "pid"
params = { kd = 0.2, wrap = 1 }
tunable = ["kp", "ki", "kd", "min_output", "max_output", "wrap"]
inputs = { setpoint.inverted = true, process.inverted = true, enable.inverted = true }
outputs = { output.inverted = true }"""
    write(tmp_path, {"stormgen.toml": settings})
    built = build_script(Project(tmp_path).script("s"))
    assert built.reference.ticks and len(built.script.properties) == 6
