"""Running a source and its minified form on the same inputs, and finding where they differ."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any, NamedTuple

from stormgen.base.errors import Place, StormgenError
from stormgen.base.game import Composite
from stormgen.base.source import Source
from stormgen.sandbox.replay import RecordedRun
from stormgen.sandbox.runtime import Properties, RunawayError
from stormgen.sandbox.text import as_source
from stormgen.verify.exploration import Exploration
from stormgen.verify.ignores import Ignores


class Comparison(NamedTuple):
    """What running two scripts side by side showed."""

    difference: str | None  # the first one: when, which channel or call, and both values
    reached: float  # the share of the source's lines with code that ran
    ticks: int  # how many ticks were compared, over all runs
    unfinished: Place | None = None  # where the source was first stopped, on some inputs only
    obstacle: str = ""  # the error that kept the source from ever finishing a callback, if one did


class SideBySide:
    """One comparison, of outputs, recorded calls, and when an error is raised.

    `runs` are input sequences to use besides the steered ones, each from a new spawn and with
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
        may_run_away: bool = False,
    ) -> None:
        self._exploration = Exploration(as_source(source), properties, effort, seed)
        self._runs = runs
        self._may_run_away = may_run_away

    def start(self) -> "SideBySide":
        """Begin the source's side on another core, while the caller makes the text to compare."""
        self._exploration.run_ahead()
        return self

    def finish(
        self, *texts: str | bytes, meanwhile: Callable[[], object] | None = None
    ) -> list[Comparison]:
        """Compare each text with the source. `meanwhile` is other work, to do as the first runs.

        Raises RunawayError if the source is stuck at one point whatever it is given, unless its
        author has accepted that.
        """
        exploration = self._exploration
        compared = 0  # runs in which the first text has proved alike already
        if meanwhile:
            compared = exploration.count_alike(as_source(texts[0]).text, meanwhile)
        exploration.wait()
        differences: dict[int, str] = {}
        alike = {}
        for index, result in enumerate(map(as_source, texts)):
            try:
                alike[index] = result, exploration.runtime.compile(result)
            except StormgenError as error:
                differences[index] = f"the result does not compile: {error.message}"
        stopped = cut_short = endless = None  # the first run of each kind
        runs = chain(exploration.steered_runs(), map(exploration.given_run, self._runs))
        for number, run in enumerate(runs):
            stopped = stopped or (run if run.has_failed else None)
            cut_short = cut_short or (run if run.is_cut_short and not run.is_merely_slow else None)
            endless = endless or (run if run.is_endless else None)
            for index, (result, program) in list(alike.items()):
                if index == 0 and number < compared:
                    continue
                if difference := run.difference(result, program):
                    differences[index] = difference
                    del alike[index]
            if not alike and not endless:
                break
        if endless and not exploration.got_past(endless) and (runaway := self._unaccepted(endless)):
            raise runaway
        runaway = self._unaccepted(cut_short) if cut_short else None
        has_run = exploration.has_run and exploration.ticks
        obstacle = stopped.error() if stopped and not has_run else None
        shared = Comparison(
            None,
            exploration.reached(),
            0 if obstacle else exploration.ticks,
            runaway.place if runaway else None,
            f"{obstacle.place}: {obstacle.message}" if obstacle else "",
        )
        return [shared._replace(difference=differences.get(index)) for index in range(len(texts))]

    def _unaccepted(self, run: RecordedRun) -> RunawayError | None:
        """Why a run was cut short, unless a comment or a setting says that this is no fault."""
        error = run.error()
        if self._may_run_away or not isinstance(error, RunawayError):
            return None
        ignores = Ignores(self._exploration.source)
        return None if ignores.silencing("runaway", error.suspects) else error


def compare(source: Source | str | bytes, text: str | bytes, **options: Any) -> Comparison:
    """Compare `text` with `source`. The options are those of SideBySide."""
    return SideBySide(source, **options).finish(text)[0]
