"""From a script and its Wiring to the circuit around it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from stormgen.base.connections import PidBlock, Property, Signal
from stormgen.base.errors import StormgenError
from stormgen.base.wiring import Slot, Wiring
from stormgen.circuit.merge import Feed, merge, single
from stormgen.circuit.model import Circuit, Port
from stormgen.saves.format import (
    FLOAT32_MAX,
    GAINS,
    LUA,
    NUMBER,
    PID,
    TEXT,
    TOGGLE,
    number_element,
)

_DESCRIPTION_LIMIT = 72  # characters that the game's editor lets a player type for a node


class Assembly(NamedTuple):
    """A wired circuit, and what a player needs to know about it."""

    circuit: Circuit
    delays: dict[str, int]  # ticks from the input nodes to each output node, by its label
    script_delay: int  # ticks from the input nodes to the Lua block's input
    pids: dict[str, int]  # the PID blocks' ids, by the name of the signal that each drives


class Connector(NamedTuple):
    """A node to be, and the signals that it carries."""

    label: str
    signals: list[Signal]

    @property
    def kind(self) -> str:
        first, *others = self.signals
        return "composite" if others or first.node_channel or first.count > 1 else first.kind

    def channels(self) -> Iterator[tuple[Signal, int, int]]:
        """Each value's signal, its channel at the Lua block, and its channel here (0 if alone)."""
        for signal in self.signals:
            first = (signal.node_channel or signal.channel) if self.kind == "composite" else 0
            for offset in range(signal.count):
                yield signal, signal.channel + offset, first + offset

    def _channel_runs(self) -> Iterator[str]:
        """Such as "1-3 position" for position_x, position_y and position_z, or "17 compass"."""
        slots = ((signal, channel) for signal, _, channel in self.channels())
        for (kind, stem, _), run in groupby(enumerate(slots), _run_key):
            (signal, first), *more = (slot for _, slot in run)
            span = f"{first}-{more[-1][1]} {stem}" if more else f"{first} {signal.name}"
            yield f"on/off {span}" if kind == "boolean" else span

    def description(self) -> str:
        if self.kind == "composite":
            text = ", ".join(self._channel_runs())
        else:
            (signal,) = self.signals
            text = (signal.help or signal.name) + (f" ({signal.unit})" if signal.unit else "")
        text = plain(text)
        return text if len(text) <= _DESCRIPTION_LIMIT else text[: _DESCRIPTION_LIMIT - 3] + "..."


def _run_key(numbered: tuple[int, tuple[Signal, int]]) -> tuple[str, str, int]:
    """The same for neighbouring channels of one signal, or of one vector."""
    index, (signal, channel) = numbered
    return signal.kind, re.sub(r"_[xyz]$", "", signal.name), channel - index


def assemble(script: str, wiring: Wiring) -> Assembly:
    """Wire `script` up. A side that it uses without declared signals gets a composite node."""
    circuit = Circuit()
    names = set(re.findall(r"\w+", script))

    wires = {}
    if wiring.inputs:
        wires["in1"] = merge(circuit, _input_feeds(circuit, wiring))
    elif "input" in names:
        wires["in1"] = circuit.node("Input", "composite", "Read by the script")
    if "onDraw" in names:
        wires["in2"] = circuit.node("Video in", "video", "Optional: a picture to draw over")
    lua = circuit.add(LUA, wires, pins=2, script=script)

    pids = {block.drives.name: _pid(circuit, block, lua, wiring) for block in wiring.pid_blocks}
    _add_outputs(circuit, wiring, lua, pids)
    if not wiring.outputs and "output" in names:
        circuit.node("Output", "composite", "Written by the script", lua)
    if "onDraw" in names:
        circuit.node("Video out", "video", "To a monitor", lua._replace(output=1))

    for block in wiring.properties:
        add_property(circuit, block)
    outputs = circuit.labelled(inputs=False).items()
    delays = {label: node.bridge.inputs["in1"].tick for label, node in outputs}
    return Assembly(
        circuit, delays, lua.tick - 1, {name: port.block for name, port in pids.items()}
    )


def input_connectors(wiring: Wiring) -> list[Connector]:
    """In the order of their nodes. A constant has none."""
    return _connectors(signal for signal in wiring.inputs if signal.value is None)


def output_connectors(wiring: Wiring) -> list[Connector]:
    """For what each PID block drives, and for each output that feeds no PID block."""
    inner = {name for block in wiring.pid_blocks for name in (block.setpoint, block.process)}
    direct = (signal for signal in wiring.outputs if signal.name not in inner)
    return _connectors((*(block.drives for block in wiring.pid_blocks), *direct))


def _connectors(signals: Iterable[Signal]) -> list[Connector]:
    connectors: dict[str, Connector] = {}
    for signal in signals:
        label = signal.node or signal.name.replace("_", " ").capitalize()
        _require_ascii(label, f"the node label of '{signal.name}'", 'set its label: node = "..."')
        # A signal with no node has one to itself, even if the label is also another node's.
        key = label if signal.node else f"\0{signal.name}"
        connectors.setdefault(key, Connector(label, [])).signals.append(signal)
    return list(connectors.values())


def _input_feeds(circuit: Circuit, wiring: Wiring) -> dict[Slot, Feed]:
    """Where each of the script's input channels comes from: a node, or a constant block."""
    feeds: dict[Slot, Feed] = {}
    for signal in wiring.inputs:
        if signal.value is not None:
            port = circuit.constant(signal.value)
            feeds |= {(signal.kind, channel): Feed(port) for channel in signal.channels}
    for connector in input_connectors(wiring):
        port = circuit.node(connector.label, connector.kind, connector.description())
        for signal, lua_channel, channel in connector.channels():
            feeds[signal.kind, lua_channel] = Feed(port, channel)
    return feeds


def _add_outputs(circuit: Circuit, wiring: Wiring, lua: Port, pids: dict[str, Port]) -> None:
    driven = {block.drives: Feed(pids[block.drives.name]) for block in wiring.pid_blocks}
    for connector in output_connectors(wiring):
        feeds: dict[Slot, Feed] = {}
        owners: dict[Slot, Signal] = {}
        for signal, lua_channel, channel in connector.channels():
            slot = signal.kind, channel
            if owners.setdefault(slot, signal) is not signal:
                raise StormgenError(
                    f"'{owners[slot].name}' and '{signal.name}' both go to {signal.kind} channel "
                    f"{channel} of the node '{connector.label}'",
                    hint="give one of them another node_channel",
                )
            feeds[slot] = driven.get(signal, Feed(lua, lua_channel))
        kind = connector.kind
        is_composite = kind == "composite"
        port = merge(circuit, feeds) if is_composite else single(circuit, kind, feeds[kind, 0])
        circuit.node(connector.label, kind, connector.description(), port)


def _pid(circuit: Circuit, block: PidBlock, lua: Port, wiring: Wiring) -> Port:
    channels = {signal.name: signal.channel for signal in wiring.outputs}
    inputs = {
        "in1": single(circuit, "number", Feed(lua, channels[block.setpoint])),
        "in2": single(circuit, "number", Feed(lua, channels[block.process])),
        "in3": circuit.constant(True),
    }
    gains = [number_element(gain, getattr(block, gain)) for gain in GAINS]
    return circuit.add(PID, inputs, pins=3, settings=gains)


def add_property(circuit: Circuit, block: Property) -> None:
    """Add the property block that suits the value: a toggle, a text or a number."""
    label, value = block.label, block.default
    _require_ascii(label, "a property's label", "rename it, in the script too")
    if isinstance(value, bool):
        circuit.add(TOGGLE, n=label, v="true" if value else "")
    elif isinstance(value, str):
        circuit.add(TEXT, n=label, v=value)
    elif abs(value) <= FLOAT32_MAX:
        circuit.add(NUMBER, n=label, settings=[number_element("v", value)])
    else:
        raise StormgenError(
            f"the game cannot hold {value} in the property '{label}'", hint="use a smaller number"
        )


def _require_ascii(label: str, what: str, hint: str) -> None:
    if not label.isascii():
        raise StormgenError(f"the game shows only ASCII, and {what} is '{label}'", hint=hint)


def plain(text: str) -> str:
    """Text that only informs, with what the game cannot show left out: m/s² becomes m/s2."""
    return " ".join(unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().split())
