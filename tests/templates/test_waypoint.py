import math
import random

import numpy as np
import pytest

from stormgen.jobs.build import build_script
from stormgen.jobs.export import export
from stormgen.jobs.sim import prepare
from stormgen.project.project import Project
from stormgen.reference.waypoint import Waypoint
from stormgen.sandbox import Sandbox
from stormgen.verify.reference import compare_with_reference
from tests.circuit.logic import Logic, load
from tests.circuit.test_flight import to_nodes
from tests.flights import conditions_for, fly, trace
from tests.projects import write

QUICK = {"top_speed": 12, "coast_time": 3, "turning_radius": 15, "rate_lag": 0.5}
CALM = {"current": 0, "wave_yaw": 0}


@pytest.fixture(params=["script", "reference"])
def autopilot(request, tmp_path):
    """Makes a function of the waypoint, the boat's place and its heading in degrees."""

    def make(**params):
        script = Project(tmp_path).script("waypoint", params)
        sandbox, reference = Sandbox(script.source), Waypoint(script.params)

        def tick(target=(0, 0), at=(0, 0), heading=0, enable=True):
            channels = {1: at[0], 3: at[1], 17: -heading / 360, 7: target[0], 8: target[1]}
            if request.param == "script":
                numbers, booleans = sandbox.tick(channels, [enable])
                return *numbers[:2], booleans[0]
            names = ("position_x", "position_z", "compass", "target_x", "target_z")
            outputs = reference.tick(
                dict(zip(names, channels.values(), strict=True), enable=enable)
            )
            return outputs["rudder"], outputs["throttle"], outputs["arrived"]

        return tick

    return make


@pytest.mark.parametrize("heading", [0, 90, 179, -120])
def test_it_turns_the_short_way_from_any_heading(autopilot, heading):
    for off, rudder in ((4.5, 0.5), (-4.5, -0.5), (170, 1), (-170, -1)):
        bearing = math.radians(heading + off)
        target = 900 * math.sin(bearing), 900 * math.cos(bearing)
        assert autopilot()(target, heading=heading) == pytest.approx((rudder, 1, False), abs=1e-4)


def test_it_waits_for_a_waypoint_and_for_its_switch(autopilot):
    assert autopilot()(at=(500, 500)) == (0, 0, False)
    tick = autopilot(switch=True)
    assert [tick((0, 500), enable=on)[1] for on in (False, True, False)] == [0, 1, 0]


def test_it_stays_arrived_until_it_is_far_off_or_has_a_new_waypoint(autopilot):
    tick = autopilot()
    norths = (480, 491, 420, 390, 420, 495)
    arrived = [False, True, True, False, False, True]
    assert [tick((0, 500), (0, north))[2] for north in norths] == arrived
    assert tick((0, 500), (0, 495)) == (0, 0, True)
    assert tick((0, 540), (0, 495)) == (0, 1, False)


@pytest.mark.parametrize(("least", "throttle"), [(0, 0), (-0.5, -0.5)])
def test_a_fast_boat_slows_and_has_not_arrived(autopilot, least, throttle):
    tick = autopilot(min_throttle=least)
    outputs = [tick((0, 100), (0, step / 4)) for step in range(400)]  # 15 m/s
    assert outputs[-1] == pytest.approx((0, throttle, False))


def test_a_sensor_that_comes_on_late_is_no_speed(autopilot):
    tick = autopilot()
    tick((50_000, 900))
    assert tick((50_000, 900), (50_000, 0), heading=1) == pytest.approx((-1 / 9, 1, False))


def test_extreme_inputs_and_missing_property_blocks_give_finite_outputs(tmp_path):
    sandbox, chance = Sandbox(tunable(tmp_path, "").source), random.Random(1)
    for _ in range(300):
        numbers, _ = sandbox.tick(chance.choices((0, 1, 3e38, -3e38, 1e-45), k=17), [False])
        assert all(map(math.isfinite, numbers))


def tunable(folder, route):
    names = ["radius", "return_radius", "braking_time", "creep_speed", "gain", "lead"]
    inputs = ["position_x", "position_z", "compass", "enable"]
    settings = f"""[scripts.s]
template = "waypoint"
params = {{ switch = true, route = [{route}] }}
tunable = {[*names, "min_throttle", "max_throttle", "pass_radius"]}
inputs = {{ {", ".join(f"{name}.inverted = true" for name in inputs)} }}
outputs = {{ rudder.inverted = true, throttle.inverted = true, arrived.inverted = true }}"""
    write(folder, {"stormgen.toml": settings})
    return Project(folder).script("s")


def test_it_verifies_on_a_route_with_signals_inverted_and_every_number_tunable(tmp_path):
    built = build_script(tunable(tmp_path, "[0, 0], [0, -500], [30.5, 40]"))
    assert built.reference.ticks and len(built.script.properties) == 9


def test_it_stops_every_kind_of_boat_at_a_near_waypoint(tmp_path):
    script = Project(tmp_path).script("waypoint")
    results = fly(script.source, script.wiring, plant="boat", scenario="harbour", shots=24)
    assert results.hit_rate == 1


def test_it_makes_room_for_a_waypoint_inside_its_turning_circle_as_its_reference_does(tmp_path):
    script = Project(tmp_path).script("waypoint")
    abeam = {"target_distance": 35, "target_bearing": 90, "time_limit": 130, **CALM}
    boat = QUICK | {"turning_radius": 35, "prop_walk": 0, "prop_wash": 0, "rudder_power": 1}
    choices = {"plant": "boat", "scenario": abeam, "airframe": boat}
    (flight,) = trace(script.source, script.wiring, **choices)
    assert flight.hit and compare_with_reference(script, {"voyage": flight.inputs})

    never = script.source.text.replace(b"makingRoom and 0 or offCourse", b"offCourse")
    assert fly(never, script.wiring, shots=1, **choices).hit_rate == 0


def test_it_learns_that_a_boat_coasts_far_as_its_reference_does(tmp_path):
    script = Project(tmp_path).script("waypoint", {"braking_time": 4})
    ahead = {"target_distance": 150, "target_bearing": 0, "time_limit": 30, **CALM}
    boat = QUICK | {"coast_time": 7, "square_drag": 0, "velocity_lag": 0.2}
    (flight,) = trace(script.source, script.wiring, plant="boat", scenario=ahead, airframe=boat)
    assert compare_with_reference(script, {"voyage": flight.inputs})

    # Once it has coasted, it no longer opens the throttle at 9 m/s with 60 m to go.
    throttles = []
    for earlier in (flight.inputs, []):
        sandbox = Sandbox(script.source)
        for inputs in earlier:
            sandbox.tick(*inputs)
        for tick in range(100):
            numbers, _ = sandbox.tick({1: 0, 3: 0.15 * tick, 7: 0, 8: 75, 17: 0})
        throttles.append(numbers[1])
    assert throttles == [0, 1]


def test_it_calms_the_rudder_of_a_nimble_boat(tmp_path):
    script = Project(tmp_path).script("waypoint")
    boat = QUICK | {"top_speed": 20, "turn_rate": 1.5, "rate_lag": 0.2, "rudder_lag": 0.2}
    ahead = {"target_distance": 1500, "target_bearing": 20, "time_limit": 20, **CALM}
    fixed = script.source.text.replace(b"SWING_CUT = 0.7", b"SWING_CUT = 1")
    calm, shaking = (
        trace(text, script.wiring, plant="boat", scenario=ahead, airframe=boat)[0].fins[600:, 0]
        for text in (script.source, fixed)
    )
    assert calm.std() < 0.25 < 0.6 < shaking.std()


def test_it_follows_a_route_as_its_reference_does(tmp_path):
    route = [[1000, 1000], [1000, 1100], [1080, 1100], [1000, 1040]]
    setup = prepare(
        "waypoint",
        overrides={"route": route},
        scenario={"target_distance": 60},
        airframe=QUICK,
        project=Project(tmp_path),
    )
    (flight,) = setup.trace()
    ranges = np.linalg.norm(flight.position[:, None, ::2] - route, axis=2)
    assert (ranges.min(axis=0) < 21).all() and ranges[-1, -1] < 15 and flight.hit
    assert [*dict.fromkeys(outputs.numbers[2] for outputs in flight.outputs)] == [1, 2, 3, 4]
    assert flight.outputs[-1].booleans[0]
    assert compare_with_reference(setup.script, {"voyage": flight.inputs})


def test_the_exported_microcontroller_brings_a_boat_in(tmp_path):
    built = build_script(Project(tmp_path).script("waypoint"))
    assert len(built.text) < 1200
    logic = Logic(load(export("w", built.text, built.script.wiring, tmp_path / "w.xml").path))
    conditions = conditions_for("boat", {"target_distance": 60, "time_limit": 90}, QUICK)
    boat, tick = conditions.plant(conditions.draws([0]), ()), 0
    while not boat.over(tick).all():
        nodes = logic.tick(to_nodes(boat.read(tick)))
        boat.step(tick, {name: np.array([nodes[name.title()]]) for name in boat.steering})
        tick += 1
    assert boat.score.miss.item() < 15 and nodes["Arrived"]
