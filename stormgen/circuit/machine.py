"""Running a circuit tick by tick, as the game does."""

from collections.abc import Callable, Mapping
from functools import partial

from stormgen.base.game import Composite
from stormgen.circuit.blocks import TYPES, input_pins, output_kinds
from stormgen.circuit.maths import Maths, Step, Value, getter
from stormgen.circuit.model import Block, Circuit, Node, Port
from stormgen.saves.format import LUA, TOGGLE, VIDEO_SWITCH

# What an unwired input reads, and what every output is before the first tick.
AT_REST: dict[str, Value] = {
    "boolean": False,
    "number": 0.0,
    "composite": Composite(),
    "video": None,
    "audio": None,
}
_REST_SLOTS = {kind: slot for slot, kind in enumerate(AT_REST)}


class Machine:
    """In each tick, every block works from what the others gave in the tick before.

    So each takes one tick, their order does not matter, and loops are allowed. Nodes take none.
    `scripts` gives the step of each Lua block: from a composite, and no video, to a composite.
    """

    def __init__(
        self, circuit: Circuit, maths: Maths, scripts: Callable[[Block], Step] | None = None
    ) -> None:
        self._float32 = maths.float32
        self._blocks = {block.id: block for block in circuit.blocks}
        self._labels = circuit.property_blocks()
        self._properties: dict[Block, Value] = {}

        # All values are in one list: those at rest, the input nodes', then the blocks' outputs.
        sources = [(node.bridge, [node.kind]) for node in circuit.nodes if node.is_input]
        self._held = len(AT_REST) + len(sources)
        outputs = {block: output_kinds(block) for block in circuit.blocks}
        outputs |= {block: ["composite"] for block in circuit.blocks if block.type == LUA}
        singles, pairs = ([b for b in outputs if len(outputs[b]) == count] for count in (1, 2))
        self._values = [*AT_REST.values()]
        self._slots: dict[tuple[int, int], int] = {}
        for block, kinds in (*sources, *((block, outputs[block]) for block in singles + pairs)):
            for output, kind in enumerate(kinds):
                self._slots[block.id, output] = len(self._values)
                self._values.append(AT_REST[kind])

        def wired(block: Block) -> tuple[Step, Step]:
            if rule := TYPES[block.type].rule:
                step = rule(block, maths)
            elif block.type == LUA:
                assert scripts, "a circuit with Lua needs something to run it"
                step = scripts(block)
            else:
                self._set_property(block, self._labels[block][1])
                step = partial(self._properties.__getitem__, block)
            pins = input_pins(block).items()
            return step, getter([self._slot(block.inputs.get(pin), kind) for pin, kind in pins])

        self._singles, self._pairs = [*map(wired, singles)], [*map(wired, pairs)]

    def _slot(self, port: Port | None, kind: str) -> int:
        rest = _REST_SLOTS[kind]
        return self._slots.get((port.block, port.output), rest) if port else rest

    def tick(self) -> None:
        old = self._values
        new = old[: self._held]
        new += [step(*inputs(old)) for step, inputs in self._singles]
        for step, inputs in self._pairs:
            new += step(*inputs(old))
        self._values = new

    def feed(self, node: Node, value: Value) -> None:
        """Set an input node until it is set again. Numbers must be float32 already."""
        self._values[self._slots[node.bridge.id, 0]] = value

    def value(self, port: Port | None, kind: str) -> Value:
        """What a wire from this port carries now."""
        return self._values[self._slot(port, kind)]

    def at(self, node: Node) -> Value:
        """What is on a node now."""
        port = Port(node.bridge.id) if node.is_input else node.bridge.inputs.get("in1")
        return self.value(port, node.kind)

    def replace_values(self, change: Callable[[Value], Value]) -> None:
        """Change what every wire carries, as when some copies of a batch are dropped."""
        self._values = [*map(change, self._values)]

    def set_properties(self, values: Mapping[str, Value]) -> None:
        """Change what the property blocks with these labels give, from the next tick on."""
        for block, (label, _) in self._labels.items():
            if label in values and not isinstance(values[label], str):
                self._set_property(block, values[label])

    def _set_property(self, block: Block, value: Value) -> None:
        self._properties[block] = value != 0 if block.type == TOGGLE else self._float32(value)

    def painters(self, node: Node) -> list[Block]:
        """The Lua blocks that draw on a video output now, the lowest layer first."""
        passed: dict[Block, None] = {}
        port = node.bridge.inputs.get("in1")
        while port and (block := self._blocks.get(port.block)) and block not in passed:
            passed[block] = None
            is_on = block.type == VIDEO_SWITCH and self.value(port, "video")
            port = block.inputs.get("in1" if is_on else "in2")
        return [block for block in reversed(passed) if block.type == LUA]
