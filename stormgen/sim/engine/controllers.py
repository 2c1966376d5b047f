"""What sits in the Lua block: an instance of a script for each shot."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

import numpy as np

from stormgen.base.connections import Signal
from stormgen.base.game import CHANNELS, Composite
from stormgen.base.source import Source
from stormgen.base.wiring import Wiring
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
    return [Channel(signal.kind, number) for signal in signals for number in signal.channels]


class _Layout:
    """Which rows are numbers and which are booleans, and their channels."""

    def __init__(self, signals: Sequence[Signal]) -> None:
        carried = channels(signals)
        self.width = len(carried)
        is_number = np.array([channel.kind == "number" for channel in carried], bool)
        numbers = np.array([channel.number for channel in carried], np.uint32)
        self.numbers, self.booleans = np.flatnonzero(is_number), np.flatnonzero(~is_number)
        self.number_channels: list[int] = numbers[is_number].tolist()
        self.bits = numbers[~is_number] - 1


def composites(ticks: Array, signals: Sequence[Signal]) -> list[Composite]:
    """An array with a row for each tick and a column for each channel, as composite signals."""
    layout = _Layout(signals)
    numbers, booleans = np.zeros((len(ticks), CHANNELS)), np.zeros((len(ticks), CHANNELS), bool)
    numbers[:, np.array(layout.number_channels, int) - 1] = ticks[:, layout.numbers]
    booleans[:, layout.bits] = ticks[:, layout.booleans]
    return list(map(Composite, map(tuple, numbers.tolist()), map(tuple, booleans.tolist())))


class Instances:
    """An instance of a script for each seed with the first set of properties, then with the next.

    They keep their places for good, while the arrays of the shots shrink.
    """

    def __init__(self, script: Controller, wirings: Sequence[Wiring], seeds: Sequence[int]) -> None:
        self._in, self._out = _Layout(wirings[0].inputs), _Layout(wirings[0].outputs)
        values = [{each.label: each.default for each in wiring.properties} for wiring in wirings]
        self._inputs = np.zeros((len(values) * len(seeds), self._in.width), np.float32)
        try:
            self._batch = SandboxBatch(
                script,
                len(self._inputs),
                [each for each in values for _ in seeds],
                inputs=self._in.number_channels,
                outputs=self._out.number_channels,
                seed=[*seeds] * len(values),
            )
        except RunawayError as error:
            raise Stopped(error, 0) from None

    def step(self, places: Array, running: Array, readings: Array) -> Array:
        """Tick the instances at `places` that are `running`, and give their outputs."""
        inputs, masks = self._inputs, None
        inputs[places] = readings.T
        active = np.zeros(len(inputs), bool)
        active[places] = running
        if len(self._in.booleans):
            bits = inputs[:, self._in.booleans].astype(np.uint32) << self._in.bits
            masks = bits.sum(axis=1, dtype=np.uint32).tobytes()
            inputs = inputs.take(self._in.numbers, axis=1)
        with suppress(RunawayError):  # it is among the errors too
            numbers, booleans = self._batch.tick(inputs.tobytes(), masks, active.tobytes())
        for instance, error in self._batch.errors.items():
            raise Stopped(error, instance)
        outputs = np.empty((len(active), self._out.width), np.float32)
        outputs[:, self._out.numbers] = np.frombuffer(numbers, np.float32).reshape(len(active), -1)
        if len(self._out.booleans):
            flags = np.frombuffer(booleans, np.uint32)[:, None] >> self._out.bits
            outputs[:, self._out.booleans] = flags & 1
        return outputs.take(places, axis=0).T
