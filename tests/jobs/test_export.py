import re

import pytest
import sw_mc_lib

from stormgen.base.connections import PidBlock, Property, Signal
from stormgen.base.errors import StormgenError
from stormgen.base.wiring import Wiring
from stormgen.jobs.export import export
from stormgen.jobs.inject import Placement, inject
from tests.circuit.logic import blocks_of, gains_of, load, properties_of
from tests.saves.fixtures import boat, microcontroller

DEFAULTS = {"gain": 4, "number": 17.3, "tiny": 1.25e-7, "armed": True, "mode": "slow"}


def wiring(kp=0.4, ki=0.0000123, extra_inputs=(), **defaults):
    outputs = tuple(Signal(name, channel) for channel, name in enumerate("abcd", 1))
    return Wiring(
        (Signal("speed", 1), *extra_inputs),
        outputs,
        tuple(Property(label, value) for label, value in (DEFAULTS | defaults).items()),
        (
            PidBlock("a", "b", Signal("yaw", 1), kp, ki, 0),
            PidBlock("c", "d", Signal("pitch", 2), kp, ki, 0),
        ),
    )


@pytest.fixture
def path(tmp_path):
    return export("rocket", "x=1", wiring(), tmp_path / "ロケット 1.xml").path


def edit(path, change):
    """Change a file and save it with another program, which writes it its own way."""
    controller = load(path)
    change(controller)
    path.write_bytes(sw_mc_lib.format(controller.to_xml()).encode())


def save_as_the_game_does(path):
    """One line, cached values, default labels left out, six decimals, moved blocks, a new title."""
    content = re.sub(rb">\s+<", b"><", path.read_bytes())
    content = re.sub(rb'value="([^"]*)"', lambda m: b'value="%.6f"' % float(m[1]), content)
    content = content.replace(b"</object>", b'<in9/><out1><v 01="2"/></out1></object>')
    content = content.replace(b' n="number"', b"").replace(b' y="-', b' y="')
    path.write_bytes(content.replace(b"Made by stormgen", b"My rocket"))


def tune(controller):
    blocks = {block.name: block for block in blocks_of(controller, "Property")}
    blocks["gain"].value_property.text = "0"
    blocks["armed"].value_property = False
    blocks["mode"].value_property = "<'fast' & \"far\">"
    blocks_of(controller, "PID")[1].proportional_property.text = ".70"


TUNED = {"gain": 0, "armed": False, "mode": "<'fast' & \"far\">"}


def settings(path):
    controller = load(path)
    return properties_of(controller), [gains_of(pid) for pid in blocks_of(controller, "PID")]


def test_exporting_the_same_again_changes_nothing(path):
    before = path.read_bytes()
    assert export("rocket", "x=1", wiring(), path).backup is None
    assert [file.read_bytes() for file in path.parent.iterdir()] == [before]


def test_changed_values_are_kept_and_the_rest_follow_their_new_defaults(path):
    edit(path, tune)
    save_as_the_game_does(path)
    played = path.read_bytes()
    new = wiring(0.5, 0.1, [Signal("on", 1, "boolean")], gain=5, number=1, tiny=2, added=3)
    exported = export("rocket", "x=2", new, path)
    expected = {"number": 1, "tiny": 2, "added": 3} | TUNED, [(0.5, 0.1, 0), (0.7, 0.1, 0)]
    assert settings(path) == expected
    assert exported.kept["gain"] == (0, 5) and exported.kept["pitch PID kp"] == (0.7, 0.5)
    assert exported.backup.read_bytes() == played

    export("rocket", "x=3", new, path)
    assert settings(path) == expected
    export("rocket", "x=3", wiring(), path, reset=True)
    assert settings(path) == (DEFAULTS, [(0.4, 0.0000123, 0)] * 2)


def test_a_value_is_not_carried_into_another_kind_of_block(path):
    edit(path, tune)
    export("rocket", "x=1", wiring(gain="high", armed=7), path)
    assert settings(path)[0] == DEFAULTS | TUNED | {"gain": "high", "armed": 7}


def test_an_injected_script_leaves_it_an_export(path):
    inject([Placement("y=2")], path)
    export("rocket", "z=3", wiring(), path)
    assert blocks_of(load(path), "LuaScript")[0].script_property == "z=3"


def add_block(controller):
    controller.components.append(sw_mc_lib.Components.ConstantOn(99, sw_mc_lib.Position(20, 20)))


def move_wire(controller):
    first, second = blocks_of(controller, "PID")
    first.setpoint_input.component_id = second.setpoint_input.component_id


def change_channel(controller):
    blocks_of(controller, "CompositeRead")[0].channel_property = 9


@pytest.mark.parametrize("change", [add_block, move_wire, change_channel])
def test_a_rewired_export_is_replaced_only_by_force_and_still_keeps_its_values(path, change):
    edit(path, tune)
    edit(path, change)
    rewired = path.read_bytes()
    with pytest.raises(StormgenError, match="blocks or wires have been changed"):
        export("rocket", "x=2", wiring(), path)
    assert path.read_bytes() == rewired
    assert export("rocket", "x=2", wiring(), path, force=True).backup.read_bytes() == rewired
    assert settings(path)[0] == DEFAULTS | TUNED


def with_record(text):
    return lambda content: re.sub(rb"v='\{[^']*'", b"v='%b'" % text, content)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda content: microcontroller(),
        lambda content: boat(),
        lambda content: b"",
        lambda content: content[:-40],
        *map(with_record, (b"", b"[]", b'{"defaults":7}', b'{"defaults":{},"pid":{"a":0}}')),
        with_record(b"[" * 100_000),
    ],
)
def test_any_other_file_is_replaced_only_by_force(path, spoil):
    path.write_bytes(other := spoil(path.read_bytes()))
    with pytest.raises(StormgenError, match="not an earlier export"):
        export("rocket", "x=2", wiring(), path)
    assert [file.read_bytes() for file in path.parent.iterdir()] == [other]
    assert export("rocket", "x=2", wiring(), path, force=True).backup.read_bytes() == other
    assert settings(path)[0] == DEFAULTS
