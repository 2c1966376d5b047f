"""Rockets made of parts, against the laws' own figures and a model that works face by face."""

from functools import partial

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from stormgen.base.connections import Signal
from stormgen.base.wiring import Wiring
from stormgen.sim.engine.settings import Airframe, Scenario
from stormgen.sim.plants.rocket.parts.layout import PARTS, parse_layout
from stormgen.sim.plants.rocket.parts.settings import AIRFRAMES
from stormgen.sim.plants.rocket.parts.shots import layouts_of
from tests.flights import conditions_for, fly, trace
from tests.projects import failure
from tests.sim.plants.faces import FaceRocket
from tests.sim.rockets import FINS, drawn, fills, holding, rockets

TAIL = ["booster", "fins", "fuel*5", "battery", "microcontroller", "sensor", "warhead"]
AGILE = [*TAIL[:-1], "reversed-fins", "warhead"]
KNOWN = Airframe(
    burn_rate=0.6,
    fin_angle=45,
    hull_spread=1,
    turn_damping=0,
    speed_damping=0.1,
    roll_drift=0,
    delay=0,
)
LEVEL = Scenario(
    heading=0,
    elevation=0,
    bank=0,
    altitude=100,
    origin_distance=0,
    wind=0,
    wait=0,
    target_distance=50_000,
    time_limit=4,
)


def flown(parts, lua=None, scenario=LEVEL, wiring=FINS, **keys):
    airframe = Airframe(KNOWN, parts=parts, **keys)
    return trace(lua or holding(0, 0), wiring, scenario=scenario, airframe=airframe)[0]


def speeds(flight):
    return 60 * np.linalg.norm(np.diff(flight.position, axis=0), axis=1)


def after_3_s(value):
    return f"n = 0 function onTick() n = n + 1 output.setNumber(1, n > 180 and {value} or 0) end"


def figures(parts, **keys):
    conditions = conditions_for(airframe=Airframe(KNOWN, parts=parts, **keys))
    return {name: low for name, low, _, _ in conditions.plant.specifications(conditions)}


@pytest.mark.parametrize(
    ("parts", "value", "top", "peak", "later", "end"),
    [
        (TAIL, 1, 209, 1.1, 0.11, 209),
        (TAIL, 5, 209, 5.2, 0.65, 203),
        (AGILE, 1, 204, 3.7, 1.3, 172),
        (AGILE, 5, 204, 9.4, 1.1, 99),
    ],
)
def test_step_responses_agree_with_a_separate_trial_model(parts, value, top, peak, later, end):
    flight = flown(parts, after_3_s(value))
    rates = np.linalg.norm(flight.rates, axis=1)
    assert speeds(flight)[[178, 238]] == pytest.approx((top, end), rel=0.015)
    assert rates[180:240].max() == pytest.approx(peak, rel=0.03)
    assert rates[210:240].mean() == pytest.approx(later, rel=0.35)  # it still rings then


@pytest.mark.parametrize(
    "parts",
    [
        AGILE,
        ["booster", "control-fins", "fuel*3", "sensor", "reversed-control-fins", "warhead"],
        ["medium-booster", "medium-fins", "battery", "reversed-medium-fins", "medium-warhead"],
    ],
    ids=["rocket fins", "control fins", "medium"],
)
def test_the_forces_are_those_of_every_face_and_fin(parts):
    shots, random = 30, np.random.default_rng(0)
    rocket = rockets(Scenario(wait=0, altitude=(0, 9000)), Airframe(KNOWN, parts=parts), shots)
    body, model = rocket.body, FaceRocket(parse_layout(tuple(parts)).names, 0.6, np.pi / 4)
    turns = Rotation.random(shots, rng=0)
    body.axes, body.rail_left = turns.as_matrix().T, np.zeros(shots)
    velocities = turns.apply(random.normal((0, 0, 140), (30, 30, 50), (shots, 3)))
    spins = turns.apply(random.normal(0, 3, (shots, 3)) * (1, 1, 0))
    body.velocity, body.rates = velocities.T, body.to_local(spins.T)
    body.speed, altitudes = np.linalg.norm(velocities, axis=1), body.position[1]
    yaws, pitches = random.normal(0, 0.6, (2, shots)) * body.full_command
    turn_kept = (1 - np.clip((body.speed - 50) / 100, 0.1, 0.9)) ** (1 / 60)
    speed_kept = (1 - 0.1 * (1 - 2.2414e-5 * altitudes) ** 5.3595) ** (1 / 60)
    rocket.step(0, {"yaw": yaws, "pitch": pitches})

    states = turns, velocities, spins, altitudes, body._wind.T, yaws, pitches
    linear, angular = map(np.array, zip(*map(model.accelerations, *states), strict=True))
    assert pytest.approx(linear, abs=2) == 60 * (body.velocity - velocities.T * speed_kept).T
    across = turns.inv().apply(angular)[:, :2]
    spun = 60 * (body.rates.T - turns.inv().apply(spins) * turn_kept[:, None])[:, :2]
    assert spun == pytest.approx(across, abs=0.05 * abs(across).max())


def test_positive_fins_turn_right_and_down_and_stop_at_10():
    east, up, _ = flown(TAIL, holding(1, 1), Scenario(LEVEL, altitude=900)).position[-1]
    assert east > 50 and up < 850
    one, ten, more = (flown(TAIL, holding(value, 0)) for value in (1, 10, 30))
    assert (one.fins[-1, 0], ten.fins[-1, 0]) == pytest.approx((0.1, 1))
    assert (ten.position == more.position).all()


def test_it_waits_on_the_rail_and_burns_as_long_as_its_fuel_lasts():
    """Three small sections last 3 x 20,000 / 401 ticks. The one behind the sensor feeds nothing."""
    parts = ["booster", "fins", "fuel", "sensor", "fuel", "warhead"]
    flight = flown(parts, None, Scenario(LEVEL, wait=1, elevation=60, wind=20), burn_rate=1)
    assert (flight.position[:60] == (0, 100, 0)).all() and not flight.rates[:66].any()
    assert np.diff(speeds(flight)).argmin() + 2 == 60 + 150
    assert speeds(flight)[-1] < speeds(flight).max() / 2


def test_wind_carries_it_and_thin_air_slows_it():
    calm, windy = (flown(TAIL, None, Scenario(LEVEL, wind=wind)) for wind in (0, 20))
    assert np.linalg.norm(windy.position[-1] - calm.position[-1]) > 10
    high = flown(TAIL, None, Scenario(LEVEL, altitude=10_000, target_altitude=10_000))
    assert speeds(high)[20] < 0.4 * speeds(calm)[20]  # the booster has a quarter of its push


def test_the_sensor_reads_its_own_point_ahead_of_the_centre_of_mass():
    """It is 12.5 blocks from the tail; the masses balance at 456.5 / 64 blocks."""
    names = [f"{name}_{axis}" for name in ("position", "velocity", "euler") for axis in "xyz"]
    wiring = Wiring(tuple(map(Signal, names, range(1, 10))), FINS.outputs)
    flight = flown(TAIL, after_3_s(5), wiring=wiring)
    assert flight.seen[0, :3] == pytest.approx((0, 100, (12.5 - 456.5 / 64) / 4))
    swing = flight.seen[181:200]
    velocities = Rotation.from_euler("xyz", swing[:, 6:]).apply(swing[:, 3:6])
    assert velocities[1:] == pytest.approx(60 * np.diff(swing[:, :3], axis=0), abs=0.5)


def test_the_figures_before_a_flight_are_those_of_the_flight():
    expected = figures(TAIL)
    assert (expected["mass"], expected["burn_time"]) == (64, pytest.approx(7 * 20_000 / 241 / 60))
    flight = flown(TAIL, None, Scenario(LEVEL, time_limit=10))
    assert speeds(flight).max() == pytest.approx(expected["top_speed"], rel=0.005)
    burnout = round(60 * expected["burn_time"])
    assert flight.position[burnout, 2] == pytest.approx(expected["range"], rel=0.01)

    agile, high = figures(AGILE), Scenario(LEVEL, time_limit=7, altitude=300)
    turning, stalling = (flown(AGILE, holding(v, 0), high) for v in (1.3, agile["stalls_from"]))
    assert np.ptp(turning.position[120:, 0]) / 2 == pytest.approx(agile["tightest_turn"], rel=0.1)
    assert speeds(stalling)[-1] < 2 / 3 * agile["top_speed"] < speeds(turning)[-1]
    assert "stalls_from" not in expected


@pytest.mark.parametrize(("ahead", "tumbles"), [(1, False), (2, True)])
def test_it_tumbles_where_its_stability_is_negative(ahead, tumbles):
    parts = [*TAIL[:-1], f"reversed-fins*{ahead}", "warhead"]
    flight = flown(parts, None, Scenario(LEVEL, elevation=45))
    assert (figures(parts)["stability"] < 0) == tumbles == (speeds(flight)[-1] < 150)


def test_the_mixed_set_fills_its_ranges():
    draws = drawn(None, "rockets", 1000)
    layouts = layouts_of(draws)
    assert {layout.length for layout in layouts} == set(range(11, 25))
    fins = {(each.names.count("fins"), each.names.count("reversed-fins")) for each in layouts}
    assert fins == {(tail, ahead) for tail in (1, 2, 3) for ahead in range(tail + 1)}
    assert all(sum(fin.arm for fin in layout.fins) < 0 for layout in layouts)
    ranges = {
        "burn_rate": (0.3, 1),
        "fin_angle": (14.3, 45),
        "turn_damping": (0, 2),
        "speed_damping": (0.1, 0.4),
        "roll_drift": (-1, 1),
        "wind": (0, 20),
        "elevation": (23, 70),
        "altitude": (20, 200),
        "origin_distance": (0, 60_000),
        "target_distance": (800, 2000),
        "target_altitude": (200, 700),
        "target_bearing": (-40, 40),
        "target_speed": (0, 80),
        "target_acceleration": (0, 20),
    }
    assert [name for name, ends in ranges.items() if not fills(draws[name], *ends)] == []
    assert ({*draws.whole("delay")}, {*draws.whole("hull_spread")}) == ({2, 3, 4, 5, 6}, {0, 1})
    assert np.isinf(rockets(None, "rockets", 9).body.burnout).all()


def test_a_scenario_has_its_own_ranges_for_each_kind_of_rocket():
    rough, standard = (drawn(name, "rockets").scenario.spans() for name in ("rough", "standard"))
    harder = {"elevation": (23, 90), "target_bearing": (-180, 180)}
    assert rough == standard | harder | {"fix_interval": (1, 6), "fix_noise": (0, 1.5)}
    assert drawn("rough", "mixed").scenario.target_distance == (1200, 3000)


def test_a_shot_is_the_same_whatever_rockets_fly_beside_it():
    choices = {"scenario": Scenario(time_limit=1), "airframe": "rockets"}
    together = fly(holding(2, -1), FINS, shots=6, **choices)
    alone = [trace(holding(2, -1), FINS, [shot], **choices)[0].miss for shot in range(6)]
    assert together.miss.tolist() == alone


@pytest.mark.parametrize("name", AIRFRAMES)
def test_each_built_in_rocket_is_stable_and_reaches_the_standard_targets(name):
    conditions = conditions_for(airframe=name)
    least = {each.name: each.low for each in conditions.plant.specifications(conditions)}
    assert least["stability"] > 0 and least.get("range", np.inf) > 2000


@pytest.mark.parametrize(
    "parts",
    [
        ["booster", "fins"],
        ["medium-booster", "fins"],
        ["medium-booster", "reversed-medium-fins*60"],
        ["booster", "control-surfaces", "weight*190"],
        ["booster", *(name for name in PARTS if "booster" not in name)],
    ],
)
def test_any_allowed_rocket_gives_finite_results(parts):
    airframe = Airframe(parts=parts, burn_rate=(0, 1), fin_factor=(0.01, 10), fin_angle=90)
    scenario = Scenario(altitude=(0, 30_000), wind=(0, 100), time_limit=1.5)
    conditions = conditions_for(airframe=airframe)
    assert np.isfinite(
        fly(holding(9, -9), FINS, scenario=scenario, airframe=airframe, shots=9).miss
    ).all()
    assert np.isfinite([each[1:3] for each in conditions.plant.specifications(conditions)]).all()


def test_parts_may_be_typed_loosely():
    typed = ("Booster", "FINS", " fuel * 2", "fuel＊３", "medium reversed_fins", "fuel*0")
    assert str(parse_layout(typed)) == '["booster", "fins", "fuel*5", "reversed-medium-fins"]'


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"parts": ["booster", "finz"]}, "did you mean 'fins'?"),
        ({"parts": ["booster", "fins", "fuel*x"]}, '"fuel*6"'),
        ({"parts": ["booster", "fins", "fuel*999"]}, "more than 200 blocks"),
        ({"parts": ["warhead", "fins", "booster"]}, "from tail to nose"),
        ({"parts": []}, "from tail to nose"),
        ({"parts": ["booster", "fuel"]}, "nothing to steer with"),
        ({"parts": "booster"}, '["booster", "fins"'),
        ({"parts": TAIL, "burn_rate": 60}, "from 0 to 1"),
        ({"parts": TAIL, "top_speed": 250}, "only for invented airframes"),
        ({"burn_rate": 0.5}, "add the key 'parts'"),
    ],
)
def test_mistakes_in_an_airframe(keys, words):
    assert words in str(failure(partial(conditions_for, airframe=keys)))
