import random

import pytest
from sw_mc_lib.Types import NodeMode

from stormgen.base.connections import Property, Signal
from stormgen.base.errors import StormgenError
from stormgen.base.wiring import Wiring
from stormgen.jobs.export import export
from stormgen.project.project import Project
from tests.circuit.logic import Logic, blocks_of, gains_of, load, properties_of

ECHO = """function onTick() for i = 1, 32 do
output.setNumber(i, input.getNumber(i)) output.setBool(i, input.getBool(i)) end end"""


def on_node(name, channel, node, node_channel, **fields):
    return Signal(name, channel, node=node, node_channel=node_channel, **fields)


def random_side(chance, slots, prefix):
    """Puts each slot on a node of its own or on one of two composites, often unmoved."""
    signals, taken = [], set()
    weights = [chance.random() ** 2 for _ in range(3)]
    unmoved = chance.choice((0.5, 1))
    for kind, channel in slots:
        name = f"{prefix}{kind}{channel}"
        (node,) = chance.choices(("", f"{prefix}A", f"{prefix}B"), weights)
        at = channel if chance.random() < unmoved else chance.randint(1, 32)
        if not node or (node, kind, at) in taken:
            signals.append(Signal(name, channel, kind, node=name))
        else:
            taken.add((node, kind, at))
            signals.append(on_node(name, channel, node, at, kind=kind))
    return tuple(signals)


def test_any_wiring_delivers_every_signal_after_exactly_the_reported_delay(tmp_path):
    chance = random.Random(1)
    for case in range(120):
        kinds = chance.choice((["number"], ["boolean"], ["number", "boolean"]))
        every = [(kind, channel) for kind in kinds for channel in range(1, 33)]
        slots = chance.sample(every, chance.choice((1, 2, 3, 5, 12)))
        wiring = Wiring(random_side(chance, slots, "in"), random_side(chance, slots, "out"))
        exported = export("echo", ECHO, wiring, tmp_path / f"{case}.xml")
        logic = Logic(load(exported.path))
        sent = []
        for tick in range(12):
            sent.append([chance.randint(0, 999 if kind == "number" else 1) for kind, _ in slots])
            # A part's other channels are not zero, and must not get in the way.
            inputs = {node: dict.fromkeys(every, 1) for node in ("inA", "inB")}
            for signal, value in zip(wiring.inputs, sent[-1], strict=True):
                if signal.node_channel:
                    inputs[signal.node][signal.kind, signal.node_channel] = value
                else:
                    inputs[signal.node] = value
            outputs = logic.tick(inputs)
            for index, signal in enumerate(wiring.outputs):
                value, age = outputs[signal.node], exported.delays[signal.node] - 1
                if tick >= age:
                    value = (
                        value[signal.kind, signal.node_channel] if signal.node_channel else value
                    )
                    assert value == sent[tick - age][index], wiring


SENSOR = on_node("sensor", 1, "Sensor", 1, count=6)
FINS = (on_node("fins", 1, "Fins", 1, count=2),)


@pytest.mark.parametrize(
    ("inputs", "outputs", "ticks"),
    [
        ([SENSOR], FINS, 1),
        ([SENSOR], [Signal("fins", 1)], 2),
        ([SENSOR], [on_node("fins", 3, "Fins", 1)], 3),
        ([SENSOR, Signal("a", 7), Signal("b", 20), Signal("c", 32)], FINS, 2),
        ([Signal("a", 1), Signal("b", 32)], FINS, 2),
        ([SENSOR, Signal("a", 7), Signal("b", 1, "boolean")], FINS, 3),
        ([SENSOR, on_node("radar", 7, "Radar", 1, count=8)], FINS, 3),
        (
            [
                SENSOR,
                on_node("radar", 7, "Radar", 1, count=8),
                on_node("found", 1, "Radar", 1, count=2, kind="boolean"),
                Signal("launch", 9, "boolean"),
            ],
            FINS,
            3,
        ),
    ],
)
def test_the_delay_is_the_least_that_the_blocks_allow(tmp_path, inputs, outputs, ticks):
    exported = export("x", ECHO, Wiring(tuple(inputs), tuple(outputs)), tmp_path / "x.xml")
    load(exported.path)
    assert exported.delays == {"Fins": ticks}


def test_every_template_preset_and_option_exports(tmp_path):
    project = Project(tmp_path)
    scripts = [project.script(name) for each in project.catalog for name in each.presets]
    for name in (template.name for template in project.catalog):
        scripts.append(project.script(name))
        everything = {}
        for key, spec in scripts[-1].template.params.items():
            for value in (True, False) if spec.type == "boolean" else spec.choices or ():
                if value != spec.default:
                    everything[key] = value
                    if key != "law":
                        scripts.append(project.script(name, {key: value}))
        switches = {key: value for key, value in everything.items() if value is True}
        if name == "guidance":
            switches |= {"seeker": "handover", "launch": "signal", "drive": "pid-blocks"}
        scripts.append(project.script(name, switches))

    for number, script in enumerate(scripts):
        wiring, text = script.wiring, script.source.text.decode()
        controller = load(export(script.name, text, wiring, tmp_path / f"{number}.xml").path)
        assert [lua.script_property for lua in blocks_of(controller, "LuaScript")] == [text]
        assert [gains_of(pid) for pid in blocks_of(controller, "PID")] == [
            (block.kp, block.ki, block.kd) for block in wiring.pid_blocks
        ]
        labels = {node.label for node in controller.nodes}
        assert len(labels) == len(controller.nodes)
        assert labels >= {signal.node for signal in wiring.inputs + wiring.outputs} - {""}


@pytest.mark.parametrize(
    ("name", "settings", "delays"),
    [
        ("guidance", {}, {"Fins": 2}),
        ("guidance", {"seeker": "radar"}, {"Fins": 3}),
        ("guidance", {"seeker": "handover", "launch": "signal"}, {"Fins": 3}),
        ("true-pn", {}, {"Fins": 5}),
        ("planar-pn", {}, {"Turn": 3, "Locked": 3}),
        ("pid", {}, {"Output": 4}),
        ("pid", {"always_on": True}, {"Output": 3}),
    ],
)
def test_the_delays_in_the_manual(tmp_path, name, settings, delays):
    wiring = Project(tmp_path).script(name, settings).wiring
    assert export(name, "", wiring, tmp_path / "x.xml").delays == delays


def test_awkward_text_survives_in_scripts_labels_and_values(tmp_path):
    odd = "a \"b\" 'c' <d> &amp;\n%"
    properties = (Property(odd, odd), Property("on", True), Property("off", False))
    wiring = Wiring((Signal("x", 1, node=odd),), (), (*properties, Property("gain", -2.5)))
    path = export(odd, f"x=[[{odd}]]", wiring, tmp_path / "x.xml").path
    controller = load(path)
    assert controller.nodes[0].label == odd
    assert blocks_of(controller, "LuaScript")[0].script_property == f"x=[[{odd}]]"
    assert properties_of(controller) == {odd: odd, "on": True, "off": False, "gain": -2.5}
    assert b"&quot;" not in path.read_bytes() and b"&#" not in path.read_bytes()


def test_names_and_descriptions_are_made_ascii(tmp_path):
    wiring = Wiring((Signal("lift", 1, unit="m/s²", help="Fléau"),))
    controller = load(export("迎撃", "", wiring, tmp_path / "x.xml").path)
    assert (controller.name, controller.nodes[0].description) == ("Microcontroller", "Fleau (m/s2)")


def test_a_composite_node_describes_its_channels(tmp_path):
    wiring = Project(tmp_path).script("guidance", {"seeker": "radar", "radar_slots": 2}).wiring
    assert [node.description for node in export("x", "", wiring, tmp_path / "x.xml").nodes] == [
        "1-3 position, 4-6 euler, 10-12 angular",
        "1-8 radar, on/off 1-2 radar_found",
        "1 yaw, 2 pitch",
    ]


def test_an_undeclared_script_gets_the_nodes_that_it_can_use(tmp_path):
    text = "function onTick() x=input.getNumber(1) end function onDraw() screen.drawClear() end"
    nodes = load(export("hud", text, Wiring(), tmp_path / "x.xml").path).nodes
    assert [(node.label, node.type.name, node.mode) for node in nodes] == [
        ("Input", "Composite", NodeMode.Input),
        ("Video in", "Video", NodeMode.Input),
        ("Video out", "Video", NodeMode.Output),
    ]
    assert nodes[2].input.node_index == 1


ALL_ALONE = tuple(Signal(f"s{channel}", channel) for channel in range(1, 33))


@pytest.mark.parametrize(
    ("wiring", "message"),
    [
        (Wiring(ALL_ALONE, ALL_ALONE[:5]), "need 37 cells"),
        (Wiring((), (on_node("a", 1, "N", 1), on_node("b", 2, "N", 1))), "'a' and 'b' both go to"),
        (Wiring((Signal("高度", 1),)), "only ASCII"),
        (Wiring(properties=(Property("高度", 1),)), "only ASCII"),
        (Wiring(properties=(Property("gain", 1e39),)), "cannot hold"),
        (Wiring(properties=(Property("gain", float("nan")),)), "cannot hold"),
    ],
)
def test_what_the_game_cannot_hold_is_refused(tmp_path, wiring, message):
    with pytest.raises(StormgenError, match=message):
        export("x", "", wiring, tmp_path / "x.xml")
    assert not list(tmp_path.iterdir())


def test_the_largest_microcontroller_fits_its_grid(tmp_path):
    controller = load(export("x", "", Wiring(ALL_ALONE, ALL_ALONE[:4]), tmp_path / "x.xml").path)
    assert (controller.width, controller.length) == (6, 6)
    assert blocks_of(controller, "CompositeWrite")[0].channel_count_property == 32
