"""Running an export, as read back from its bytes, beside the script that it was made from."""

from collections.abc import Iterator
from contextlib import suppress
from random import Random
from typing import Any

from stormgen.base.connections import PidBlock
from stormgen.base.errors import Place, StormgenError, counted
from stormgen.base.game import CHANNELS, Composite, float32
from stormgen.base.wiring import Slot, Wiring, value_at
from stormgen.circuit.assemble import Assembly, input_connectors, output_connectors
from stormgen.circuit.blocks.stateful import Pid
from stormgen.circuit.live import LiveCircuit
from stormgen.circuit.maths import scalar_maths
from stormgen.circuit.model import Circuit, Node
from stormgen.monitor.screens import DEFAULT_SCREEN
from stormgen.sandbox import Sandbox
from stormgen.saves.format import LUA

_TICKS = 40
# A real script may answer made-up inputs with nothing but zeros, which any wiring would deliver.
_RESTLESS = f"""function onTick() for i = 1, {CHANNELS} do
output.setNumber(i, math.random()) output.setBool(i, math.random() < 0.5) end end"""


def require_agreement(written: Circuit, text: str, wiring: Wiring, assembly: Assembly) -> None:
    """Raise unless `written` does what the script `text` does, at the delays of `assembly`."""
    (lua,) = (block for block in written.blocks if block.type == LUA)
    difference = next(_Comparison(written, text, wiring, assembly).differences(), None)
    lua.attributes["script"] = _RESTLESS
    difference = difference or next(
        _Comparison(written, _RESTLESS, wiring, assembly).differences(), None
    )
    if difference:
        raise StormgenError(
            f"the export differs from its script, so it was not written: {difference}",
            Place(written.file),
            "this is a bug in stormgen. Until it is fixed, wire the script by hand in the game",
        )


def _differ(one: float, other: float) -> bool:
    return one != other and (one == one or other == other)


def _random(chance: Random, kind: str) -> Any:
    if kind == "composite":
        sides = ([_random(chance, of) for _ in range(CHANNELS)] for of in ("number", "boolean"))
        return Composite(*map(tuple, sides))
    return chance.random() < 0.5 if kind == "boolean" else float32(chance.uniform(-100, 100))


class _Comparison:
    """Some ticks on inputs that all change every tick. The script alone gets what its block got."""

    def __init__(self, written: Circuit, text: str, wiring: Wiring, assembly: Assembly) -> None:
        self._wiring, self._assembly = wiring, assembly
        self._inputs, self._outputs = (written.labelled(inputs=side) for side in (True, False))
        self._on_nodes: dict[Node, list[Any]] = {node: [] for node in written.nodes}  # by tick
        self._seen: list[Composite] = []  # by the Lua block
        self._answers: list[Composite] = []  # of the script alone
        self._live = live = LiveCircuit(written)
        self._alone = alone = Sandbox("", {each.label: each.default for each in wiring.properties})
        (lua,) = live.sandboxes
        chance = Random(0)
        # A script that stops on such inputs must stop in both.
        with suppress(StormgenError):
            live.start()
        with suppress(StormgenError):
            alone.load(text)
        for _ in range(_TICKS):
            for node in self._inputs.values():
                live.feed(node, None if node.kind == "video" else _random(chance, node.kind))
            self._seen.append(live.value(lua.inputs.get("in1"), "composite"))
            with suppress(StormgenError):
                live.tick()
            with suppress(StormgenError):
                alone.tick(*self._seen[-1])
            self._answers.append(alone.outputs)
            for node, values in self._on_nodes.items():
                values.append(live.at(node))

    def differences(self) -> Iterator[str]:
        yield from self._of_inputs()
        yield from self._of_outputs()
        for label, node in self._outputs.items():
            with suppress(StormgenError):
                drawn = node.kind == "video" and repr(self._live.draw(node, *DEFAULT_SCREEN))
                if drawn and drawn != repr(self._alone.draw(*DEFAULT_SCREEN)):
                    yield f"'{label}' shows another picture"

    def _of_inputs(self) -> Iterator[str]:
        """From the tick on which the constants, which start at 0, have surely come."""
        delay = self._assembly.script_delay
        due: list[tuple[str, Slot, list[Any]]] = []
        connectors = input_connectors(self._wiring)
        for connector, node in zip(connectors, self._inputs.values(), strict=False):
            for signal, channel, on_node in connector.channels():
                sent = [value_at(each, (signal.kind, on_node)) for each in self._on_nodes[node]]
                due.append((signal.name, (signal.kind, channel), sent))
        for signal in self._wiring.inputs:
            if signal.value is not None:
                held = [float32(signal.value)] * _TICKS
                due += ((signal.name, (signal.kind, channel), held) for channel in signal.channels)
        for label, node in self._inputs.items():
            is_whole = node.kind == "composite" and not self._wiring.inputs
            if is_whole and self._seen != self._on_nodes[node]:
                yield f"'{label}' does not reach the script"
        for name, slot, sent in due:
            for tick in range(delay + 1, _TICKS):
                if _differ(found := value_at(self._seen[tick], slot), sent[tick - delay]):
                    yield f"the input {name} reaches it as {found}, not {sent[tick - delay]}"

    def _of_outputs(self) -> Iterator[str]:
        driven = {block.drives: self._through_pid(block) for block in self._wiring.pid_blocks}
        connectors = iter(output_connectors(self._wiring))
        for label, node in self._outputs.items():
            due: dict[Slot, list[Any]] = {}
            if connector := next(connectors, None):
                for signal, channel, on_node in connector.channels():
                    answers = [value_at(each, (signal.kind, channel)) for each in self._answers]
                    due[signal.kind, on_node] = driven.get(signal, answers)
            elif node.kind == "composite":
                slots = ((k, at) for k in ("number", "boolean") for at in range(1, CHANNELS + 1))
                due = {slot: [value_at(each, slot) for each in self._answers] for slot in slots}
            delay = self._assembly.delays[label]
            later = self._on_nodes[node][delay - self._assembly.script_delay - 1 :]
            for slot, values in due.items():
                for value, arrived in zip(values, later, strict=False):
                    if _differ(found := value_at(arrived, slot), value):
                        yield f"'{label}' gives {found} after {counted(delay, 'tick')}, not {value}"

    def _through_pid(self, block: PidBlock) -> list[float]:
        """The block is switched on a tick before the script's first answer reaches it."""
        channels = {signal.name: signal.channel - 1 for signal in self._wiring.outputs}
        pid, (kp, ki, kd) = Pid(scalar_maths()), map(float32, (block.kp, block.ki, block.kd))
        setpoint, process = channels[block.setpoint], channels[block.process]
        return [
            pid.advance(numbers[setpoint], numbers[process], kp, ki, kd, True)
            for numbers, _ in (Composite(), *self._answers)
        ][1:]
