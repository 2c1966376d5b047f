"""Our own exports: checked before they are written, run beside sw-mc-lib's reading, and flown."""

from pathlib import Path
from random import Random

import pytest

from stormgen import StormgenError, check_all, fly_script, load_script, spawn
from stormgen.base.connections import Property
from stormgen.base.wiring import Wiring
from stormgen.circuit import merge
from stormgen.jobs import export as exporting
from stormgen.jobs.sim import prepare
from tests.circuit.logic import Logic, load
from tests.circuit.saved import block, save
from tests.running import as_json, stormgen


def exported(name, overrides=None, as_name=None):
    script = load_script(name, overrides)
    text = script.source.text.decode()
    return exporting.export(as_name or name, text, script.wiring, Path("export.xml"))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b' offset="6"', b' offset="5"'),
        (b' i="1"', b' i="2"'),
        (b'<kp text="', b'<kq text="'),
    ],
)
def test_nothing_is_written_of_an_export_that_differs_from_its_script(monkeypatch, old, new):
    dump = exporting.dump
    monkeypatch.setattr(exporting, "dump", lambda root: dump(root).replace(old, new))
    with pytest.raises(StormgenError, match="differs from its script"):
        exported("true-pn")
    assert not Path("export.xml").exists()


def test_nor_of_one_with_another_script_or_property(monkeypatch):
    dump = exporting.dump
    text = 'function onTick() output.setNumber(1, property.getNumber("Gain")) end'
    for old, new in ((b"(1,", b"(2,"), (b'n="Gain"', b'n="gain"')):
        monkeypatch.setattr(exporting, "dump", lambda root, o=old, n=new: dump(root).replace(o, n))
        with pytest.raises(StormgenError, match="'Output' gives 0"):
            exporting.export("a", text, Wiring(properties=(Property("Gain", 2),)), Path("a.xml"))


def test_nor_of_one_whose_inputs_are_out_of_step(monkeypatch):
    single = merge.single
    monkeypatch.setattr(merge, "single", lambda circuit, kind, feed, _: single(circuit, kind, feed))
    with pytest.raises(StormgenError, match="the input target_x reaches it as"):
        exported("guidance", {"inputs.euler_y": 30})


def test_the_model_agrees_with_an_independent_reading():
    path = exported("pid").path
    ours, theirs, chance = spawn(path), Logic(load(path)), Random(0)
    for _ in range(30):
        inputs = {"Setpoint": chance.randint(0, 9) / 8, "Process": 0.5, "Enable": True}
        assert ours.tick(**inputs) == theirs.tick(inputs)
    assert ours.tick()["Output"] != 0


def test_an_export_has_no_finding():
    path = exported("guidance", {"seeker": "radar", "inputs.euler_y": 30}).path
    assert [each.findings for each in check_all([str(path)])] == [[]]


def test_an_export_flies_as_its_script_does_at_the_printed_delay():
    delay = exported("true-pn").delays["Fins"]
    alone = {"airframe.delay": delay, "airframe.sensor_delay_share": 0}
    choices = {"shots": 4, "airframe": "trainer"}
    expected = fly_script("true-pn", overrides=alone, **choices)
    assert expected.hit.all()
    assert fly_script("export.xml", **choices).miss == pytest.approx(expected.miss, abs=0.1)


@pytest.mark.parametrize(
    ("name", "overrides", "plant"),
    [
        (
            "guidance",
            {"seeker": "handover", "coordinates": "keypad", "launch": "signal"},
            "airframe",
        ),
        ("guidance", {"outputs.yaw": 2, "outputs.pitch": 1, "roll_damping": True}, "airframe"),
        ("planar-pn", {}, "planar"),
        ("pid", {}, "first-order"),
    ],
)
def test_an_export_needs_no_mapping_under_any_name(name, overrides, plant):
    def places(wiring):
        signals = (*wiring.inputs, *wiring.outputs)
        return {(each.name, each.node_channel, each.count) for each in signals}

    setup = prepare(exported(name, overrides, as_name="mine").path)
    assert setup.conditions.plant.name == plant and not setup.script.notes
    known = {*setup.conditions.plant.inputs, *setup.conditions.plant.steering}
    wanted = {place for place in places(load_script(name, overrides).wiring) if place[0] in known}
    assert wanted <= places(setup.script.wiring)


def loop():
    """A PID block with no Lua at all."""
    inputs = [(1, "Want", "number"), (2, "Bus", "composite"), (3, "On", "boolean")]
    gains = block(5, 34, n="P", numbers={"v": 1}), block(6, 15, numbers={"n": 0.03})
    blocks = [block(4, 31, 2, i=2), *gains, block(7, 39, 1, 4, 5, 6, None, 3)]
    return save(inputs, blocks, [("Throttle", "number", 7)])


MAP = "--map", "setpoint=Want", "--map", "process=Bus.3", "--shots", 4


def test_a_player_s_microcontroller_flies_with_its_nodes_mapped():
    flown = as_json("sim", loop(), *MAP, "--map", "output=Throttle", "--input", "On=true")
    assert flown["hit_rate"] == 1
    choices = {"inputs": {"On": True}, "shots": 4}
    nodes = {"setpoint": "Want", "process": "Bus.n3", "output": "Throttle"}
    assert fly_script(loop(), map=nodes | {"output": "-Throttle"}, **choices).hit_rate == 0
    assert fly_script(loop(), map=nodes, properties={"P": -9}, **choices).hit_rate == 0
    assert "nothing feeds 'On'" in prepare(loop(), map=nodes).script.notes[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ((), "no node is mapped to 'output'"),
        (("--map", "output=Throtle"), "did you mean 'Throttle'"),
        (("--map", "outptu=Throttle"), "did you mean 'output'"),
        (("--map", "output=Throttle.2"), "'Throttle' is a number node"),
        (("--map", "output=Throttle", "--map", "enable=Bus"), "needs a channel"),
    ],
)
def test_a_wrong_mapping_is_explained(options, message):
    assert message in stormgen("sim", loop(), *MAP, *options, status=1).stderr


def test_an_export_with_no_declared_signals_flies_on_the_usual_channels():
    text = load_script("guidance").source.text.decode()
    exporting.export("mine", text, Wiring(), Path("mine.xml"))
    assert fly_script("mine.xml", shots=2, airframe="trainer").hit_rate == 1


def test_a_script_s_fault_in_flight_names_its_block():
    failing = "function onTick()\n x = x + 1 end"
    file = save([], [block(1, 56, script=failing)], [("Output", "number", None)])
    with pytest.raises(StormgenError, match=r"Test.xml\[Test#1\]:2: .* of shot 0"):
        fly_script(file, shots=2)
