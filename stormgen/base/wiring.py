"""How a script meets the rest of a microcontroller: its wiring, and what arrives through it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:  # `minify` needs none of them, and a dataclass is slow to import
    from stormgen.base.connections import PidBlock, Property, Signal

LARGEST_NUMBER = 1e38  # a channel or a property block holds no more

Slot = tuple[str, int]  # in a composite: "number" or "boolean", and a channel


def value_at(carried: Any, slot: Slot) -> Any:
    """One channel of a composite or, for channel 0, the lone value that is carried."""
    kind, channel = slot
    return carried[kind == "boolean"][channel - 1] if channel else carried


class Choice(float):
    """A dropdown's item: the number that `getNumber` reads, with (unsure) what `getText` does."""

    text: str

    def __new__(cls, number: float, text: str = "") -> "Choice":
        choice = super().__new__(cls, number)
        choice.text = text
        return choice

    def __repr__(self) -> str:
        return f"Choice({self}, {self.text!r})"

    __str__ = float.__repr__


@dataclass(frozen=True)
class Wiring:
    """Everything that has to be connected for a script to work."""

    inputs: tuple["Signal", ...] = ()
    outputs: tuple["Signal", ...] = ()
    properties: tuple["Property", ...] = ()
    pid_blocks: tuple["PidBlock", ...] = ()


class Arrival(NamedTuple):
    """The one source of a script's input, and how long it takes from there."""

    name: str
    family: str  # the same for the channels of one node, and for nodes such as "GPS X" and "GPS Y"
    ticks: int


class Surroundings(NamedTuple):
    """What the blocks of a saved microcontroller give one of its scripts while it is left alone."""

    settled: dict[Slot, float]  # the inputs that are not 0 in the end
    # For each tick, those that differ from that: first while values are on their way, then after.
    filling: list[dict[Slot, float]]
    moving: list[dict[Slot, float]]
    fixed: list[Slot]  # those that nothing can change
    written: list[Slot]  # those that can ever be other than 0
    arrivals: dict[Slot, Arrival]
