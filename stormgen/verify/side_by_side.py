"""Running a source and its minified form on the same inputs, and finding where they differ."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

from stormgen.base.errors import Place, StormgenError
from stormgen.base.game import Composite
from stormgen.base.source import Source
from stormgen.sandbox.runtime import Properties
from stormgen.sandbox.text import as_source
from stormgen.verify.exploration import Exploration


class Comparison(NamedTuple):
    """What running two scripts side by side showed."""

    difference: str | None  # the first one: when, which channel or call, and both values
    reached: float  # the share of the source's lines with code that ran
    ticks: int  # how many ticks were compared, over all runs
    unfinished: Place | None = None  # where the source was first stopped, on some inputs only


class SideBySide:
    """One comparison, of outputs, recorded calls, and when an error is raised.

    `runs` are input sequences to use besides the steered ones, each from a fresh spawn and with
    `properties`. The time that the steered runs take is in proportion to `effort`.
    """

    def __init__(
        self,
        source: Source | str | bytes,
        *,
        properties: Properties | None = None,
        runs: Sequence[Sequence[Composite]] = (),
        effort: float = 1.0,
        seed: int = 0,
    ) -> None:
        self._exploration = Exploration(as_source(source), properties, effort, seed)
        self._runs = runs

    def start(self) -> "SideBySide":
        """Begin the source's side on another core, while the caller makes the text to compare."""
        self._exploration.run_ahead()
        return self

    def finish(self, *texts: str | bytes) -> list[Comparison]:
        """Compare each text with the source. Raises RunawayError if that runs away at rest."""
        exploration = self._exploration
        exploration.wait()
        differences: dict[int, str] = {}
        alike = {}
        unfinished = None
        for index, result in enumerate(map(as_source, texts)):
            try:
                alike[index] = result, exploration.runtime.compile(result)
            except StormgenError as error:
                differences[index] = f"the result does not compile: {error.message}"
        for run in chain(exploration.steered_runs(), map(exploration.given_run, self._runs)):
            if run.is_cut_short and (runaway := run.error()):
                if run.is_endless:
                    raise runaway
                unfinished = unfinished or runaway.place
            for index, (result, program) in list(alike.items()):
                if difference := run.difference(result, program):
                    differences[index] = difference
                    del alike[index]
            if not alike:
                break
        shared = exploration.reached(), exploration.ticks, unfinished
        return [Comparison(differences.get(index), *shared) for index in range(len(texts))]


def compare(source: Source | str | bytes, text: str | bytes, **options: Any) -> Comparison:
    """Compare `text` with `source`. The options are those of SideBySide."""
    return SideBySide(source, **options).finish(text)[0]
