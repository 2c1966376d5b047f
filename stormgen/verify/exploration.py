"""Steered runs of a script. The driving is done in Lua, by the files in host/."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from threading import Thread
from typing import Any

from stormgen.base.game import CHANNELS, Composite
from stormgen.base.source import Source
from stormgen.sandbox.packing import pack_composite
from stormgen.sandbox.runtime import Properties, Runtime, ScriptError, from_lua, script_error

_HOST = Path(__file__).with_name("host")


class Exploration:
    """A script's runs, each from a fresh spawn. A run is a Lua table, as host/replay.lua says."""

    def __init__(
        self,
        source: Source,
        properties: Properties | None,
        effort: float,
        seed: int,
        realistic: bool = False,
    ) -> None:
        self.source = source
        self.runtime = runtime = Runtime()
        runtime.compile(source)
        for name in ("bytecode", "tracer", "timers", "values", "steering", "properties"):
            runtime.module(name, _HOST)
        self.replay = runtime.module("replay", _HOST)
        options = runtime.to_lua({"effort": effort, "seed": seed, "realistic": realistic})
        options[b"properties"] = runtime.properties(properties or {})
        self._explorer = runtime.module("explore", _HOST)(source.text, options)
        self._ahead: list[Any] = []
        self._worker: Thread | None = None

    def run_ahead(self) -> None:
        """Start the steered runs in a thread. It makes one call of Lua, which frees the GIL."""
        self._worker = Thread(
            target=lambda: self._ahead.extend(self._explorer[b"first_runs"]().values()), daemon=True
        )
        self._worker.start()

    def wait(self) -> None:
        """Let the thread end: it owns the Lua state until then."""
        if self._worker:
            self._worker.join()

    def steered_runs(self) -> Iterator[Any]:
        """A run at rest, then others until the effort is spent."""
        self.wait()
        while self._ahead:
            yield self._ahead.pop(0)
        yield from iter(self._explorer[b"next_run"], None)

    def given_run(self, inputs: Sequence[Composite]) -> Any:
        """A run of one tick for each of these inputs."""
        return self._explorer[b"given_run"](b"".join(pack_composite(*each) for each in inputs))

    @property
    def ticks(self) -> int:
        """How many ticks have run, in all."""
        return int(self._explorer[b"ticks"])

    @property
    def bits_read(self) -> int:
        """A mask of the boolean inputs that the script has read."""
        return int(self.runtime.game[b"bits_read"])

    def reached(self) -> float:
        """The share of the lines with code that the steered runs have reached."""
        return float(self._explorer[b"tracer"][b"share_of_lines"]())

    def error(self, failure: Any, run: Any, at: int) -> ScriptError:
        """The error for a failure of the source at an event of a run."""
        callback = _event_of(run, at)[b"callback"].decode()
        line = self._explorer[b"script"][b"lines"][failure[b"line"]]  # from the tracer's numbering
        failure = {key: failure[key] for key in (b"message", b"runaway")} | {b"line": line or 0}
        return script_error(self.source, failure, callback, _tick_of(run, at))


def _event_of(run: Any, at: int) -> Any:
    """An event of a run, counted from 1. One past the last is the event that was cut short."""
    return run[at] or run[b"cut"]


def _tick_of(run: Any, at: int) -> int:
    """How many ticks had begun by an event."""
    return sum(_event_of(run, index)[b"callback"] == b"onTick" for index in range(1, at + 1))


def moment(run: Any, at: int) -> str:
    """When an event happened, as in "on tick 3"."""
    event, tick = _event_of(run, at), _tick_of(run, at)
    after = f"after tick {tick}" if tick else "before the first tick"
    match event[b"callback"]:
        case b"onTick":
            return f"on tick {tick}"
        case b"onDraw":
            return f"in onDraw ({event[b'a']}x{event[b'b']}) {after}"
        case b"httpReply":
            arguments = ", ".join(f"{from_lua(event[key])!r:.60}" for key in (b"a", b"b", b"c"))
            return f"in httpReply({arguments}) {after}"
    return "at the top level"


def inputs_in_words(run: Any, at: int, bits_read: int) -> str:
    """The inputs at an event that the script reads and are not at rest, and invented properties."""
    ticks = (_event_of(run, index) for index in range(at, 0, -1))
    tick = next((event for event in ticks if event[b"callback"] == b"onTick"), None)
    parts = []
    if tick:
        parts += [f"number {n:g} = {value:.9g}" for n, value in sorted(tick[b"a"].items()) if value]
        bits = tick[b"b"] & bits_read
        parts += [f"boolean {bit + 1} on" for bit in range(CHANNELS) if bits >> bit & 1]
    for guess in run[b"properties"][b"guessed"].values():
        if value := from_lua(guess[b"value"]):
            shown = (
                "on"
                if value is True
                else f"= {value:.9g}"
                if isinstance(value, float)
                else f"= {value!r:.40}"
            )
            parts.append(f"property '{from_lua(guess[b'label'])}' {shown}")
    return ", ".join(parts) or "every input at rest"
