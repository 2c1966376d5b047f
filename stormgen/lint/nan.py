"""Tracing a NaN on an output back to the operation that made it.

A NaN has spare bits, which arithmetic carries along. In a copy of the script, each operation that
makes a new NaN writes its own number there, and `output.setNumber` reads it back.
"""

import math
import struct
from contextlib import suppress

from stormgen.base.errors import Place, StormgenError
from stormgen.base.source import Source
from stormgen.lint.finding import Finding
from stormgen.lint.index import ScriptIndex
from stormgen.lint.values import Values
from stormgen.lua.nodes import Binary, Call, Const, Expr, Invoke, Name, Symbol
from stormgen.lua.parser import parse
from stormgen.lua.printer import print_chunk
from stormgen.lua.walk import deep_recursion, statements
from stormgen.sandbox.events import Event
from stormgen.sandbox.hooks import NAN_HOOK, Hooks
from stormgen.sandbox.playback import Playback, Player

_OPERATORS = {
    "/": "a division of 0 by 0, or of two infinities",
    "//": "a division of 0 by 0, or of two infinities",
    "%": "a remainder by 0, or of infinity",
    "^": "a fractional power of a negative number",
    "*": "infinity times 0",
    "+": "a sum of opposite infinities",
    "-": "infinity minus infinity",
}

_QUIET_NAN, _MARK_BITS = 0x7FF8 << 48, 0xFFFFFF  # of a double


class NanTracer:
    """Adds the cause to findings of NaN in one script."""

    def __init__(self, source: Source) -> None:
        with deep_recursion():
            text, self._operations = _marked(source)
        self._player = None
        with suppress(StormgenError):  # the copy may nest too deeply for Lua
            self._player = Player(Source.of(text.encode()))
        self._last: tuple[Playback, list[Event], dict[str, int]] | None = None

    def traced(
        self, finding: Finding, channel: str, playback: Playback, events: list[Event]
    ) -> Finding:
        """The finding with the operation that made the NaN which these events put on a channel."""
        if not self._last or self._last[:2] != (playback, events):  # several NaNs often share a run
            self._last = playback, events, self._marks(playback, events)
        mark = self._last[2].get(channel, 0)
        if not 1 <= mark <= len(self._operations):
            return finding
        cause, place = self._operations[mark - 1]
        message = f"{finding.message}: it comes from {cause}, at {place}"
        return finding._replace(message=message, related=place)

    def _marks(self, playback: Playback, events: list[Event]) -> dict[str, int]:
        """By channel, the mark of the first NaN that the events put there."""
        marks: dict[str, int] = {}

        def on_output(channel: object = None, value: object = None, *_: object) -> None:
            if isinstance(value, float) and math.isnan(value):
                (bits,) = struct.unpack("<Q", struct.pack("<d", value))
                marks.setdefault(str(channel).partition(".")[0], bits & _MARK_BITS)

        if self._player:
            hooks: Hooks = {NAN_HOOK: _nan_with, "output.setNumber": on_output}
            playback._replace(player=self._player, hooks=hooks).play(events)
        return marks


def _nan_with(mark: int) -> float:
    return float(struct.unpack("<d", struct.pack("<Q", _QUIET_NAN | mark))[0])


def _marked(source: Source) -> tuple[str, list[tuple[str, Place]]]:
    """The script with each operation wrapped in a call that marks it, and what each one is."""
    index = ScriptIndex(parse(source.text))
    values = Values(index)
    causes: dict[Expr, str] = {}
    for node in index.branch_of:
        callee = values.of(node.args[0]) if isinstance(node, Call) else None
        if isinstance(node, Binary) and node.op in _OPERATORS:
            causes[node] = _OPERATORS[node.op]
        elif isinstance(callee, str) and callee.startswith("math.") and callee != "math.modf":
            causes[node] = f"{callee} of a number outside its range"
    marks = {node: mark for mark, node in enumerate(causes, 1)}

    lists = [node.args for node in (*index.branch_of, *index.written)]
    for function in index.returns:
        lists += [stmt.exprs for stmt in statements(function.body) if not isinstance(stmt, Invoke)]
    marker = Symbol(NAN_HOOK)
    for exprs in lists:
        for position, node in enumerate(exprs):
            if node in marks:
                if isinstance(node, Call):
                    node.spread = False
                exprs[position] = Call([Name(marker), node, Const(marks[node])])
    operations = [(cause, source.place(node.line)) for node, cause in causes.items()]
    return print_chunk(index.chunk), operations
