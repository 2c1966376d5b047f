"""The smallest form of a script that behaves like it."""

from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from typing import Any, NamedTuple, TypeVar

from stormgen import optimize
from stormgen.base.effort import MOST_SEARCH_GAIN, Effort, SearchProgress, unwatched
from stormgen.base.errors import Place, StormgenError, counted
from stormgen.base.game import SCRIPT_LIMIT, Composite
from stormgen.base.rules import Level
from stormgen.base.source import Source
from stormgen.optimize import Optimized, Plan
from stormgen.sandbox import check_syntax
from stormgen.verify.side_by_side import SideBySide

_T = TypeVar("_T")


class Minified(NamedTuple):
    """A result that behaved like its source when the two ran side by side."""

    text: str
    optimized: Optimized
    reached: float  # the share of the source's lines that the comparison ran
    ticks: int  # how many ticks it compared; 0 if the source never got through a callback
    left_out: tuple[str, ...] = ()  # passes that were at fault on this script
    fault: str = ""  # what went wrong with them in
    unfinished: Place | None = None  # where the source was stopped, on some inputs only
    obstacle: str = ""  # the source's error, if it left nothing to compare
    size_before_search: int | None = None  # characters; None unless the deeper search has run
    keeps_lines: bool = False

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

    def warnings_under(self, severities: Mapping[str, Level]) -> dict[str, str]:
        """Those whose rules a project has not switched off."""
        return {rule: text for rule, text in self.warnings.items() if severities.get(rule) != "off"}

    @property
    def warning(self) -> str:
        """All the warnings in one text."""
        return "\n".join(self.warnings.values())


class _Failure(NamedTuple):
    cause: str
    used: tuple[str, ...] = ()  # the passes that changed the script; unknown after a crash


# Gives the optimizer's result without the passes that are named, or else how it crashed.
_Optimizer = Callable[[frozenset[str]], Optimized | str]
_Attempt = Callable[[frozenset[str]], Minified | _Failure]


class Searcher:
    """How the deeper search is run: here on all cores, unseen and anew. The jobs have their own."""

    def run(self, search: Callable[[SearchProgress, int | None], Plan | str]) -> Plan | str:
        """Call `search` with what shows its progress, and the most processes that it may use."""
        return search(unwatched, None)

    def recall(self, compute: Callable[[], Optimized | str], *inputs: object) -> Optimized | str:
        """What `compute` gives, which depends on `inputs` alone. It may need the search."""
        return compute()


def minify_source(
    source: Source,
    *,
    properties: Mapping[str, Any] = {},
    runs: Sequence[Sequence[Composite]] = (),
    severities: Mapping[str, Level] = {},
    effort: Effort = "default",
    budget: int | None = None,
    keep_lines: bool = False,
    searcher: Searcher | None = None,
    meanwhile: Callable[[], object] | None = None,
) -> Minified:
    """Optimize and verify. A pass that crashes, or changes what the script does, is left out.

    `runs` are input sequences to compare on, besides those that are steered by the script.
    An endless loop is refused, unless its line or `severities` make `runaway` less than an error.
    With a `budget`, a result that is a little over it, or over the game's limit, gets the most
    effort. With `keep_lines` there is no search: what it finds would merge lines.
    `meanwhile` is the caller's other work, which is called while a comparison has another core.
    """
    check_syntax(source)
    may_run_away = severities.get("runaway", "error") != "error"

    def attempt(optimizer: _Optimizer, skip: frozenset[str]) -> Minified | _Failure:
        side_by_side = SideBySide(
            source, properties=properties, runs=runs, may_run_away=may_run_away
        ).start()
        if isinstance(optimized := optimizer(skip), str):
            return _Failure(optimized)
        [comparison] = side_by_side.finish(optimized.text, meanwhile=meanwhile)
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
            keeps_lines=keep_lines,
        )

    def usual(skip: frozenset[str]) -> Optimized | str:
        if keep_lines:
            numbers, room = _numbers_in_one_file(source), budget or SCRIPT_LIMIT
            return _unless_crashing(optimize.optimize_by_line, source.text, skip, numbers, room)
        return _unless_crashing(optimize.optimize, source.text, skip)

    result = _without_faulty_passes(partial(attempt, usual), lambda: optimize.PASS_NAMES)
    if isinstance(result, _Failure):
        raise StormgenError(
            f"no result could be verified, even with every pass left out: {result.cause}",
            source.place(0),
            "this is a fault in stormgen: please report it with the script",
        )
    limits = (budget, SCRIPT_LIMIT) if budget else ()
    is_needed = any(_is_within_reach(len(result.text), limit) for limit in limits)
    if keep_lines or not (effort == "max" or is_needed):
        return result
    return _searched(source.text, result, attempt, searcher or Searcher())


def _is_within_reach(size: int, limit: int) -> bool:
    """Whether a result is over a limit, by so little that the deeper search might make it fit."""
    return size * (1 - MOST_SEARCH_GAIN) <= limit < size


def _searched(
    text: bytes,
    usual: Minified,
    attempt: Callable[[_Optimizer, frozenset[str]], Minified | _Failure],
    searcher: Searcher,
) -> Minified:
    """The verified result of the deeper search, or `usual` if that is no longer.

    The search runs once at most: a pass at fault is taken out of the plan that it has found.
    """
    known = frozenset(usual.left_out)
    search = partial(
        _unless_crashing, optimize.deepest_plan, text, optimize.DEFAULT_PLAN.without(known)
    )
    found = cache(partial(searcher.run, search))

    def compute(skip: frozenset[str]) -> Optimized | str:
        plan = found()
        return (
            plan if isinstance(plan, str) else _unless_crashing(optimize.optimize, text, skip, plan)
        )

    @cache
    def optimizer(skip: frozenset[str]) -> Optimized | str:
        return searcher.recall(partial(compute, skip | known), text, usual.left_out, sorted(skip))

    def names() -> tuple[str, ...]:
        return () if isinstance(plan := found(), str) else plan.names()

    optimizer(frozenset())  # before a comparison takes its memory
    result = _without_faulty_passes(partial(attempt, optimizer), names)
    left_out: tuple[str, ...]
    if isinstance(result, _Failure):
        left_out, fault, best = ("the deeper search",), result.cause, usual
    else:
        left_out, fault = result.left_out, result.fault
        best = min(usual, result, key=lambda each: len(each.text))
    return best._replace(
        left_out=(*usual.left_out, *left_out),
        fault=usual.fault or fault,
        size_before_search=len(usual.text),
    )


def _unless_crashing(function: Callable[..., _T], *arguments: object) -> _T | str:
    try:
        return function(*arguments)
    except (StormgenError, OSError):  # such as a worker that was killed, which is no pass's fault
        raise
    except Exception as error:  # whatever a pass raises, the others may still do the job
        return f"the optimizer failed with {type(error).__name__}: {error}"


def _numbers_in_one_file(source: Source) -> list[int]:
    """The number that each line has in its file; none if the program comes from several."""
    files, numbers = zip(*source.origins, strict=True)
    return [*numbers] if len({*files}) == 1 and [*numbers] == sorted({*numbers}) else []


def _without_faulty_passes(
    attempt: _Attempt, names: Callable[[], Sequence[str]]
) -> Minified | _Failure:
    """The first sound result, as passes are left out one by one. `names` gives all the passes."""
    skip: frozenset[str] = frozenset()
    fault = ""
    while isinstance(result := attempt(skip), _Failure):
        fault = fault or result.cause
        suspects = result.used or [name for name in names() if name not in skip]
        culprit = _culprit(attempt, suspects, frozenset(names()))
        if not culprit or culprit in skip:
            return result
        skip |= {culprit}
    return result._replace(fault=fault)


def _culprit(attempt: _Attempt, suspects: Sequence[str], names: frozenset[str]) -> str | None:
    """The suspect that spoils the result when it joins those before it, found by bisection.

    There is none if the result is wrong without any pass.
    """

    def fails_with_first(count: int) -> bool:
        return isinstance(attempt(names.difference(suspects[:count])), _Failure)

    count = bisect_left(range(len(suspects)), True, key=fails_with_first)
    return suspects[count - 1] if count else None
