"""The radar-tracker template, on a radar modelled here from the game's laws, and on its plant."""

from functools import cache

import numpy as np
import pytest
from numpy.linalg import norm

from stormgen import build_script, fly_script, spawn
from tests.running import stormgen
from tests.templates.guidance import EAST, NORTH, UP, script
from tests.templates.poses import LOST, bearings, sensed, turned

HERE = np.array([5000.0, 20, -7000])
THERE = HERE + 1800 * NORTH + 300 * UP
NOISE = np.array([0.01, 0.001, 0.001])


def straight(time):
    return THERE + 120 * time * EAST


def turning(time):
    return THERE + 500 * (np.sin(time / 5) * EAST + np.cos(time / 5) * NORTH)  # at 20 m/s²


def breaking(time):
    """Straight on for long enough to be trusted, and then into that turn."""
    return turning(time - 8) if time > 8 else turning(0) + 100 * (time - 8) * EAST


@cache
def rolling(tick):
    time = tick / 60
    rotation = turned(80 + 4 * time, 3 * np.sin(1.3 * time), 12 * np.sin(time))
    position = HERE + 15 * time * EAST
    return rotation.as_matrix(), position, sensed(rotation, position)[0]


@cache
def built():
    return build_script(script("radar-tracker"))


def watch(path, seconds, hold=4, *, others=(), hidden=(0, 0), in_world=False, deck=rolling):
    """Each tick's outputs, and its errors in m: the track's, and the radar's noise alone.

    The `others` appear after a second. Slots are shuffled at each sample.
    """
    controller, chance, rows = spawn(built()), np.random.default_rng(0), []
    for tick in range(60 * seconds):
        time, (axes, position, readings) = tick / 60, deck(tick)
        if tick % hold == 0:
            seen = [path] * (not hidden[0] <= time < hidden[1]) + [*others] * (time > 1)
            places = [seen[index](time) for index in chance.permutation(len(seen))]
        if tick % hold == 0 or in_world:
            contacts = [(place - position) @ axes for place in places]
        radar = np.zeros((4, 4))
        for slot, local in enumerate(contacts):
            noise = chance.uniform(-NOISE, NOISE) * (norm(local), 1, 1)
            radar[slot] = *(noise + (norm(local), *bearings(local))), tick % hold  # noqa: RUF005
        found = [slot < len(contacts) for slot in range(4)]
        outputs = controller.tick(**readings, radar=radar.ravel().tolist(), radar_found=found)
        error = norm([outputs[f"target_{axis}"] for axis in "xyz"] - path(time))
        raw = norm(path(time) - position) * norm(NOISE * (1, 2 * np.pi, 2 * np.pi)) / 3**0.5
        rows.append({**outputs, "error": error, "raw": raw})
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}


def ratio(run, since=3):
    return norm(run["error"][60 * since :]) / norm(run["raw"][60 * since :])


def test_it_is_small_and_clean():
    assert len(built().text) < 1200
    assert not built().warnings and not built().minified.left_out


@pytest.mark.parametrize(("hold", "in_world"), [(1, False), (10, False), (10, True)])
@pytest.mark.parametrize(("path", "most"), [(straight, 1 / 3), (turning, 1 / 2)])
def test_the_track_is_steadier_than_the_radar_however_samples_are_held(path, most, hold, in_world):
    assert ratio(watch(path, 8, hold, in_world=in_world)) < most


def test_it_takes_up_a_fast_target_whose_samples_are_half_a_second_apart():
    assert ratio(watch(lambda time: straight(2 * time), 10, hold=30), since=5) < 1 / 3


def test_it_notices_a_turn_that_starts_late():
    assert ratio(watch(breaking, 14), since=8) < 1 / 2


def test_it_keeps_to_its_target_among_others_and_coasts_through_a_gap():
    others = [lambda time: straight(time) + 450 * NORTH, lambda time: THERE - 300 * UP]
    run = watch(straight, 10, others=others, hidden=(6, 8))
    assert run["target_found"].all()
    assert run["error"][180:].max() < 25
    assert [run[f"target_velocity_{axis}"][-1] for axis in "xyz"] == pytest.approx(
        (120, 0, 0), abs=5
    )


def test_a_lost_target_gives_zeros_until_another_comes():
    run = watch(straight, 9, hold=1, hidden=(1, 8))
    lost = ~run["target_found"]
    assert np.flatnonzero(lost)[[0, -1]].tolist() == [6 * 60, 8 * 60 - 1]
    assert not any(run[name][lost].any() for name in run if name.startswith("target"))
    assert run["error"][-1] < 20


@pytest.mark.parametrize("heading", [90, -90])
def test_due_east_and_west(heading):
    pose = turned(heading).as_matrix(), HERE, sensed(turned(heading), HERE)[0] | LOST
    assert ratio(watch(straight, 4, deck=lambda tick: pose), since=2) < 1 / 3


@pytest.mark.parametrize("scenario", ["watch", "busy-watch"])
def test_on_its_plant(scenario):
    scenario = {"base": scenario, "time_limit": 12}
    flown = fly_script(script("radar-tracker"), scenario=scenario, shots=8).by_motion()
    assert flown["straight"].miss.max() < 100 / 3 and flown["turning"].miss.max() < 50


def test_a_target_out_of_view_is_diagnosed():
    settings = ["--set=airframe.radar_range=100", "--set=scenario.time_limit=1"]
    report = stormgen("sim", "radar-tracker", "--shots=2", *settings).stdout
    assert "track: in 2 of 2 shots" in report and "swapped" not in report


def test_one_slot_on_other_channels_matches_the_reference():
    settings = {"radar_slots": 1, "inputs.radar": 9, "inputs.radar_found": 3}
    assert not build_script(script("radar-tracker", **settings, tunable=["gate"])).warnings
