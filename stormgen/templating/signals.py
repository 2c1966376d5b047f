"""Signals as a template sees them: their channels, and the Lua that reads and writes them."""

from collections.abc import Sequence
from types import SimpleNamespace
from typing import NamedTuple

from stormgen.base.wiring import Signal, Wiring

_API_SUFFIX = {"number": "Number", "boolean": "Bool"}
_NEGATION = {"number": "-", "boolean": "not "}


class Channel(int):
    """`outputs.yaw` in a template: its channel, which also knows how the part is mounted."""

    def __new__(cls, signal: Signal) -> "Channel":
        return super().__new__(cls, signal.channel)

    def __init__(self, signal: Signal) -> None:
        self.channel = signal.channel
        self.count = signal.count
        self.asked = False  # whether the template has asked if it is inverted
        self._inverted = signal.inverted

    @property
    def inverted(self) -> bool:
        self.asked = True
        return self._inverted

    @property
    def sign(self) -> int:
        return -1 if self.inverted else 1


class Access(NamedTuple):
    """`read.altitude` or `write.yaw` in a template: Lua that applies the signals' inversion."""

    lua: str
    signals: Sequence[Signal]
    definition: str = ""  # of the function that `lua` names, unless that is the game's own


def signal_names(wiring: Wiring) -> dict[str, SimpleNamespace | Access]:
    """The names through which a template reaches its signals."""
    inputs = {signal.name: signal for signal in wiring.inputs}
    vectors = {}
    for name in (name.removesuffix("_x") for name in inputs):
        parts = [inputs[part] for axis in "xyz" if (part := f"{name}_{axis}") in inputs]
        if [(part.kind, part.count) for part in parts] == [("number", 1)] * 3:
            vectors[name] = _read_vector(parts)
    return {
        "inputs": SimpleNamespace(**{s.name: Channel(s) for s in wiring.inputs}),
        "outputs": SimpleNamespace(**{s.name: Channel(s) for s in wiring.outputs}),
        "read": SimpleNamespace(**vectors | {s.name: _read(s) for s in wiring.inputs}),
        "write": SimpleNamespace(**{s.name: _write(s) for s in wiring.outputs}),
        "write_number": _write_number([s for s in wiring.outputs if s.kind == "number"]),
    }


def _read(signal: Signal) -> Access:
    """The signal's value or, if it has several channels, a function from a channel to its value."""
    get = f"input.get{_API_SUFFIX[signal.kind]}"
    if signal.count == 1:
        return Access(_signed(signal, f"{get}({signal.channel})"), [signal])
    if not signal.inverted:
        return Access(get, [signal])
    body = f"return {_signed(signal, f'{get}(channel)')}"
    return _function(f"read_{signal.kind}_{signal.channel}", "channel", body, [signal])


def _read_vector(parts: Sequence[Signal]) -> Access:
    """Three signals as one of the library's vectors."""
    first = parts[0].channel
    if all(part.channel == first + n and not part.inverted for n, part in enumerate(parts)):
        return Access(f"Vec3.read({first})", parts)
    return Access(f"Vec3.new({', '.join(_read(part).lua for part in parts)})", parts)


def _write(signal: Signal) -> Access:
    """A function of the signal's value or, if it has several channels, of a channel and a value."""
    channel = signal.channel if signal.count == 1 else "channel"
    parameters = "value" if signal.count == 1 else "channel, value"
    body = f"output.set{_API_SUFFIX[signal.kind]}({channel}, {_signed(signal, 'value')})"
    return _function(f"write_{signal.kind}_{signal.channel}", parameters, body, [signal])


def _write_number(signals: Sequence[Signal]) -> Access:
    """A function of a channel and a value, for code that serves several outputs."""
    inversions = "".join(
        f"if channel == {signal.channel + n} then value = {_signed(signal, 'value')} end "
        for signal in signals
        for n in range(signal.count)
        if signal.inverted
    )
    body = f"{inversions}output.setNumber(channel, value)"
    return _function("write_number", "channel, value", body, signals)


def _signed(signal: Signal, value: str) -> str:
    return f"({_NEGATION[signal.kind]}{value})" if signal.inverted else value


def _function(name: str, parameters: str, body: str, signals: Sequence[Signal]) -> Access:
    return Access(name, signals, f"local function {name}({parameters}) {body} end")
