"""The shared Lua library, against SciPy, NumPy and known values."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from stormgen.sandbox import Sandbox
from tests.projects import scale_project
from tests.reference.values import QUATERNION, ROTATIONS

MAIN = """require("quat") require("radar") require("sensor") require("scalar")
function onTick()
    local a, b = Vec3.read(1), Vec3.read(4)
    local result, w = %s
    for channel, value in ipairs({ result.x, result.y, result.z, w }) do
        output.setNumber(channel, value)
    end
end"""


@pytest.fixture
def function(tmp_path):
    """Makes a function from a Lua expression over two vectors, `a` and `b`."""

    def make(expression):
        sandbox = Sandbox(scale_project(tmp_path, main=MAIN % expression).script("s").source)
        return lambda a, b, size=3: sandbox.tick([*map(float, (*a, *b))]).numbers[:size]

    return make


@pytest.mark.parametrize("call", ["Euler.%s(a, b)", "Quat.%s(Quat.fromEuler(a), b)"])
def test_rotations(function, call):
    to_local, to_world = function(call % "toLocal"), function(call % "toWorld")
    for angles, world, local in ROTATIONS:
        assert to_local(angles, world) == pytest.approx(local, abs=1e-3)
        assert to_world(angles, local) == pytest.approx(world, abs=1e-3)
    for angles, vector in np.random.default_rng(0).uniform(-4, 4, (50, 2, 3)):
        rotation = Rotation.from_euler("xyz", angles)
        assert to_world(angles, vector) == pytest.approx(rotation.apply(vector), abs=1e-5)
        assert to_local(angles, vector) == pytest.approx(rotation.inv().apply(vector), abs=1e-5)


def test_the_right_and_up_axes_are_the_first_two_columns_of_the_rotation(function):
    right, up = (function(f"({{ Euler.rightAndUp(a) }})[{axis}]") for axis in (1, 2))
    for angles in np.random.default_rng(0).uniform(-4, 4, (20, 3)):
        columns = Rotation.from_euler("xyz", angles).as_matrix().T
        assert np.array([right(angles, ()), up(angles, ())]) == pytest.approx(columns[:2], abs=1e-5)


def test_a_known_quaternion(function):
    quaternion = function("Quat.fromEuler(a).v, Quat.fromEuler(a).w")
    assert quaternion((0.3, -0.7, 1.1), (), 4) == pytest.approx(QUATERNION, abs=1e-6)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("Vec3.add(a, b)", (5, -1, 17)),
        ("Vec3.sub(a, b)", (1, 9, 7)),
        ("Vec3.addScaled(a, b, 2)", (7, -6, 22)),
        ("Vec3.scale(a, Vec3.dot(a, b))", (138, 184, 552)),
        ("Vec3.cross(a, b)", (80, 9, -23)),
        ("Vec3.new(Vec3.length(a), 0, 0)", (13, 0, 0)),
        ("Vec3.new(Vec3.distance(a, Vec3.new(0, 0, 12)), 0, 0)", (5, 0, 0)),
        ("Vec3.new(Scalar.clamp(a.x, 4, 5), Scalar.clamp(a.z, 4, 5), 0)", (4, 5, 0)),
        ("Vec3.limit(a, 6.5)", (1.5, 2, 6)),
        ("Vec3.limit(a, 99)", (3, 4, 12)),
        ("Vec3.limit(Vec3.zero, 1)", (0, 0, 0)),
    ],
)
def test_vectors(function, expression, expected):
    assert function(expression)((3, 4, 12), (2, -5, 5)) == expected


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("Angle.wrap(2.75)", -0.25),
        ("Angle.wrap(0.5)", -0.5),
        ("Angle.wrapTo(-190, 360)", 170),
        ("Angle.difference(0.49, -0.49)", -0.02),
        ("Angle.bearing(-5, -5)", -0.375),
        ("Angle.heading(-0.25)", 0.25),
    ],
)
def test_angles(function, expression, expected):
    assert function(f"Vec3.new({expression}, 0, 0)")((), ())[0] == pytest.approx(expected)


def test_a_rotation_vector(function):
    turn = function("Quat.toWorld(Quat.fromRotation(a), b)")
    for rotation in ((0.3, -2, 1), (0, 0, 0)):
        expected = Rotation.from_rotvec(rotation).apply((1, 2, 3))
        assert turn(rotation, (1, 2, 3)) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(("compass", "east"), [(-0.25, 1), (0.25, -1)])
def test_a_contact_ahead_of_a_sensor_that_reads_nan(function, compass, east):
    place = function("Radar.toWorld(a, Sensor.readAngles(), Radar.direction(0, 0.125), 2 ^ 0.5)")
    channels = (np.pi, np.nan, np.pi, *[0] * 10, compass)  # 4 to 17
    assert place((10, 20, 30), channels) == pytest.approx((10 + east, 21, 30))
