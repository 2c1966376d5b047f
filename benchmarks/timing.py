"""How long scripts take for a tick, on the same steered inputs. For benchmarks."""

from collections.abc import Sequence
from pathlib import Path

from stormgen.base.source import Source
from stormgen.sandbox.runtime import Properties
from stormgen.sandbox.text import as_source
from stormgen.verify.exploration import Exploration


def seconds_per_tick(
    source: Source | str | bytes,
    texts: Sequence[str | bytes],
    *,
    properties: Properties | None = None,
    repeats: int = 5,
) -> list[float]:
    """CPU time for a tick and its share of draws and replies: the source's, then each text's.

    Each is the least of `repeats` turns. It includes the mocked API, but not the top level.
    """
    exploration = Exploration(as_source(source), properties, effort=1, seed=0)
    runs = [run.table for run in exploration.steered_runs()]
    programs = [exploration.runtime.compile(as_source(each)) for each in (source, *texts)]
    time_run = exploration.runtime.module("timing", Path(__file__).parent)
    turns = [
        [sum(time_run(run, program) for run in runs) for program in programs]
        for _ in range(repeats)
    ]
    return [min(times) / max(exploration.ticks, 1) for times in zip(*turns, strict=True)]
