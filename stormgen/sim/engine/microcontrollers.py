"""A whole microcontroller for each shot, in place of a script alone."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from stormgen.base.connections import Signal
from stormgen.base.game import Composite
from stormgen.base.wiring import Slot, Wiring, value_at
from stormgen.circuit.batch import CircuitBatch
from stormgen.circuit.model import Circuit, Node
from stormgen.sandbox import RunawayError
from stormgen.sim.engine.controllers import Stopped
from stormgen.sim.engine.lockstep import Array


def _rows(signals: Sequence[Signal], nodes: dict[str, Node]) -> list[tuple[Node, Slot]]:
    """Where each row of an array of signals is: its node and, in a composite, its channel."""
    return [
        (nodes[signal.node], (signal.kind, signal.node_channel and signal.node_channel + offset))
        for signal in signals
        for offset in range(signal.count)
    ]


class Microcontrollers:
    """As `Instances`, with the signals on the nodes that their `node` and `node_channel` name."""

    def __init__(self, circuit: Circuit, wirings: Sequence[Wiring], seeds: Sequence[int]) -> None:
        self._in = _rows(wirings[0].inputs, circuit.labelled(inputs=True))
        self._out = _rows(wirings[0].outputs, circuit.labelled(inputs=False))
        self._count = len(wirings) * len(seeds)
        saved = dict(circuit.property_blocks().values())
        changed = [
            {
                p.label: p.default
                for p in wiring.properties
                if repr(p.default) != repr(saved[p.label])
            }
            for wiring in wirings
        ]
        properties = [each for each in changed for _ in seeds]
        fed = frozenset(slot for _, slot in self._in if slot[1])
        try:
            self._batch = CircuitBatch(circuit, properties, [*seeds] * len(wirings), fed)
        except RunawayError as error:
            raise Stopped(error, 0) from None

    def step(self, places: Array, running: Array, readings: Array) -> Array:
        """Tick the copies at `places` that are `running`, and give their outputs."""
        batch, active = self._batch, np.zeros(self._count, bool)
        inputs = np.zeros((len(self._in), self._count), np.float32)
        inputs[:, places], active[places] = readings, running
        composites: dict[Node, list[list[Any]]] = {}
        for (node, (kind, channel)), row in zip(self._in, inputs, strict=True):
            value = row != 0 if kind == "boolean" else row
            if channel:
                if node not in composites:
                    composites[node] = [*map(list, Composite())]
                composites[node][kind == "boolean"][channel - 1] = value
            else:
                batch.feed(node, value)
        for node, (numbers, booleans) in composites.items():
            batch.feed(node, Composite(tuple(numbers), tuple(booleans)))

        batch.active = active.tobytes()
        with suppress(RunawayError):  # it is among the errors too
            batch.tick()
        for sandbox in batch.sandboxes:
            for copy, error in sandbox.errors.items():
                raise Stopped(error, copy)
        outputs = np.empty((len(self._out), self._count), np.float32)
        for at, (node, slot) in enumerate(self._out):
            outputs[at] = value_at(batch.at(node), slot)
        return outputs.take(places, axis=1)
