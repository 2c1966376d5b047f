"""Steered runs of a script. The driving is done in Lua, by the files in host/."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from threading import Thread
from typing import Any

from stormgen.base.game import Composite
from stormgen.base.source import Source
from stormgen.sandbox.packing import pack_composite
from stormgen.sandbox.replay import RecordedRun
from stormgen.sandbox.runtime import Properties, Runtime

_HOST = Path(__file__).with_name("host")


class Exploration:
    """A script's runs, each from a new spawn."""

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
        for name in ("bytecode", "tracer", "timers", "values", "steering", "texts", "properties"):
            runtime.module(name, _HOST)
        runtime.module("replay")
        options = runtime.to_lua({"effort": effort, "seed": seed, "realistic": realistic})
        options[b"properties"] = runtime.properties(properties or {})
        self._explorer = runtime.module("explore", _HOST)(source.text, options)
        self._ahead: list[Any] = []
        self._worker: Thread | None = None

    def run_ahead(self) -> None:
        """Start the steered runs in a thread. It makes one call of Lua, which frees the GIL."""
        first_runs, ahead = self._explorer[b"first_runs"], self._ahead
        self._worker = Thread(target=lambda: ahead.extend(first_runs().values()), daemon=True)
        self._worker.start()

    def wait(self) -> None:
        """Let the thread end: it owns the Lua state until then."""
        if self._worker:
            self._worker.join()

    def steered_runs(self) -> Iterator[RecordedRun]:
        """A run at rest, then others until the effort is spent."""
        self.wait()
        while table := self._ahead.pop(0) if self._ahead else self._explorer[b"next_run"]():
            yield RecordedRun(self.runtime, self.source, table)

    def given_run(self, inputs: Sequence[Composite]) -> RecordedRun:
        """A run of one tick for each of these inputs."""
        packed = b"".join(pack_composite(*each) for each in inputs)
        return RecordedRun(self.runtime, self.source, self._explorer[b"given_run"](packed))

    @property
    def ticks(self) -> int:
        """How many ticks the script has finished, in all."""
        return int(self._explorer[b"ticks"])

    @property
    def has_run(self) -> bool:
        """Whether the script has ever finished a callback of its own."""
        return bool(self._explorer[b"has_run"])

    def got_past(self, stuck: RecordedRun) -> bool:
        """Whether any run has gone on beyond the point at which this one was stopped."""
        return bool(self._explorer[b"got_past"](stuck.table))

    def reached(self) -> float:
        """The share of the lines with code that the steered runs have reached."""
        return float(self._explorer[b"tracer"][b"share_of_lines"]())
