"""Running a source and its minified form on the same inputs, and finding where they differ."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

from stormgen.base.errors import Place, StormgenError
from stormgen.base.game import CHANNELS, Composite
from stormgen.base.source import Source
from stormgen.sandbox.packing import unpack_composite
from stormgen.sandbox.records import read_call
from stormgen.sandbox.runtime import Properties, as_source, script_error
from stormgen.verify.exploration import Exploration, inputs_in_words, moment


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
            if run[b"runaway"]:
                raise exploration.error(run[b"runaway"], run, len(run) + 1)
            if run[b"cut"] and not unfinished:
                unfinished = exploration.error(run[b"cut"][b"failure"], run, len(run) + 1).place
            for index, (result, program) in list(alike.items()):
                if found := exploration.replay[b"difference"](run, program):
                    at, what = found[b"at"], _describe(exploration, result, run, found)
                    inputs = inputs_in_words(run, at, exploration.bits_read)
                    differences[index] = f"{moment(run, at)}, {what} (with {inputs})"
                    del alike[index]
            if not alike:
                break
        shared = exploration.reached(), exploration.ticks, unfinished
        return [Comparison(differences.get(index), *shared) for index in range(len(texts))]


def compare(source: Source | str | bytes, text: str | bytes, **options: Any) -> Comparison:
    """Compare `text` with `source`. The options are those of SideBySide."""
    return SideBySide(source, **options).finish(text)[0]


def _describe(exploration: Exploration, result: Source, run: Any, found: Any) -> str:
    at = found[b"at"]
    if found[b"failure"]:
        message = script_error(result, found[b"failure"], "", 0).message
        return f"only the result fails: {message}"
    if found[b"survived"]:
        error = exploration.error(run[b"failure"], run, at)
        return f"only the source fails: {error.place}: {error.message}"
    if found[b"call"]:
        what = f"call {found[b'call']}"
        calls = (found[b"expected_call"], found[b"actual_call"])
        expected, actual = (str(read_call(call)) if call else "missing" for call in calls)
    else:
        pairs = zip(_channels(run[at][b"outputs"]), _channels(found[b"outputs"]), strict=True)
        (what, expected), (_, actual) = next(pair for pair in pairs if pair[0] != pair[1])
    return f"{what} is {expected} in the source and {actual} in the result"


def _channels(packed: bytes) -> list[tuple[str, str]]:
    """Each output's name and value, with enough digits to tell any two apart."""
    numbers, booleans = unpack_composite(packed)
    return [(f"output number {i + 1}", f"{numbers[i]:.9g}") for i in range(CHANNELS)] + [
        (f"output boolean {i + 1}", "on" if booleans[i] else "off") for i in range(CHANNELS)
    ]
