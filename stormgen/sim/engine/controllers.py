"""What sits in the Lua block: an instance of a script for each shot."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby
from operator import itemgetter
from typing import Literal, NamedTuple

import numpy as np

from stormgen.base.game import CHANNELS, Composite
from stormgen.base.source import Source
from stormgen.base.wiring import Property, Signal
from stormgen.sandbox import RunawayError, SandboxBatch, ScriptError
from stormgen.sim.engine.lockstep import Array

Controller = Source | str | bytes  # Lua


class Stopped(Exception):
    """The script of the shot at `place` in the arrays raised an error."""

    def __init__(self, error: ScriptError, place: int) -> None:
        self.error = error
        self.place = place


class Channel(NamedTuple):
    """The channel that one row of an array of signals carries. Booleans are 0 or 1 there."""

    kind: Literal["number", "boolean"]
    number: int


def channels(signals: Sequence[Signal]) -> list[Channel]:
    """The channels of some signals, in the order of the rows that carry them."""
    return [
        Channel(signal.kind, signal.channel + offset)
        for signal in signals
        for offset in range(signal.count)
    ]


class _Layout:
    """Which rows are numbers and which are booleans, and their channels."""

    def __init__(self, carried: Sequence[Channel]) -> None:
        self.width = len(carried)
        is_number = np.array([channel.kind == "number" for channel in carried], bool)
        numbers = np.array([channel.number for channel in carried], np.uint32)
        self.numbers, self.booleans = np.flatnonzero(is_number), np.flatnonzero(~is_number)
        self.number_channels: list[int] = numbers[is_number].tolist()
        self.bits = numbers[~is_number] - 1


def composites(ticks: Array, columns: Sequence[Channel]) -> list[Composite]:
    """An array with a row for each tick and the given columns, as composite signals."""
    layout = _Layout(columns)
    numbers, booleans = np.zeros((len(ticks), CHANNELS)), np.zeros((len(ticks), CHANNELS), bool)
    numbers[:, np.array(layout.number_channels, int) - 1] = ticks[:, layout.numbers]
    booleans[:, layout.bits] = ticks[:, layout.booleans]
    return list(map(Composite, map(tuple, numbers.tolist()), map(tuple, booleans.tolist())))


class _Group:
    """The instances of one script."""

    def __init__(
        self,
        script: Controller,
        property_sets: Sequence[Sequence[Property]],
        seeds: Sequence[int],
        inputs: Sequence[Channel],
        outputs: Sequence[Channel],
        first: int,
    ) -> None:
        """An instance for each seed with the first set of properties, then with the next."""
        values = [{each.label: each.default for each in chosen} for chosen in property_sets]
        self._first = first  # the place of its first instance
        self._in, self._out = _Layout(inputs), _Layout(outputs)
        try:
            self._batch = SandboxBatch(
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
            numbers, booleans = self._batch.tick(inputs.tobytes(), masks, active.tobytes())
        for instance, error in self._batch.errors.items():
            raise Stopped(error, self._first + instance)
        written = np.frombuffer(numbers, np.float32).reshape(len(active), -1)
        if not len(self._out.booleans):
            return written
        outputs = np.empty((len(active), self._out.width), np.float32)
        outputs[:, self._out.numbers] = written
        flags = np.frombuffer(booleans, np.uint32)[:, None] >> self._out.bits
        outputs[:, self._out.booleans] = flags & 1
        return outputs


class Instances:
    """An instance of each controller for each of `seeds`. They keep their places for good."""

    def __init__(
        self,
        controllers: Sequence[tuple[Controller, Sequence[Property]]],
        seeds: Sequence[int],
        inputs: Sequence[Channel],
        outputs: Sequence[Channel],
    ) -> None:
        # Entries that share a script share a sandbox, as a tick of each sandbox has a fixed cost.
        self._groups: list[tuple[slice, _Group]] = []
        count = 0
        for controller, alike in groupby(controllers, itemgetter(0)):
            property_sets = [properties for _, properties in alike]
            own = slice(count, count + len(property_sets) * len(seeds))
            group = _Group(controller, property_sets, seeds, inputs, outputs, count)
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
