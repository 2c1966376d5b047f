"""The faults of a microcontroller's blocks, and what its wiring means for each of its scripts."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from stormgen.base.errors import Place, StormgenError
from stormgen.base.game import TICKS_PER_SECOND, Composite
from stormgen.base.wiring import Arrival, Slot, Surroundings
from stormgen.circuit.blocks import TYPES, expression_fault, title
from stormgen.circuit.expression import NUMERIC
from stormgen.circuit.flow import EVERY_SLOT, Flow, slot_read
from stormgen.circuit.live import LiveCircuit, script_of
from stormgen.circuit.model import Circuit
from stormgen.lint.channels import UNWRITTEN_HINT, never_written, slots_it_may_write
from stormgen.lint.finding import Finding
from stormgen.monitor.screens import DEFAULT_SCREEN
from stormgen.saves.format import LUA

_REST = 30 * TICKS_PER_SECOND  # ticks
_MOST_BLOCK_TICKS, _MOST_STEPS = 600_000, 5_000_000  # a large or slow one gets a shorter rest
_DRAWN_TICKS = 4  # the first ones, in which a script may set itself up
_AXIS = re.compile(r"(?i)\(.*\)|(?<![a-z])([xyz]|east|north|up)(?![a-z])")


class CircuitLint:
    """The questions that `check` has for one microcontroller."""

    def __init__(self, circuit: Circuit) -> None:
        self._circuit = circuit
        self._flow = Flow(circuit)
        self._scripts = {block.id: block for block in circuit.blocks if block.type == LUA}
        self._labels = {node.bridge.id: k for k, node in circuit.labelled(inputs=True).items()}
        self._carried = self._flow.carried(lambda b: slots_it_may_write(script_of(circuit, b).text))

    def findings(self) -> Iterator[Finding]:
        """Those of the blocks other than Lua. One whose output goes nowhere does no harm."""
        circuit = self._circuit
        takers = (*circuit.blocks, *(node.bridge for node in circuit.nodes))
        used = {port.block for block in takers for port in block.inputs.values()}
        for block in circuit.blocks:
            place = Place(circuit.origin(block))
            is_used, is_typed = block.id in used, bool(block.attributes.get("e", "").strip())
            if (is_used or is_typed) and (fault := expression_fault(block)):
                hint = "correct it in the game; until then the block gives only 0, or off"
                finding = Finding("invalid-expression", "error", fault, place, hint)
                is_sure = is_used and is_typed and TYPES[block.type].language is NUMERIC
                yield finding if is_sure else finding.as_warning()
            slot = slot_read(block)
            if slot and is_used and slot not in self._carried(block.inputs.get("in1")):
                message = f"{title(block)} reads {never_written(slot)}"
                yield Finding("unwritten-channel", "warning", message, place, UNWRITTEN_HINT)

    def surroundings(self, id: int) -> Surroundings:
        """Those of the Lua block with this id."""
        port, seen = self._scripts[id].inputs.get("in1"), self._seen_at_rest[id]
        written = self._carried(port)
        fixed, arrivals = [*(EVERY_SLOT - written)], {}
        for slot in sorted(written):
            sources, is_plain = self._flow.cone(port, slot)
            if is_plain and not sources:
                fixed.append(slot)
            elif is_plain and len(sources) == 1:
                ((source, ticks),) = sources.items()
                label = self._labels.get(source.block)
                name = f"'{label}'" if label else f"block {source.block}"
                if source.slot:
                    arrivals[slot] = Arrival(
                        f"{name} {' '.join(map(str, source.slot))}", name, ticks
                    )
                else:
                    arrivals[slot] = Arrival(name, " ".join(_AXIS.sub("*", name).split()), ticks)
        settled = _changes(Composite(), seen[-1])
        moves = [_changes(seen[-1], each) for each in seen]
        while moves and not moves[-1]:
            moves.pop()
        filled = self._flow.depths[id]
        return Surroundings(
            settled, moves[:filled], moves[filled:], sorted(fixed), sorted(written), arrivals
        )

    @cached_property
    def _seen_at_rest(self) -> dict[int, list[Composite]]:
        """Each Lua block's inputs on each tick, while nothing is connected to the nodes."""
        circuit, live = self._circuit, LiveCircuit(self._circuit)
        seen: dict[int, list[Composite]] = {id: [] for id in self._scripts}
        monitors = [node for node in circuit.nodes if node.kind == "video" and not node.is_input]
        with suppress(StormgenError):  # each script's own lint finds its faults
            live.start()
        for tick in range(min(_REST, _MOST_BLOCK_TICKS // len(circuit.blocks))):
            for id, block in self._scripts.items():
                seen[id].append(live.value(block.inputs.get("in1"), "composite"))
            with suppress(StormgenError):
                live.tick()
                for node in monitors if tick < _DRAWN_TICKS else ():
                    live.draw(node, *DEFAULT_SCREEN, record=False)
            steps = sum(each.steps for each in live.sandboxes.values() if not each.error)
            if steps > _MOST_STEPS and tick > max(map(self._flow.depths.__getitem__, seen)):
                break
        return seen


def _changes(old: Composite, new: Composite) -> dict[Slot, float]:
    """The channels of `new` that differ."""
    if old is new or old == new:
        return {}
    return {
        (kind, channel): float(value)
        for kind, before, after in zip(("number", "boolean"), old, new, strict=True)
        for channel, value in enumerate(after, 1)
        if value != before[channel - 1]
    }
