"""The aim template: single poses against SciPy, and pivots on a rolling deck."""

from functools import cache
from itertools import product

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from stormgen import build_script, fly_script, spawn
from tests.projects import failure
from tests.templates.guidance import script
from tests.templates.poses import LOST, bearings, named, sensed, turned

HERE = np.array([5000.0, 20, -7000])
SIGHTS = [(300, 40, 100), (-20, -150, -90)]


@cache
def built():
    return build_script(script("aim"))


def aimed(rotation, local, controller=None, **changes):
    """The outputs for a target that lies at `local` in the vehicle's axes."""
    inputs, tilt = sensed(rotation, HERE)
    inputs |= {"tilt_z": tilt, **named("target", HERE + rotation.apply(local)), **changes}
    return (controller or spawn(built())).tick(**inputs)


def error(outputs, local):
    return abs(
        (np.array([outputs["yaw"], outputs["pitch"]]) - bearings(local) + 0.5) % 1 - 0.5
    ).max()


def readable(**settings):
    return spawn(script("aim", **settings), readable=True)


def test_it_is_small_and_clean():
    assert len(built().text) < 900
    assert not built().warnings and not built().minified.left_out


def test_right_and_up_are_positive():
    outputs = aimed(turned(), (100, 100 * 2**0.5, 100))
    assert outputs == pytest.approx({"yaw": 0.125, "pitch": 0.125}, abs=1e-5)


def test_any_attitude():
    controller = spawn(built())
    square = (turned(*each) for each in product(range(0, 360, 90), (-90, -30, 0, 90), (0, 90, 180)))
    for rotation, local in product([*Rotation.random(50, rng=0), *square], SIGHTS):
        assert error(aimed(rotation, local, controller), local) < 1e-5


@pytest.mark.parametrize(("heading", "climb"), [*product((90, -90), (0, 25, -70))])
def test_due_east_and_west(heading, climb):
    upright, inverted = turned(heading, climb), turned(heading, climb, 180)
    nan, rounding = {"euler_y": np.nan}, {"euler_x": 2.5, "euler_z": 2.7}
    cases = [(upright, LOST), (upright, nan | {"tilt_z": 0}), (inverted, nan)]
    for rotation, changes in cases + [(upright, rounding)] * (climb != 0):
        assert error(aimed(rotation, SIGHTS[0], **changes), SIGHTS[0]) < 1e-5


def test_the_pivots_stay_when_the_target_is_lost():
    controller = spawn(built())
    before = aimed(turned(30), SIGHTS[0], controller)
    assert aimed(turned(60), SIGHTS[0], controller, **named("target", (0, 0, 0))) == before


def test_the_offset_turns_with_the_vehicle():
    controller = readable(offset_right=3, offset_up=2, offset_forward=-10)
    assert error(aimed(turned(70, 20, 35), (8, 2, -10), controller), (1, 0, 0)) < 1e-4


@pytest.mark.parametrize(
    ("travel", "wanted", "given"),
    [
        ((-0.25, 0.1), 0.05, 0.05),
        ((-0.25, 0.1), 0.4, 0.1),
        ((-0.25, 0.1), 0.45, -0.25),  # the nearer end is round the back
        ((0.25, 0.75), -0.4, 0.6),
        ((0, 1), -0.1, 0.9),
    ],
)
def test_limits_of_travel(travel, wanted, given):
    controller = readable(min_yaw=travel[0], max_yaw=travel[1], max_pitch=0.1, output_scale=4)
    outputs = aimed(turned(), turned(360 * wanted, 60).apply((0, 0, 500)), controller)
    assert outputs == pytest.approx({"yaw": 4 * given, "pitch": 0.4}, abs=1e-4)


def test_limits_that_leave_no_travel_are_refused():
    assert "0.25 to 0.75" in str(failure(script, "aim", min_yaw=0.25, max_yaw=-0.25))


@pytest.mark.parametrize(("limits", "sign"), [({}, 1), ({"min_yaw": -0.48, "max_yaw": 0.48}, -1)])
def test_a_velocity_pivot_goes_the_short_way_unless_that_is_barred(limits, sign):
    local = turned(-0.45 * 360).apply((0, 0, 500))
    outputs = aimed(turned(), local, readable(drive="speed", **limits), pivot_yaw=0.45)
    assert outputs["yaw_speed"] == pytest.approx(0.8 if sign > 0 else -1, abs=1e-3)


@pytest.mark.parametrize(
    ("settings", "airframe", "least", "most"),
    [
        ({}, {"delay": 0}, 0, 0.01),
        ({}, {"delay": 6}, 0.5, 2),
        ({"lead": 6}, {"delay": 6}, 0, 0.1),
        ({"drive": "speed", "lead": 4}, {"delay": 4}, 0, 0.3),
        ({"offset_forward": 40}, {"delay": 0, "mount_forward": 40}, 0, 0.01),
    ],
    ids=["no delay", "delay", "lead", "velocity pivots", "offset"],
)
def test_on_a_rolling_deck(settings, airframe, least, most):
    scenario = {"base": "swell", "time_limit": 5}
    flown = fly_script(script("aim", **settings), airframe=airframe, scenario=scenario, shots=8)
    assert least <= flown.miss.max() < most  # degrees


def test_every_option_at_once_matches_the_reference():
    settings = {"drive": "speed", "lead": 3, "offset_up": 2, "min_pitch": 0, "output_scale": 4}
    settings |= {"min_yaw": 0.25, "max_yaw": 0.75, "target_age": 5, "tunable": ["max_yaw"]}
    assert not build_script(script("aim", **settings)).warnings
