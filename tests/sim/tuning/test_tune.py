"""The gain search: that it improves, and that it is judged on shots it never flew."""

import numpy as np
import pytest

from stormgen.jobs import tune
from stormgen.project.project import Project
from stormgen.sim.tuning import search
from stormgen.sim.tuning.gains import Gain, gains_of
from tests.projects import failure
from tests.sim.rockets import NEAR, ROCKET, holding, own


@pytest.fixture(autouse=True)
def few_shots(monkeypatch):
    monkeypatch.setattr(search, "_SHOTS", 2)
    monkeypatch.setattr(search, "_FINAL_SHOTS", 4)


def tuned(folder, **options):
    lua = ROCKET.replace("5 * 60", 'property.getNumber("N") * 60')
    (folder / "rocket.lua").write_bytes(lua.encode())
    options |= {"scenario": NEAR, "airframe": "trainer", "overrides": {"properties.N": 1}}
    return tune.tune_script(folder / "rocket.lua", project=Project(folder), shots=12, **options)


def test_it_mends_poor_gains_on_shots_that_it_did_not_search_on(tmp_path, monkeypatch):
    searched, fly_entries = set(), search.fly_entries

    def watched(entries, conditions, shots, pool):
        searched.update(shots)
        return fly_entries(entries, conditions, shots, pool)

    monkeypatch.setattr(search, "fly_entries", watched)
    result = tuned(tmp_path, generations=4, seconds=1e6)
    assert list(result.values) == ["N", "block_kp", "block_ki", "block_kd"]
    assert result.before.hit_rate < 0.3 and result.after.hit_rate > 0.9 and result.better
    assert result.before.shot.tolist() == result.after.shot.tolist()
    assert len(searched) == 4 * 2 + 4 and searched.isdisjoint(result.after.shot.tolist())


def test_it_stops_when_the_time_is_up_and_repeats_itself(tmp_path):
    first, second = (tuned(tmp_path, gains=["N"], seconds=0) for _ in range(2))
    assert first.generations == 1
    assert first.values == second.values and list(first.values) == ["N"]


def test_a_template_offers_its_gains_and_its_blocks(tmp_path):
    gains = {gain.name: gain for gain in gains_of(Project(tmp_path).script("true-pn"))}
    assert gains["navigation_constant"].terms == ()
    assert gains["block_ki"].terms == ((0, "ki"), (1, "ki"))


def test_unknown_gains_and_none_at_all(tmp_path):
    assert failure(gains_of, own(tmp_path).script, ["blok_kp"]).hint == "did you mean 'block_kp'?"
    assert "no gains" in failure(gains_of, own(tmp_path, holding(0, 0)).script).message


def test_a_gain_keeps_its_range_and_its_sign_and_can_leave_zero():
    gain = Gain("g", "parameter", 2, 1, 10)
    assert [gain.moved(steps) for steps in (-99, 0, 1, 999)] == [1, 2, 5.44, 10]
    assert Gain("g", "property", -2, -99, 99).moved(1) < -2
    assert Gain("g", "parameter", 0, 0, 1).moved(1) > 0


@pytest.mark.parametrize(("slope", "expected"), [(0.01, 2), (0.1, 6.69), (1, 10)])
def test_a_gain_stays_at_its_limit_only_if_that_pays(slope, expected):
    gains = [Gain("needed", "parameter", 1, 1, 99), Gain("g", "parameter", 2, 1, 10)]
    move = np.array([1, gains[1].steps_to(10)])
    settled = search._settle(gains, move, lambda points: -np.dot(points, [1, slope]))
    assert (settled[0], gains[1].moved(settled[1])) == (1, expected)


def test_hits_made_a_little_closer_are_no_better(tmp_path):
    setup = own(tmp_path)
    before, closer, quicker = (setup.fly(4) for _ in range(3))
    before.miss[:], closer.miss[:], quicker.miss[:] = 0.02, 0.01, 0.02
    quicker.time[:] *= 0.8
    verdicts = [tune.Tuned(setup, (), {}, before, after, 1).better for after in (closer, quicker)]
    assert verdicts == [False, True]
