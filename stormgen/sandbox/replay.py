"""A run that the host has recorded, decoded on demand. host/replay.lua has its layout."""

from typing import Any

from stormgen.base.game import CHANNELS
from stormgen.base.source import Source
from stormgen.sandbox.events import Draw, Event, Input, Reply, Tick, inputs_in_words, moment
from stormgen.sandbox.packing import unpack_composite
from stormgen.sandbox.records import read_call
from stormgen.sandbox.runtime import Properties, Runtime, ScriptError, from_lua, script_error
from stormgen.sandbox.text import to_text


class RecordedRun:
    """What a script was given from its spawn on, and what it did."""

    def __init__(self, runtime: Runtime, source: Source, table: Any) -> None:
        self._runtime, self._source, self.table = runtime, source, table
        self.seed: int = table[b"seed"]  # of math.random
        self.is_at_rest = bool(table[b"at_rest"])
        self.has_failed = bool(table[b"failure"])
        self.is_cut_short = bool(table[b"cut"])  # its last event took too long, and was stopped
        self.is_merely_slow = bool(table[b"merely_slow"])  # ...but does end, given longer
        self.is_endless = bool(table[b"endless"])  # ...or never ends, whatever the properties

    @property
    def invented(self) -> Properties:
        """The properties that the script read, and that were made up for it."""
        guesses = self.table[b"properties"][b"guessed"].values()
        return {from_lua(guess[b"label"]): from_lua(guess[b"value"]) for guess in guesses}

    @property
    def faults(self) -> list[tuple[str, int, int]]:
        """Of each fault that no earlier run had: its kind, a number for its place, and how many
        events after the top level had begun."""
        noted = self.table[b"faults"].values()
        return [(each[b"kind"].decode(), each[b"line"], each[b"played"]) for each in noted]

    @property
    def length(self) -> int:
        """How many events came after the top level."""
        return len(self.table[b"events"]) - 1 + self.is_cut_short

    def events(self) -> list[Event]:
        """Those after the top level, without the boolean inputs that the script never reads."""
        recorded = [*self.table[b"events"].values(), self.table[b"cut"]][1:]
        bits_read = self._runtime.game[b"bits_read"]
        return [_read_event(event, bits_read) for event in recorded if event]

    def error(self) -> ScriptError | None:
        """What stopped the script in its last event, if anything did."""
        failure = self.table[b"failure"]
        if not failure:
            return None
        return script_error(self._source, failure, failure[b"callback"].decode(), failure[b"tick"])

    def difference(self, result: Source, program: Any) -> str | None:
        """Play the run to another script, compiled as `program`, and say how it first departs."""
        found = self._runtime.module("replay")[b"difference"](self.table, program)
        if not found:
            return None
        if found[b"failure"]:
            what = f"only the result fails: {script_error(result, found[b'failure']).message}"
        elif found[b"survived"] and (error := self.error()):
            what = f"only the source fails: {error.place}: {error.message}"
        else:
            what = "{} is {} in the source and {} in the result".format(*_unlike(found))
        events = self.events()[: found[b"at"] - 1]
        ticks = [event for event in events if isinstance(event, Tick)]
        when = moment(events[-1], len(ticks)) if events else "at the top level"
        return f"{when}, {what} ({inputs_in_words(ticks[-1:], self.invented)})"


def _read_event(event: Any, bits_read: int) -> Event:
    if event[b"callback"] == b"onDraw":
        return Draw(event[b"width"], event[b"height"])
    if event[b"callback"] == b"httpReply":
        return Reply(event[b"port"], to_text(event[b"request"]), event[b"reply"])
    inputs: dict[Input, float] = {("number", n): x for n, x in event[b"numbers"].items() if x}
    bits = event[b"bits"] & bits_read
    return Tick(inputs | {("boolean", bit + 1): 1 for bit in range(CHANNELS) if bits >> bit & 1})


def _unlike(found: Any) -> tuple[str, str, str]:
    """The call or output that differs, and its value on both sides, with every digit."""
    expected, actual = found[b"expected"], found[b"actual"]
    if found[b"call"]:
        first, second = (str(read_call(call)) if call else "missing" for call in (expected, actual))
        return f"call {found[b'call']}", first, second
    ours, theirs = _outputs_in_words(expected), _outputs_in_words(actual)
    return next((name, ours[name], theirs[name]) for name in ours if ours[name] != theirs[name])


def _outputs_in_words(packed: bytes) -> dict[str, str]:
    numbers, booleans = unpack_composite(packed)
    words = {f"output number {i}": f"{number:.9g}" for i, number in enumerate(numbers, 1)}
    return words | {f"output boolean {i}": ("off", "on")[on] for i, on in enumerate(booleans, 1)}
