"""Many copies of one microcontroller, stepped together. Each value is an array over the copies."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from stormgen.base.game import CHANNELS, Composite
from stormgen.base.wiring import Slot
from stormgen.circuit.flow import EVERY_SLOT, Flow
from stormgen.circuit.live import script_of
from stormgen.circuit.machine import Machine
from stormgen.circuit.maths import LIBRARY, Maths, Step, Value
from stormgen.circuit.model import Block, Circuit
from stormgen.sandbox import SandboxBatch
from stormgen.saves.format import PropertyValue

_NUMPY_NAMES = {"asin": "arcsin", "acos": "arccos", "atan": "arctan", "atan2": "arctan2"}
_BITS = np.arange(CHANNELS, dtype=np.uint32)[:, None]


def _where(condition: Value, yes: Value, no: Value) -> Value:
    """A value that is the same in all copies may be a plain number or boolean, which is quicker."""
    if yes is no or not isinstance(condition, np.ndarray):
        return yes if yes is no or condition else no
    if isinstance(yes, Composite):
        choose = partial(_where, condition)
        return Composite(*(tuple(map(choose, *sides)) for sides in zip(yes, no, strict=True)))
    return np.where(condition, yes, no)


ARRAY_MATHS = Maths(
    np.float32,
    _where,
    lambda first, second: _where(second < first, second, first),
    lambda first, second: _where(second > first, second, first),
    lambda whole: np.unique(whole).astype(int).tolist(),
    lambda number: np.float32(number).view(np.uint32),
    lambda bits: np.uint32(bits).view(np.float32),
    {
        name: partial(
            getattr(np, _NUMPY_NAMES.get(name, name.replace("pow", "power"))), dtype=float
        )
        for name in LIBRARY
    },
)


class CircuitBatch(Machine):
    """A copy for each of the `seeds`, with its own `properties` in place of the saved ones.

    `fed` are the channels that composite inputs will bring. Step it under `np.errstate`.
    """

    def __init__(
        self,
        circuit: Circuit,
        properties: Sequence[Mapping[str, PropertyValue]],
        seeds: Sequence[int],
        fed: frozenset[Slot] = EVERY_SLOT,
    ) -> None:
        self.active: bytes | None = None  # a byte for each copy: with 0 its scripts stand still
        self.sandboxes: list[SandboxBatch] = []
        self._circuit, self._seeds = circuit, seeds
        self._carried = Flow(circuit).carried(lambda script: EVERY_SLOT, fed)
        saved = dict(circuit.property_blocks().values())
        self._each = [saved | dict(own) for own in properties]
        super().__init__(circuit, ARRAY_MATHS, self._script_step)
        changed = {label for own in properties for label in own}
        numeric = (label for label in changed if not isinstance(saved[label], str))
        self.set_properties({k: np.array([each[k] for each in self._each]) for k in numeric})

    def _script_step(self, block: Block) -> Step:
        """Only the channels that can be other than 0 are handed to Lua."""
        slots = sorted(self._carried(block.inputs.get("in1")))
        numbers, booleans = ([at for of, at in slots if of == k] for k in ("number", "boolean"))
        count, seeds = len(self._seeds), [seed + len(self.sandboxes) for seed in self._seeds]
        source = script_of(self._circuit, block)
        sandbox = SandboxBatch(source, count, self._each, inputs=numbers, seed=seeds)
        self.sandboxes.append(sandbox)
        rows = np.zeros((count, len(numbers)), np.float32)

        def step(signal: Composite, video: None) -> Composite:
            masks: Any = np.zeros(count, np.uint32)
            for column, channel in enumerate(numbers):
                rows[:, column] = signal.numbers[channel - 1]
            for channel in booleans:
                masks |= np.uint32(signal.booleans[channel - 1]) << np.uint32(channel - 1)
            written, flags = sandbox.tick(rows.tobytes(), masks.tobytes(), self.active)
            channels: Any = np.frombuffer(written, np.float32).reshape(count, CHANNELS).T
            switches: Any = np.frombuffer(flags, np.uint32) >> _BITS & 1 == 1
            return Composite(tuple(channels), tuple(switches))

        return step
