"""The guidance template in closed loop. benchmarks/hits.py flies the same on many more shots."""

import numpy as np
import pytest

from stormgen.sim.engine.settings import Airframe, Scenario
from stormgen.sim.engine.targets import MOTIONS
from tests.flights import fly, trace
from tests.templates.guidance import EVERY_OPTION, script

STEADY = ("still", "straight")
# The game's PID blocks have fixed gains. These suit the invented airframes, whose fins stop at 1.
INVENTED_BLOCKS = {"block_kp": 0.4, "block_ki": 0.08, "block_kd": 1.3}

# Runs ahead of the script, and holds each fix for a number of ticks that differs every time.
IRREGULAR = b"""
local read, tick, held, left = input.getNumber, onTick, {}, 0
function input.getNumber(channel) return held[channel] or read(channel) end
function onTick()
    left = left - 1
    if left < 1 then
        held, left = { [7] = read(7), [8] = read(8), [9] = read(9) }, math.random(6)
    end
    tick()
end
"""


def scenario(name="standard", **changes):
    return Scenario(base=name, **changes)


def shoot(made, at="standard", shots=20, text=None, airframe="mixed"):
    text = text or made.source
    return fly(text, made.wiring, scenario=at, airframe=airframe, shots=shots, workers=1)


@pytest.fixture(scope="module")
def true_pn():
    return shoot(script("true-pn", **INVENTED_BLOCKS), shots=200)


def test_true_pn_hits_on_two_pid_blocks(true_pn):
    assert true_pn.hit_rate >= 0.95
    parts = [*true_pn.by_motion().values(), *true_pn.by_heading().values()]
    assert len(parts) == 8 and all(part.hit_rate >= 0.85 for part in parts)


def test_the_opposite_rotation_misses():
    made = script("true-pn", **INVENTED_BLOCKS)
    backward = made.source.text.replace(b"return Euler.toLocal(", b"return Euler.toWorld(")
    assert shoot(made, scenario(time_limit=15), 12, text=backward).hit_rate < 0.4


def test_the_default_hits_with_under_half_the_miss_of_true_pn(true_pn):
    results = shoot(script(), shots=32)
    assert results.hit_rate >= 0.99
    assert results.miss_percentile(90) <= true_pn[:32].miss_percentile(90) / 2


@pytest.mark.parametrize("at", ["standard", "rough"])
def test_the_default_hits_on_the_mixed_set_of_parts_with_the_fins_mounted_anyhow(at):
    results = shoot(script(), at, 48, airframe=Airframe(base="rockets", fins="any"))
    assert results.hit_rate >= (0.97 if at == "standard" else 0.9)


@pytest.mark.parametrize(
    ("settings", "at"),
    [
        ({"seeker": "radar"}, scenario("radar")),
        ({"seeker": "radar"}, scenario("radar", heading=270, bank=0)),
        ({}, scenario("due-east")),
        ({"target_age": 15}, scenario(fix_age=15, target_speed=80)),
        ({}, scenario(motions=("still",), elevation=30, target_bearing=180, wind=0)),
    ],
    ids=["radar", "radar due west", "due east", "old fixes", "behind"],
)
def test_a_rocket_with_tail_fins_alone_hits(settings, at):
    assert shoot(script(**settings), at, 8, airframe="tail-fins").hit_rate >= 7 / 8


def test_it_hits_with_fins_that_stop_at_1():
    anyhow = Airframe(base="mixed", fins="any")
    assert shoot(script(full_fin=1), shots=16, airframe=anyhow).hit_rate >= 0.9


def test_the_default_hits_in_the_rough():
    assert shoot(script(), "rough", 40).hit_rate >= 0.95


def test_the_default_hits_when_fixes_come_at_irregular_gaps():
    made = script()
    at = scenario("rough", fix_interval=1)
    assert shoot(made, at, text=made.source.text + IRREGULAR).hit_rate >= 0.95


@pytest.mark.parametrize("airframe", ["slow-fins", "agile", "heavy"])
def test_the_default_hits_on_the_hardest_airframes(airframe):
    assert shoot(script(), shots=16, airframe=airframe).hit_rate >= 14 / 16


@pytest.mark.parametrize(
    ("law", "motions"),
    [
        ("pursuit", ("still",)),
        ("constant-bearing", STEADY),
        ("beam-rider", STEADY),
        ("pure-pn", MOTIONS),
        ("true-pn", MOTIONS),
        ("modified-pn", MOTIONS),
    ],
)
def test_each_law_hits_what_it_is_meant_for(law, motions):
    assert shoot(script(law=law), scenario(motions=motions), 8).hit_rate == 1


@pytest.mark.parametrize(
    ("name", "motions", "airframe"),
    [
        ("true-pn", MOTIONS, "canards"),
        ("pursuit", ("still",), "canards"),
        ("true-pn-direct", STEADY, "tail-fins"),
    ],
)
def test_each_preset_hits_what_it_is_meant_for(name, motions, airframe):
    assert shoot(script(name), scenario(motions=motions), 8, airframe=airframe).hit_rate >= 0.75


def test_the_radar_keeps_to_its_target_in_a_crowd_through_held_samples():
    far_seeing = Airframe(base="mixed", radar_range=(4000, 8000))
    assert shoot(script(seeker="radar"), "crowd", airframe=far_seeing).hit_rate >= 0.9


def test_the_radar_takes_over_from_coordinates_that_are_off():
    assert shoot(script(seeker="handover"), "handover").hit_rate >= 0.9
    assert shoot(script(), "handover", 12).hit_rate < 0.2


def test_it_coasts_through_lost_fixes():
    at = scenario("dropouts", dropout=(0.5, 0.9), dropout_period=1.5, motions=STEADY, time_limit=25)
    assert shoot(script(), at, 8).hit_rate == 1
    assert shoot(script(coast=False), at, 8).hit_rate < 0.5


def test_it_hits_keypad_coordinates_after_a_launch_signal_and_a_delay():
    made = script(launch="signal", steering_delay=0.8, coordinates="keypad")
    for flight in trace(made.source, made.wiring, range(3), scenario="ground", airframe="mixed"):
        moved = flight.time[flight.fins.any(axis=1)]
        assert flight.hit and 0.8 < moved[0] < 1


@pytest.mark.parametrize("altitude", [30, 600])
def test_it_cruises_at_its_altitude_and_then_dives(altitude):
    made = script(cruise=True, cruise_altitude=altitude)
    at = scenario("ground", target_distance=5000)
    for flight in trace(made.source, made.wiring, range(3), scenario=at, airframe="mixed"):
        left = np.hypot(*(flight.target - flight.position)[:, ::2].T)
        assert flight.position[(left > 1200) & (left < 2200), 1] == pytest.approx(altitude, abs=10)
        assert flight.hit


def test_roll_damping_slows_the_roll():
    rolling = Airframe(base="trainer", roll_drift=1)
    rates = []
    for made in (script(), script(roll_damping=True)):
        (flight,) = trace(made.source, made.wiring, airframe=rolling)
        assert flight.hit
        rates.append(abs(flight.rates[-60:, 2]).max())
    assert rates[1] < rates[0] / 2


def test_the_fuze_bursts_beside_the_target():
    results = shoot(script(fuze=True, fuze_lead=5), shots=12, airframe="trainer")
    assert (results.burst_range < 5).all()


def test_it_destroys_itself_on_time():
    results = shoot(script(self_destruct=True, self_destruct_time=2, launch="signal"), shots=4)
    assert results.burst_time == pytest.approx([2.05] * 4, abs=0.1)


def test_every_option_works_with_the_others():
    results = shoot(script(**EVERY_OPTION, fuze_lead=5), "handover", 12, airframe="trainer")
    assert (results.burst_range < 5).mean() >= 0.9
