"""A microcontroller's nodes and blocks as players name them: "Speed", "Touch.n3" and "#12"."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from stormgen.base.errors import Place, StormgenError, suggest
from stormgen.base.names import lookup
from stormgen.circuit import model
from stormgen.circuit.blocks import TYPES, output_kinds, title
from stormgen.circuit.blocks.composite import is_write, span_of
from stormgen.circuit.flow import slot_read
from stormgen.circuit.model import Block, Circuit, Node
from stormgen.jobs.run.ports import Kind, Port, as_text
from stormgen.saves.format import LUA, VIDEO_SWITCH
from stormgen.saves.scripts import printable

VALUE_KINDS = ("number", "boolean", "composite")  # video and audio carry none

_NAMES_OF_TOUCH = ("touch", "monitor|screen|display")  # in a node's label; the first is surer


class Tap(NamedTuple):
    """A place in a circuit whose value is watched."""

    port: model.Port | None  # None for an output node that is not wired
    kind: str


def port_of(label: str, kind: str, channel: int = 0, help: str = "") -> Port:
    """That of a node or a traced block, or of one channel of it."""
    typed: Kind = "boolean" if kind == "boolean" else "number"
    name = f"{label}.{kind[0]}{channel}" if channel else label
    return Port(name, typed, channel, help=help, node=label)


def nodes_of_kind(circuit: Circuit, kind: str, *, inputs: bool) -> dict[str, Node]:
    nodes = circuit.labelled(inputs=inputs)
    return {label: node for label, node in nodes.items() if node.kind == kind}


def require_node(circuit: Circuit, label: str, kind: str, *, inputs: bool) -> str:
    """The label as the microcontroller spells it."""
    nodes = nodes_of_kind(circuit, kind, inputs=inputs)
    if not (found := lookup(label, nodes)):
        message = f"there is no {kind} {'input' if inputs else 'output'} '{label}'"
        raise StormgenError(message, Place(circuit.origin()), suggest(label, nodes))
    return found[0]


def usual_touch_node(circuit: Circuit) -> str | None:
    """The only composite input, or else the only one that is named like a monitor's."""
    labels = [*nodes_of_kind(circuit, "composite", inputs=True)]
    named = ([each for each in labels if re.search(name, each, re.I)] for name in _NAMES_OF_TOUCH)
    return next((found[0] for found in (labels, *named) if len(found) == 1), None)


def taps_of(circuit: Circuit, wanted: Sequence[str | int]) -> dict[str, Tap]:
    """The outputs of the blocks with these ids, or of "all": "#12", and "#12/2" for a second."""
    blocks = {str(block.id): block for block in circuit.blocks}
    taps: dict[str, Tap] = {}
    for id in (str(each).strip().removeprefix("#").casefold() for each in wanted):
        if id == "all":
            taps.update(tap for block in circuit.blocks for tap in _taps(block))
        elif id in blocks and (own := dict(_taps(blocks[id]))):
            taps |= own
        else:
            raise StormgenError(
                f"{title(blocks[id])} has no value" if id in blocks else f"there is no block {id}",
                Place(circuit.origin()),
                "`stormgen run FILE.xml --list` shows each block with its id",
            )
    return taps


def _taps(block: Block) -> Iterator[tuple[str, Tap]]:
    for output, kind in enumerate(output_kinds(block)):
        if kind in VALUE_KINDS or block.type == VIDEO_SWITCH:
            port = model.Port(block.id, output=output)
            yield _wire_name(port), Tap(port, kind if kind in VALUE_KINDS else "boolean")


def _wire_name(port: model.Port) -> str:
    return f"#{port.block}" + (f"/{port.output + 1}" if port.output else "")


def listing(circuit: Circuit) -> Iterator[str]:
    """A line for each node and each block, with its settings and what it is wired to."""
    sides = {"in": circuit.labelled(inputs=True), "out": circuit.labelled(inputs=False)}
    labels = {node.bridge.id: f"'{label}'" for label, node in sides["in"].items()}
    properties = circuit.property_blocks()

    def wires(block: Block) -> str:
        ports = block.inputs.items()
        named = (f"{pin}={labels.get(port.block) or _wire_name(port)}" for pin, port in ports)
        return f"<- {' '.join(named)}" if ports else ""

    def settings(block: Block) -> str:
        if block in properties:
            label, value = properties[block]
            return f"'{label}' = {value[:40] if isinstance(value, str) else as_text(value)}"
        if block.type == LUA:
            return f"{len(block.attributes.get('script', '')):,} characters"
        if is_write(block):
            kind, first, pins = span_of(block)
            return f"{kind} {', '.join(str(first + at) for at in pins) if first else 'from inoff'}"
        if slot := slot_read(block):
            return f"{slot[0]} {slot[1]}"
        numbers = (f"{each.name}={as_text(block.number(each.name))}" for each in block.settings)
        return " ".join([*(f"{k}={v[:60]}" for k, v in block.attributes.items()), *numbers])

    rows = [
        (f"{side:<5}", f"'{label}'", node.kind, wires(node.bridge))
        for side, nodes in sides.items()
        for label, node in nodes.items()
    ]
    rows += [(f"#{b.id:<4}", TYPES[b.type].name, settings(b), wires(b)) for b in circuit.blocks]
    return (printable("  ".join(filter(None, row))) for row in rows)
