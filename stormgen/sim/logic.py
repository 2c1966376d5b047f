"""The microcontroller around a script: its channels, its delays and its PID blocks."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from stormgen.base.source import Source
from stormgen.base.wiring import Signal, Wiring
from stormgen.sim.lockstep import Array, Draws, Lockstep
from stormgen.sim.pilots import Column, Controller, Pilots
from stormgen.sim.plants import Plant, Signals
from stormgen.sim.settings import Fin

_FLOAT32_MAX = float(np.finfo(np.float32).max)


class Misreading(NamedTuple):
    """A change in the sensors that suits a script which reads them wrongly."""

    backward: bool = False  # the sensor reports the inverse of its rotation
    scaled: tuple[str, ...] = ()  # inputs that are in another unit
    factor: float = 1.0  # and what they are multiplied by


class Entry(NamedTuple):
    """One controller to fly. Entries flown together may differ in values, not in channels."""

    controller: Controller
    wiring: Wiring
    fins: tuple[Fin, Fin] | None = None  # what its yaw and its pitch output do, if not as usual
    misreading: Misreading = Misreading()
    source: Source | None = None  # what a minified controller was made from, to place its errors


class PidBlocks(Lockstep):
    """The game's PID block: per tick, in float32, with no clamp, filter or guard."""

    def __init__(self, kp: Array, ki: Array, kd: Array) -> None:
        self._kp, self._ki, self._kd = (gain.astype(np.float32) for gain in (kp, ki, kd))
        self._sum = np.zeros_like(self._kp)
        self._last: Array | None = None

    def step(self, setpoint: Array, process: Array) -> Array:
        error = setpoint - process
        change = error - (error if self._last is None else self._last)
        self._sum, self._last = self._sum + error, error
        output: Array = self._kp * error + self._ki * self._sum + self._kd * change
        return output


class DelayLine(Lockstep):
    """Hands each shot its values some ticks late. Before the first tick there is `cold` zero."""

    def __init__(self, delays: Array, *, cold: bool) -> None:
        self._delays = delays
        self._depth = int(delays.max()) + 1
        self._cold = cold
        self._ring: Array | None = None

    def push(self, tick: int, values: Array) -> Array:
        if self._depth == 1:
            return values
        if self._ring is None:
            first = np.zeros_like(values) if self._cold else values
            self._ring = np.repeat(first[None], self._depth, axis=0)
        self._ring[tick % self._depth] = values
        return self._ring[(tick - self._delays) % self._depth, :, np.arange(len(self._delays))].T


def columns(signals: Sequence[Signal]) -> list[Column]:
    """The channels of some signals, in the order of the rows that carry them."""
    return [
        Column(signal.kind, signal.channel + offset)
        for signal in signals
        for offset in range(signal.count)
    ]


def controls_of(wiring: Wiring) -> dict[str, Signal]:
    """What reaches the plant, by name, with the script's output that it comes from."""
    outputs = {signal.name: signal for signal in wiring.outputs}
    return outputs | {block.drives.name: outputs[block.setpoint] for block in wiring.pid_blocks}


def mounting(entry: Entry, fins: tuple[Fin, Fin] | None) -> tuple[Fin, Fin]:
    """What the script's yaw output and its pitch output really do."""
    if entry.fins:
        return entry.fins
    controls = controls_of(entry.wiring)
    if fins:
        return fins if controls["yaw"].channel < controls["pitch"].channel else (fins[1], fins[0])
    return (
        "-yaw" if _inverted(entry.wiring, "yaw") else "yaw",
        "-pitch" if _inverted(entry.wiring, "pitch") else "pitch",
    )


def _inverted(wiring: Wiring, name: str) -> bool:
    driven = (block.drives for block in wiring.pid_blocks if block.drives.name == name)
    return controls_of(wiring)[name].inverted or any(signal.inverted for signal in driven)


def _rows(signals: Sequence[Signal]) -> dict[str, int]:
    starts = np.cumsum([0, *(signal.count for signal in signals)]).tolist()
    return {signal.name: start for signal, start in zip(signals, starts, strict=False)}


class Logic(Lockstep):
    """Takes a plant's readings to its controls, for every shot of every entry."""

    def __init__(self, entries: Sequence[Entry], draws: Draws, plant: type[Plant]) -> None:
        wiring = entries[0].wiring
        each = draws.count // len(entries)
        self._pilots = Pilots(
            [(entry.controller, entry.wiring.properties) for entry in entries],
            draws.numbers[:each].tolist(),
            columns(wiring.inputs),
            columns(wiring.outputs),
        )
        self._shots = np.arange(draws.count)
        rows = _rows(wiring.inputs)
        fed = (signal for signal in wiring.inputs if signal.name in plant.inputs)
        self._inputs = [(signal, rows[signal.name]) for signal in fed]
        self._width = len(columns(wiring.inputs))
        self._scales: Array | None = None
        if any(entry.misreading.scaled for entry in entries):
            names = [signal.name for signal in wiring.inputs for _ in range(signal.count)]
            wrong = [entry.misreading for entry in entries]
            scales = [[m.factor if name in m.scaled else 1 for m in wrong] for name in names]
            self._scales = np.repeat(np.array(scales, np.float32), each, axis=1)

        delay = draws.whole("delay")
        early = np.rint(delay * draws["sensor_delay_share"]).astype(int)
        self._before = DelayLine(early, cold=draws.scenario.cold_start)
        self._after = DelayLine(delay - early, cold=True)

        # The blocks' outputs are appended to the script's, and take over the names they drive.
        rows = _rows(wiring.outputs)
        blocks = wiring.pid_blocks
        self._setpoints = [rows[block.setpoint] for block in blocks]
        self._processes = [rows[block.process] for block in blocks]
        gains = [[(b.kp, b.ki, b.kd) for b in entry.wiring.pid_blocks] for entry in entries]
        self._blocks = PidBlocks(*np.repeat(gains, each, axis=0).T) if blocks else None
        first = len(columns(wiring.outputs))
        rows |= {block.drives.name: first + index for index, block in enumerate(blocks)}

        self._names = [name for name in plant.steering + plant.extras if name in rows]
        routes = [self._route(entry, draws.airframe.fins, rows) for entry in entries]
        self._sources, self._signs = np.repeat(routes, each, axis=0).T
        self._signs = self._signs.astype(np.float32)

        self.seen = np.zeros((self._width, draws.count), np.float32)  # the script's last inputs
        self.written = np.zeros((first, draws.count), np.float32)  # and its outputs
        self.bad_tick = np.full(draws.count, -1)  # the first tick with a NaN or infinite output
        self.bad_row = np.full(draws.count, -1)

    def _route(
        self, entry: Entry, fins: tuple[Fin, Fin] | None, rows: dict[str, int]
    ) -> list[tuple[int, int]]:
        """For each control, the row that feeds it and its sign."""
        route = {
            name: (rows[name], -1 if _inverted(entry.wiring, name) else 1) for name in self._names
        }
        if "yaw" in route:
            for name, fin in zip(("yaw", "pitch"), mounting(entry, fins), strict=True):
                route[fin.lstrip("-")] = (rows[name], -1 if fin.startswith("-") else 1)
        return list(route.values())

    def tick(self, tick: int, readings: Signals, running: Array) -> Signals:
        """Run one tick. Only the scripts of the `running` shots, a mask, are stepped."""
        count = len(self._shots)
        inputs = np.zeros((self._width, count), np.float32)
        for signal, row in self._inputs:
            value = readings[signal.name]
            if signal.inverted:
                value = ~value if value.dtype == bool else -value
            if value.ndim == 1:
                inputs[row] = value
            else:
                inputs[row : row + min(signal.count, len(value))] = value[: signal.count]
        if self._scales is not None:
            inputs *= self._scales
        self.seen = self._before.push(tick, inputs)
        self.written = outputs = self._pilots.step(self._shots, running, self.seen)

        if self._blocks:
            driven = self._blocks.step(outputs[self._setpoints], outputs[self._processes])
            outputs = np.concatenate([outputs, driven])
        if not np.isfinite(outputs).all():
            self._note_bad(tick, ~np.isfinite(outputs) & running)
            outputs = np.nan_to_num(outputs, posinf=_FLOAT32_MAX, neginf=-_FLOAT32_MAX)
        controls = outputs[self._sources, np.arange(count)] * self._signs
        return dict(zip(self._names, self._after.push(tick, controls), strict=True))

    def _note_bad(self, tick: int, bad: Array) -> None:
        first = bad.any(axis=0) & (self.bad_tick < 0)
        self.bad_tick[first] = tick
        self.bad_row[first] = bad.argmax(axis=0)[first]
