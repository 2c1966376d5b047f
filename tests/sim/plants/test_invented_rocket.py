"""The rigid body and its physics sensor, against the game's conventions and SciPy's rotations."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from stormgen.base.connections import Signal
from stormgen.base.wiring import Wiring
from stormgen.sim.engine.settings import Airframe, Scenario
from stormgen.sim.plants.rocket.body import attitude, euler_angles, inverse_euler_angles
from stormgen.sim.plants.rocket.invented import InventedAirframe, InventedBody
from tests.flights import fly, trace
from tests.sim.rockets import FINS, drawn, holding, rockets

SENSOR = [
    *(f"{name}_{axis}" for name in ("position", "euler", "velocity", "angular") for axis in "xyz"),
    *("speed", "angular_speed", "tilt_z", "tilt_x", "compass"),
]
HIGH = Scenario(altitude=5000, target_altitude=5000, target_distance=50_000, wait=0, time_limit=4)
LEVEL = Scenario(HIGH, heading=0, elevation=0, bank=0, origin_distance=0)
PLAIN = Airframe(base="simple", top_speed=200, acceleration=200, turn_rate=2, roll_drift=0, delay=0)


def sensed(rocket, tick=0):
    """The sensor's channels, with a row for each shot."""
    readings = rocket.read(tick)
    return np.array([readings[name] for name in SENSOR]).T


def on_rail(**angles):
    return sensed(rockets(Scenario(LEVEL, **angles), PLAIN, 1, SENSOR))[0]


def held(yaw, pitch, airframe=PLAIN, scenario=LEVEL):
    return trace(holding(yaw, pitch), FINS, scenario=scenario, airframe=airframe)[0]


@pytest.mark.parametrize(
    ("euler", "world", "local"),
    [
        ((0, np.pi / 2, 0), (100, 0, 0), (0, 0, 100)),
        ((0, np.pi / 2, 0), (0, 0, 100), (-100, 0, 0)),
        ((-np.pi / 6, 0, 0), (0, 0, 100), (0, -50, 86.6025)),
        ((0, 0, np.pi / 2), (0, 100, 0), (100, 0, 0)),
        ((0.3, -0.7, 1.1), (100, 50, -200), (-60.0689, -125.7976, -181.8425)),
        ((-2.5, 0.4, -0.9), (-30, 10, 80), (-55.5446, -24.0799, -61.1143)),
    ],
)
def test_euler_angles_and_local_vectors(euler, world, local):
    rotation = Rotation.from_euler("xyz", euler)  # about fixed axes: Rz·Ry·Rx
    axes = rotation.as_matrix().T[..., None]
    body = InventedBody(drawn(LEVEL, PLAIN, 1), np.zeros((3, 1)), axes)
    assert body.to_local(np.array(world)[:, None])[:, 0] == pytest.approx(local, abs=1e-3)
    assert Rotation.from_euler("xyz", euler_angles(axes)[:, 0]).approx_equal(rotation)
    opposite = inverse_euler_angles(np.array(euler)[:, None])[:, 0]
    assert Rotation.from_euler("xyz", opposite).approx_equal(rotation.inv())


def test_euler_angles_hold_due_east_and_west():
    heading, bank = np.radians(np.meshgrid([90, -90, 90 + 1e-7], range(-180, 180, 30))).reshape(
        2, -1
    )
    axes = attitude(heading, 0 * heading, bank)
    assert Rotation.from_euler("xyz", euler_angles(axes).T).as_matrix() == pytest.approx(axes.T)


@pytest.mark.parametrize(
    ("angles", "euler", "tilts", "compass"),
    [
        ({}, (0, 0, 0), (0, 0), 0),
        ({"heading": 45}, (0, 45, 0), (0, 0), -0.125),
        ({"heading": 270}, None, (0, 0), 0.25),
        ({"heading": 90}, None, (0, 0), -0.25),
        ({"elevation": 30}, (-30, 0, 0), (30, 0), 0),  # positive x lowers the nose
        ({"bank": 20}, (0, 0, 20), (0, 20), 0),  # positive z lifts the right side
    ],
)
def test_signs_and_units_at_rest(angles, euler, tilts, compass):
    channels = on_rail(**angles)
    assert channels[:3] == pytest.approx((0, 5000, 0))
    assert euler is None or np.degrees(channels[3:6]) == pytest.approx(euler)
    assert channels[6:14] == pytest.approx(0)
    assert 360 * channels[14:16] == pytest.approx(tilts)
    assert channels[16] == pytest.approx(compass)


@pytest.mark.parametrize(("heading", "compass"), [(90, -0.25), (270, 0.25), (90.05, -0.250139)])
def test_channel_5_is_nan_due_east_and_west_as_in_saved_worlds(heading, compass):
    channels = on_rail(heading=heading)
    assert channels[3:6] == pytest.approx((np.pi, np.nan, np.pi), nan_ok=True)
    assert channels[16] == pytest.approx(compass) and np.isnan(channels).sum() == 1


def test_the_nan_hides_nothing_else_and_ends_a_third_of_a_degree_away():
    x, y, z = on_rail(heading=270, elevation=40)[3:6]
    nose = Rotation.from_euler("xyz", (x, -np.pi / 2, z)).apply((0, 0, 1))
    assert np.isnan(y) and nose == pytest.approx((-0.766, 0.643, 0), abs=1e-3)
    assert on_rail(heading=90.3)[3:6] % (2 * np.pi) == pytest.approx((np.pi, 1.56556, np.pi))


def test_the_separate_sensors():
    names = ("gps_x", "gps_y", "altitude", "tilt_y", "compass_x", "compass_y")
    scenario = Scenario(LEVEL, heading=45, elevation=30, origin_distance=900)
    read = rockets(scenario, PLAIN, 1, names).read(0)
    expected = read["position_x"], read["position_z"], [5000], [60 / 360], [-0.375], [0.375]
    assert np.array([read[name] for name in names]) == pytest.approx(np.array(expected))


def test_the_channels_agree_with_one_another_in_flight():
    """Velocity is local; angular velocity is in the world, in turns a second."""
    rocket = rockets(HIGH, "mixed", 40, SENSOR)
    fins = np.random.default_rng(0).uniform(-1, 1, (3, 40))
    for tick in range(120):
        before = sensed(rocket, tick)
        rocket.step(tick, dict(zip(("yaw", "pitch", "roll"), fins, strict=True)))
    now = sensed(rocket, 120)
    was, attitudes = (Rotation.from_euler("xyz", each[:, 3:6]) for each in (before, now))

    assert attitudes.apply(now[:, 6:9]) == pytest.approx(60 * (now - before)[:, :3], abs=1e-6)
    turned = (attitudes * was.inv()).as_rotvec() * 60 / (2 * np.pi)
    assert now[:, 9:12] == pytest.approx(turned, rel=2e-3)
    assert now[:, 12] == pytest.approx(np.linalg.norm(now[:, 6:9], axis=1))
    assert now[:, 13] == pytest.approx(np.linalg.norm(now[:, 9:12], axis=1))
    nose = attitudes.apply([0, 0, 1])
    assert np.sin(2 * np.pi * now[:, 14]) == pytest.approx(nose[:, 1])
    assert -2 * np.pi * now[:, 16] == pytest.approx(np.arctan2(nose[:, 0], nose[:, 2]))


def test_a_script_sees_float32():
    wiring = Wiring((Signal("position_x", 1),), FINS.outputs)
    far = Scenario(LEVEL, heading=90, origin_distance=60_000, time_limit=1)
    (flight,) = trace(holding(0, 0), wiring, scenario=far, airframe=PLAIN)
    seen, true = [tick.numbers[0] for tick in flight.inputs[1:]], flight.position[:-1, 0]
    assert seen == true.astype(np.float32).tolist() != true.tolist()


def test_positive_fins_turn_right_and_down():
    east, up, north = held(0.1, 0.1).position[-1]
    assert east > 100 and up < 4900 and north > 100


def test_it_reaches_top_speed_and_sinks_under_gravity():
    airframe = Airframe(PLAIN, velocity_lag=0.2)
    velocity = 60 * np.diff(held(0, 0, airframe).position[-2:], axis=0)[0]
    assert velocity[2] == pytest.approx(200, rel=0.01)
    assert velocity[1] == pytest.approx(-10 / (1 / 0.2 + 1), rel=0.05)  # against lift and drag


def test_rate_and_velocity_follow_with_their_lags():
    airframe = Airframe(PLAIN, rate_lag=0.2, velocity_lag=0.1)
    step = "n = 0 function onTick() n = n + 1 output.setNumber(1, n > 180 and 1 or 0) end"
    (flight,) = trace(step, FINS, scenario=Scenario(LEVEL, time_limit=5), airframe=airframe)
    yaw_rate = flight.rates[:, 0]
    assert yaw_rate[179] == 0
    assert yaw_rate[191] == pytest.approx(2 * (1 - 1 / np.e))
    assert yaw_rate[-1] == pytest.approx(2, rel=1e-3)
    east, _, north = flight.position[-1] - flight.position[-2]
    slip = (yaw_rate.sum() / 60 - np.arctan2(east, north)) % (2 * np.pi)
    assert slip == pytest.approx(2 * 0.1, rel=0.25)


def test_weathervaning_overshoots_the_same_steady_turn():
    lag, spring = (
        held(0.2, 0, Airframe(PLAIN, rate_lag=0.06, velocity_lag=0.25, weathervane=share))
        for share in (0, 0.9)
    )
    assert lag.rates[:, 0].max() == pytest.approx(0.4)
    assert spring.rates[:, 0].max() > 0.55
    assert spring.rates[-1, 0] == pytest.approx(0.4, rel=0.05)


def test_roll_drifts_and_fins_do_nothing_on_the_rail():
    flight = held(1, 1, Airframe(PLAIN, roll_drift=0.7), Scenario(LEVEL, wait=1))
    assert not flight.rates[:60].any()
    assert (flight.position[:60] == (0, 5000, 0)).all()
    assert flight.rates[-1, 2] == pytest.approx(0.7)


def test_any_allowed_airframe_gives_finite_results():
    widest = {name: within[:2] for name, within in InventedAirframe.limits().items()}
    random = np.random.default_rng(0)
    for _ in range(8):
        corner = Airframe(**{name: random.choice(ends).item() for name, ends in widest.items()})
        results = fly(holding(1, -1), FINS, scenario=LEVEL, airframe=corner, shots=2)
        assert np.isfinite(results.miss).all(), corner
