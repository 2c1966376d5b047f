import math
import random

import pytest

from stormgen.jobs.build import build_script
from stormgen.project.project import Project
from stormgen.reference.planar_pn import PlanarPn
from stormgen.sandbox import Sandbox
from tests.flights import fly
from tests.projects import write


@pytest.fixture(params=["script", "reference"])
def seeker(request, tmp_path):
    """Makes a function of the target's bearing and the heading, in degrees right of north."""

    def make(**params):
        script = Project(tmp_path).script("planar-pn", params)
        sandbox, reference = Sandbox(script.source), PlanarPn(script.params)

        def tick(bearing, heading=0, distance=500):
            east, north = (distance * part(math.radians(bearing)) for part in (math.sin, math.cos))
            compass = -heading / 360
            if request.param == "script":
                numbers, booleans = sandbox.tick({7: east, 8: north, 17: compass})
                return numbers[0], booleans[0]
            inputs = {"target_x": east, "target_z": north, "compass": compass}
            outputs = reference.tick({"position_x": 0, "position_z": 0, **inputs})
            return outputs["turn"], outputs["locked"]

        return tick

    return make


def turning(degrees_a_second):
    return pytest.approx(math.radians(degrees_a_second), abs=1e-4), True


@pytest.mark.parametrize("heading", [0, 90, 179.5, -120])
def test_it_turns_n_times_as_fast_as_the_line_of_sight(seeker, heading):
    tick = seeker(navigation_constant=3)
    turns = [tick(heading + 0.1 * step, heading) for step in range(12)]
    assert turns == [turning(0)] + [turning(3 * 6)] * 11


def test_its_own_turn_is_no_change_in_the_line_of_sight(seeker):
    tick = seeker()
    assert [tick(20, heading) for heading in range(12)] == [turning(0)] * 12


def test_the_cone_limits_the_angle_off_the_nose_and_not_its_change(seeker):
    # However slowly the target drifts out, it is lost; however fast it moves inside, it is held.
    drifting, jumping = seeker(cone=30), seeker(cone=30)
    assert [drifting(100 + off, 100)[1] for off in (29.8, 29.9, 30.1)] == [True, True, False]
    assert all(jumping(off)[1] for off in (25, -25, 25))


@pytest.mark.parametrize(("window", "ticks"), [(0.1, 6), (0.01, 1), (0.5, 30)])
def test_a_jump_is_spread_over_the_window(seeker, window, ticks):
    tick = seeker(window=window)
    for _ in range(40):
        tick(0)
    expected = [turning(4 * 0.1 / (ticks / 60))] * ticks + [turning(0)]
    assert [tick(0.1) for _ in expected] == expected


def test_the_turn_rate_is_limited(seeker):
    tick = seeker(max_turn_rate=0.25, window=0.01)
    assert [tick(bearing)[0] for bearing in (0, 20, -20)] == [0, 0.25, -0.25]


@pytest.mark.parametrize("relock", [False, True])
def test_a_lost_lock_comes_back_only_with_relock_and_starts_afresh(seeker, relock):
    tick = seeker(relock=relock)
    assert [tick(bearing) for bearing in (170, 10, 90, -10)] == [
        (1 if relock else 0, False),
        (0, True),
        (1 if relock else 0, False),
        (0, relock),
    ]


@pytest.mark.parametrize("cone", [60, 180])
@pytest.mark.parametrize("heading", [0, 90, -170])
def test_with_relock_it_turns_the_short_way_toward_a_target_behind(seeker, cone, heading):
    for off, turn in ((179, 0.5), (95, 0.5), (-95, -0.5), (-179, -0.5)):
        tick = seeker(relock=True, cone=cone, max_turn_rate=0.5)
        assert tick(heading + off, heading) == (turn, cone == 180)
    assert seeker(relock=True, cone=cone)(180) == (-1, cone == 180)
    assert seeker(relock=True, cone=cone)(0, 180, distance=0) == (0, False)


@pytest.mark.parametrize(("relock", "rate"), [(True, 1), (False, 0)])
def test_it_hits_targets_that_start_behind_only_with_relock(tmp_path, relock, rate):
    script = Project(tmp_path).script("planar-pn", {"relock": relock})
    behind = {"target_bearing": (120, 240), "motions": ["still", "straight"], "time_limit": 50}
    results = fly(script.source, script.wiring, plant="planar", scenario=behind, shots=12)
    assert results.hit_rate == rate


def test_it_waits_for_a_target(seeker):
    tick = seeker()
    assert [tick(0, distance=distance) for distance in (0, 100)] == [(0, False), (0, True)]


def test_extreme_inputs_and_missing_property_blocks_give_finite_outputs(tmp_path):
    sandbox = Sandbox(tunable(tmp_path).source, {"cone": 180, "max_turn_rate": 1})
    chance = random.Random(1)
    for _ in range(300):
        numbers, _ = sandbox.tick(chance.choices((0, 1, 3e38, -3e38, 1e-45), k=17))
        assert math.isfinite(numbers[0])


def tunable(folder):
    signals = ("position_x", "position_z", "compass", "target_x", "target_z")
    settings = f"""[scripts.s]
template = "planar-pn"
tunable = ["navigation_constant", "window", "max_turn_rate", "cone", "relock"]
inputs = {{ {", ".join(f"{name}.inverted = true" for name in signals)} }}
outputs = {{ turn.inverted = true, locked.inverted = true }}"""
    write(folder, {"stormgen.toml": settings})
    return Project(folder).script("s")


def test_it_verifies_with_every_signal_inverted_and_every_parameter_tunable(tmp_path):
    built = build_script(tunable(tmp_path))
    assert built.reference.ticks and len(built.script.properties) == 5


def test_it_hits_on_all_headings_where_differencing_the_angle_off_the_nose_does_not(tmp_path):
    script = Project(tmp_path).script("planar-pn")
    right = script.source.text
    off_the_nose = right.replace(b"local turn = 0", b"bearing = offNose local turn = 0")
    hits = [
        fly(text, script.wiring, plant="planar", shots=40, workers=1).hit_rate
        for text in (right, off_the_nose)
    ]
    assert hits[0] == 1 and hits[1] < 0.7
