"""The inputs, outputs and properties of what is run, and their values as players type them."""

import math
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from typing import Literal, NamedTuple

from stormgen.base.connections import Signal
from stormgen.base.errors import StormgenError
from stormgen.base.game import CHANNELS, float32
from stormgen.base.wiring import Choice
from stormgen.monitor.touch import Channel
from stormgen.sandbox.single import checked_channel

Value = float | bool | str
Kind = Literal["number", "boolean", "text", "any"]  # "any": as the script happens to read it

_TRUTH = {"true": True, "on": True, "yes": True, "false": False, "off": False, "no": False}
_CHANNEL = re.compile(r"(?i)(?:(n|num|number)|(b|bool|boolean))?[ _]?([0-9]{1,9})")
_FLOAT32_DIGITS = range(6, 10)  # nine tell any two float32 numbers apart


class Port(NamedTuple):
    """One value that goes in or comes out: a channel, a node or a property."""

    name: str
    kind: Kind
    channel: int = 0  # 0 for what is in no composite
    unit: str = ""
    help: str = ""
    node: str = ""  # the label of a microcontroller's node, or the name of a traced block
    choices: tuple[Choice, ...] = ()  # of a dropdown

    @property
    def is_property(self) -> bool:
        return not (self.channel or self.node)

    @property
    def offset(self) -> int:
        """Its place among a composite's numbers and then its booleans; 0 if it is in none."""
        return self.channel and self.channel - 1 + CHANNELS * (self.kind == "boolean")


class Ports:
    """Names the channels of one composite: by its signals, or else as in "number 3"."""

    def __init__(self, signals: Iterable[Signal]) -> None:
        self.declared: dict[Channel, Port] = {}
        self.by_name: dict[str, list[Port]] = {}  # both "radar" and "radar[2]"
        for signal in signals:
            for index in range(signal.count):
                name = f"{signal.name}[{index + 1}]" if signal.count > 1 else signal.name
                port = Port(name, signal.kind, signal.channel + index, signal.unit, signal.help)
                self.declared[signal.kind, port.channel] = port
                self.by_name.setdefault(signal.name, []).append(port)
                self.by_name[name] = [port]

    def at(self, channel: Channel) -> Port:
        kind, number = channel
        return self.declared.get(channel) or Port(f"{kind} {number}", kind, number)

    def in_order(self, channels: Iterable[Channel]) -> list[Port]:
        """Numbers first, and by channel."""
        return sorted(
            map(self.at, channels), key=lambda port: (port.kind != "number", port.channel)
        )


def parse_channel(key: str, example: str) -> Channel | None:
    """The channel that "n3", "boolean 1" or "3" means. A bare one has the kind of its value."""
    if not (found := _CHANNEL.fullmatch(key)):
        return None
    is_boolean = found[2] or (not found[1] and example.strip().casefold() in _TRUTH)
    return "boolean" if is_boolean else "number", checked_channel(int(found[3]))


def parse_value(port: Port, text: str) -> Value:
    """What typed text gives a port. Raises StormgenError if it is of another kind."""
    if port.kind in ("text", "any"):
        return text
    if port.kind == "number" and not port.choices:
        try:
            return float(text)  # the usual case, which a long table has very often
        except ValueError:
            pass
    word = unicodedata.normalize("NFKC", text).strip().casefold().replace("\N{MINUS SIGN}", "-")
    for choice in port.choices:
        if choice.text.strip().casefold() == text.strip().casefold():
            return choice
    if port.kind == "boolean" and word in _TRUTH:
        return _TRUTH[word]
    with suppress(ValueError):
        number = float(word)
        if port.kind == "number":
            return number
        if number in (0, 1):
            return bool(number)
    wanted = "a number, such as 2.5" if port.kind == "number" else "true or false"
    if port.choices:
        wanted = f"a number, or one of: {', '.join(repr(each.text) for each in port.choices)}"
    raise StormgenError(f"{port.name} cannot be {text[:40]!r}", hint=f"give {wanted}")


def kind_of(value: Value) -> Kind:
    return "boolean" if isinstance(value, bool) else "text" if isinstance(value, str) else "number"


def shortest(number: float) -> float:
    """The decimal with the fewest digits that a channel carries as this number: 0.1, say."""
    for digits in _FLOAT32_DIGITS:
        if float32(decimal := float(f"{number:.{digits}g}")) == number:
            return decimal
    return float(number)


def as_text(value: float | bool) -> str:
    """An output as `run` prints it, and as `parse_value` reads it back."""
    return (
        str(value).lower() if isinstance(value, bool) else str(shortest(value)).removesuffix(".0")
    )


def as_json(value: Value) -> Value:
    """JSON has no NaN or infinity, so these become the texts that JavaScript has for them."""
    if not isinstance(value, float):
        return value
    if math.isfinite(value):
        return shortest(value)
    return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
