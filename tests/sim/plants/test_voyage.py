"""The boat does what its keys say, and only a boat that stops in the right place has arrived."""

import math

import numpy as np
import pytest

from stormgen.base.connections import Signal
from stormgen.base.wiring import Wiring
from tests.flights import conditions_for, fly

PLAIN = {
    **dict.fromkeys(("square_drag", "prop_wash", "prop_walk", "delay"), 0),
    **dict.fromkeys(("engine_lag", "rudder_lag", "rate_lag", "velocity_lag"), 0.02),
    "top_speed": 10,
    "coast_time": 2,
    "turning_radius": 20,
    "rudder_power": 1,
    "astern": 0.5,
    "turn_rate": 1,
}
NORTH = {"heading": 0, "target_bearing": 0, "start_speed": 1, "current": 0, "wave_yaw": 0}


def sailed(seconds, rudder, throttle, scenario=None, **keys):
    """The metres made east and north, and the last readings."""
    conditions = conditions_for("boat", NORTH | (scenario or {}), PLAIN | keys)
    boat = conditions.plant(conditions.draws([0]), ())
    start = boat.read(0)
    for tick in range(round(seconds * 60)):
        boat.step(tick, {"rudder": np.array([rudder]), "throttle": np.array([throttle])})
    end = {name: value.item() for name, value in boat.read(0).items()}
    return [end[name] - start[name].item() for name in ("position_x", "position_z")], end


def test_right_rudder_takes_it_round_its_turning_circle_to_the_east():
    way, readings = sailed(math.pi, 1, 1)
    assert way == pytest.approx([20, 20], abs=0.5)
    assert readings["compass"] == pytest.approx(-0.25, abs=0.005)
    assert sailed(2, 1, 0, {"start_speed": 0})[1]["compass"] == 0


def test_it_coasts_goes_astern_walks_and_drifts():
    assert sailed(12, 0, 0)[0] == pytest.approx([0, 20], abs=0.3)
    assert sailed(12, 0, -1)[1]["speed"] == pytest.approx(5, abs=0.1)
    assert sailed(math.pi, 0, 1, prop_walk=-0.2)[1]["compass"] == pytest.approx(0.05, abs=0.002)
    drift, _ = sailed(2, 0, 0, {"start_speed": 0, "current": 1.5})
    assert math.hypot(*drift) == pytest.approx(3)


def voyage(throttle, **scenario):
    wiring = Wiring(outputs=(Signal("rudder", 1), Signal("throttle", 2)))
    script = f"function onTick() output.setNumber(2, {throttle}) end"
    return fly(script, wiring, plant="boat", shots=1, airframe=PLAIN, scenario=NORTH | scenario)


def test_only_a_boat_that_stops_has_arrived():
    assert voyage(0, target_distance=30).miss == pytest.approx(10, abs=0.5)
    passing = voyage(1, target_distance=30, time_limit=3)
    assert (passing.miss, passing.endings()) == (50, {"out of time": 1})


def test_a_waypoint_that_is_left_out_is_a_miss():
    assert voyage(0, target_distance=30, route=[[0, 0], [0, -10]]).hit_rate == 1
    skipped = voyage(0, target_distance=30, route=[[0, 0], [60, -10], [0, -10]])
    assert skipped.miss == pytest.approx(60, abs=0.5)
