import pytest

from stormgen.cli.tables import table


@pytest.mark.parametrize("name", ["boat", "船体"])
def test_columns_line_up_whatever_the_width_of_a_character(name):
    rows = [("", name, "1,200", "[a] note"), ("", "rocket", "7", "")]
    assert table(("Empty", "Name", "Size", ""), rows, right=[2]).splitlines() == [
        "  Name     Size",
        f"  {name}    1,200  [a] note",
        "  rocket      7",
    ]


def test_a_row_that_is_too_wide_wraps_in_its_last_column():
    _, first, second = table(("Name", "Note"), [("a", "word " * 300)]).splitlines()
    assert (first[:12], second[:12]) == ("  a     word", "        word")
