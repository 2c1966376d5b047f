"""Saving pictures, and comparing them."""

import io
import random
from pathlib import Path

import pytest
from PIL import Image, ImageSequence

from stormgen.base.errors import StormgenError
from stormgen.monitor.images import Gif, enlarged
from tests.monitor.pictures import draw

BAR = draw(("setColor", 90, 0, 0), ("drawRectF", 4, 4, 3, 1))
MOVED = draw(("setColor", 90, 0, 0), ("drawRectF", 5, 4, 3, 1))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def files():
    return sorted(path.name for path in Path().iterdir())


@pytest.mark.parametrize("scale", [1, 3, 16])
def test_a_picture_matches_its_file_at_any_scale(scale):
    BAR.save("bar.png", scale)
    with Image.open("bar.png") as image:
        assert image.size == (32 * scale, 32 * scale)
        assert len(image.getcolors()) == 2  # nothing is blurred
    BAR.assert_matches("bar.png")
    assert files() == ["bar.png"]


def test_a_failed_comparison_shows_where():
    with pytest.raises(AssertionError) as failure:
        MOVED.assert_matches(BAR)
    assert str(failure.value).splitlines()[:6] == [
        "the picture differs in 2 pixels, within x 4..7, y 4..4",
        "the first is (4, 4): (0, 0, 0), not (90, 0, 0)",
        "    x 2",
        "    2 ........",
        "    3 ........",
        "    4 ..-##+..",
    ]


def test_the_least_change_of_colour_differs():
    bluer = draw(("setColor", 90, 0, 1), ("drawRectF", 4, 4, 3, 1))
    assert bluer != BAR
    with pytest.raises(AssertionError, match=r"\.\.\*\*\*\.\."):
        bluer.assert_matches(BAR)


def test_a_failure_leaves_files_to_look_at_until_it_is_fixed():
    BAR.save("bar.png")
    with pytest.raises(AssertionError, match=r"if bar\.actual\.png is right, rename it"):
        MOVED.assert_matches("bar.png")
    MOVED.assert_matches(Path("bar.actual.png"))
    with Image.open("bar.diff.png") as sheet:
        assert sheet.getpixel((4 * (2 * 34 + 7), 4 * 4)) == (255, 0, 255)
    BAR.assert_matches("bar.png")
    assert files() == ["bar.png"]


def test_a_missing_or_unfit_file_fails_and_is_not_written():
    with pytest.raises(AssertionError, match="cannot read the expected picture"):
        BAR.assert_matches("new.png")
    assert files() == ["new.actual.png"]
    draw(screen="2x1").save("wide.png", 1)
    with pytest.raises(AssertionError, match="32x32 pixels, and the expected one 64x32"):
        BAR.assert_matches("wide.png")


@pytest.mark.parametrize(
    "misuse", [lambda: BAR.pixel(32, 0), lambda: BAR.image(1.5), lambda: BAR.save("main.lua")]
)
def test_misuse_is_an_error(misuse):
    with pytest.raises(StormgenError):
        misuse()
    assert files() == []


def test_a_gif_holds_each_change_once_with_exact_colours():
    chance = random.Random(1)
    colours = [("setColor", *chance.choices(range(256), k=3)) for _ in range(250)]
    dots = [(colour, ("drawRectF", n % 32, n // 32, 1, 1)) for n, colour in enumerate(colours)]
    many = draw(*(call for pair in dots for call in pair))
    gif = Gif(2)
    for picture in (BAR, BAR, MOVED, many, BAR):
        gif.add(picture.image())
    frames = [
        (frame.info["duration"], frame.convert("RGB").tobytes())
        for frame in ImageSequence.Iterator(Image.open(io.BytesIO(gif.content())))
    ]
    expected = [(100, BAR), (50, MOVED), (50, many), (50, BAR)]
    assert frames == [(ms, enlarged(picture.image(), 2).tobytes()) for ms, picture in expected]
