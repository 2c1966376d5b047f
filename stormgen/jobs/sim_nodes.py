"""Connecting a saved microcontroller's nodes to a plant's signals, for `sim` and `tune`."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from stormgen.base.connections import Property, Signal
from stormgen.base.errors import Place, StormgenError, suggest
from stormgen.base.game import CHANNELS
from stormgen.base.names import lookup
from stormgen.base.wiring import Wiring
from stormgen.circuit import record
from stormgen.circuit.live import script_of
from stormgen.circuit.model import Circuit, Node
from stormgen.jobs.run.circuit_rig import CircuitRig
from stormgen.jobs.run.nodes import VALUE_KINDS
from stormgen.jobs.run.ports import parse_value
from stormgen.project.project import Project
from stormgen.project.script import Script
from stormgen.saves.format import LUA
from stormgen.sim.catalog import USUAL_PLANT
from stormgen.sim.engine.plant import Gains, Plant
from stormgen.sim.plants import plants

SENSOR = "physics_sensor"  # in a map, all of that part's channels at once

_SENSOR_CHANNELS = (
    *(f"{name}_{axis}" for name in ("position", "euler", "velocity", "angular") for axis in "xyz"),
    *("speed", "angular_speed", "tilt_z", "tilt_x", "compass"),
)
_CHANNELS = re.compile(r"(?i)(.*)\.(?:n|(b))?([0-9]{1,2})(?:-([0-9]{1,2}))?")  # Radar.b1-8
_DESCRIBED = re.compile(r"(on/off )?([0-9]{1,2})(?:-([0-9]{1,2}))? (\w+)")  # on/off 1-8 found
_PLAIN_NODES = "Input", "Output"  # those of an exported script that declares no signals


class Connections(NamedTuple):
    """What the player says of a microcontroller that is to fly."""

    map: Mapping[str, str] = {}  # by the plant's signal, its node: "Yaw", "Fins.1" or "-Fins.1"
    inputs: Mapping[str, Any] = {}  # constants, by node or channel
    properties: Mapping[str, Any] = {}


def stand_in(circuit: Circuit, project: Project, given: Connections, plant: str | None) -> Script:
    """A script with the microcontroller's name and plant, and the choices of the one it came from.

    An export came from the script of its name, if that is still there.
    """
    script = Script.of(b"", circuit.origin())
    if _is_export(circuit) and (project.lists(circuit.name) or project.catalog.find(circuit.name)):
        with suppress(StormgenError):
            script = project.script(circuit.name)
    script = replace(script, name=circuit.origin(), notes=())
    if plant:
        return replace(script, plant=plant, plant_file=None, scenario=None, airframe=None)

    def fit(name: str) -> tuple[bool, int, bool]:
        """Whether it could be flown, and how many of its signals there are."""
        model = plants()[name][0]
        named = {*given.map, *(each.name for each in _labelled(circuit, project, script, model))}
        known = {*model.inputs, *model.steering}
        return named >= {*model.steering}, len(named & known), name == USUAL_PLANT

    return script if script.plant else replace(script, plant=max(plants(), key=fit))


def connected(
    circuit: Circuit,
    project: Project,
    script: Script,
    plant: type[Plant],
    given: Connections,
    pid: Gains | bool | None,
) -> Script:
    """The stand-in with a signal for each connection, on its node, and notes of assumptions."""
    if pid is not None:
        hint = "add PID blocks to it in the game, and leave out --pid and --no-pid"
        raise StormgenError("a microcontroller flies with the blocks that it has", hint=hint)
    rig = CircuitRig(circuit)
    own = [s for name, node in given.map.items() for s in _mapped(circuit, plant, name, node)]
    for key, value in given.inputs.items():
        port, *others = rig.find_input(key, str(value))
        if others or port.is_property:
            hint = "name one channel, as in Radar.n3, and set a property with --property"
            raise StormgenError(f"'{key}' is not a single input", hint=hint)
        constant = parse_value(port, str(value))
        assert not isinstance(constant, str)
        own.append(replace(_signal(port.name, port.node, port.kind, port.channel), value=constant))

    # The player's own come first, and of two for one signal or one channel the first counts.
    sides: dict[bool, list[Signal]] = {True: [], False: []}
    for signal in (*own, *_labelled(circuit, project, script, plant), *_plain(circuit, plant)):
        side = sides[signal.value is not None or signal.name in plant.inputs]
        if not any(each.name == signal.name or _place(each) == _place(signal) for each in side):
            side.append(signal)
    inputs, outputs = sides[True], sides[False]
    for name in (name for name in plant.steering if all(each.name != name for each in outputs)):
        labels = ", ".join(map(repr, circuit.labelled(inputs=False))) or "none"
        raise StormgenError(
            f"no node is mapped to '{name}', so the microcontroller cannot be flown",
            Place(circuit.origin()),
            f"give it with --map {name}=LABEL, or --map {name}=LABEL.CHANNEL; "
            f"its outputs are {labels}",
        )

    values = dict(rig.defaults)
    for label, value in given.properties.items():
        port = rig.find_property(label)
        rig.set(port, parse_value(port, str(value)))
        values[port.name] = rig.value(port)
    properties = tuple(Property(label, value) for label, value in values.items())
    ordered = (replace(s, channel=s.node_channel or at) for at, s in enumerate(outputs, 1))
    wiring = Wiring(tuple(inputs), tuple(ordered), properties)
    assumed = [] if _is_export(circuit) else [s for s in (*inputs, *outputs) if s not in own]
    notes = tuple(_notes(circuit, inputs, assumed))
    return replace(script, wiring=wiring, template=None, notes=notes)


def _is_export(circuit: Circuit) -> bool:
    return any(label == record.LABEL for label, _ in circuit.property_blocks().values())


def _place(signal: Signal) -> tuple[str, str, int]:
    return signal.node, signal.kind, signal.node_channel


def _signal(name: str, label: str, kind: str, channel: int = 0, count: int = 1) -> Signal:
    typed: Literal["number", "boolean"] = "boolean" if kind == "boolean" else "number"
    count = min(count, CHANNELS + 1 - channel)
    return Signal(name, channel or 1, typed, count, node=label, node_channel=channel)


def _spread(
    name: str, label: str, kind: str, first: int, count: int, known: Collection[str]
) -> list[Signal]:
    """The signals of some channels in a row: one, a vector's three, or a physics sensor's."""
    if name in known:
        return [_signal(name, label, kind, first, count)]
    parts = _SENSOR_CHANNELS if name == SENSOR else [f"{name}_{axis}" for axis in "xyz"]
    numbered = zip(range(first, CHANNELS + 1), parts, strict=False)
    return [_signal(part, label, kind, channel) for channel, part in numbered if part in known]


def _mapped(circuit: Circuit, plant: type[Plant], name: str, target: str) -> list[Signal]:
    """What one entry of a map connects. A minus before the node turns the signal over."""
    controls = (*plant.steering, *plant.extras)
    vectors = [each.removesuffix("_x") for each in plant.inputs if each.endswith("_x")]
    if name not in (names := {*plant.inputs, *controls, *vectors, SENSOR}):
        raise StormgenError(f"the plant '{plant.name}' has no '{name}'", hint=suggest(name, names))
    side, known = ("output", controls) if name in controls else ("input", plant.inputs)
    nodes = circuit.labelled(inputs=side == "input")
    is_inverted = target.startswith("-") and not lookup(target, nodes)
    text = target[is_inverted:]
    channels = None if lookup(text, nodes) else _CHANNELS.fullmatch(text)
    label = channels[1] if channels else text
    if not (found := lookup(label, nodes)):
        message = f"there is no {side} '{label}' for {name}"
        raise StormgenError(message, Place(circuit.origin()), suggest(label, nodes))
    label, node = found
    first = int(channels[3]) if channels else int(name == SENSOR)
    last = int(channels[4] or first) if channels else first
    if node.kind in ("number", "boolean") and not first and name in known:
        signals = [_signal(name, label, node.kind)]
    elif node.kind == "composite" and 1 <= first <= last <= CHANNELS:
        kind = "boolean" if channels and channels[2] else "number"
        signals = _spread(name, label, kind, first, last - first + 1, known)
    else:
        raise StormgenError(
            f"{name} cannot be mapped to '{target}', as '{label}' is a {node.kind} node",
            Place(circuit.origin()),
            f"a composite needs a channel from 1 to {CHANNELS}, as in {label}.3, {label}.b1 or "
            f"{label}.1-16; any other node takes one signal, and no channel",
        )
    return [replace(signal, inverted=is_inverted) for signal in signals]


def _labelled(
    circuit: Circuit, project: Project, script: Script, plant: type[Plant]
) -> Iterator[Signal]:
    """The signals that the nodes are labelled for, the surest first.

    That is by the channels that an export lists in a node's description, by the wiring of the
    script that it came from, by a signal's own name, and by the labels that templates give.
    """
    wiring, controls = script.wiring, (*plant.steering, *plant.extras)
    own = (*wiring.inputs, *(block.drives for block in wiring.pid_blocks), *wiring.outputs)
    inverted = {signal.name for signal in own if signal.inverted}
    specs = [
        (name, spec.node, spec.kind, spec.node_channel, spec.count)
        for template in project.catalog
        for name, spec in (*template.inputs.items(), *template.outputs.items())
    ]

    def on(label: str, node: Node, known: Collection[str]) -> Iterator[Signal]:
        is_composite, name = node.kind == "composite", re.sub(r"[ -]", "_", label.casefold())
        for run in node.description.split(", ") if is_composite else ():
            if (found := _DESCRIBED.fullmatch(run)) and 1 <= (first := int(found[2])) <= CHANNELS:
                kind, count = (
                    "boolean" if found[1] else "number",
                    int(found[3] or first) - first + 1,
                )
                if count > 0 and (count == len("xyz") or found[4] in known):
                    yield from _spread(found[4], label, kind, first, count, known)
        if is_composite and name == SENSOR:
            yield from _spread(SENSOR, label, "number", 1, 1, known)
        declared = ((s.name, s.node, s.kind, s.node_channel, s.count) for s in own)
        for signal, its_label, kind, channel, span in (
            *declared,
            (name, label, node.kind, 0, 1),
            *specs,
        ):
            fits = isinstance(channel, int) and (channel > 0 if is_composite else kind == node.kind)
            if fits and signal in known and its_label.casefold() == label.casefold():
                count = span if isinstance(span, int) else CHANNELS  # it depends on parameters
                yield _signal(signal, label, kind, int(channel) * is_composite, count)

    for is_input, known in ((True, plant.inputs), (False, controls)):
        for label, node in circuit.labelled(inputs=is_input).items():
            if node.kind in VALUE_KINDS:
                yield from (replace(s, inverted=s.name in inverted) for s in on(label, node, known))


def _plain(circuit: Circuit, plant: type[Plant]) -> Iterator[Signal]:
    """Where an exported script declares no signals, those that `sim` assumes for that script."""
    scripts = [block for block in circuit.blocks if block.type == LUA]
    nodes = [circuit.labelled(inputs=at == 0).get(label) for at, label in enumerate(_PLAIN_NODES)]
    bare = [bool(node and node.kind == "composite") for node in nodes]
    if _is_export(circuit) and len(scripts) == 1 and any(bare):
        with suppress(StormgenError):  # this plant assumes nothing
            script = Script(circuit.name, script_of(circuit, scripts[0]))
            wiring = plant.wired(script, False).wiring
            for is_bare, label, signals in zip(
                bare, _PLAIN_NODES, (wiring.inputs, wiring.outputs), strict=True
            ):
                yield from (_signal(s.name, label, s.kind, s.channel) for s in signals if is_bare)


def _notes(circuit: Circuit, inputs: list[Signal], assumed: list[Signal]) -> Iterator[str]:
    for label in dict.fromkeys(signal.node for signal in assumed):
        names = ", ".join(signal.name for signal in assumed if signal.node == label)
        yield f"by its label, '{label}' is taken for {names}"
    for label, node in circuit.labelled(inputs=True).items():
        if node.kind in VALUE_KINDS and all(each.node != label for each in inputs):
            yield f"nothing feeds '{label}', so it stays 0; connect it with --map or --input"
