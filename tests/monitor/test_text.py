"""The font, text boxes, and the map's placeholder."""

import pytest

from stormgen.monitor.text import glyphs, lay_out_box
from tests.monitor.pictures import draw, lit, sketch


def text(string, x=0, y=0, screen="3x3"):
    return lit(("drawText", x, y, string), screen=screen)


def test_the_font_has_all_of_printable_ascii():
    assert sorted(glyphs()) == [*map(chr, range(32, 127))]
    assert text("hello") == text("HELLO")


def test_characters_advance_by_five_and_lines_by_six():
    plus = ["....", ".#..", "###.", ".#.."]
    expected = sketch(*plus, at=(2, 1)) | sketch(*plus, at=(12, 1)) | sketch(*plus, at=(2, 7))
    assert text("+ +\n+", 2.9, 1.9) == expected


@pytest.mark.parametrize(("x", "y"), [(-0.5, -2), (-13, 3), (25, 29), (-1e9, 0), (0, 1e9)])
def test_text_is_cut_at_the_edges(x, y):
    moved = {(a + x // 1, b + y // 1) for a, b in text("#8#8#8#8")}
    assert text("#8#8#8#8", x, y, "1x1") == {(a, b) for a, b in moved if 0 <= a < 32 > b >= 0}


@pytest.mark.parametrize(
    ("value", "shown"),
    [(7, "7"), (7.0, "7.0"), (0.1 + 0.2, "0.3"), (1e15, "1e+15"), (None, ""), (True, "")],
)
def test_other_values_print_as_in_lua(value, shown):
    assert text(value) == text(shown)


def test_a_character_that_the_font_lacks_takes_no_room():
    assert text("1°\udcb0\t2") == text("12")


@pytest.mark.parametrize(
    ("string", "lines"),
    [
        ("ab cd ef", ["ab ", "cd ", "ef"]),
        ("abcd ef", ["abcd", " ef"]),  # no space is dropped
        ("a bc d", ["a bc", " d"]),
        ("abcdefghi", ["abcd", "efgh", "i"]),
        ("a\n\nb", ["a", "", "b"]),
    ],
)
def test_a_box_wraps(string, lines):
    assert [line.text for line in lay_out_box(0, 0, 24, 9, string)] == lines


@pytest.mark.parametrize(
    ("alignment", "corner"), [((), (2, 3)), ((0, 0), (7, 6)), ((1, 1), (13, 10)), ((1,), (13, 3))]
)
def test_a_box_aligns(alignment, corner):
    # "AB" is 9 by 5 pixels, which leaves 11 across and 7 down.
    assert lit(("drawTextBox", 2, 3, 20, 12, "AB", *alignment)) == text("AB", *corner)


def test_nothing_is_clipped_to_a_box():
    assert lit(("drawTextBox", 8, 8, 0, 0, "AB")) == text("A\nB", 8, 8)


def grid_columns(picture, y):
    ocean = min(picture.pixel(x, y) for x in range(picture.width))
    return [x for x in range(picture.width) if picture.pixel(x, y) != ocean]


def test_the_map_is_true_to_scale_with_north_up():
    # 0.96 km on 96 pixels is 10 m a pixel, so the lines of a 200 m grid are 20 pixels apart.
    picture = draw(("drawMap", 1030, -370, 0.96), screen="3x3")
    assert grid_columns(picture, 0) == [5, 25, 45, 65, 85]
    assert [y for y in range(80) if not grid_columns(picture, y)] == [11, 31, 51, 71]
    bright = {(x, y) for x in range(96) for y in range(96) if picture.pixel(x, y)[0] > 100}
    assert bright == text("NO TERRAIN\nGRID 200M", 1, 84)


def test_only_the_first_map_counts_and_it_takes_the_colour_of_the_ocean():
    first = ("setMapColorOcean", 0, 0, 90), ("drawMap", 1e30, 0, 1e9)
    assert draw(*first, ("drawMap", 0, 0, 1)) == draw(*first)
    assert draw(*first).pixel(0, 1) == (0, 0, 90)
