"""What the built-in sets draw, how targets move, and how they are sensed and scored."""

import numpy as np
import pytest

from stormgen.sim.engine.referee import Ending, Referee
from stormgen.sim.engine.settings import Airframe, Scenario
from stormgen.sim.engine.targets import MOTIONS, Targets
from tests.sim.rockets import drawn as draws
from tests.sim.rockets import fills, rockets

TARGET = ("target_x", "target_y", "target_z")


def test_the_standard_set_fills_its_ranges():
    drawn = draws(Scenario(base="standard", wait=0))
    for name, ends in {
        "top_speed": (200, 450),
        "turn_rate": (1, 6),
        "rate_lag": (0.06, 0.2),
        "velocity_lag": (0.08, 0.25),
        "roll_drift": (-1, 1),
        "bank": (-180, 180),
        "heading": (0, 360),
    }.items():
        assert fills(drawn[name], *ends), name
    assert set(drawn.whole("delay")) == {2, 3, 4, 5, 6}

    rocket = rockets(Scenario(wait=0), "mixed", 400)
    start, target = rocket.trace()["position"], rocket.trace()["target"]
    nose, gap = rocket.body.axes[2], target - start
    bearing = np.angle((gap[2] + 1j * gap[0]) / (nose[2] + 1j * nose[0]), deg=True)
    assert fills(np.degrees(np.arcsin(nose[1])), 10, 70)
    assert fills(start[1], 20, 200) and fills(np.hypot(start[0], start[2]), 0, 60_000)
    assert fills(np.linalg.norm(gap, axis=0), 1200, 3000)
    assert fills(target[1], 200, 900) and fills(bearing, -40, 40)


def test_the_rough_set_is_the_standard_one_made_harder():
    harder = {"elevation": (10, 90), "target_bearing": (-180, 180)}
    harder |= {"fix_interval": (1, 6), "fix_noise": (0, 1.5)}
    assert draws("rough").scenario.spans() == draws("standard").scenario.spans() | harder


@pytest.mark.parametrize("motion", MOTIONS)
def test_targets_reach_their_speed_and_acceleration(motion):
    drawn = draws(Scenario(motions=(motion,)))
    targets = Targets(drawn, np.full((3, 400), 200.0))
    path = np.array([targets.at(tick) for tick in range(0, 600, 3)])
    speed, swerve = (
        np.linalg.norm(np.diff(path, order, axis=0), axis=1).max(axis=0) * 20**order
        for order in (1, 2)
    )
    assert speed.max() == pytest.approx(0 if motion == "still" else 130, abs=1)
    assert swerve.max() == pytest.approx(40 if motion in ("turning", "weaving") else 0, abs=1)
    assert path[:, 1].min() > 0


def readings(scenario, names, ticks, airframe="trainer"):
    """Each named input on each tick, and the true target, for rockets that stay on the rail."""
    rocket = rockets(Scenario(scenario, wait=30), airframe, 20, names)
    rows = []
    for tick in range(ticks):
        rows.append({**rocket.read(tick), "true": rocket.trace()["target"]})
        rocket.step(tick, {"yaw": np.zeros(20), "pitch": np.zeros(20)})
    return rocket, *(np.array([row[name] for row in rows]) for name in (*names, "true"))


def test_fixes_are_noisy_and_held():
    _, *fix, true = readings(Scenario(fix_interval=4, fix_noise=1.5), TARGET, 80)
    fixes = np.stack(fix, axis=1)
    assert (fixes == fixes[::4].repeat(4, axis=0)).all()
    assert all(fills(errors, -1.5, 1.5) for errors in (fixes - true)[::4].swapaxes(0, 1))


def test_a_dropout_reads_zero():
    _, east, _ = readings(Scenario(dropout=0.25, dropout_period=1), TARGET[:1], 120)
    assert (east[:, 0] == 0).tolist() == 2 * (45 * [False] + 15 * [True])


AHEAD = Scenario(motions=("still",), aim_error=(0, 20), target_bearing=(-20, 20))


def test_the_radar_reads_as_the_games_does():
    airframe = Airframe(radar_range=6000)  # a sample is held for range / 2000 ticks
    rocket, radar, found, true = readings(AHEAD, ("radar", "radar_found"), 60, airframe)
    right, up, ahead = np.einsum("acs,cs->as", rocket.body.axes, true[0] - rocket.body.position)
    distance = np.sqrt(right**2 + up**2 + ahead**2)
    assert found.all()
    assert fills(radar[:, 0] / distance, 0.99, 1.01)
    assert fills(radar[:, 1] - np.arctan2(right, ahead) / (2 * np.pi), -0.001, 0.001)
    assert fills(radar[:, 2] - np.arcsin(up / distance) / (2 * np.pi), -0.001, 0.001)
    assert radar[:6, 3, 0].tolist() == [0, 1, 2, 0, 1, 2]


@pytest.mark.parametrize("blind", [{"radar_range": 1000}, {"radar_fov": 0.01}])
def test_the_radar_has_a_range_and_a_field_of_view(blind):
    scenario = Scenario(AHEAD, aim_error=10)
    _, radar, found, _ = readings(scenario, ("radar", "radar_found"), 2, Airframe(**blind))
    assert not found.any() and not radar.any()


def test_radar_slots_are_reordered():
    scenario = Scenario(AHEAD, other_targets=2, other_after=0, wait=0, target_distance=2500)
    rocket = rockets(scenario, "mixed", 20, ("radar",))
    first_slot = np.array([rocket.read(tick)["radar"][1] for tick in range(30)])
    assert (np.ptp(first_slot, axis=0) > 0.005).sum() > 10


def refereed(*positions, target=(0, 100, 1000)):
    start, *rest = np.array(positions, float)[..., None]
    target = np.array(target, float)[:, None]
    referee = Referee(draws(Scenario(wait=0), shots=1), start, target)
    for tick, position in enumerate(rest):
        referee.watch(tick, position, target)
    return referee.miss[0], Ending(referee.ending[0])


def test_the_miss_is_found_between_ticks():
    assert refereed((2, 100, 0), (2, 100, 996), (2, 100, 1004)) == (2, Ending.PASSED)


def test_only_the_first_pass_counts():
    assert refereed((9, 100, 0), (9, 100, 1100), (0, 100, 1000)) == (9, Ending.PASSED)


def test_turning_round_after_the_launch_is_no_pass():
    assert refereed((0, 100, 0), (0, 100, 50), (0, 100, -200), (0, 100, 1100))[0] < 1e-9


def test_a_shot_cannot_hit_through_the_ground():
    path = (0, 10, 0), (0, 1, 990), (0, -9, 1000), (0, 0, 1000)
    miss, ending = refereed(*path, target=(0, 0, 1000))
    assert (miss, ending) == (pytest.approx(9), Ending.GROUND)


def test_a_fix_can_be_old_and_comes_with_the_velocity_and_a_found_flag():
    scenario = Scenario(motions=("turning", "weaving"), fix_age=5, dropout=0.25, dropout_period=1)
    names = ("target_x", "target_velocity_x", "target_step_x", "target_found")
    _, east, velocity, step, found, true = readings(scenario, names, 60)
    assert found[:, 0].tolist() == 45 * [True] + 15 * [False]
    assert east[5:45] == pytest.approx(true[:40, 0])
    assert velocity[1:44] == pytest.approx(30 * (east[2:45] - east[:43]), abs=0.01)
    assert 60 * step == pytest.approx(velocity) and not velocity[45:].any()
