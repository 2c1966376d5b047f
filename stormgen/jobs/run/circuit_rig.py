"""A whole microcontroller on the test bench."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import compress
from typing import Any

from stormgen.base.errors import Place, StormgenError, suggest
from stormgen.base.game import CHANNELS, Composite, float32
from stormgen.base.names import lookup
from stormgen.base.wiring import Choice, Slot, value_at
from stormgen.circuit import record
from stormgen.circuit.blocks import expression_fault
from stormgen.circuit.flow import EVERY_SLOT, Flow, slot_read
from stormgen.circuit.live import LiveCircuit
from stormgen.circuit.machine import AT_REST
from stormgen.circuit.model import Circuit
from stormgen.jobs.run.nodes import (
    VALUE_KINDS,
    Tap,
    nodes_of_kind,
    port_of,
    require_node,
    taps_of,
    usual_touch_node,
)
from stormgen.jobs.run.ports import Port, Value, kind_of, parse_channel
from stormgen.jobs.run.rig import Caution, Frame, Rig
from stormgen.monitor import touch as touchscreen
from stormgen.monitor.screens import DEFAULT_SCREEN, Screen
from stormgen.sandbox import Call, Sandbox
from stormgen.sandbox.trial import channels_of
from stormgen.saves.format import DROPDOWN, choices
from stormgen.saves.scripts import printable

_SLOTS = sorted(EVERY_SLOT, key=lambda slot: (slot[0] != "number", slot[1]))  # as a frame has them


class CircuitRig(Rig):
    """Its ports are the nodes, and the blocks in `traces`.

    A monitor is taken to be on each video output, and `draw` gives the picture of `video_node`.
    """

    no_picture = "no onDraw is wired to a video output"

    def __init__(
        self,
        circuit: Circuit,
        seed: int = 0,
        touch_node: str | None = None,
        video_node: str | None = None,
        traces: Sequence[str] = (),
        *,
        watch: bool = False,
    ) -> None:
        super().__init__()
        self.circuit = circuit
        self.name, self.file, self.screen = printable(circuit.name), circuit.file, DEFAULT_SCREEN
        self.properties, self.defaults = _properties(circuit)
        self._seed, self._watch = seed, watch

        nodes = circuit.labelled(inputs=True).items()
        self.inputs = {label: node for label, node in nodes if node.kind in VALUE_KINDS}
        self._fed = {label: AT_REST[node.kind] for label, node in self.inputs.items()}
        self._changed: dict[str, Value] = {}  # properties
        self._touch_node = usual_touch_node(circuit)
        if touch_node is not None:
            self._touch_node = require_node(circuit, touch_node, "composite", inputs=True)
        self._monitors = nodes_of_kind(circuit, "video", inputs=False)
        self._shown = next((k for k, node in self._monitors.items() if node.bridge.inputs), None)
        if video_node is not None:
            self._shown = require_node(circuit, video_node, "video", inputs=False)

        self._outputs = {
            label: Tap(node.bridge.inputs.get("in1"), node.kind)
            for label, node in circuit.labelled(inputs=False).items()
            if node.kind in VALUE_KINDS
        }
        self._taps = self._outputs | taps_of(circuit, traces)
        self._starts, size = {}, 0  # of each tap in a frame
        for label, tap in self._taps.items():
            self._starts[label] = size
            size += len(_SLOTS) if tap.kind == "composite" else 1
        self._last = {k: AT_REST[t.kind] for k, t in self._taps.items() if t.kind == "composite"}
        self._seen: dict[str, set[Slot]] = {label: set() for label in self._last}  # not at rest
        self.live = LiveCircuit(circuit, seed=seed, watch=watch)

    def find_input(self, key: str, example: str) -> list[Port]:
        if found := lookup(key, self.inputs):
            label, node = found
            channels = range(1, CHANNELS + 1) if node.kind == "composite" else [0]
            kind = "number" if node.kind == "composite" else node.kind
            return [port_of(label, kind, channel) for channel in channels]
        if lookup(key, self.properties):
            return [self.find_property(key)]
        composites = nodes_of_kind(self.circuit, "composite", inputs=True)
        label, dot, rest = key.rpartition(".")
        if (dot or len(composites) == 1) and (channel := parse_channel(rest.strip(), example)):
            label = label if dot else next(iter(composites))
            return [port_of(require_node(self.circuit, label, "composite", inputs=True), *channel)]
        hint = suggest(key, [*self.inputs, *self.properties])
        if composites:
            hint += f" A composite's channel is written as in '{next(iter(composites))}.n3'"
        raise StormgenError(f"{self.name} has no input '{key}'", hint=hint)

    def find_property(self, label: str) -> Port:
        if not (found := lookup(label, self.properties)):
            message = f"{self.name} has no property '{label}'"
            raise StormgenError(message, hint=suggest(label, self.properties))
        return found[1]

    def size_inputs(self, screen: Screen) -> dict[Port, Value]:
        return self.at_channels(touchscreen.size_channels(screen, ())) if self._touch_node else {}

    def at_channels(self, values: Mapping[touchscreen.Channel, float]) -> dict[Port, Value]:
        if not self._touch_node and values:
            labels = ", ".join(nodes_of_kind(self.circuit, "composite", inputs=True))
            if not labels:
                message = f"{self.name} has no composite input, so no touch can reach it"
                raise StormgenError(message, hint="give it one, for the monitor's touch output")
            raise StormgenError(
                f"it is not clear which input of {self.name} a touch goes to",
                hint=f"name one with --touch-node: {labels}",
            )
        return {port_of(self._touch_node or "", *slot): value for slot, value in values.items()}

    def set(self, port: Port, value: Value) -> None:
        """A port that this microcontroller lacks, such as one of its last version, is ignored."""
        if port.node in self.inputs:
            if (self.inputs[port.node].kind == "composite") != bool(port.channel):
                return
            fed: Any = bool(value) if port.kind == "boolean" else float32(float(value))
            if port.channel:
                channels = [*(old := self._fed[port.node])[port.kind == "boolean"]]
                channels[port.channel - 1] = fed
                fed = old._replace(**{f"{port.kind}s": tuple(channels)})
            elif self.inputs[port.node].kind != port.kind:
                return
            self._fed[port.node] = fed
            self.live.feed(self.inputs[port.node], fed)
        elif not port.node and (own := self.properties.get(port.name)) and own.kind == port.kind:
            if not isinstance(value, Choice):
                value = next((item for item in own.choices if item == value), value)
            self._changed[port.name] = value
            self.live.set_properties({port.name: value})

    def value(self, port: Port) -> Value:
        if not port.node:
            return self._changed.get(port.name, self.defaults[port.name])
        value: Value = value_at(self._fed[port.node], (port.kind, port.channel))
        return value

    def spawn(self) -> None:
        self._keep_log()
        self.live = LiveCircuit(self.circuit, self._changed, self._seed, watch=self._watch)
        for label, value in self._fed.items():
            self.live.feed(self.inputs[label], value)
        self.live.start()

    def tick(self) -> None:
        self._keep_log()
        self.live.tick()
        for label, last in self._last.items():
            if (signal := self.live.value(*self._taps[label])) != last:
                self._last[label] = signal
                self._seen[label].update(compress(_SLOTS, signal.numbers + signal.booleans))

    def draw(self, screen: Screen, *, record: bool = True) -> list[Call]:
        shown: list[Call] = []
        for label, node in self._monitors.items():
            calls = self.live.draw(node, *screen, record=record and label == self._shown)
            shown = calls if label == self._shown else shown
        return shown

    @property
    def ticks(self) -> int:
        return self.live.ticks

    @property
    def draws(self) -> bool:
        drawing = (sandbox.variable("onDraw") is not None for sandbox in self.sandboxes)
        return self._shown is not None and any(drawing)

    @property
    def sandboxes(self) -> Collection[Sandbox]:
        return self.live.sandboxes.values()

    def cautions(self, given: Collection[Port]) -> Iterator[Caution]:
        for block in self.circuit.blocks:
            if fault := expression_fault(block):
                yield Caution(fault, Place(self.circuit.origin(block)))
        for sandbox in self.sandboxes:
            yield from (
                Caution(each.message, each.place._replace(text="")) for each in sandbox.faults
            )

    @cached_property
    def _flow(self) -> Flow:
        return Flow(self.circuit)

    @cached_property
    def _blocks_read(self) -> list[tuple[Any, Slot]]:
        slots = ((block.inputs.get("in1"), slot_read(block)) for block in self.circuit.blocks)
        return [(port, slot) for port, slot in slots if slot]

    def _slots_read(self, label: str) -> list[Slot]:
        """The channels of a composite input that reach a read block, or that a script has read."""
        reads = [*self._blocks_read]
        for block, sandbox in self.live.sandboxes.items():
            reads += ((block.inputs.get("in1"), slot) for slot in channels_of(*sandbox.used[:2]))
        id = self.inputs[label].bridge.id
        sources = (wire for read in reads for wire in self._flow.cone(*read).sources)
        slots = {wire.slot for wire in sources if wire.block == id}
        return [slot for slot in _SLOTS if slot in slots]

    def inputs_read(self) -> list[Port]:
        ports = []
        for label, node in self.inputs.items():
            slots = self._slots_read(label) if node.kind == "composite" else [(node.kind, 0)]
            ports += [port_of(label, *slot, help=node.description) for slot in slots]
        return ports

    def reads_a_touch(self) -> bool:
        slots: list[Any] = self._slots_read(self._touch_node) if self._touch_node else []
        return touchscreen.reads_a_touch(slots)

    def properties_read(self) -> list[Port]:
        return [*self.properties.values()]

    @cached_property
    def _wired_slots(self) -> dict[str, frozenset[Slot]]:
        carried = self._flow.carried(lambda script: frozenset(), by_node=frozenset())
        return {label: carried(self._taps[label].port) for label in self._seen}

    def outputs_in_use(self) -> list[Port]:
        """Of a composite, the channels that a write block feeds or that have not stayed at rest."""
        ports = []
        for label, tap in self._taps.items():
            if tap.kind == "composite":
                used = self._seen[label] | self._wired_slots[label]
                ports += [port_of(label, *slot) for slot in _SLOTS if slot in used]
            else:
                ports.append(port_of(label, tap.kind))
        return ports

    def is_traced(self, port: Port) -> bool:
        return port.node not in self._outputs

    def outputs_by_name(self) -> dict[str, Any]:
        return {label: self.live.value(*tap) for label, tap in self._outputs.items()}

    def frame(self) -> Frame:
        frame: list[float] = []
        for tap in self._taps.values():
            value = self.live.value(*tap)
            frame += value.numbers + value.booleans if isinstance(value, Composite) else (value,)
        return frame

    def _position(self, port: Port) -> int:
        return self._starts[port.node] + port.offset


def _properties(circuit: Circuit) -> tuple[dict[str, Port], dict[str, Value]]:
    """The ports and the saved values, by label, but for the record that an export holds."""
    ports, values = {}, {}
    for block, (label, value) in circuit.property_blocks().items():
        if label != record.LABEL:
            items = tuple(choices(block.body)) if block.type == DROPDOWN else ()
            listed = ", ".join(f"{item:g}: {item.text}" for item in items)
            ports[label] = Port(label, kind_of(value), help=listed, choices=items)
            values[label] = value
    return ports, values
