"""Seeded inputs for a script whose signals are known, each of a size that suits its unit."""

import math
from array import array
from random import Random

from stormgen.base.game import CHANNELS, TICKS_PER_SECOND, Composite
from stormgen.base.wiring import Wiring

_TYPICAL = {"m": 1000.0, "m/s": 200.0, "rad": math.pi, "turns": 0.5, "turns/s": 0.5, "rad/s": 3.0}


def seeded_runs(wiring: Wiring) -> dict[str, list[Composite]]:
    """Input sequences by name, the same every time.

    Channels without a signal carry noise too, which shows up a script that reads the wrong one.
    """
    random = Random(0)
    units = {
        signal.channel - 1 + offset: signal.unit
        for signal in wiring.inputs
        if signal.kind == "number"
        for offset in range(signal.count)
    }

    def sizes(scale: float) -> list[float]:
        return [scale * _TYPICAL.get(units.get(index, ""), 1.0) for index in range(CHANNELS)]

    return {
        "inputs at rest": [Composite()] * 10,
        "small inputs": _waves(random, sizes(0.02), 60),
        "smooth inputs": _waves(random, sizes(1), 4 * TICKS_PER_SECOND),
        "large inputs": _waves(random, sizes(50), 60),
        "jumping inputs": _jumps(random, sizes(1), 90),
    }


def _waves(random: Random, sizes: list[float], ticks: int) -> list[Composite]:
    """Numbers that swing slowly, and booleans that are mostly on."""
    waves = [(size, random.uniform(0.002, 0.02), random.uniform(0, math.tau)) for size in sizes]
    switches = [(random.randint(ticks // 2, ticks), random.randint(0, ticks)) for _ in sizes]
    return [
        _composite(
            [size * math.sin(rate * tick + phase) for size, rate, phase in waves],
            [(tick + start) % period > period // 6 for period, start in switches],
        )
        for tick in range(ticks)
    ]


def _jumps(random: Random, sizes: list[float], ticks: int) -> list[Composite]:
    """Unrelated readings, each held for a few ticks, with gaps in which all is zero."""
    run: list[Composite] = []
    while len(run) < ticks:
        reading = _composite(
            [random.uniform(-size, size) for size in sizes], [random.random() < 0.7 for _ in sizes]
        )
        run += [Composite() if random.random() < 0.1 else reading] * random.randint(1, 3)
    return run[:ticks]


def _composite(numbers: list[float], booleans: list[bool]) -> Composite:
    return Composite(tuple(array("f", numbers)), tuple(booleans))  # float32, as in the game
