"""What sits in the Lua block: a script in the sandbox, or a Python stand-in for one."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import groupby
from operator import itemgetter
from typing import Literal, NamedTuple

import numpy as np

from stormgen.base.game import CHANNELS, Composite
from stormgen.base.source import Source
from stormgen.base.wiring import Property
from stormgen.sandbox import RunawayError, SandboxBatch, ScriptError
from stormgen.sim.lockstep import Array

Step = Callable[[Composite], Composite]

# Lua, or a function that is called once for each shot and gives that shot's tick function.
Controller = Source | str | bytes | Callable[[], Step]


class Stopped(Exception):
    """The script of the shot at `place` in the arrays raised an error."""

    def __init__(self, error: ScriptError, place: int) -> None:
        self.error = error
        self.place = place


class Column(NamedTuple):
    """The channel that one row of an array of signals carries. Booleans are 0 or 1 there."""

    kind: Literal["number", "boolean"]
    channel: int


class _Layout:
    """Which rows are numbers and which are booleans, and their channels."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self.width = len(columns)
        is_number = np.array([column.kind == "number" for column in columns], bool)
        channels = np.array([column.channel for column in columns], np.uint32)
        self.numbers, self.booleans = np.flatnonzero(is_number), np.flatnonzero(~is_number)
        self.number_channels: list[int] = channels[is_number].tolist()
        self.bits = channels[~is_number] - 1


def composites(ticks: Array, columns: Sequence[Column]) -> list[Composite]:
    """An array with a row for each tick and the given columns, as composite signals."""
    layout = _Layout(columns)
    numbers, booleans = np.zeros((len(ticks), CHANNELS)), np.zeros((len(ticks), CHANNELS), bool)
    numbers[:, np.array(layout.number_channels, int) - 1] = ticks[:, layout.numbers]
    booleans[:, layout.bits] = ticks[:, layout.booleans]
    return list(map(Composite, map(tuple, numbers.tolist()), map(tuple, booleans.tolist())))


class _LuaPilots:
    def __init__(
        self,
        script: Source | str | bytes,
        property_sets: Sequence[Sequence[Property]],
        seeds: Sequence[int],
        inputs: Sequence[Column],
        outputs: Sequence[Column],
        first: int,
    ) -> None:
        """An instance for each seed with the first set of properties, then with the next."""
        values = [{each.label: each.default for each in chosen} for chosen in property_sets]
        self._first = first  # the place of its first instance
        self._in, self._out = _Layout(inputs), _Layout(outputs)
        try:
            self._fleet = SandboxBatch(
                script,
                len(values) * len(seeds),
                [each for each in values for _ in seeds],
                inputs=self._in.number_channels,
                outputs=self._out.number_channels,
                seed=[*seeds] * len(values),
            )
        except RunawayError as error:
            raise Stopped(error, first) from None

    def step(self, inputs: Array, active: Array) -> Array:
        masks = None
        if len(self._in.booleans):
            bits = inputs[:, self._in.booleans].astype(np.uint32) << self._in.bits
            masks = bits.sum(axis=1, dtype=np.uint32).tobytes()
            inputs = inputs.take(self._in.numbers, axis=1)
        with suppress(RunawayError):  # it is among the errors too
            numbers, booleans = self._fleet.tick(inputs.tobytes(), masks, active.tobytes())
        for instance, error in self._fleet.errors.items():
            raise Stopped(error, self._first + instance)
        written = np.frombuffer(numbers, np.float32).reshape(len(active), -1)
        if not len(self._out.booleans):
            return written
        outputs = np.empty((len(active), self._out.width), np.float32)
        outputs[:, self._out.numbers] = written
        flags = np.frombuffer(booleans, np.uint32)[:, None] >> self._out.bits
        outputs[:, self._out.booleans] = flags & 1
        return outputs


class _PythonPilots:
    def __init__(
        self, steps: Sequence[Step], inputs: Sequence[Column], outputs: Sequence[Column]
    ) -> None:
        self._steps = steps
        self._inputs = inputs
        self._outputs = outputs

    def step(self, inputs: Array, active: Array) -> Array:
        outputs = np.zeros((len(active), len(self._outputs)), np.float32)
        seen = composites(inputs[active], self._inputs)
        for shot, composite in zip(np.flatnonzero(active).tolist(), seen, strict=True):
            numbers, booleans = self._steps[shot](composite)
            outputs[shot] = [
                (numbers if kind == "number" else booleans)[channel - 1]
                for kind, channel in self._outputs
            ]
        return outputs


class Pilots:
    """An instance of each controller for each of `seeds`. They keep their places for good."""

    def __init__(
        self,
        controllers: Sequence[tuple[Controller, Sequence[Property]]],
        seeds: Sequence[int],
        inputs: Sequence[Column],
        outputs: Sequence[Column],
    ) -> None:
        # Entries that share a script share a fleet, as a tick of each fleet has a fixed cost.
        self._groups: list[tuple[slice, _LuaPilots | _PythonPilots]] = []
        count = 0
        for controller, alike in groupby(controllers, itemgetter(0)):
            property_sets = [properties for _, properties in alike]
            own = slice(count, count + len(property_sets) * len(seeds))
            group = (
                _PythonPilots([controller() for _ in range(count, own.stop)], inputs, outputs)
                if callable(controller)
                else _LuaPilots(controller, property_sets, seeds, inputs, outputs, count)
            )
            self._groups.append((own, group))
            count = own.stop
        self._inputs = np.zeros((count, len(inputs)), np.float32)
        self._outputs = np.zeros((count, len(outputs)), np.float32)

    def step(self, places: Array, running: Array, inputs: Array) -> Array:
        """Tick the instances at `places` that are `running`, and give their outputs."""
        self._inputs[places] = inputs.T
        active = np.zeros(len(self._inputs), bool)
        active[places] = running
        for own, group in self._groups:
            if np.count_nonzero(active[own]):
                self._outputs[own] = group.step(self._inputs[own], active[own])
        return self._outputs.take(places, axis=0).T
