"""The strict game tells apart what the optimizer must keep, and nothing that it may change."""

import pytest

from stormgen.base.errors import StormgenError
from tests.programs.strict_game import difference

DIFFERENT = {
    "the value given to setBool": ("output.setBool(1, true)", "output.setBool(1, 1)"),
    "a subtype": ("output.setNumber(1, 1)", "output.setNumber(1, 1.0)"),
    "the sign of a zero": ("debug.log(0.0)", "debug.log(-0.0)"),
    "the sign of a NaN that is shown": ("debug.log(0 / 0)", "debug.log(-(0 / 0))"),
    "a surplus argument": ('debug.log((property.getNumber("A", 1)))', "debug.log(nil)"),
    "an unused call with one": ('property.getNumber("A", 1)', ""),
    "a function that we don't know": ("if screen.drawPoint then debug.log(1) end", ""),
    "a table given to one": (
        "x = map.zoom and map.zoom{a = 1}",
        "x = map.zoom and map.zoom{b = 1}",
    ),
    "a missing property": ('debug.log(property.getBool("A") == nil)', "debug.log(false)"),
    "a property's subtype": ('debug.log(math.type(property.getNumber("A")))', 'debug.log("float")'),
    "an error": ("if input.getBool(1) then x = nil + 1 end", ""),
    "a result that is not Lua": ("", "goto nowhere"),
}
ALIKE = {
    "the sign of a NaN that is output": ("output.setNumber(1, 0/0)", "output.setNumber(1, -(0/0))"),
    "an unused input": ("input.getNumber(1)", ""),
    "an input read twice": ("debug.log(input.getBool(1) == input.getBool(1))", "debug.log(true)"),
    "the text of an error": ("x = nil + 1", "x = #nil"),
}


def in_a_tick(*bodies):
    return [f"function onTick() {body} end" for body in bodies]


@pytest.mark.parametrize("name", DIFFERENT)
def test_a_difference_is_seen(name):
    assert difference(*in_a_tick(*DIFFERENT[name]))


@pytest.mark.parametrize("name", ALIKE)
def test_what_the_game_cannot_see_is_no_difference(name):
    assert difference(*in_a_tick(*ALIKE[name])) is None


def test_a_result_that_never_ends_differs_but_such_a_source_is_refused():
    endless, empty = in_a_tick("while true do end", "")
    assert "no end" in difference(empty, endless)
    with pytest.raises(StormgenError, match="never ends"):
        difference(endless, empty)
