"""The guidance reference against the textbook's formulas, and against targets of known motion."""

import numpy as np
import pytest
from numpy.linalg import norm
from scipy.spatial.transform import Rotation

from stormgen.project.project import Project
from stormgen.reference.geometry import Attitude, Vector
from stormgen.reference.guidance.autopilot import MOUNTINGS, Autopilot
from stormgen.reference.guidance.laws import Engagement, Law
from stormgen.reference.guidance.seeker import Seeker
from stormgen.reference.guidance.tracker import Tracker

VELOCITY = np.array([40.0, 30, 280])
SIGHT = np.array([200.0, 150, 700])
TARGET_VELOCITY = np.array([-90.0, 5, 20])
RELATIVE = TARGET_VELOCITY - VELOCITY
SIGHT_RATE = np.cross(SIGHT, RELATIVE) / (SIGHT @ SIGHT)
STILL = np.zeros(3)


def array(vector):
    return np.array([vector.x, vector.y, vector.z])


@pytest.fixture
def params(tmp_path):
    return dict(Project(tmp_path).script("guidance").params)


def turn(law, velocity=VELOCITY, sight=SIGHT, target=(TARGET_VELOCITY, STILL), position=STILL):
    vectors = (position, velocity, sight, *target)
    return array(law.turn(Engagement(*(Vector(*each) for each in vectors))))


def test_pure_pn_turns_n_times_as_fast_as_the_line_of_sight(params):
    later = SIGHT + RELATIVE * 1e-4
    swing, _ = Rotation.align_vectors(later, SIGHT)
    law = Law(params | {"law": "pure-pn", "navigation_constant": 4})
    assert turn(law) == pytest.approx(4 * swing.as_rotvec() / 1e-4, rel=1e-3)


def test_true_pn_accelerates_across_the_line_of_sight_by_its_rate_and_the_relative_speed(params):
    unit = SIGHT / norm(SIGHT)
    acceleration = np.cross(turn(Law(params | {"law": "true-pn"})), VELOCITY)
    across = acceleration - unit * (acceleration @ unit)
    assert across == pytest.approx(3 * norm(RELATIVE) * np.cross(SIGHT_RATE, unit))


def test_modified_pn_also_cancels_gravity_and_thrust_across_the_line_of_sight(params):
    modified, plain = (Law(params | {"law": law}) for law in ("modified-pn", "true-pn"))
    course, unit = VELOCITY / norm(VELOCITY), SIGHT / norm(SIGHT)
    for tick in range(-150, 1):
        extra = turn(modified, VELOCITY + course * 50 * tick / 60) - turn(plain)
    total = np.cross(extra, VELOCITY) + course * 50 + [0, -10, 0]
    assert np.cross(total, unit) == pytest.approx(STILL, abs=1e-5)


def test_augmented_pn_adds_half_n_times_the_target_s_acceleration(params):
    law = Law(params | {"augmentation": 1})
    ahead = np.array([0, 0, 300.0])
    command = turn(law, ahead, 1.2 * ahead, (STILL, np.array([20.0, 0, 0])))
    assert np.cross(command, ahead) == pytest.approx([3 / 2 * 20, 0, 0], rel=0.05)


@pytest.mark.parametrize("law", ["pure-pn", "true-pn", "augmented-pn", "constant-bearing"])
def test_a_collision_course_needs_no_turn(params, law):
    assert turn(Law(params | {"law": law}), sight=-3 * RELATIVE) == pytest.approx(STILL, abs=1e-9)


def test_pursuit_turns_toward_the_target_whatever_its_motion(params):
    swing = Rotation.align_vectors(SIGHT, VELOCITY)[0].as_rotvec()
    expected = params["heading_gain"] * np.tan(norm(swing)) * swing / norm(swing)
    assert turn(Law(params | {"law": "pursuit"})) == pytest.approx(expected)


@pytest.mark.parametrize("east", [-20, 0, 20])
def test_a_beam_rider_returns_to_the_beam_though_its_nose_is_on_the_target(params, east):
    sight = np.array([-east, 0, 1500.0])
    law = Law(params | {"law": "beam-rider"})
    yaw = turn(law, sight / 5, sight, (STILL, STILL), np.array([east, 0, 500.0]))[1]
    assert np.sign(round(yaw, 9)) == -np.sign(east)


PATHS = {
    "straight": lambda t: np.array([100 * t, 500, 20 * t]),
    "turning": lambda t: np.array([300 * np.sin(t / 3), 500, 300 * np.cos(t / 3)]),
    "weaving": lambda t: np.array([100 * t, 500, 15 * np.sin(1.5 * t)]),
}


@pytest.mark.parametrize("path", PATHS)
@pytest.mark.parametrize(("gaps", "noise", "most"), [(1, 0, 0.02), (6, 0, 0.1), (6, 1.5, 1.5)])
def test_the_track_is_nearer_than_the_fixes_even_at_irregular_gaps(path, gaps, noise, most):
    random, tracker, due, errors = np.random.default_rng(0), Tracker(), 0, []
    for tick in range(900):
        truth = PATHS[path](tick / 60)
        tracker.predict()
        if tick == due:
            tracker.correct(Vector(*truth + random.uniform(-noise, noise, 3)))
            due += random.integers(1, gaps + 1)
        errors.append(norm(array(tracker.position) - truth))
    assert np.mean(errors[300:]) < most


@pytest.mark.parametrize("angles", [(0, 0, 0), (0.3, -0.7, 1.1), (-2.5, 0.4, -0.9)])
def test_a_radar_contact_is_right_of_the_nose_and_above_it(params, angles):
    seeker = Seeker(params | {"seeker": "radar"})
    inputs = {"radar": (1000, 0.05, 0.02, 0), "radar_found": True}
    seeker.update(inputs, Vector(1, 2, 3), Attitude(Vector(*angles)), launched=False)
    local = Rotation.from_euler("xy", [-0.02 * 360, 0.05 * 360], degrees=True).apply([0, 0, 1000])
    assert local[0] > 0 and local[1] > 0
    world = Rotation.from_euler("xyz", angles).apply(local)
    assert array(seeker.tracker.position) == pytest.approx(world + np.array([1, 2, 3]))


@pytest.mark.parametrize("mounting", MOUNTINGS, ids=str)
@pytest.mark.parametrize("strength", [1, 3, 10])
def test_the_autopilot_comes_to_turn_as_asked_whatever_the_fins(params, mounting, strength):
    autopilot, rate, wires = Autopilot(params), 0j, [0j] * 4
    for wanted in [0.3 - 0.6j] * 240 + [0.6 + 0.3j] * 120:
        wires.append(autopilot.outputs(wanted, rate, rate) / 10)
        rate += (strength * mounting.turn(wires.pop(0)) - rate) / 8
    assert rate == pytest.approx(wanted, rel=0.1)


def test_nothing_winds_up_while_a_fin_is_at_its_limit(params):
    autopilot = Autopilot(params)
    assert [autopilot.outputs(9, 0, 0) for _ in range(3000)][-1] == 10
    assert abs([autopilot.outputs(0, 0, 0) for _ in range(30)][-1]) < 0.1
