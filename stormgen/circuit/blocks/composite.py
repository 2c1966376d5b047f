"""The rules of the blocks that read, write and convert composite signals."""

from typing import NamedTuple

from stormgen.base.game import CHANNELS, Composite
from stormgen.circuit.maths import Maths, Step, Value
from stormgen.circuit.model import Block
from stormgen.saves.format import OLD_WRITE, WRITE

_FIELDS = {"number": 0, "boolean": 1}  # where a Composite has each kind
_KIND_OF_WRITE = {type: kind for types in (WRITE, OLD_WRITE) for kind, type in types.items()}
_VARIABLE = -1  # in place of a channel: an input gives it


class Span(NamedTuple):
    """The channels that a write block sets."""

    kind: str
    first: int | None  # None if an input gives it
    pins: dict[int, str]  # by distance from the first channel; a disabled one is left out


def is_write(block: Block) -> bool:
    return block.type in _KIND_OF_WRITE


def base_pin(write: Block) -> str:
    """The input of the composite that a write block changes."""
    return "inc" if write.type in WRITE.values() else "in1"


def channel_of(block: Block, attribute: str = "i") -> int | None:
    """The channel that a block is set to. None if an input gives it."""
    index = block.attribute(attribute)
    if index not in range(_VARIABLE, CHANNELS):
        raise ValueError(f"it is set to channel {index + 1:g}, outside 1..{CHANNELS}")
    return None if index == _VARIABLE else int(index) + 1


def span_of(block: Block) -> Span:
    kind = _KIND_OF_WRITE[block.type]
    if block.type in OLD_WRITE.values():
        return Span(kind, channel_of(block) or 1, {0: "in2"})
    first, count = channel_of(block, "offset"), block.attribute("count", CHANNELS)
    if count not in range(CHANNELS + 1):
        raise ValueError(f"it writes {count:g} channels, and a composite has {CHANNELS}")
    pins = {at: f"in{at + 1}" for at in range(min(int(count), CHANNELS + 1 - (first or 1)))}
    return Span(kind, first, {at: pin for at, pin in pins.items() if pin not in block.disabled})


def _index(maths: Maths, channel: Value) -> Value:
    """From 0, for a channel that a signal gives. NaN is the first."""
    return maths.library["floor"](maths.smaller(maths.larger(1.0, channel), CHANNELS)) - 1


def read(kind: str, block: Block, maths: Maths) -> Step:
    field, fixed = _FIELDS[kind], channel_of(block)

    def step_from_variable(signal: Composite, channel: Value) -> Value:
        chosen, value = _index(maths, channel), None
        for index in maths.cases(chosen):
            found = signal[field][index]
            value = found if value is None else maths.where(chosen == index, found, value)
        return value

    return (lambda signal, _: signal[field][fixed - 1]) if fixed else step_from_variable


def write(block: Block, maths: Maths) -> Step:
    """Its inputs are the composite, a value for each of the span's pins, and then the start."""
    kind, first, pins = span_of(block)
    field, where = _FIELDS[kind], maths.where
    indices = [(first or 1) - 1 + at for at in pins]

    def with_channels(signal: Composite, channels: list[Value]) -> Composite:
        if kind == "number":
            return Composite(tuple(channels), signal.booleans)
        return Composite(signal.numbers, tuple(channels))

    def step(signal: Composite, *values: Value) -> Composite:
        channels: list[Value] = [*signal[field]]
        for index, value in zip(indices, values, strict=False):
            channels[index] = value
        return with_channels(signal, channels)

    def step_from_variable(signal: Composite, *values: Value) -> Composite:
        start = _index(maths, values[-1])
        channels: list[Value] = [*signal[field]]
        for index in maths.cases(start):
            for at, value in zip(pins, values, strict=False):
                if index + at < CHANNELS:
                    channels[index + at] = where(start == index, value, channels[index + at])
        return with_channels(signal, channels)

    return step if first else step_from_variable


def to_bits(block: Block, maths: Maths) -> Step:
    def step(number: Value) -> Composite:
        bits = maths.to_bits(number)
        return Composite(booleans=tuple([bits >> bit & 1 == 1 for bit in range(CHANNELS)]))

    return step


def from_bits(block: Block, maths: Maths) -> Step:
    return lambda signal: maths.from_bits(
        sum(on * (1 << bit) for bit, on in enumerate(signal.booleans))
    )
