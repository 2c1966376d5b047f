"""An export wires the channels that a script uses, whether the project names them or not."""

import pytest

from stormgen import spawn
from stormgen.base.connections import Signal
from stormgen.base.wiring import Wiring
from stormgen.jobs.export import export
from stormgen.jobs.inject import Placement, inject

PANEL = """function onTick()
output.setNumber(1, input.getNumber(7))
if input.getBool(1) then output.setNumber(1, input.getNumber(3) * 100 + input.getNumber(4)) end
end function onDraw() end"""
RESULT = (Signal("result", 1),)
SETTLED = 8  # ticks


def exported(folder, script, inputs, outputs=RESULT):
    result = export("m", script, Wiring(tuple(inputs), outputs), folder / "m.xml")
    return [node.label for node in result.nodes if node.kind != "video"], spawn(result.path)


@pytest.mark.parametrize(
    ("speed", "label", "given"),
    [
        (Signal("speed", 7), "Speed", 12),
        (Signal("speed", 7, node="Sensor", node_channel=7), "Sensor", {"n7": 12, "n3": 55}),
    ],
)
def test_a_touch_screen_with_a_named_input_can_still_be_touched(tmp_path, speed, label, given):
    labels, panel = exported(tmp_path, PANEL, [speed])
    assert labels == [label, "Touch", "Result"]
    assert panel.tick(SETTLED, **{label: given})["Result"] == 12
    panel.touch(20, 9)
    assert panel.tick(SETTLED)["Result"] == 2009


@pytest.mark.parametrize(
    "statement",
    [
        "if input.getNumber(1) == 777 then x = input.getNumber(5) end",  # no trial comes here
        "x = input.getNumber(#('hello'):upper())",  # and no reading shows this
    ],
)
def test_other_unnamed_inputs_get_a_composite(tmp_path, statement):
    script = f"x = 0 function onTick() {statement} output.setNumber(1, x) end"
    labels, controller = exported(tmp_path, script, [Signal("key", 1)])
    assert labels == ["Key", "Input", "Result"]
    assert controller.tick(SETTLED, Key=777, Input={"n5": 3})["Result"] == 3


def test_a_composite_that_passes_straight_through_carries_the_unnamed_channels(tmp_path):
    """Channel 5 lies between two that are written, where a write block would clear it."""
    inputs = [Signal("height", 2, node="Sensor", node_channel=2), Signal("a", 4), Signal("b", 6)]
    script = "function onTick() output.setNumber(1, input.getNumber(5)) end"
    labels, controller = exported(tmp_path, script, inputs)
    assert labels == ["Sensor", "A", "B", "Result"]
    assert controller.tick(SETTLED, Sensor={"n5": 3})["Result"] == 3


def test_unnamed_outputs_get_a_composite_whose_label_is_free(tmp_path):
    script = "function onTick() output.setNumber(1, 4) output.setBool(3, true) end"
    labels, controller = exported(tmp_path, script, [], (Signal("output", 1),))
    assert labels == ["Output", "Output 2"]
    outputs = controller.tick(SETTLED)
    assert outputs["Output"] == 4 and outputs["Output 2"].booleans[2]


def test_inject_says_when_an_edit_needs_a_channel_that_the_export_lacks(tmp_path):
    wiring = Wiring((Signal("speed", 7),), RESULT)
    untouched = "function onTick() output.setNumber(1, input.getNumber(7)) end function onDraw()end"
    for script, cautions in (untouched, 1), (PANEL, 0):
        path = export("m", script, wiring, tmp_path / "m.xml").path
        assert len(inject([Placement(PANEL, wiring=wiring)], path).cautions()) == cautions
