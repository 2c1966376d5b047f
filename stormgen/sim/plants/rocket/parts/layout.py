"""The parts that a rocket can be made of, and a row of them from tail to nose."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, groupby, takewhile
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from stormgen.base.errors import suggest
from stormgen.sim.engine.lockstep import Array
from stormgen.sim.plants.rocket.parts.laws import (
    BLOCK,
    CONTROL_FIN,
    CONTROL_SURFACE,
    FACE,
    FUEL_A_BLOCK,
    ROCKET_FIN,
    FinLaw,
)

MOST_BLOCKS = 200  # long; the workbench's largest area is shorter
STRIPS = 6  # in which the hull's forces are summed along the body

REVERSED = "reversed-"


class Part(NamedTuple):
    length: int  # blocks
    mass: float
    width: int = 1
    holds_fuel: bool = False
    fin: FinLaw | None = None
    fin_area: float = 0  # of each of its two planes


# A section of control fins or surfaces is four of them round a core of plain blocks.
_UPRIGHT = {
    "booster": Part(1, 5, 1, True),
    "fuel": Part(1, 5, 1, True),
    "fins": Part(1, 5, 1, True, ROCKET_FIN, 20),
    "warhead": Part(2, 15),
    "medium-booster": Part(4, 20, 3, True),
    "medium-fuel": Part(3, 20, 3, True),
    "medium-fins": Part(3, 20, 3, True, ROCKET_FIN, 120),
    "medium-warhead": Part(5, 80, 3),
    "control-fins": Part(1, 1 + 4 * 2, fin=CONTROL_FIN, fin_area=2 * 2),
    "medium-control-fins": Part(3, 3 + 4 * 5, fin=CONTROL_FIN, fin_area=2 * 8),
    "control-surfaces": Part(3, 3 + 4 * 10, fin=CONTROL_SURFACE, fin_area=2 * 10),
    "battery": Part(2, 10),
    "microcontroller": Part(3, 3),
    "sensor": Part(1, 1),
    "radar": Part(2, 5),
    "keypad": Part(2, 1),
    "small-keypad": Part(1, 1),
    "button": Part(1, 1),
    "block": Part(1, 1),
    "weight": Part(1, 10),
}
PARTS = _UPRIGHT | {REVERSED + name: part for name, part in _UPRIGHT.items() if part.fin}


class FinSection(NamedTuple):
    law: FinLaw
    arm: float  # m ahead of the centre of mass
    stiffness: float
    sign: int  # -1 if it is mirrored


@dataclass(frozen=True)
class Layout:
    """The names of a rocket's parts, from its booster to its nose."""

    names: tuple[str, ...]

    def __str__(self) -> str:
        """As it is typed in stormgen.toml."""
        counts = ((name, len([*alike])) for name, alike in groupby(self.names))
        items = (f'"{name}*{count}"' if count > 1 else f'"{name}"' for name, count in counts)
        return f"[{', '.join(items)}]"

    @cached_property
    def parts(self) -> list[Part]:
        return [PARTS[name] for name in self.names]

    @cached_property
    def mass(self) -> float:
        return sum(part.mass for part in self.parts)

    @cached_property
    def length(self) -> int:
        """In blocks."""
        return sum(part.length for part in self.parts)

    @cached_property
    def inertia(self) -> float:
        """About a cross axis: that of a uniform box round the body."""
        width = max(part.width for part in self.parts)
        return self.mass * (self.length**2 + width**2) * FACE / 12

    @cached_property
    def tank(self) -> list[Part]:
        """The booster, and the sections that feed it: those in one row with it."""
        return list(takewhile(lambda part: part.holds_fuel, self.parts))

    @cached_property
    def fuel(self) -> float:
        return FUEL_A_BLOCK * sum(part.length * part.width**2 for part in self.tank)

    @cached_property
    def arms(self) -> list[float]:
        """How far the middle of each part is ahead of the centre of mass, in m."""
        ends = accumulate(part.length for part in self.parts)
        middles = [end - part.length / 2 for end, part in zip(ends, self.parts, strict=True)]
        centre = np.dot(middles, [part.mass for part in self.parts]) / self.mass
        return [float(middle - centre) * BLOCK for middle in middles]

    def arm_of(self, name: str) -> float | None:
        return self.arms[self.names.index(name)] if name in self.names else None

    @cached_property
    def fins(self) -> list[FinSection]:
        return [
            FinSection(
                part.fin,
                arm,
                part.fin.stiffness(part.fin_area, self.mass),
                -1 if name.startswith(REVERSED) else 1,
            )
            for name, part, arm in zip(self.names, self.parts, self.arms, strict=True)
            if part.fin
        ]

    @cached_property
    def strips(self) -> tuple[Array, Array]:
        """The hull in STRIPS equal lengths: the area of one side of each, and its middle's arm."""
        widths = np.repeat(self._widths, STRIPS).reshape(STRIPS, -1)  # STRIPS slices of each block
        tail = self.arms[0] - self.parts[0].length * BLOCK / 2
        arms = tail + (np.arange(widths.size).reshape(STRIPS, -1) + 0.5) * BLOCK / STRIPS
        return widths.sum(axis=1) * FACE / STRIPS, np.average(arms, axis=1, weights=widths)

    @cached_property
    def front_area(self) -> float:
        """Of all the faces that look forward. As much looks back."""
        steps = np.diff(self._widths**2, prepend=0)
        return float(steps[steps > 0].sum()) * FACE

    @cached_property
    def side_area(self) -> float:
        """Of one of the four sides."""
        return float(self._widths.sum()) * FACE

    @cached_property
    def hull_arm(self) -> float:
        """Of the middle of a side."""
        areas, arms = self.strips
        return float(np.average(arms, weights=areas))

    @cached_property
    def _widths(self) -> Array:
        return np.array([part.width for part in self.parts for _ in range(part.length)])

    def inserted(self, index: int, names: Sequence[str]) -> "Layout":
        return Layout((*self.names[:index], *names, *self.names[index:]))


@lru_cache
def parse_layout(items: tuple[str, ...]) -> Layout:
    """From items such as "fuel*6". Raises ValueError, with a message that starts with "parts"."""
    names: list[str] = []
    for item in items:
        name, star, count = (each.strip() for each in normalize("NFKC", item).partition("*"))
        name = re.sub(r"[\s_]+", "-", name.casefold()).replace("medium-reversed", "reversed-medium")
        if name not in PARTS:
            raise ValueError(f"parts has no part named '{name}'; {suggest(name, PARTS)}")
        if star and not re.fullmatch("[0-9]{1,3}", count):
            raise ValueError(f"parts has '{item}'; give a count under 1000, as in \"{name}*6\"")
        names += [name] * int(count or 1)
        if Layout(tuple(names)).length > MOST_BLOCKS:
            raise ValueError(f"parts come to more than {MOST_BLOCKS} blocks; take some out")
    if [index for index, name in enumerate(names) if name.endswith("booster")] != [0]:
        raise ValueError('parts must run from tail to nose, with one "booster", which comes first')
    layout = Layout(tuple(names))
    if not layout.fins:
        raise ValueError('parts has nothing to steer with; put "fins" after the booster')
    return layout
