"""One Lua block in the mocked game, driven a callback at a time."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from stormgen.base.errors import StormgenError
from stormgen.base.game import CHANNELS, Composite
from stormgen.base.source import Source
from stormgen.sandbox.hooks import Hooks, Used
from stormgen.sandbox.packing import pack_composite, unpack_composite
from stormgen.sandbox.records import Call, Fault, read_calls, read_fault
from stormgen.sandbox.runtime import (
    Properties,
    RunawayError,
    Runtime,
    ScriptError,
    from_lua,
    script_error,
)
from stormgen.sandbox.syntax import check_syntax
from stormgen.sandbox.text import as_source, to_bytes

_T = TypeVar("_T")
_CALLS_A_ROW = 1000  # that cross from Lua at once
_AT_REST = pack_composite(*Composite())


class Sandbox:
    """A script as the game runs it. Making one runs the script's top level.

    A script's error raises ScriptError once. After it, as in the game, `tick` and `draw` do
    nothing and the outputs stay as they were, until `reset`. With `watch`, it also keeps `used`
    and `call_lines`.
    """

    def __init__(
        self,
        script: Source | str | bytes,
        properties: Properties | None = None,
        seed: int = 0,
        *,
        hooks: Hooks | None = None,
        watch: bool = False,
    ) -> None:
        self.source = as_source(script)
        self.properties = dict(properties or {})
        self.seed = seed
        self.hooks = dict(hooks or {})
        self._watch = watch
        self._used_before = Used((), (), (), ())  # in earlier spawns
        self._spawn()

    def load(self, script: Source | str | bytes) -> None:
        """Start another script in place of this one, which stays if that does not compile."""
        source = as_source(script)
        check_syntax(source)
        self.source = source
        self.reset()

    def reset(self) -> None:
        """Respawn: forget the script's state, the inputs and the records, and read `properties`."""
        self._used_before = self.used
        self._spawn()

    def _spawn(self) -> None:
        self.ticks = 0
        self.steps = 0  # Lua instructions so far, roughly, the mocked API's included
        self.outputs = Composite()
        self.calls: list[Call] = []  # every recorded call so far, in order
        self.call_lines: list[int] = []  # the line of the program that made each
        self.faults: list[Fault] = []  # each once for a line
        self.error: ScriptError | None = None
        self._numbers, self._booleans = [0.0] * CHANNELS, [False] * CHANNELS
        self._packed_inputs = self._packed_outputs = _AT_REST
        self._runtime = runtime = Runtime()
        runtime.module("hooks")
        self._host = runtime.module("single")
        program = runtime.compile(self.source)
        self._properties = runtime.properties(self.properties)
        hooks = runtime.to_lua(self.hooks)
        self._run("", b"start", program, self._properties, self.seed, hooks, self._watch)

    def set_property(self, label: str, value: float | bool | str) -> None:
        """Change a property without a respawn. The script sees it when it next reads it."""
        self.properties[label] = value
        self._properties[to_bytes(label)] = self._runtime.properties({"": value})[b""]

    def tick(
        self,
        numbers: Mapping[int, float] | Sequence[float] = (),
        booleans: Mapping[int, bool] | Sequence[bool] = (),
        *,
        times: int = 1,
    ) -> Composite:
        """Set some inputs, run `onTick` and give the outputs. Inputs hold until they are changed.

        Each argument maps channels to values, or lists the values from channel 1 up.
        """
        if len(numbers) or len(booleans):
            _update(self._numbers, numbers)
            _update(self._booleans, booleans)
            self._packed_inputs = pack_composite(self._numbers, self._booleans)
        for _ in range(times):
            self.ticks += 1
            if not self.error:
                self._run("onTick", b"tick", self._packed_inputs)
        return self.outputs

    def draw(self, width: int = 96, height: int = 96, *, record: bool = True) -> list[Call]:
        """Run `onDraw` for a monitor of that many pixels (32 a block), and give its calls.

        Without `record`, those of `screen` are left out, which is faster.
        """
        return [] if self.error else self._run("onDraw", b"draw", int(width), int(height), record)

    def reply(self, port: int, request: str, reply: str | bytes) -> list[Call]:
        """Run `httpReply`, and give its calls."""
        if isinstance(self.error, RunawayError):
            return []
        body = to_bytes(reply) if isinstance(reply, str) else reply
        return self._run("httpReply", b"reply", int(port), to_bytes(request), body)

    def number(self, channel: int) -> float:
        """The output number on a channel, counted from 1 as in the game."""
        return self.outputs.numbers[checked_channel(channel) - 1]

    def boolean(self, channel: int) -> bool:
        """The output boolean on a channel, counted from 1 as in the game."""
        return self.outputs.booleans[checked_channel(channel) - 1]

    def variable(self, name: str) -> Any:
        """A copy of one of the script's globals: None for nil, a list or a dict for a table."""
        return from_lua(self._host[b"global"](to_bytes(name)))

    @property
    def used(self) -> Used:
        """The channels that a watched script has used, in any of its spawns."""
        now = self._host[b"used"]
        sets = (now[place] or () for place in range(1, len(Used._fields) + 1))
        both = zip(self._used_before, sets, strict=True)
        return Used(*(tuple(sorted({*before, *since})) for before, since in both))

    @property
    def requests(self) -> list[tuple[Any, ...]]:
        """The port and path of each `async.httpGet` so far. Nothing is ever sent."""
        return [call.args for call in self.calls if call.name == "async.httpGet"]

    @property
    def logs(self) -> list[Any]:
        """What was given to each `debug.log` so far."""
        return [call.args[0] for call in self.calls if call.name == "debug.log"]

    def _run(self, callback: str, entry: bytes, *arguments: Any) -> list[Call]:
        failure, call_count, fault_count, steps = self._host[entry](*arguments)
        self.steps += int(steps)
        if callback == "onTick" and (packed := self._host[b"outputs"]()) != self._packed_outputs:
            self._packed_outputs, self.outputs = packed, unpack_composite(packed)
        if not (failure or call_count or fault_count > len(self.faults)):
            return []
        for index in range(len(self.faults), fault_count):
            fault = self._runtime.game[b"faults"][index + 1]
            self.faults.append(read_fault(self.source, fault, self.ticks))
        calls = []
        if not (failure and failure[b"runaway"]):
            for first in range(1, call_count + 1, _CALLS_A_ROW):
                row = self._host[b"calls"](first, min(first + _CALLS_A_ROW - 1, call_count))
                some, lines = read_calls(row)
                calls += some
                self.call_lines += lines if self._watch else ()
        self.calls += calls
        if failure:
            self.error = script_error(self.source, failure, callback, self.ticks)
            raise self.error
        return calls


def checked_channel(channel: int) -> int:
    """The channel, if a composite has it."""
    if channel not in range(1, CHANNELS + 1):
        raise StormgenError(f"there is no channel {channel!r}", hint=f"use 1 to {CHANNELS}")
    return int(channel)


def _update(held: list[_T], values: Mapping[int, _T] | Sequence[_T]) -> None:
    if isinstance(values, Mapping):
        for channel, value in values.items():
            held[checked_channel(channel) - 1] = value
    elif len(values):
        held[: checked_channel(len(values))] = values
