"""Signals as a template sees them: their channels, and the Lua that reads and writes them."""

import re
from collections.abc import Sequence
from types import SimpleNamespace
from typing import NamedTuple

from stormgen.base.connections import Signal
from stormgen.base.wiring import Wiring


class Channel(int):
    """`outputs.yaw` in a template: its channel, which also knows how the part is mounted."""

    def __new__(cls, signal: Signal) -> "Channel":
        return super().__new__(cls, signal.channel)

    def __init__(self, signal: Signal) -> None:
        self.name = re.sub(r"(?a)\W", lambda odd: f"_{ord(odd[0])}_", signal.name)  # fit for Lua
        self.channel, self.count = signal.channel, signal.count
        self.kind = "Bool" if signal.kind == "boolean" else "Number"  # as the game's API spells it
        self.is_inversion_ignored = self._inverted = signal.inverted  # until the template asks

    @property
    def inverted(self) -> bool:
        self.is_inversion_ignored = False
        return self._inverted

    @property
    def sign(self) -> int:
        return -1 if self.inverted else 1

    def signed(self, lua: str) -> str:
        """A Lua value, turned over if the signal is inverted."""
        return f"({'not ' if self.kind == 'Bool' else '-'}{lua})" if self._inverted else lua


class Access(NamedTuple):
    """`read.altitude` or `write.yaw` in a template: Lua that applies the signals' inversion."""

    lua: str
    channels: Sequence[Channel]
    definition: str = ""  # of the function that `lua` names, if it names one


def signal_names(wiring: Wiring) -> dict[str, object]:
    """The names through which a template reaches its signals."""
    inputs = {signal.name: Channel(signal) for signal in wiring.inputs}
    outputs = {signal.name: Channel(signal) for signal in wiring.outputs}
    reads = {name: _read(channel) for name, channel in inputs.items()}
    for name in (name.removesuffix("_x") for name in inputs):
        parts = [inputs[part] for axis in "xyz" if (part := f"{name}_{axis}") in inputs]
        if [(part.kind, part.count) for part in parts] == [("Number", 1)] * 3:
            reads.setdefault(name, _read_vector(parts))
    return {
        "inputs": SimpleNamespace(**inputs),
        "outputs": SimpleNamespace(**outputs),
        "read": SimpleNamespace(**reads),
        "write": SimpleNamespace(**{name: _write(channel) for name, channel in outputs.items()}),
        "write_number": _write_number([each for each in outputs.values() if each.kind == "Number"]),
    }


def _read(first: Channel) -> Access:
    """The signal's value or, if it has several channels, a function from a channel to its value."""
    if first.count == 1:
        return Access(first.signed(f"input.get{first.kind}({first})"), [first])
    body = "return " + first.signed(f"input.get{first.kind}(channel)")
    return _function(f"read_signal_{first.name}", "channel", body, [first])


def _read_vector(parts: Sequence[Channel]) -> Access:
    """Three signals as one of the library's vectors."""
    values = [_read(part).lua for part in parts]
    in_a_row = values == [f"input.getNumber({parts[0] + n})" for n in range(3)]
    return Access(f"Vec3.read({parts[0]})" if in_a_row else f"Vec3.new({', '.join(values)})", parts)


def _write(first: Channel) -> Access:
    """A function of the signal's value or, if it has several channels, of a channel and a value."""
    channel, parameters = (first, "value") if first.count == 1 else ("channel", "channel, value")
    body = f"output.set{first.kind}({channel}, {first.signed('value')})"
    return _function(f"write_signal_{first.name}", parameters, body, [first])


def _write_number(outputs: Sequence[Channel]) -> Access:
    """A function of a channel and a value, for code that serves several outputs."""
    body = "".join(
        f"if channel == {first + n} then value = {signed} end "
        for first in outputs
        for n in range(first.count)
        if (signed := first.signed("value")) != "value"
    )
    body += "output.setNumber(channel, value)"
    return _function("write_any_number", "channel, value", body, outputs)


def _function(name: str, parameters: str, body: str, channels: Sequence[Channel]) -> Access:
    return Access(name, channels, f"local function {name}({parameters}) {body} end")
