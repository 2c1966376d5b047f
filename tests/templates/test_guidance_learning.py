"""What the Lua's tracker and autopilot achieve, whatever their formulas: convergence and stability.

The reference shares their rules of adaptation, so it cannot tell whether those are any good.
"""

from collections import deque
from itertools import product

import numpy as np
import pytest
from numpy.linalg import norm
from scipy.spatial.transform import Rotation

from stormgen.reference.guidance import tracker
from tests.templates.guidance import EAST, NORTH, START, UP, Rocket, fins, probed

TRACK = [f"track.{part}.{axis}" for part in ("position", "velocity") for axis in "xyz"]
PATHS = {
    "straight": lambda time: 80 * time * EAST,
    "turning": lambda time: 320 * (np.sin(time / 4) * EAST + np.cos(time / 4) * NORTH),
    "weaving": lambda time: 60 * time * EAST + 8 * np.sin(1.5 * time) * UP,
}
MOUNTINGS = [
    np.diag(signs)[list(order)]
    for order in ((0, 1), (1, 0))
    for signs in product((1, -1), repeat=2)
]


def track_errors(path, noise=0.0, interval=1, seconds=10):
    """For the last two seconds, the mean errors in m and m/s, and then the bandwidth."""
    sandbox, chance, errors = probed(*TRACK, "track.bandwidth"), np.random.default_rng(0), []
    for tick in range(60 * seconds):
        true = 500 * UP + path(tick / 60)
        if tick % interval == 0:
            fix = true + chance.uniform(-noise, noise, 3)
        state = np.array(sandbox.tick(dict(enumerate(fix.tolist(), 7))).numbers[9:16])
        step = 500 * UP + path((tick + 1) / 60) - true
        errors.append((norm(state[:3] - true), 60 * norm(state[3:6] - step)))
    return *np.mean(errors[-120:], axis=0), state[6]


@pytest.mark.parametrize("interval", [1, 6])
@pytest.mark.parametrize("motion", PATHS)
def test_the_track_converges_on_clean_fixes(motion, interval):
    position, velocity, _ = track_errors(PATHS[motion], interval=interval)
    assert position < 0.05 and velocity < 0.5


@pytest.mark.parametrize("motion", PATHS)
def test_the_track_is_closer_than_the_noisy_fixes_that_it_is_made_from(motion):
    position, velocity, _ = track_errors(PATHS[motion], noise=1.5)
    assert position < 1.5 / 2 and velocity < 4


def test_the_band_narrows_for_noise_and_widens_when_the_target_starts_to_turn():
    def swerve(time):
        return PATHS["straight"](time) + 10 * max(time - 8, 0) ** 2 * NORTH

    calm, swerving = (track_errors(path, noise=0.5) for path in (PATHS["straight"], swerve))
    assert swerving[2] > 2 * calm[2] and swerving[0] < 1.5


@pytest.mark.parametrize("gap", [1, 2, 4, 6, 10, 30, 60])
def test_the_trackers_errors_die_away_at_every_bandwidth_and_swing(gap):
    for widest, share in product(np.geomspace(tracker.NARROWEST, tracker.WIDEST, 6), (0, 0.5, 1)):
        bandwidth = tracker.usable(widest, gap / 60)
        coasting = np.linalg.matrix_power(tracker.transition(share * bandwidth**2), gap)
        correction = np.eye(4) - np.outer(tracker.gains(bandwidth, gap / 60), (1, 0, 0, 0))
        assert abs(np.linalg.eigvals(correction @ coasting)).max() < 1


def circle(strength, mounting, ticks=240):
    """Chase a point that stays off the nose, on a rocket that only lags.

    Gives the strength that the script has learned, and the last turn rates: right and down.
    """
    sandbox = probed("strength", law="pursuit", heading_gain=0.3)
    position, attitude, rates = START, Rotation.identity(), np.zeros(2)
    wires = deque([np.zeros(2)] * 4)
    for tick in range(ticks):
        spin = attitude.apply((rates[1], rates[0], 0))
        # Each point is so far from the last that the tracker takes it as it is.
        target = position + attitude.apply((0.6, 0.3, 1)) * (2000 + 500 * (tick % 2))
        readings = (*position, *attitude.as_euler("xyz"), *target, *spin / (2 * np.pi))
        numbers = sandbox.tick([*map(float, readings)]).numbers
        wires.append(np.array(numbers[:2]) / 10)
        rates += (strength * mounting @ wires.popleft() - rates) / 8
        attitude = Rotation.from_rotvec(spin / 60) * attitude
        position = position + attitude.apply(3 * NORTH)
    return numbers[9], rates


@pytest.mark.parametrize("strength", [0.3, 3, 30])
def test_it_learns_fins_of_any_strength_and_turns_as_asked(strength):
    learned, rates = circle(strength, MOUNTINGS[0], 600)
    assert learned == pytest.approx(strength, rel=0.2)
    assert rates == pytest.approx((0.18, -0.09), rel=0.2)


@pytest.mark.parametrize("mounting", MOUNTINGS[1:], ids=lambda each: str(each.tolist()))
def test_it_turns_as_asked_however_the_fins_are_mounted(mounting):
    assert circle(3, mounting)[1] == pytest.approx((0.18, -0.09), rel=0.2)


def test_the_declared_mounting_is_the_first_guess():
    declared = {"outputs.yaw.inverted": True, "outputs.yaw": 2, "outputs.pitch": 1}
    plain, mounted = probed(), probed(**declared)
    for north in range(0, 30, 3):
        inputs = {2: 100, 3: north, 7: 300, 8: 200, 9: 2000}
        (yaw, pitch), channels = (each.tick(inputs).numbers[:2] for each in (plain, mounted))
        assert channels == (pitch, -yaw)
    assert yaw > 0


def test_without_find_mounting_no_evidence_changes_the_declared_one():
    turning_left = {"target": START + 2000 * (NORTH + EAST), "angular": (0, -0.3, 0)}
    finding, trusting = Rocket(), Rocket(find_mounting=False)
    assert min(fins(finding.tick(3 * NORTH, **turning_left))[0] for _ in range(40)) < 0
    assert min(fins(trusting.tick(3 * NORTH, **turning_left))[0] for _ in range(40)) == 0
