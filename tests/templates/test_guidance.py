"""The guidance template tick by tick: what it outputs, that it verifies, and its size."""

import math
import random

import numpy as np
import pytest
from numpy.linalg import norm
from scipy.spatial.transform import Rotation

from stormgen.jobs.build import build_script, verification_runs
from stormgen.sandbox import Sandbox
from stormgen.verify.reference import compare_with_reference
from tests.reference.values import ROTATIONS
from tests.templates.guidance import (
    EAST,
    EVERY_OPTION,
    LAWS,
    NORTH,
    START,
    UP,
    Rocket,
    fins,
    script,
)

PRESETS = ("guidance", "true-pn", "true-pn-direct", "pursuit")


@pytest.mark.parametrize(("angles", "world", "local"), ROTATIONS)
def test_rates_go_from_world_to_local_axes_and_from_turns_to_radians(angles, world, local):
    turns = np.array(world) / 100 / math.tau
    outputs = Rocket("true-pn").tick(3 * NORTH, 2, euler=angles, angular=turns)
    rates = 100 * outputs["pitch_rate"], 100 * outputs["yaw_rate"]
    assert rates == pytest.approx(local[:2], abs=1e-3)


def test_true_pn_is_the_plain_formula_wherever_no_guard_is_needed():
    chance = np.random.default_rng(0)
    for _ in range(20):
        angles = chance.uniform(-3, 3, 3)
        # Quarters of a metre, which a 32-bit position holds exactly.
        velocity = 4 * NORTH + chance.integers(-4, 5, 3) / 4
        target_velocity = chance.integers(-8, 9, 3) / 4
        target = START + 1500 * NORTH + chance.integers(-500, 500, 3)
        rocket = Rocket("true-pn")
        rocket.tick(target=target - target_velocity)
        outputs = rocket.tick(velocity, target=target, euler=angles)

        sight, relative = target - rocket.position, 60 * (target_velocity - velocity)
        gain = 3 * norm(relative) * norm(sight) / (60 * velocity @ sight)
        turn = gain * np.cross(sight, relative) / (sight @ sight)
        pitch, yaw, _ = Rotation.from_euler("xyz", angles).inv().apply(turn)
        assert fins(outputs) == pytest.approx((yaw, pitch), abs=1e-6)


def test_the_direct_drive_is_the_rate_command_times_the_range():
    target = START + 1000 * NORTH + 90 * EAST + 50 * UP
    rates = fins(Rocket("true-pn").tick(4 * NORTH, 2, target=target))
    rocket = Rocket("true-pn-direct", direct_gain=0.002)
    direct = fins(rocket.tick(4 * NORTH, 2, target=target))
    assert direct == pytest.approx(np.array(rates) * 0.002 * norm(target - rocket.position))


@pytest.mark.parametrize("name", PRESETS)
@pytest.mark.parametrize("blank_ticks", [0, 3])
def test_the_first_position_is_not_taken_for_a_launch(name, blank_ticks):
    rocket = Rocket(name)
    for _ in range(blank_ticks):
        rocket.controller.tick()  # the sensor's readings have not come through yet
    target = START + 1000 * (NORTH + EAST)
    assert not any(any(rocket.tick(0.5 * NORTH, target=target).values()) for _ in range(5))
    assert rocket.tick(3 * NORTH, target=target)["yaw"] > 0


@pytest.mark.parametrize("name", PRESETS)
def test_it_goes_on_steering_once_it_has_slowed_down(name):
    rocket = Rocket(name)
    assert rocket.tick(3 * NORTH, 2, target=START + 1000 * (NORTH + EAST))["yaw"] > 0
    assert rocket.tick(0.6 * NORTH, 30, target=START + 1000 * (NORTH - EAST))["yaw"] < 0


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize("degrees", [45, 89.9, 90, 90.1, 135, 175])
def test_it_turns_at_a_modest_rate_toward_a_target_abeam_or_behind(law, degrees):
    angle = math.radians(degrees)
    rocket = Rocket(law=law, drive="pid-blocks", max_rate=99)
    target = START + 1500 * (math.cos(angle) * NORTH + math.sin(angle) * EAST)
    assert 0 < rocket.tick(3 * NORTH, 2, target=target)["yaw"] < 20


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize("drive", ["fins", "pid-blocks", "direct"])
@pytest.mark.parametrize("course", [NORTH, UP], ids=["level", "vertical"])
def test_it_turns_hard_toward_a_target_exactly_behind(law, drive, course):
    rocket = Rocket(law=law, drive=drive)
    euler = (-math.asin(course[1]), 0, 0)
    assert abs(rocket.tick(3 * course, 40, target=START - 1500 * course, euler=euler)["yaw"]) > 3


VARIANTS = [
    *({"law": law, "tracking_filter": False, "coast": False} for law in LAWS),
    {"law": "true-pn", "drive": "pid-blocks", "target_age": 7},
    {"law": "true-pn", "tracking_filter": False, "coast": False, "target_age": 7, "fuze": True},
    {"find_mounting": False, "full_fin": 1},
    {"law": "beam-rider", "drive": "direct", "roll_damping": True, "self_destruct": True},
    {"law": "modified-pn", "seeker": "radar", "radar_slots": 1, "fuze": True},
    EVERY_OPTION | {"target_age": 3},
]


def label(settings):
    return ",".join(map(str, settings.values()))


# Both fins go to their stops at once, so that two mountings have the same evidence.
TIED = {"coordinates": "keypad", "rate_damping": 0, "fin_gain": 6}


@pytest.mark.parametrize("settings", [*VARIANTS, TIED], ids=label)
def test_it_matches_its_reference(settings):
    made = script(**settings)
    assert compare_with_reference(made, verification_runs(made)).worst < 1e-6


@pytest.mark.parametrize("settings", VARIANTS, ids=label)
def test_every_finite_input_gives_finite_outputs(settings):
    sandbox, chance = Sandbox(script(**settings).source), random.Random(0)
    for height in (1, 5, 5, 5):  # launched, then at rest with the target on top of it
        assert not any(sandbox.tick({2: height, 8: height}, {9: True}).numbers)
    for _ in range(200):
        sizes = chance.sample((0, 0, 1, -1, 60, 1e-45, 1e-9, 3.4e38, -3.4e38), chance.randint(1, 3))
        numbers, booleans = chance.choices(sizes, k=32), chance.choices((True, False), k=32)
        outputs = sandbox.tick(numbers, booleans, times=chance.randint(1, 3))
        assert all(map(math.isfinite, outputs.numbers))


@pytest.mark.parametrize("settings", [EVERY_OPTION, {"drive": "pid-blocks"}], ids=label)
def test_it_verifies_with_every_signal_inverted_and_every_number_tunable(settings):
    plain = script(**settings)
    signals = {"inputs": plain.wiring.inputs, "outputs": plain.wiring.outputs}
    inverted = {f"{side}.{s.name}.inverted": True for side in signals for s in signals[side]}
    numbers = ["navigation_constant", "augmentation"]
    if settings is EVERY_OPTION:
        numbers += ["fin_gain", "rate_damping", "full_fin", "target_age"]
        numbers += ["steering_delay", "radar_gate", "handover_range"]
        numbers += ["cruise_altitude", "dive_range", "roll_gain", "self_destruct_time"]
        numbers += ["fuze_radius", "fuze_lead", "arming_delay"]
    else:
        numbers += ["max_rate", "launch_speed"]
    made = script(**settings, **inverted, tunable=",".join(numbers))
    assert compare_with_reference(made, verification_runs(made)).worst < 1e-6
    assert len(made.properties) == len(numbers)


@pytest.mark.parametrize(
    ("name", "settings", "most"),
    [("true-pn", {}, 700), ("guidance", {}, 2000), ("guidance", EVERY_OPTION, 4096)],
    ids=["true-pn", "default", "every option"],
)
def test_size(name, settings, most):
    built = build_script(script(name, **settings))
    assert len(built.text) <= most
    assert not built.warnings and not built.minified.left_out


@pytest.mark.parametrize(
    ("option", "marks"),
    [
        ({"launch": "signal"}, ["getBool", "flightTicks"]),
        ({"seeker": "radar"}, ["Radar", "getBool"]),
        ({"seeker": "handover"}, ["rebase", "onRadar"]),
        ({"tracking_filter": True}, ["Tracker"]),
        ({"coast": True}, ["all zeros is no reading", "track.found"]),
        ({"cruise": True}, ["isCruising"]),
        ({"roll_damping": True}, ["dampRoll"]),
        ({"fuze": True}, ["isPassing", "setBool"]),
        ({"self_destruct": True}, ["aimed = aimed"]),
    ],
    ids=lambda value: label(value) if isinstance(value, dict) else "",
)
def test_an_option_that_is_off_leaves_no_code(option, marks):
    off, on = (script("true-pn", **each).source.text.decode() for each in ({}, option))
    assert all(mark in on and mark not in off for mark in marks)


def test_the_fins_stay_centred_until_there_is_a_target():
    rocket = Rocket()
    assert fins(rocket.tick(3 * NORTH, 100, angular=(0.1, 0.1, 0))) == (0, 0)
    assert rocket.tick(3 * NORTH, target=START + 2000 * (NORTH + EAST))["yaw"] > 0


@pytest.mark.parametrize("jump", [50, 150, 900])
def test_a_waypoint_changed_on_the_rail_is_not_taken_for_a_moving_target(jump):
    changed, fresh = Rocket(drive="pid-blocks"), Rocket(drive="pid-blocks")
    target = START + 2000 * NORTH + 300 * EAST
    changed.tick(times=100, target=target + jump * EAST)
    for rocket in (changed, fresh):
        rocket.tick(times=65, target=target)
    assert changed.tick(3 * NORTH) == fresh.tick(3 * NORTH)


def test_keypad_coordinates_are_east_north_and_altitude():
    sensor, keypad = Sandbox(script().source), Sandbox(script(coordinates="keypad").source)
    for north in (0, 3, 6):
        own = {2: 100, 3: north}
        expected = sensor.tick(own | {7: 30, 8: 120, 9: 2000})
        assert keypad.tick(own | {7: 30, 8: 2000, 9: 120}) == expected
    assert expected.numbers[0] > 0 > expected.numbers[1]


def test_a_launch_pulse_starts_the_steering_delay_and_speed_does_not():
    rocket = Rocket(launch="signal", steering_delay=0.5)
    assert fins(rocket.tick(3 * NORTH, 60, target=START + 2000 * (NORTH + EAST))) == (0, 0)
    rocket.tick(3 * NORTH, launch=True)
    assert fins(rocket.tick(3 * NORTH, 29, launch=False)) == (0, 0)
    assert rocket.tick(3 * NORTH)["yaw"] > 0


def test_the_radar_keeps_its_target_through_reordered_slots_and_held_samples():
    rocket = Rocket(seeker="radar", radar_slots=2, law="pursuit", drive="pid-blocks")
    right, left, ahead = (1000, 0.02, 0, 0), (1000, -0.03, 0, 0), (1000, -0.005, 0, 0)
    rocket.tick(radar=left + right, radar_found=(True, True))
    turns = [
        rocket.tick(NORTH, radar=slots)["yaw"]
        for slots in (left + right, right + left, ahead + right, (*ahead, 1000, 0.01, 0, 1))
    ]
    assert turns == pytest.approx([3 * math.tan(0.02 * math.tau)] * 4, rel=0.02)


@pytest.mark.parametrize("name", PRESETS)
def test_a_tick_without_power_changes_no_output(name):
    rocket = Rocket(name)
    before = rocket.tick(3 * NORTH, 5, target=START + 1000 * NORTH + 20 * EAST)
    assert rocket.tick(3 * NORTH, position=0 * NORTH) == rocket.tick(3 * NORTH) == before


def test_the_autopilot_learns_nothing_from_a_tick_without_power():
    steady, blinking = Rocket(), Rocket()
    for rocket in (steady, blinking):
        rocket.tick(3 * NORTH, 10, target=START + 3000 * NORTH + 300 * EAST)
    blinking.tick(3 * NORTH, position=0 * NORTH)
    steady.tick(3 * NORTH)
    expected = fins(steady.tick(3 * NORTH, 20))
    assert fins(blinking.tick(3 * NORTH, 20)) == pytest.approx(expected, rel=0.1)


@pytest.mark.parametrize("settings", [{}, {"drive": "direct"}], ids=label)
def test_the_fins_reach_full_travel_and_no_further(settings):
    for full, given in ((10, {}), (1, {"full_fin": 1})):
        rocket = Rocket(**settings, **given)
        target = START + 3000 * (EAST + UP)
        assert fins(rocket.tick(3 * NORTH, 200, target=target)) == (full, -full)


@pytest.mark.parametrize("name", ["guidance", "true-pn"])
def test_an_old_position_of_known_age_steers_as_a_fresh_one_does(name):
    fresh, told, untold = (Rocket(name, drive="pid-blocks", target_age=age) for age in (0, 12, 0))
    for tick in range(200):
        now = START + 900 * NORTH + tick * EAST
        wanted = fins(fresh.tick(3 * NORTH, target=now))
        got, late = (fins(each.tick(3 * NORTH, target=now - 12 * EAST)) for each in (told, untold))
    assert got == pytest.approx(wanted, rel=0.01)
    assert late != pytest.approx(wanted, rel=0.02)


@pytest.mark.parametrize("side", [1, -1], ids=["east", "west"])
@pytest.mark.parametrize("name", PRESETS)
def test_nan_on_channel_5_steers_as_the_true_angle_does(name, side):
    target = START + 1500 * side * EAST + 30 * NORTH + 20 * UP
    true, spoilt = (
        fins(Rocket(name).tick(3 * side * EAST, 4, target=target, euler=euler))
        for euler in ((0, side * math.pi / 2, 0), (math.pi, math.nan, math.pi))
    )
    assert spoilt == pytest.approx(true, rel=1e-4)
    assert true[0] * side < 0 and true[1] < 0  # north is to the left of east; and up


@pytest.mark.parametrize("law", LAWS)
def test_every_law_and_option_stays_finite_with_nan_on_channel_5(law):
    rocket = Rocket(**EVERY_OPTION, law=law)
    inputs = {"euler": (math.pi, math.nan, math.pi), "angular": (0.1, 0, 0), "launch": True}
    inputs |= {"target_east": 5800, "target_north": -6900, "target_altitude": 100}
    inputs |= {"radar": (800, -0.02, 0, 0) * 4, "radar_found": (True,) * 4}
    for speed in (0, 3):
        outputs = rocket.tick(speed * EAST, 30, **inputs)
        assert all(map(math.isfinite, outputs.values()))
    assert outputs["yaw"] != 0


def test_a_radar_that_faces_due_east_waits_for_the_velocity_to_place_its_contact():
    rocket = Rocket(seeker="radar", radar_slots=1, launch="signal", steering_delay=0)
    inputs = {"euler": (math.pi, math.nan, math.pi), "radar": (1000, 0.02, -0.01, 0)}
    assert fins(rocket.tick(times=30, launch=True, radar_found=True, **inputs)) == (0, 0)
    yaw, pitch = fins(rocket.tick(2 * EAST + UP, 3))
    assert yaw > 0 and pitch > 0  # right and down, as the radar says
