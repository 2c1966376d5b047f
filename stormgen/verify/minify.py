"""The smallest form of a script that behaves like it."""

from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from stormgen import optimize
from stormgen.base.errors import Place, StormgenError, counted
from stormgen.base.game import Composite
from stormgen.base.rules import Level
from stormgen.base.source import Source
from stormgen.sandbox import check_syntax
from stormgen.verify.side_by_side import SideBySide


class Minified(NamedTuple):
    """A result that behaved like its source when the two ran side by side."""

    text: str
    optimized: optimize.Optimized
    reached: float  # the share of the source's lines that the comparison ran
    ticks: int  # how many ticks it compared; 0 if the source never got through a callback
    left_out: tuple[str, ...] = ()  # passes that were at fault on this script
    fault: str = ""  # what went wrong with them in
    unfinished: Place | None = None  # where the source was stopped, on some inputs only
    obstacle: str = ""  # the source's error, if it left nothing to compare

    @property
    def verdict(self) -> str:
        """What the comparison showed, in a sentence."""
        if not self.ticks:
            return "not verified: nothing was compared"
        return (
            f"verified against the source over {counted(self.ticks, 'tick')}, "
            f"which reached {int(100 * self.reached)}% of its lines"
        )

    @property
    def warnings(self) -> dict[str, str]:
        """By rule, what to tell the user if nothing was compared, or if passes were left out."""
        warnings = {}
        if not self.ticks:
            warnings["not-compared"] = (
                "nothing was compared, because the script stopped on every input and property "
                f"that was tried: {self.obstacle}\n"
                "  fix: if it needs its properties, give them in its table in stormgen.toml "
                '(`stormgen init` writes one), as in properties = { "Colour" = "0,128,255" }'
            )
        if self.left_out:
            warnings["optimizer"] = (
                f"left out {', '.join(self.left_out)}, because {self.fault}\n"
                "  The result may be larger than it need be. "
                "This is a fault in stormgen: please report it with the script."
            )
        return warnings

    @property
    def warning(self) -> str:
        """All of those in one text."""
        return "\n".join(self.warnings.values())


class _Failure(NamedTuple):
    cause: str
    used: tuple[str, ...] = ()  # the passes that changed the script; unknown after a crash


def minify_source(
    source: Source,
    *,
    properties: Mapping[str, Any] = {},
    runs: Sequence[Sequence[Composite]] = (),
    severities: Mapping[str, Level] = {},
) -> Minified:
    """Optimize and verify. A pass that crashes, or changes what the script does, is left out.

    `runs` are input sequences to compare on, besides those that are steered by the script.
    An endless loop is refused, unless its line or `severities` make `runaway` less than an error.
    """
    check_syntax(source)
    may_run_away = severities.get("runaway", "error") != "error"

    def attempt(skip: frozenset[str]) -> Minified | _Failure:
        side_by_side = SideBySide(
            source, properties=properties, runs=runs, may_run_away=may_run_away
        ).start()
        try:
            optimized = optimize.optimize(source.text, skip)
        except Exception as error:  # whatever a pass raises, the others may still do the job
            return _Failure(f"the optimizer failed with {type(error).__name__}: {error}")
        [comparison] = side_by_side.finish(optimized.text)
        if comparison.difference:
            cause = f"the result differed from the source: {comparison.difference}"
            return _Failure(cause, optimized.used)
        return Minified(
            optimized.text,
            optimized,
            comparison.reached,
            comparison.ticks,
            tuple(sorted(skip)),
            unfinished=comparison.unfinished,
            obstacle=comparison.obstacle,
        )

    skip: frozenset[str] = frozenset()
    fault = ""
    while isinstance(result := attempt(skip), _Failure):
        fault = fault or result.cause
        suspects = result.used or [name for name in optimize.PASS_NAMES if name not in skip]
        culprit = _culprit(attempt, suspects)
        if not culprit:
            raise StormgenError(
                f"no result could be verified, even with every pass left out: {result.cause}",
                source.place(0),
                "this is a fault in stormgen: please report it with the script",
            )
        skip |= {culprit}
    return result._replace(fault=fault)


def _culprit(
    attempt: Callable[[frozenset[str]], Minified | _Failure], suspects: Sequence[str]
) -> str | None:
    """The suspect that spoils the result when it joins those before it, found by bisection.

    There is none if the result is wrong without any pass.
    """

    def fails_with_first(count: int) -> bool:
        skip = frozenset(optimize.PASS_NAMES).difference(suspects[:count])
        return isinstance(attempt(skip), _Failure)

    count = bisect_left(range(len(suspects)), True, key=fails_with_first)
    return suspects[count - 1] if count else None
