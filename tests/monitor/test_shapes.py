"""Shapes, with values worked out from the rules in docs/monitor.md."""

import math
import random
from fractions import Fraction

import pytest

from stormgen.base.errors import StormgenError
from stormgen.monitor.screens import SCREENS, parse_screen
from tests.monitor.pictures import block, lit, sketch


@pytest.mark.parametrize(
    ("ends", "pixels"),
    [
        ((2, 3, 5, 3), block([2, 3, 4], [3])),  # the last pixel is left out
        ((5, 3, 2, 3), block([3, 4, 5], [3])),  # so the direction matters
        ((2, 3, 2, 3), set()),
        ((2, 3, 2.4, 3), set()),  # it ends in the diamond that it starts in
        ((2, 3, 2.5, 3), {(2, 3)}),
        ((1, 10.5, 3, 10.5), block([1, 2], [11])),  # a diamond's top corner
        ((10.5, 1, 10.5, 3), block([10], [1, 2])),  # and its right one
        ((0, 0, 4, 2), sketch("#...", ".##.", "...#")),
        ((0, 0, 2, 4), sketch("#.", "#.", ".#", ".#")),
        ((-1e9, 4, 1e9, 4), block(range(32), [4])),
        ((-1e30, -1e30, 1e30, 1e30), {(n, n) for n in range(32)}),
        ((30, 1, 40, 1), block([30, 31], [1])),  # nothing wraps to the next row
    ],
)
def test_a_line(ends, pixels):
    assert lit(("drawLine", *ends)) == pixels


def meets_diamond(start, end, pixel, steep):
    """By brute force: the distance to a diamond's centre is least at an end or across from it."""
    (x, y), dx, dy = start, end[0] - start[0], end[1] - start[1]
    across = [(pixel[0] - x) / dx if dx else 0, (pixel[1] - y) / dy if dy else 0]
    points = [(x + t * dx, y + t * dy) for t in (0, 1, *across) if 0 <= t <= 1]
    return any(in_diamond(point, pixel, steep) for point in points)


def in_diamond(point, pixel, steep):
    right, below = point[0] - pixel[0], point[1] - pixel[1]
    corners = [(0, -0.5), (0.5, 0)] if steep else [(0, -0.5)]
    return abs(right) + abs(below) < 0.5 or (right, below) in corners


def test_random_lines_follow_the_diamond_rule():
    chance = random.Random(1)
    for _ in range(300):
        ends = [Fraction(chance.randint(-6, 18), 4) for _ in range(4)]
        start, end = ends[:2], ends[2:]
        steep = abs(end[1] - start[1]) > abs(end[0] - start[0])
        expected = {
            pixel
            for pixel in block(range(6), range(6))
            if meets_diamond(start, end, pixel, steep) and not in_diamond(end, pixel, steep)
        }
        assert lit(("drawLine", *map(float, ends))) == expected, ends


def test_a_rectangle_is_one_pixel_larger_than_a_filled_one():
    assert lit(("drawRect", 0, 0, 3, 2)) == sketch("####", "#..#", "####")
    assert lit(("drawRectF", 0, 0, 3, 2)) == sketch("###", "###")


@pytest.mark.parametrize(
    ("box", "columns", "rows"),
    [
        ((1.25, 1.75, 2, 2), [2, 3], [1, 2]),  # columns round up, and rows down
        ((4, 4, -2, -3), [2, 3], [1, 2, 3]),
        ((1.001, 0.999, 1, 1), [1], [1]),  # snapped to 1/256 first
        ((1.003, 0.997, 1, 1), [2], [0]),
        ((3, 3, 0, 5), [], []),
        ((-5, 30, 7, 9), [0, 1], [30, 31]),
        ((40, 0, 5, 5), [], []),
    ],
)
def test_a_filled_rectangle(box, columns, rows):
    assert lit(("drawRectF", *box)) == block(columns, rows)


def test_a_tie_between_two_subpixels_goes_to_the_even_one():
    # On a side of 32 pixels float32 is exact, so only the last rounding decides.
    assert lit(("drawRectF", 4 + 1 / 512, 0, 1, 1)) == {(4, 0)}
    assert lit(("drawRectF", 0, 4 - 1 / 512, 1, 1)) == {(0, 4)}


def test_a_filled_triangle_takes_each_row_at_its_bottom():
    for corners in ((0, 0, 4, 0, 0, 4), (0, 4, 4, 0, 0, 0)):
        assert lit(("drawTriangleF", *corners)) == sketch("###", "##.", "#..")
    assert lit(("drawTriangleF", 0, 0, 4, 4, 8, 8)) == set()


def test_a_triangle_is_three_lines():
    assert lit(("drawTriangle", 0, 0, 3, 0, 0, 3)) == sketch("####", "#.#.", "##..", "#...")


def test_a_small_circle_is_an_octagon():
    # Its slanting corners are at ±1.41, so the rows next to the middle reach to ±1.59.
    filled = sketch("....", ".###", "####", ".###", "....")
    assert lit(("drawCircleF", 2, 2, 2)) == lit(("drawCircleF", 2, 2, -2)) == filled
    assert lit(("drawCircle", 2, 2, 2)) == sketch(".###.", "#...#", "#...#", "#...#", ".###.")


def test_a_circle_gains_a_side_for_every_two_pixels_of_radius():
    # With nine sides no corner is due left: the side there stands at 18 cos 20° = 16.9.
    assert min(x for x, _ in lit(("drawCircle", 48, 48, 17.9), screen="3x3")) == 30
    assert min(x for x, _ in lit(("drawCircle", 48, 48, 18), screen="3x3")) == 31


@pytest.mark.parametrize("screen", SCREENS, ids=str)
@pytest.mark.parametrize(
    "call",
    [
        ("drawRectF", -1e30, -1e30, 2e30, 2e30),
        ("drawCircleF", 0, 0, 1e30),
        ("drawTriangleF", -1e9, -1e9, 1e9, -1e9, 0, 1e9),
    ],
)
def test_a_huge_shape_covers_every_size(call, screen):
    assert len(lit(call, screen=str(screen))) == screen.width * screen.height


@pytest.mark.parametrize("screen", SCREENS, ids=str)
def test_a_border_reaches_every_edge(screen):
    width, height = screen
    border = block(range(width), [0, height - 1]) | block([0, width - 1], range(height))
    assert lit(("drawRect", 0, 0, width - 1, height - 1), screen=str(screen)) == border


@pytest.mark.parametrize("bad", [math.nan, math.inf, -math.inf, 1e300])
def test_a_shape_that_is_not_finite_is_skipped(bad):
    shapes = {"drawLine": 4, "drawRect": 4, "drawRectF": 4, "drawTriangle": 6, "drawTriangleF": 6}
    shapes |= {"drawCircle": 3, "drawCircleF": 3, "drawMap": 3}
    for name, count in shapes.items():
        for at in range(count):
            assert lit((name, *[bad if n == at else 3 + n * n for n in range(count)])) == set()
    assert lit(("drawText", bad, 0, "A"), ("drawTextBox", 0, 0, bad, 9, "A")) == set()


def test_other_values_are_taken_as_numbers():
    assert lit(("drawRectF", None, True, " 0x2 ", "1e0")) == sketch("##")
    assert lit(("drawRectF", "left", "-1", 1, 2)) == sketch("#")


@pytest.mark.parametrize(
    ("name", "pixels"),
    [
        ("1x1", (32, 32)),
        ("1x2", (64, 32)),
        ("3x1", (96, 32)),
        ("2X2", (64, 64)),
        ("2x3", (96, 64)),
        (" 3 × 3", (96, 96)),
        ("160x96", (160, 96)),
        ("9x5", (288, 160)),
    ],
)
def test_the_sizes(name, pixels):
    assert parse_screen(name) == pixels


@pytest.mark.parametrize("name", ["4x4", "64x96", "3", ""])
def test_another_size_is_refused_with_the_choices(name):
    with pytest.raises(StormgenError, match="choose from: 1x1, 2x1, 3x1, 2x2, 3x2, 3x3, 5x3, 9x5"):
        parse_screen(name)
