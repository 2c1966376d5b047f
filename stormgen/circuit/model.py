"""A microcontroller as blocks and wires, and its form in a saved file."""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from stormgen.base.errors import StormgenError
from stormgen.base.game import CHANNELS, float32
from stormgen.saves.format import (
    BRIDGE_TYPES,
    CONSTANT,
    CONSTANT_ON,
    NODE_TYPES,
    OR,
    PROPERTY_LABELS,
    WRITE,
    PropertyValue,
    number_element,
    number_in,
    read_property,
)
from stormgen.saves.markup import Element
from stormgen.saves.scripts import printable

_GRID = 6  # the most cells along one side of a microcontroller
_STEP = 0.25  # the editor's grid; a block is four steps wide
_COLUMN = 6 * _STEP


@dataclass(eq=False)
class Block:
    """A logic block, or the bridge by which a node appears among them."""

    id: int
    type: str
    pins: int = 1  # rows of inputs or outputs, wired or not
    attributes: dict[str, str] = field(default_factory=dict)
    inputs: dict[str, "Port"] = field(default_factory=dict)
    settings: list[Element] = field(default_factory=list)
    disabled: frozenset[str] = frozenset()  # a write's inputs that let their channels pass

    @property
    def body(self) -> Element:
        """Its attributes and settings, as a saved file has them."""
        return Element("object", {"id": str(self.id), **self.attributes}, self.settings)

    def number(self, setting: str) -> float:
        """A numeric setting that has an element of its own."""
        return float32(number_in(self.body, setting))

    def attribute(self, name: str, default: float = 0) -> float:
        """A numeric setting that is an attribute. Raises ValueError if it holds no number."""
        text = self.attributes.get(name)
        with suppress(ValueError):
            if math.isfinite(number := float32(default if text is None else float(text))):
                return number
        raise ValueError(f"its setting '{name}' is {str(text)[:20]!r}, which is not a number")


class Port(NamedTuple):
    """One output of a block."""

    block: int  # its id
    tick: int = 0  # how old its value is, in ticks; known only in a circuit that `add` has built
    output: int = 0
    is_constant: bool = False


class Node(NamedTuple):
    """A connector on the outside of the microcontroller."""

    label: str
    kind: str  # a key of NODE_TYPES
    is_input: bool
    description: str
    bridge: Block


class Circuit:
    """Blocks and nodes in the order in which they were read from a file, or added."""

    def __init__(self, name: str = "", file: str = "") -> None:
        self.name = name
        self.file = file
        self.blocks: list[Block] = []
        self.nodes: list[Node] = []

    def origin(self, block: Block | None = None) -> str:
        """What messages have in place of a file: Boat.xml[Radar], or Boat.xml[Radar#12]."""
        return printable(f"{self.file}[{self.name}{f'#{block.id}' if block else ''}]")

    def labelled(self, *, inputs: bool) -> dict[str, Node]:
        """The nodes of one side by label. Where several have one, the second is "Label#2"."""
        nodes: dict[str, Node] = {}
        repeats: Counter[str] = Counter()
        for node in self.nodes:
            if node.is_input == inputs:
                name = label = printable(node.label).strip() or "unnamed"
                while name in nodes:
                    repeats[label] += 1
                    name = f"{label}#{repeats[label] + 1}"
                nodes[name] = node
        return nodes

    def property_blocks(self) -> dict[Block, tuple[str, PropertyValue]]:
        """Each with its label and its saved value."""
        found = (block for block in self.blocks if block.type in PROPERTY_LABELS)
        return {block: read_property(block.type, block.body) for block in found}

    def add(
        self,
        type: str,
        inputs: dict[str, Port] | None = None,
        *,
        pins: int = 1,
        settings: list[Element] | None = None,
        **attributes: str | int,
    ) -> Port:
        """Add a block, which takes a tick. Like the game, leave out attributes that are 0."""
        inputs = inputs or {}
        kept = {name: str(value) for name, value in attributes.items() if value}
        block = Block(self._next_id(), type, pins, kept, inputs, settings or [])
        self.blocks.append(block)
        return Port(block.id, 1 + max((port.tick for port in inputs.values()), default=0))

    def constant(self, value: float | bool) -> Port:
        """Add a block that always gives this value. It is never late, nor ever held back."""
        if isinstance(value, bool):
            port = self.add(CONSTANT_ON) if value else self.add(OR, pins=2)  # unwired, that is off
        else:
            port = self.add(CONSTANT, settings=[number_element("n", value)])
        return port._replace(tick=0, is_constant=True)

    def write(self, kind: str, base: Port | None, values: dict[int, Port | None]) -> Port:
        """Add a composite write. It sets every channel from the first of `values` to the last."""
        first, count = min(values), max(values) - min(values) + 1
        wires = {"inc": base, **{f"in{at - first + 1}": values[at] for at in sorted(values)}}
        inputs = {pin: port for pin, port in wires.items() if port}
        stated = count % CHANNELS  # the game leaves out a count of 32
        return self.add(WRITE[kind], inputs, pins=count + 1, count=stated, offset=first - 1)

    def node(self, label: str, kind: str, description: str, source: Port | None = None) -> Port:
        """Add an output node fed by `source`, or else an input node."""
        bridge = Block(self._next_id(), str(BRIDGE_TYPES[kind] + bool(source)))
        if source:
            bridge.inputs["in1"] = source
        self.nodes.append(Node(label, kind, not source, description, bridge))
        return Port(bridge.id)

    def _next_id(self) -> int:
        return len(self.blocks) + len(self.nodes) + 1

    def size(self) -> tuple[int, int]:
        """The width and length of the slimmest microcontroller with room for the nodes."""
        cells = max(self._cells(), default=0) + 1
        if cells > _GRID**2:
            raise StormgenError(
                f"the nodes need {cells} cells, and a microcontroller has at most {_GRID**2}",
                hint='let signals share a composite node: speed = { channel = 1, node = "Bus" }',
            )
        width = math.ceil(cells / _GRID)
        return width, math.ceil(cells / width)

    def _cells(self) -> list[int]:
        """Each node's cell. A cell holds one composite, one video and one number or boolean."""
        layers = ["number" if node.kind == "boolean" else node.kind for node in self.nodes]
        return [layers[:index].count(layer) for index, layer in enumerate(layers)]

    def element(self, name: str, description: str) -> Element:
        """The whole microcontroller, as the game saves it."""
        width, length = self.size()
        places = self._layout()
        bridges = [node.bridge for node in self.nodes]
        objects = {block: _object(block, *place) for block, place in places.items()}

        def components(tag: str, blocks: list[Block]) -> Element:
            typed = ((_nonzero(type=int(block.type)), objects[block]) for block in blocks)
            return Element(tag, {}, [Element("c", type, [body]) for type, body in typed])

        def states(tag: str, blocks: list[Block]) -> Element:
            copies = [objects[block]._replace(name=f"c{at}") for at, block in enumerate(blocks)]
            return Element(tag, {}, copies)

        group = [
            Element("data", {}, [Element("inputs", {}, []), Element("outputs", {}, [])]),
            components("components", self.blocks),
            components("components_bridge", bridges),
            Element("groups", {}, []),
            states("component_states", self.blocks),
            states("component_bridge_states", bridges),
            Element("group_states", {}, []),
        ]
        nodes = [
            _node(number, node, *divmod(cell, length))
            for number, (node, cell) in enumerate(zip(self.nodes, self._cells(), strict=True), 1)
        ]
        header = {
            "name": name,
            "description": description,
            "width": str(width),
            "length": str(length),
            "id_counter": str(len(objects)),
            "id_counter_node": str(len(nodes)),
        }
        return Element(
            "microprocessor", header, [Element("nodes", {}, nodes), Element("group", {}, group)]
        )

    def _layout(self) -> dict[Block, tuple[float, float]]:
        """Each block's lower left corner: one column left of the first block that it feeds."""
        everything = sorted([*self.blocks, *(n.bridge for n in self.nodes)], key=lambda b: b.id)
        columns: dict[int, int] = {}  # by id
        for block in reversed(everything):
            for port in block.inputs.values():
                left = columns.setdefault(block.id, 0) - 1
                columns[port.block] = min(left, columns.get(port.block, left))
        leftmost = min(columns.values(), default=0)
        columns.update((node.bridge.id, leftmost) for node in self.nodes if node.is_input)

        places = {}
        floors: dict[int, float] = {}
        for block in everything:
            column = columns.get(block.id, leftmost - 1)  # property blocks have no wires
            floors[column] = floors.get(column, _STEP) - (block.pins + 2) * _STEP
            places[block] = (column - leftmost // 2) * _COLUMN, floors[column]
        return places


def _nonzero(**numbers: float) -> dict[str, str]:
    return {name: f"{number:g}" for name, number in numbers.items() if number}


def _position(name: str, **coordinates: float) -> Iterator[Element]:
    if kept := _nonzero(**coordinates):
        yield Element(name, kept, [])


def _object(block: Block, x: float, y: float) -> Element:
    wires = (
        Element(pin, _nonzero(component_id=port.block, node_index=port.output), [])
        for pin, port in block.inputs.items()
    )
    passing = (Element(pin, {"disabled": "true"}, []) for pin in sorted(block.disabled))
    return block.body._replace(
        children=[*_position("pos", x=x, y=y), *wires, *passing, *block.settings]
    )


def _node(number: int, node: Node, x: int, z: int) -> Element:
    attributes = {"label": node.label, **_nonzero(mode=node.is_input, type=NODE_TYPES[node.kind])}
    if node.description:
        attributes["description"] = node.description
    body = Element("node", attributes, [*_position("position", x=x, z=z)])
    return Element("n", {"id": str(number), "component_id": str(node.bridge.id)}, [body])
