"""What the wiring alone says of a circuit: where values come from, and how long they take."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

from stormgen.base.game import CHANNELS
from stormgen.base.wiring import Slot
from stormgen.circuit.blocks import TYPES, input_pins
from stormgen.circuit.blocks.composite import base_pin, channel_of, is_write, span_of
from stormgen.circuit.model import Block, Circuit, Port
from stormgen.saves.format import COMPOSITE_SWITCH, LUA, READ, TO_BITS

_KIND_READ = {type: kind for kind, type in READ.items()}


def slots_of(*kinds: str) -> frozenset[Slot]:
    return frozenset((kind, channel) for kind in kinds for channel in range(1, CHANNELS + 1))


EVERY_SLOT, _BITS = slots_of(*READ), slots_of("boolean")


class Wire(NamedTuple):
    """One value: a block's output, or one channel of it if that is a composite."""

    block: int
    slot: Slot | None = None


class Cone(NamedTuple):
    """What a value is worked out from, back to the input nodes and the Lua blocks."""

    sources: dict[Wire, int]  # each with the ticks that it takes by the shortest way
    is_plain: bool  # no block on the way has a state, and all ways from a source are as long


def slot_read(block: Block) -> Slot | None:
    """The channel that a read block is set to. None for any other block, or a variable one."""
    channel = block.type in _KIND_READ and channel_of(block)
    return (_KIND_READ[block.type], channel) if channel else None


def slots_written(write: Block) -> dict[Slot, list[str]]:
    """The pins that may set each channel of a write block."""
    kind, first, pins = span_of(write)
    if first:
        return {(kind, first + at): [pin] for at, pin in pins.items()}
    return {slot: [*pins.values(), "inoff"] for slot in slots_of(kind)}


class Flow:
    """Answers questions about one circuit's wiring."""

    def __init__(self, circuit: Circuit) -> None:
        self._blocks = {block.id: block for block in circuit.blocks}
        self._writes = {block: slots_written(block) for block in circuit.blocks if is_write(block)}
        self._cones: dict[Wire, Cone] = {}

    def _through(self, block: Block, slot: Slot) -> list[str]:
        """The inputs by which a channel can come unchanged to this block's output."""
        if block.type == COMPOSITE_SWITCH:
            return ["in1", "in2"]
        if block in self._writes and len(self._writes[block].get(slot, ())) != 1:
            return [base_pin(block)]
        return []

    def carried(
        self, by_script: Callable[[Block], frozenset[Slot]], by_node: frozenset[Slot] = EVERY_SLOT
    ) -> Callable[[Port | None], frozenset[Slot]]:
        """A function from a composite output to the channels that can ever be other than 0.

        The arguments give those that a Lua block writes, and those that an input node brings.
        """
        found: dict[int, set[Slot]] = {id: set() for id in self._blocks}
        takers: dict[int, list[tuple[Block, str]]] = {}
        news: list[tuple[int, frozenset[Slot]]] = []
        for block in self._blocks.values():
            for pin, port in block.inputs.items():
                if port.block not in found and port.block not in takers:
                    news.append((port.block, by_node))
                takers.setdefault(port.block, []).append((block, pin))
            if block in self._writes:
                wired = block.inputs.keys()
                own = {slot for slot, pins in self._writes[block].items() if wired & {*pins}}
                news.append((block.id, frozenset(own)))
            elif block.type in (LUA, TO_BITS):
                news.append((block.id, by_script(block) if block.type == LUA else _BITS))
        for id, slots in news:
            if added := slots - found.setdefault(id, set()):
                found[id] |= added
                for block, pin in takers.get(id, ()):
                    passed = (slot for slot in added if pin in self._through(block, slot))
                    news.append((block.id, frozenset(passed)))
        return lambda port: frozenset(found.get(port.block, by_node) if port else ())

    def cone(self, port: Port | None, slot: Slot | None = None) -> Cone:
        """That of what a port gives, or of one channel of it."""
        if not port:
            return Cone({}, True)
        start = Wire(port.block, slot)
        if start not in self._cones:
            self._cones[start] = self._search(start)
        return self._cones[start]

    def _search(self, start: Wire) -> Cone:
        ages, queue = {start: 0}, deque([start])
        sources, is_plain = {}, True
        while queue:
            wire = queue.popleft()
            block = self._blocks.get(wire.block)
            if not block or block.type == LUA:
                sources[wire] = ages[wire]
                continue
            is_plain &= not TYPES[block.type].has_state
            for feeder in self._feeders(block, wire.slot):
                if feeder not in ages:
                    ages[feeder] = ages[wire] + 1
                    queue.append(feeder)
                is_constant = feeder.block in self._blocks and not self._blocks[feeder.block].inputs
                is_plain &= is_constant or ages[feeder] == ages[wire] + 1
        return Cone(sources, is_plain)

    def _feeders(self, block: Block, slot: Slot | None) -> Iterator[Wire]:
        """The values that one value of a block's output is made from, a tick earlier."""
        if not slot or block.type == TO_BITS:
            whole = [*block.inputs]
        else:
            whole = self._writes[block].get(slot, []) if block in self._writes else ["in3"]
            passing = (block.inputs.get(pin) for pin in self._through(block, slot))
            yield from (Wire(port.block, slot) for port in passing if port)
        for pin in whole:
            if not (port := block.inputs.get(pin)):
                continue
            if block in self._writes or input_pins(block)[pin] != "composite":
                yield Wire(port.block)
            elif read := slot_read(block):
                yield Wire(port.block, read)
            else:
                kind = _KIND_READ.get(block.type, "boolean")
                yield from (Wire(port.block, each) for each in sorted(slots_of(kind)))

    @cached_property
    def depths(self) -> dict[int, int]:
        """By block, the ticks until all that feeds it has reached it. A loop counts once."""
        depths: dict[int, int] = {}
        entered = set()
        stack = [*self._blocks]
        while stack:
            block = self._blocks[stack[-1]]
            feeders = [port.block for port in block.inputs.values() if port.block in self._blocks]
            if block.id not in entered:
                entered.add(block.id)
                stack += (id for id in feeders if id not in entered)
            else:
                deepest = max((depths[id] + 1 for id in feeders if id in depths), default=0)
                depths.setdefault(stack.pop(), deepest)
        return depths
