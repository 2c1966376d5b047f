"""One microcontroller at work, with each of its Lua blocks in a sandbox."""

from collections.abc import Mapping

from stormgen.base.errors import StormgenError
from stormgen.base.game import Composite
from stormgen.base.source import Source
from stormgen.circuit.machine import Machine
from stormgen.circuit.maths import Step, scalar_maths
from stormgen.circuit.model import Block, Circuit, Node
from stormgen.sandbox import Call, RunawayError, Sandbox, ScriptError
from stormgen.saves.format import LUA, PropertyValue

_FIRST_COLOUR = Call("screen.setColor", (255, 255, 255))  # that each onDraw starts with


def script_of(circuit: Circuit, block: Block) -> Source:
    """A Lua block's script, placed as in Boat.xml[Radar#12]:3."""
    text = block.attributes.get("script", "").encode().replace(b"\r", b"\n")
    return Source.of(text, circuit.origin(block))


class LiveCircuit(Machine):
    """`start` runs the scripts' top levels, and must come before the first tick.

    A script's fault is raised once, after the other blocks have had their turn. As in the game,
    that script then stands still and the rest goes on. With `watch`, the sandboxes keep `used`.
    """

    def __init__(
        self,
        circuit: Circuit,
        properties: Mapping[str, PropertyValue] = {},
        seed: int = 0,
        *,
        watch: bool = False,
    ) -> None:
        self.ticks = 0
        self._faults: list[StormgenError] = []  # that are yet to be raised
        self._circuit = circuit
        values = dict(circuit.property_blocks().values()) | dict(properties)
        # Each starts empty, so that it is still there after a fault at its script's top level.
        self.sandboxes = {
            block: Sandbox("", values, seed + number, watch=watch)
            for number, block in enumerate(b for b in circuit.blocks if b.type == LUA)
        }
        super().__init__(circuit, scalar_maths(), self._script_step)
        self.set_properties(properties)

    def _script_step(self, block: Block) -> Step:
        sandbox = self.sandboxes[block]

        def step(inputs: Composite, video: None) -> Composite:
            if self._faults and self._has_runaway():
                return sandbox.outputs
            try:
                return sandbox.tick(*inputs)
            except ScriptError as fault:
                self._faults.append(fault)
                return sandbox.outputs

        return step

    def start(self) -> None:
        for block, sandbox in self.sandboxes.items():
            try:
                sandbox.load(script_of(self._circuit, block))
            except StormgenError as fault:
                self._faults.append(fault)
            if self._has_runaway():
                break
        self._raise_fault()

    def tick(self) -> None:
        self.ticks += 1
        super().tick()
        self._raise_fault()

    def set_properties(self, values: Mapping[str, PropertyValue]) -> None:
        super().set_properties(values)
        for sandbox in self.sandboxes.values():
            for label, value in values.items():
                sandbox.set_property(label, value)

    def draw(self, node: Node, width: int, height: int, *, record: bool = True) -> list[Call]:
        """Run `onDraw` along the wire to a video output, for a monitor of that many pixels."""
        calls: list[Call] = []
        for block in self.painters(node):
            calls += [_FIRST_COLOUR] if calls else []
            try:
                calls += self.sandboxes[block].draw(width, height, record=record)
            except ScriptError as fault:
                self._faults.append(fault)
                break
        self._raise_fault()
        return calls

    def _has_runaway(self) -> bool:
        """Finding an endless loop takes a second, so it is raised before another script runs."""
        return any(isinstance(fault, RunawayError) for fault in self._faults)

    def _raise_fault(self) -> None:
        if faults := self._faults:
            self._faults = []
            raise faults[0]
