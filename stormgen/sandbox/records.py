"""What the sandbox observes of a script, beside its outputs."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from stormgen.base.errors import Place
from stormgen.base.game import API, CHANNELS
from stormgen.base.source import Source
from stormgen.sandbox.runtime import from_lua
from stormgen.sandbox.text import place_of, to_bytes, to_text


class Call(NamedTuple):
    """A call of a `screen`, `map`, `async` or `debug` function, with its arguments as given."""

    name: str  # in full, as in "screen.drawText"
    args: tuple[Any, ...]

    def __str__(self) -> str:
        words = {"None": "nil", "True": "true", "False": "false"}
        return f"{self.name}({', '.join(words.get(repr(arg), repr(arg)) for arg in self.args)})"


class Fault(NamedTuple):
    """Something that the game lets pass in silence, and that is probably a mistake."""

    kind: Literal["channel", "arguments", "property", "nan", "infinity"]
    message: str
    place: Place
    subject: str  # the function; for "property" the label; for "nan" and "infinity" the channel
    tick: int  # how many ticks had begun when it first happened


def read_call(call: Any) -> Call:
    """A call as the host recorded it."""
    name, count = call[1], call[2]
    return Call(name.decode(), tuple(from_lua(call[3 + i], 0) for i in range(count)))


def read_calls(row: Sequence[Any]) -> tuple[list[Call], list[int]]:
    """The calls in a row that host/single.lua made, and their lines."""
    values = [each if type(each) in (float, int) else from_lua(each, 0) for each in row]
    calls, lines, at = [], [], 0
    while at < len(values):
        line, name, count = values[at : at + 3]
        at += 3 + count
        calls.append(Call(name, tuple(values[at - count : at])))
        lines.append(line)
    return calls, lines


def read_fault(source: Source, fault: Any, tick: int) -> Fault:
    """A fault as the host noted it."""
    kind, subject, detail = (from_lua(fault[key]) for key in (b"kind", b"subject", b"detail"))
    subject = to_text(to_bytes(str(subject)))  # a label may hold any bytes
    if kind == "channel":
        message = f"{subject} is given channel {detail}, outside 1..{CHANNELS}"
    elif kind == "arguments":
        counts = " or ".join(map(str, API[subject].counts))
        noun = "argument" if counts == "1" else "arguments"
        message = f"{subject} takes {counts} {noun} but is given {detail}, so it does nothing"
    elif kind == "property":
        message = f"{detail} finds no property labelled '{subject}'"
    else:
        message = f"output number {subject} is {'NaN' if kind == 'nan' else 'infinite'}"
    return Fault(kind, message, place_of(source, fault[b"line"]), subject, tick)
