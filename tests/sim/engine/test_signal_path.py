"""The game's PID block, the logic delay and the way that outputs reach the fins."""

from dataclasses import replace

import numpy as np
import pytest

from stormgen.base.connections import PidBlock, Signal
from stormgen.base.wiring import Wiring
from stormgen.sim.engine.settings import Airframe, Scenario
from stormgen.sim.engine.signal_path import PidBlocks
from tests.flights import trace
from tests.sim.rockets import FINS, holding

SHORT = Scenario(wait=0.5, time_limit=0.3)


def block(gains, errors):
    blocks = PidBlocks(*np.array(gains)[:, None])
    return [blocks.step(np.float32([error]), np.float32([0]))[0] for error in errors]


def test_the_pid_block_works_per_tick_with_no_first_derivative():
    assert block((2, 0.5, 3), [1, 1, 2]) == [2.5, 3, 9]


def test_the_pid_block_is_float32_with_no_clamp_or_guard():
    assert block((0, 1, 0), [2**24, 1]) == [2**24, 2**24]
    assert np.isnan(block((1, 0, 0), [np.nan, 1, 1])).all()


def test_blocks_drive_the_fins_from_set_point_minus_process():
    yaw, pitch = FINS.outputs
    blocks = (PidBlock("yaw", "rate", yaw, 0.5, 0.125, 3),)
    wiring = Wiring(outputs=(yaw, pitch, Signal("rate", 3)), pid_blocks=blocks)
    lua = holding(0.75, 0.5).replace(" end", " output.setNumber(3, 0.25) end")
    (flight,) = trace(lua, wiring, scenario=SHORT, airframe=Airframe(delay=0))
    assert flight.fins[:2].tolist() == [[0.3125, 0.5], [0.375, 0.5]]
    assert flight.fins[-1, 0] == 1


@pytest.mark.parametrize(("delay", "share"), [(0, 0), (2, 0), (5, 0.5), (6, 1)])
def test_the_delay_from_sensor_to_fin(delay, share):
    wiring = Wiring((Signal("launch", 1, "boolean"),), FINS.outputs)
    lua = holding("input.getBool(1) and 1 or 0", 0)
    airframe = Airframe(delay=delay, sensor_delay_share=share)
    (flight,) = trace(lua, wiring, scenario=SHORT, airframe=airframe)
    assert flight.fins[:, 0].argmax() == 30 + delay
    assert [tick.booleans[0] for tick in flight.inputs].index(True) == 30 + round(delay * share)


@pytest.mark.parametrize(
    ("inverted", "fins", "expected"),
    [
        (False, None, (0.25, 0.5)),
        (True, None, (-0.25, 0.5)),
        (True, ("yaw", "pitch"), (0.25, 0.5)),
        (False, ("-pitch", "yaw"), (0.5, -0.25)),
    ],
)
def test_the_mounting_follows_the_wiring_unless_the_airframe_says(inverted, fins, expected):
    wiring = Wiring(outputs=(replace(FINS.outputs[0], inverted=inverted), FINS.outputs[1]))
    (flight,) = trace(holding(0.25, 0.5), wiring, scenario=SHORT, airframe=Airframe(fins=fins))
    assert tuple(flight.fins[-1]) == expected


def test_any_mounting_draws_all_eight():
    flights = trace(holding(0.25, 0.5), FINS, range(40), scenario=SHORT, airframe={"fins": "any"})
    turned = {tuple(flight.fins[-1]) for flight in flights}
    assert len(turned) == 8 and {frozenset(map(abs, each)) for each in turned} == {
        frozenset((0.25, 0.5))
    }


def test_a_constant_feeds_its_input_in_place_of_the_plant():
    inputs = (
        Signal("mode", 3, value=2),
        Signal("speed", 4, value=-0.5),
        Signal("on", 3, "boolean", value=True),
    )
    (flight,) = trace(holding(0, 0), Wiring(inputs, FINS.outputs), scenario=SHORT)
    assert {(*tick.numbers[2:4], tick.booleans[2]) for tick in flight.inputs} == {(2, -0.5, True)}


def test_a_constant_can_change_at_the_launch():
    wiring = Wiring((Signal("order", 1, value=7),), FINS.outputs)
    scenario = Scenario(SHORT, at_launch={"order": -999})
    (flight,) = trace(holding(0, 0), wiring, scenario=scenario, airframe={"delay": 0})
    assert flight.seen[29:31, 0].tolist() == [7, -999]
