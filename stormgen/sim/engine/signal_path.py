"""The microcontroller around a script: its channels, its delays and its PID blocks."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from stormgen.base.connections import Signal
from stormgen.base.source import Source
from stormgen.base.wiring import Wiring
from stormgen.circuit.batch import ARRAY_MATHS
from stormgen.circuit.blocks.stateful import Pid
from stormgen.circuit.machine import Machine
from stormgen.circuit.model import Circuit
from stormgen.saves.format import SWITCH
from stormgen.sim.engine.controllers import Controller, Instances, channels
from stormgen.sim.engine.draws import Draws
from stormgen.sim.engine.lockstep import Array, Lockstep
from stormgen.sim.engine.microcontrollers import Microcontrollers
from stormgen.sim.engine.plant import Misreading, Mounting, Plant, Signals

_FLOAT32_MAX = float(np.finfo(np.float32).max)


class Remounting(NamedTuple):
    """A change in what the steering outputs do."""

    swapped: bool = False
    inverted: tuple[str, ...] = ()

    @property
    def size(self) -> int:
        return self.swapped + len(self.inverted)


class Entry(NamedTuple):
    """One controller to fly. Entries flown together share their script and its channels."""

    controller: Controller | Circuit
    wiring: Wiring
    source: Source | None = None  # what a minified controller was made from, to place its errors
    remounting: Remounting = Remounting()
    misreading: Misreading | None = None  # the sensors are changed to suit it


class PidBlocks(Pid, Lockstep):
    """The circuit model's PID block, always on, with gains for each shot."""

    def __init__(self, kp: Array, ki: Array, kd: Array) -> None:
        super().__init__(ARRAY_MATHS)
        self._kp, self._ki, self._kd = (gain.astype(np.float32) for gain in (kp, ki, kd))

    def step(self, setpoint: Array, process: Array) -> Array:
        output: Array = self.advance(setpoint, process, self._kp, self._ki, self._kd, True)
        return output


class DelayLine(Lockstep):
    """Hands each shot its values some ticks late. Before the first tick there is `cold` zero.

    It is a row of the circuit model's switchboxes. A shot's values enter at the one that is as
    far from the end as its delay.
    """

    def __init__(self, delays: Array, *, cold: bool) -> None:
        circuit, depth = Circuit(), int(delays.max())
        source = last = circuit.node("Values", "number", "")
        for _ in range(depth + 1):
            switch = circuit.node("Enter here", "boolean", "")
            last = circuit.add(SWITCH, {"in1": source, "in2": last, "in3": switch})
        self._machine, self._last = Machine(circuit, ARRAY_MATHS), last
        self._input, *switches = circuit.nodes
        for delay, node in enumerate(reversed(switches)):
            self._machine.feed(node, delays == delay)
        self._filling = 0 if cold else depth  # ticks in which the first values spread through it

    def push(self, values: Array) -> Array:
        self._machine.feed(self._input, values)
        for _ in range(1 + self._filling):
            self._machine.tick()
        self._filling = 0
        delayed: Array = self._machine.value(self._last, "number")
        return delayed

    def keep(self, flying: Array) -> None:
        self._machine.replace_values(
            lambda value: (
                value.compress(flying, axis=-1) if isinstance(value, np.ndarray) else value
            )
        )


def controls_of(wiring: Wiring) -> dict[str, Signal]:
    """What reaches the plant, by name, with the script's output that it comes from."""
    outputs = {signal.name: signal for signal in wiring.outputs}
    return outputs | {block.drives.name: outputs[block.setpoint] for block in wiring.pid_blocks}


def is_fed_by(plant: type[Plant], signal: Signal) -> bool:
    return signal.name in plant.inputs and signal.value is None


def _routes(
    entry: Entry, plant: type[Plant], mounting: Mounting | None, rows: dict[str, int]
) -> dict[str, tuple[int, int]]:
    """For each control of one shot, the row of the outputs that feeds it, and its sign."""
    controls, change = controls_of(entry.wiring), entry.remounting
    inverted = {name for name, signal in controls.items() if signal.inverted}
    inverted |= {block.drives.name for block in entry.wiring.pid_blocks if block.drives.inverted}
    outputs = sorted(plant.steering, key=lambda name: controls[name].channel)
    effects = mounting or ["-" * (name in inverted) + name for name in outputs]
    routes = {
        name: (rows[name], (-1) ** (name in inverted)) for name in plant.extras if name in rows
    }
    for name, effect in zip(outputs, effects[:: -1 if change.swapped else 1], strict=True):
        reversals = effect.startswith("-") + (name in change.inverted)
        routes[effect.lstrip("-")] = rows[name], (-1) ** reversals
    return routes


def _rows(signals: Sequence[Signal]) -> dict[str, int]:
    starts = np.cumsum([0, *(signal.count for signal in signals)]).tolist()
    return {signal.name: start for signal, start in zip(signals, starts, strict=False)}


class SignalPath(Lockstep):
    """Takes a plant's readings to its controls, for every shot of every entry."""

    def __init__(self, entries: Sequence[Entry], draws: Draws, plant: type[Plant]) -> None:
        wiring = entries[0].wiring
        each = draws.count // len(entries)
        wirings, seeds = [entry.wiring for entry in entries], draws.numbers[:each].tolist()
        controller = entries[0].controller
        self._instances = (
            Microcontrollers(controller, wirings, seeds)
            if isinstance(controller, Circuit)
            else Instances(controller, wirings, seeds)
        )
        self._shots = np.arange(draws.count)
        rows = _rows(wiring.inputs)
        fed = (signal for signal in wiring.inputs if is_fed_by(plant, signal))
        self._inputs = [(signal, rows[signal.name]) for signal in fed]
        self._width = len(channels(wiring.inputs))
        self._launch = draws.ticks("wait")
        self._constants = np.zeros((2, self._width, draws.count), np.float32)  # before, and after
        for signal in (signal for signal in wiring.inputs if signal.value is not None):
            values = signal.value, draws.scenario.at_launch.get(signal.name, signal.value)
            self._constants.T[:, rows[signal.name] :][:, : signal.count] = values
        self._misreadings = [entry.misreading for entry in entries]
        self._entries = self._shots // each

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
        first = len(channels(wiring.outputs))
        rows |= {block.drives.name: first + index for index, block in enumerate(blocks)}

        self._names = [name for name in plant.steering + plant.extras if name in rows]
        mounted = zip(self._entries.tolist(), plant.mountings(draws), strict=True)
        routes = (_routes(entries[entry], plant, mounting, rows) for entry, mounting in mounted)
        self._sources, signs = np.array([[each[name] for name in self._names] for each in routes]).T
        self._signs = signs.astype(np.float32)

        self.seen = np.zeros((self._width, draws.count), np.float32)  # the script's last inputs
        self.written = np.zeros((first, draws.count), np.float32)  # and its outputs
        self.bad_tick = np.full(draws.count, -1)  # the first tick with a NaN or infinite output
        self.bad_row = np.full(draws.count, -1)

    def tick(self, tick: int, readings: Signals, running: Array) -> Signals:
        """Run one tick. Only the scripts of the `running` shots, a mask, are stepped."""
        count = len(self._shots)
        for entry, misreading in enumerate(self._misreadings):
            if misreading:
                readings = misreading.applied(readings, self._entries == entry)
        inputs = np.where(tick < self._launch, self._constants[0], self._constants[1])
        for signal, row in self._inputs:
            value = readings[signal.name]
            if signal.inverted:
                value = ~value if value.dtype == bool else -value
            if value.ndim == 1:
                inputs[row] = value
            else:
                inputs[row : row + min(signal.count, len(value))] = value[: signal.count]
        self.seen = self._before.push(inputs)
        self.written = outputs = self._instances.step(self._shots, running, self.seen)

        if self._blocks:
            driven = self._blocks.step(outputs[self._setpoints], outputs[self._processes])
            outputs = np.concatenate([outputs, driven])
        if not np.isfinite(outputs).all():
            self._note_bad(tick, ~np.isfinite(outputs) & running)
            outputs = np.nan_to_num(outputs, posinf=_FLOAT32_MAX, neginf=-_FLOAT32_MAX)
        controls = outputs[self._sources, np.arange(count)] * self._signs
        return dict(zip(self._names, self._after.push(controls), strict=True))

    def _note_bad(self, tick: int, bad: Array) -> None:
        first = bad.any(axis=0) & (self.bad_tick < 0)
        self.bad_tick[first] = tick
        self.bad_row[first] = bad.argmax(axis=0)[first]
