"""Steered runs of a script. The driving is done in Lua, by the files in host/."""

from collections.abc import Callable, Iterator, Sequence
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
        replay = runtime.module("replay")
        options = runtime.to_lua({"effort": effort, "seed": seed, "realistic": realistic})
        options[b"properties"] = runtime.properties(properties or {})
        self._explorer = runtime.module("explore", _HOST)(source.text, options)
        self._count_alike = replay[b"count_alike"]
        self._ahead: Any = None  # a Lua list of the first runs
        self._worker: Thread | None = None

    def run_ahead(self) -> None:
        """Start the steered runs in a thread. It makes one call of Lua, which frees the GIL."""
        first_runs = self._explorer[b"first_runs"]

        def run() -> None:
            self._ahead = first_runs()

        self._in_thread(run)

    def count_alike(self, text: bytes, meanwhile: Callable[[], object]) -> int:
        """How many of the runs made ahead another script plays alike, from the first on.

        That is one call of Lua too, so this thread is free for `meanwhile`.
        """
        counts: list[int] = []
        self._in_thread(lambda: counts.append(self._ahead and self._count_alike(self._ahead, text)))
        meanwhile()
        self.wait()
        return sum(filter(None, counts))

    def _in_thread(self, work: Callable[[], object]) -> None:
        earlier = self._worker

        def in_turn() -> None:
            if earlier:
                earlier.join()
            work()

        self._worker = Thread(target=in_turn, daemon=True)
        self._worker.start()

    def wait(self) -> None:
        """Let the thread end: it owns the Lua state until then."""
        if self._worker:
            self._worker.join()

    def steered_runs(self) -> Iterator[RecordedRun]:
        """A run at rest, then others until the effort is spent."""
        self.wait()
        ahead, self._ahead = [*self._ahead.values()] if self._ahead else [], None
        while table := ahead.pop(0) if ahead else self._explorer[b"next_run"]():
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
