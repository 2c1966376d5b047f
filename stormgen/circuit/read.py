"""From a saved file to its circuits. What is read here is whole: the machine checks nothing."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from stormgen.base.errors import Place, StormgenError
from stormgen.base.files import shown
from stormgen.circuit.blocks import TYPES, input_pins, output_kinds, title
from stormgen.circuit.maths import scalar_maths
from stormgen.circuit.model import Block, Circuit, Node, Port
from stormgen.saves.format import BRIDGE_TYPES, LUA
from stormgen.saves.markup import Element, element_at
from stormgen.saves.scripts import Microcontroller, SavedFile, printable, read_saved

# Limits for one microcontroller. The largest that players have saved has about 300 blocks.
MOST_BLOCKS = 10_000
_MOST_LUA_BLOCKS = 500
_MOST_EXPRESSION_TEXT = 500_000  # characters, in all of its expressions
_MOST_BYTES = 20_000_000

_LIST_LIMIT = 60  # microcontrollers shown in an error
_SAVE_AGAIN = "save it again from the game, or take a copy from the game's data/backups"
_BRIDGES = {
    str(type + is_output): (kind, not is_output)
    for kind, type in BRIDGE_TYPES.items()
    for is_output in (False, True)
}


def load_circuit(file: str | os.PathLike[str], selector: str | int | None = None) -> Circuit:
    """A saved microcontroller, or the one of a vehicle that a number, NAME or NAME@X,Y,Z names."""
    saved = read_saved(file)
    return circuit_of(saved, _choose(saved, None if selector is None else str(selector)))


def distinct(controllers: list[Microcontroller]) -> list[Microcontroller]:
    """The first of each set of identical copies."""
    firsts: dict[bytes, Microcontroller] = {}
    for controller in controllers:
        firsts.setdefault(controller.content, controller)
    return [*firsts.values()]


def _choose(saved: SavedFile, selector: str | None) -> Microcontroller:
    place, everyone = Place(shown(saved.path)), saved.controllers
    if not everyone:
        raise StormgenError("this vehicle has no microcontroller", place, "choose another file")
    found = everyone
    if selector is not None:
        wanted = selector.strip().casefold()
        found = [each for number, each in enumerate(everyone, 1) if str(number) == wanted] or [
            each
            for each in everyone
            if wanted in (each.name.strip().casefold(), _placed_name(each).strip().casefold())
        ]
    if len(found := distinct(found)) == 1:
        return found[0]
    if selector is None:
        problem = f"this file has {len(found)} different microcontrollers"
    else:
        problem = f"'{selector}' names {len(found) or 'none'} of this file's microcontrollers"
    listed = (found or distinct(everyone))[: _LIST_LIMIT + 1]
    rows = [f"{everyone.index(each) + 1:>3}  {_placed_name(each)}" for each in listed]
    rows[_LIST_LIMIT:] = ["  ..."] * (len(rows) > _LIST_LIMIT)
    hint = "choose one with --controller NUMBER or --controller NAME"
    raise StormgenError("\n".join([f"{problem}:", *map(printable, rows)]), place, hint)


def _placed_name(controller: Microcontroller) -> str:
    return f"{controller.name}@{controller.position}"


def circuit_of(saved: SavedFile, controller: Microcontroller) -> Circuit:
    """Raises StormgenError, naming the block, for one that is damaged or of an unknown type."""
    circuit = Circuit(controller.name, shown(saved.path))
    _require_at_most(circuit, controller.end - controller.tag.start(), _MOST_BYTES, "bytes")
    root = element_at(controller.tag)
    parts, bridges = (root.find("group", tag, "c") for tag in ("components", "components_bridge"))
    _require_at_most(circuit, len(parts) + len(bridges), MOST_BLOCKS, "blocks")
    if any(groups.children for groups in root.find("group", "groups")):
        problem = "it holds a group of blocks, which stormgen cannot read"
        raise StormgenError(problem, Place(circuit.origin()), _SAVE_AGAIN)

    circuit.blocks = [_block(circuit, part) for part in parts]
    for block in circuit.blocks:
        if block.type not in TYPES:
            raise StormgenError(
                f"block {block.id} has the unknown type {block.type[:20]!r}",
                Place(circuit.origin(block)),
                "if a newer game made it, update stormgen; if not, " + _SAVE_AGAIN,
            )
    scripts = sum(block.type == LUA for block in circuit.blocks)
    _require_at_most(circuit, scripts, _MOST_LUA_BLOCKS, "Lua blocks")
    text = sum(len(block.attributes.get("e", "")) for block in circuit.blocks)
    _require_at_most(circuit, text, _MOST_EXPRESSION_TEXT, "characters of expressions")
    circuit.nodes = [*_nodes(circuit, root, [_block(circuit, bridge) for bridge in bridges])]
    _require_whole(circuit)
    return circuit


def _require_at_most(circuit: Circuit, count: int, most: int, things: str) -> None:
    if count > most:
        problem = f"this microcontroller has {count:,} {things}, over the limit of {most:,}"
        raise StormgenError(problem, Place(circuit.origin()), "split it into several")


@contextmanager
def _reading(circuit: Circuit, what: str, block: Block | None = None) -> Iterator[None]:
    """Turn a ValueError into an error that names what was being read."""
    try:
        yield
    except ValueError as error:
        message = printable(f"{what} is damaged: {error}")
        raise StormgenError(message, Place(circuit.origin(block)), _SAVE_AGAIN) from None


def _whole(element: Element, attribute: str) -> int:
    text = element.attributes.get(attribute, "0")
    if not (text.isascii() and text.isdecimal() and len(text) <= 10):
        raise ValueError(f"its '{attribute}' is {text[:20]!r}, which is not a whole number")
    return int(text)


def _block(circuit: Circuit, part: Element) -> Block:
    """With its settings and wires. The values that the game cached in a running one are left."""
    type = part.attributes.get("type", "0")
    with _reading(circuit, f"a block of type {type[:20]}"):
        if len(bodies := part.find("object")) != 1:
            raise ValueError(f"it has {len(bodies)} <object> elements")
        block = Block(_whole(bodies[0], "id"), type, attributes=dict(bodies[0].attributes))
    block.attributes.pop("id", None)
    with _reading(circuit, f"block {block.id}", block):
        for child in bodies[0].children:
            if child.attributes.get("disabled") == "true":
                block.disabled |= {child.name}
            elif source := _whole(child, "component_id"):
                block.inputs[child.name] = Port(source, output=_whole(child, "node_index"))
            elif child.name == "items" or {"text", "value"} & child.attributes.keys():
                _require_number(child)
                block.settings.append(child)
    return block


def _require_number(setting: Element) -> None:
    try:
        float(value := setting.attributes.get("value", "0"))
    except ValueError:
        problem = f"its setting '{setting.name[:20]}' is {value[:20]!r}, which is not a number"
        raise ValueError(problem) from None


def _nodes(circuit: Circuit, root: Element, bridges: list[Block]) -> Iterator[Node]:
    """In the order of the file's list. A bridge that is not listed has no label."""
    unlisted = {bridge.id: bridge for bridge in bridges}
    listed = []
    for entry in root.find("nodes", "n"):
        texts = next((node.attributes for node in entry.find("node")), {})
        with _reading(circuit, f"the node '{texts.get('label', '')[:60]}'"):
            if (id := _whole(entry, "component_id")) not in unlisted:
                raise ValueError(f"it stands for block {id}, which is not there")
        listed.append((unlisted.pop(id), texts))
    for bridge, texts in (*listed, *((bridge, {}) for bridge in unlisted.values())):
        with _reading(circuit, f"the node of block {bridge.id}", bridge):
            if bridge.type not in _BRIDGES:
                raise ValueError(f"it has the unknown type {bridge.type[:20]!r}")
        kind, is_input = _BRIDGES[bridge.type]
        yield Node(texts.get("label", ""), kind, is_input, texts.get("description", ""), bridge)


def _require_whole(circuit: Circuit) -> None:
    """Try every block's settings, and follow every wire. One on a pin not in use is dropped."""
    outputs: dict[int, list[str]] = {}
    sides = [(block, output_kinds(block)) for block in circuit.blocks]
    for block, kinds in sides + [(n.bridge, [n.kind] * n.is_input) for n in circuit.nodes]:
        with _reading(circuit, f"block {block.id}", block):
            if outputs.setdefault(block.id, kinds) is not kinds:
                raise ValueError("another block has the same id")

    def follow(block: Block, pins: dict[str, str]) -> None:
        block.inputs = {pin: port for pin, port in block.inputs.items() if pin in pins}
        for pin, port in block.inputs.items():
            if port.block not in outputs:
                raise ValueError(f"its {pin} is wired to block {port.block}, which is not there")
            if outputs[port.block][port.output : port.output + 1] != [pins[pin]]:
                wire = f"output {port.output + 1} of block {port.block}"
                raise ValueError(f"its {pin} is wired to {wire}, which is no {pins[pin]}")

    maths = scalar_maths()
    for block in circuit.blocks:
        with _reading(circuit, title(block), block):
            follow(block, input_pins(block))
            if (type := TYPES[block.type]).rule and not type.language:
                type.rule(block, maths)
    for node in circuit.nodes:
        with _reading(circuit, f"the node '{node.label[:60]}'", node.bridge):
            follow(node.bridge, {} if node.is_input else {"in1": node.kind})
