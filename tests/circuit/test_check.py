"""`check` on a saved file, with the blocks around its scripts."""

import pytest

from stormgen import check_all
from tests.circuit.saved import block, save, save_vehicle

DIVIDE = "function onTick() output.setNumber(1, input.getNumber(1) / input.getNumber(2)) end"
BOTH = "function onTick() output.setNumber(1, input.getNumber(1) + input.getNumber(2)) end"
NUMBERS = [(1, "Speed", "number"), (2, "Depth", "number")]


def findings(inputs, *blocks, outputs=()):
    checked = check_all([save(inputs, blocks, outputs)], workers=1)
    return [finding for each in checked for finding in each.findings]


def rules(*parts, **keywords):
    return [f"{each.severity} {each.rule}" for each in findings(*parts, **keywords)]


def script(text, *sources):
    return block(20, 40, *sources, count=len(sources)), block(21, 56, 20, script=text)


@pytest.mark.parametrize(
    "divisor",
    [
        block(3, 15, numbers={"n": 2}),
        block(3, 34, n="Scale", numbers={"v": 2}),
        block(3, 45, 2, e="max(x,1)"),
    ],
    ids=["constant", "property", "guarded"],
)
def test_a_divisor_that_the_wiring_keeps_from_zero_is_no_finding(divisor):
    assert rules(NUMBERS, divisor, *script(DIVIDE, 1, 3)) == []


def test_a_divisor_from_a_node_or_a_zero_constant_is_one():
    assert rules(NUMBERS, *script(DIVIDE, 1, 2)) == ["warning nan-output"]
    assert rules(NUMBERS, block(3, 15), *script(DIVIDE, 1, 3)) == ["error nan-output"]


def test_a_second_check_runs_no_microcontroller_unless_it_has_changed(monkeypatch, tmp_path):
    monkeypatch.setenv("STORMGEN_CACHE", str(tmp_path / "cache"))
    switch = "function onTick() output.setBool(1, true) output.setNumber(2, 0) end"
    parts = [], block(1, 56, script=switch), block(2, 56, 1, script=DIVIDE)
    first = findings(*parts)
    with monkeypatch.context() as patched:
        patched.delattr("stormgen.lint.microcontroller.LiveCircuit")
        assert findings(*parts) == first
    assert "nan-output" in [each.rule for each in first]
    changed = block(1, 56, script=switch.replace("2, 0", "2, 4"))
    assert "nan-output" not in [each.rule for each in findings([], changed, parts[2])]


def test_at_rest_includes_what_another_script_gives():
    first = "function onTick() output.setNumber(1, 1) output.setNumber(2, 4) end"
    assert rules([], block(1, 56, script=first), block(2, 56, 1, script=DIVIDE)) == []


def test_lasting_harm_from_the_first_ticks_is_a_warning():
    summing = "s = 0 function onTick() s = s + input.getNumber(1) / input.getNumber(2)"
    summing += " output.setNumber(1, s) end"
    (found,) = findings(NUMBERS, block(3, 15, numbers={"n": 2}), *script(summing, 1, 3))
    assert found.severity == "warning" and "0 for the first 2 ticks" in found.message


def test_an_expression_that_the_game_would_not_evaluate():
    (found,) = findings(NUMBERS, block(3, 45, 1, e="2x"), outputs=[("Out", "number", 3)])
    assert (found.rule, found.severity) == ("invalid-expression", "error")
    assert str(found.place) == "Test.xml[Test#3]" and "'2x'" in found.message
    assert rules(NUMBERS, block(3, 45, 1, e="2x"), block(4, 45)) == ["warning invalid-expression"]


def test_a_property_that_the_microcontroller_lacks():
    reads = 'function onTick() output.setNumber(1, property.getNumber("Gain")) end'
    (found,) = findings([], block(1, 56, script=reads))
    assert found.rule == "unknown-property" and "add a property block" in found.hint
    assert rules([], block(1, 56, script=reads), block(2, 34, n="Gain")) == []


def test_the_text_of_a_dropdown_may_be_read():
    reads = 'function onTick() debug.log(property.getText("Mode")) end'
    dropdown = block(2, 20, name="Mode", extra='<items><i l="Slow"/></items>')
    assert rules([], block(1, 56, script=reads), dropdown) == []


def test_a_channel_that_nothing_writes():
    (found,) = findings(NUMBERS, *script(BOTH, 1))
    assert found.rule == "unwritten-channel" and "number 2" in found.message
    assert rules(NUMBERS, *script(BOTH, 1, None)) == ["warning unwritten-channel"]
    bus = [(1, "Bus", "composite")]
    assert (
        rules(bus, block(3, 40, "off", "off", inc=1, count=2), block(4, 56, 3, script=BOTH)) == []
    )


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("output.setNumber(1, 5)", ["warning unwritten-channel"]),
        ("output.setBool(2, true)", ["warning unwritten-channel"]),
        ("local set = output.setNumber set(2, 5)", []),
        ("for i = 1, 3 do output.setNumber(i, 5) end", []),
        ("for _, f in pairs({output.setNumber}) do f(2, 5) end", []),
    ],
)
def test_a_read_block_behind_a_script(body, expected):
    blocks = block(1, 56, script=f"function onTick() {body} end"), block(2, 31, 1, i=1)
    assert rules([], *blocks, outputs=[("Out", "number", 2)]) == expected


def test_related_inputs_on_different_ticks():
    sensor = [(1, "Sensor", "composite")]
    moved = block(2, 31, 1, i=8), block(3, 40, 2, inc=1, count=1, offset=1)
    (found,) = findings(sensor, *moved, block(4, 56, 3, script=BOTH))
    assert found.rule == "input-skew"
    assert "number 2 ('Sensor' number 9) reaches the script 1 tick later" in found.message

    late = block(3, 14, 2)
    gps = [(1, "GPS X", "number"), (2, "GPS Y", "number")]
    assert rules(gps, late, *script(BOTH, 1, 3)) == ["warning input-skew"]
    assert rules(gps, *script(BOTH, 1, 2)) == []
    assert rules(NUMBERS, late, *script(BOTH, 1, 3)) == []
    difference = BOTH.replace("+", "-")
    assert rules(NUMBERS, late, *script(difference, 1, 3)) == ["warning input-skew"]
    assert rules(NUMBERS, late, *script(difference, 2, 3)) == []  # a change since the last tick


def test_a_damaged_microcontroller_does_not_hide_the_others():
    broken = [], [block(1, 99), block(2, 56, script="function onTick() print() end")], []
    results = check_all([save_vehicle(Broken=broken, Sound=([], [block(1, 0)], []))], workers=1)
    assert {each.name: [finding.rule for finding in each.findings] for each in results} == {
        "Boat.xml[Broken#2]": ["missing-function"],
        "Boat.xml[Broken]": ["source"],
    }


def test_a_file_without_lua_passes():
    (checked,) = check_all([save([], [block(1, 0)], [])])
    assert checked.passed and checked.name == "Test.xml"
