"""Blending, and what is shown of it."""

import math

import pytest

from tests.monitor.pictures import draw

SHAPES = [("drawRectF", 0, 0, 2, 2), ("drawLine", 0, 0, 2, 0), ("drawText", 0, 0, "B")]


@pytest.mark.parametrize("shape", SHAPES)
def test_alpha_is_blended_too_and_then_dims_what_is_shown(shape):
    half_white, black = ("setColor", 255, 255, 255, 128), [("setColor", 0, 0, 0), ("drawClear",)]
    assert draw(half_white, shape).rgba[:4] == bytes([128, 128, 128, 64])
    assert draw(half_white, shape).pixel(0, 0) == (32, 32, 32)
    assert draw(*black, half_white, shape).pixel(0, 0) == (96, 96, 96)
    assert draw(half_white, *[shape] * 12).pixel(0, 0) == (128, 128, 128)


@pytest.mark.parametrize("shape", SHAPES)
def test_each_channel_is_rounded_to_the_nearest(shape):
    # Red is (10 * 100 + 200 * 155) / 255 = 125.49, green 139.2, blue 12.55 and alpha 194.2.
    under = ("setColor", 200, 100, 0), ("drawClear",)
    picture = draw(*under, ("setColor", 10, 200, 32, 100), shape)
    assert picture.rgba[:4] == bytes([125, 139, 13, 194])
    assert picture.pixel(31, 31) == (200, 100, 0)


def test_a_frame_starts_empty_and_draws_in_white():
    picture = draw(("drawRectF", 0, 0, 1, 1))
    assert picture.rgba == b"\xff" * 4 + bytes(4 * 32 * 32 - 4)


def test_clearing_does_not_blend():
    picture = draw(("drawClear",), ("setColor", 200, 100, 0, 51), ("drawClear",))
    assert picture.pixel(5, 5) == (40, 20, 0)


def test_the_corners_of_a_rectangle_blend_once():
    picture = draw(("setColor", 255, 255, 255, 128), ("drawRect", 1, 1, 5, 5))
    assert set(picture.rgba[3::4]) == {0, 64}


@pytest.mark.parametrize(
    ("given", "taken"),
    [
        ((10.9, 256, -1), (10, 0, 255, 255)),
        ((-0.9, 300, math.nan, 511), (0, 44, 0, 255)),
        (("7", None, math.inf, None), (7, 0, 0, 0)),
    ],
)
def test_a_colour_is_truncated_and_wraps(given, taken):
    assert draw(("setColor", *given), ("drawClear",)).rgba[:4] == bytes(taken)


def test_an_image_is_brightened_after_blending():
    # 255 * (51 / 216.75) ** (1 / 2.4) is 139.5
    picture = draw(("setColor", 0, 255, 255, 51), ("drawClear",))
    assert picture.image().getpixel((0, 0)) == (0, 140, 140)
    assert picture.image(brighten=False).getpixel((0, 0)) == (0, 51, 51)
    assert draw(("drawClear",)).image().getpixel((0, 0)) == (255, 255, 255)
