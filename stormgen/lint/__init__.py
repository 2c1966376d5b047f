"""Find what would go wrong in the game, by reading a script and by running it.

The rules are imported as they are used, because a cached result needs only `Finding`.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from typing import TYPE_CHECKING

from stormgen.base.errors import StormgenError
from stormgen.base.game import TICKS_PER_SECOND
from stormgen.base.rules import Level
from stormgen.base.source import Source
from stormgen.base.wiring import Surroundings
from stormgen.lint.finding import (
    Finding,
    LintError,
    errors_in,
    require_clean,
    unsilenced,
    with_severities,
)
from stormgen.monitor.screens import Screen

if TYPE_CHECKING:
    from stormgen.project.script import Script
    from stormgen.sandbox.runtime import Properties

__all__ = ["Finding", "LintError", "errors_in", "lint_script", "lint_source", "require_clean"]

_SHORT_REST, _FULL_REST = TICKS_PER_SECOND + 1, 30 * TICKS_PER_SECOND + 1  # ticks

# A finding of one of these rules is the cause of a runtime error on its line.
_STOP_THE_SCRIPT = ("missing-function", "undefined-global", "wrong-callback")


def lint_source(
    source: Source, properties: Properties | None = None, severities: Mapping[str, Level] = {}
) -> list[Finding]:
    """The quick lint of a script that compiles: reading it, and one second at rest.

    Without `properties`, any label passes and the values are unknown.
    """
    from stormgen.lint.at_rest import findings_at_rest
    from stormgen.lint.drawing import drawing_at_rest
    from stormgen.lint.explain import Explainer

    explainer = Explainer(source, properties or {})
    findings = read_for_faults(source, explainer.properties)
    findings += filter(_repeat_filter(findings), findings_at_rest(explainer, _SHORT_REST))
    findings += drawing_at_rest(explainer, None, findings)
    return with_severities(unsilenced(findings, source), severities)


def lint_script(script: Script) -> list[Finding]:
    """The whole lint of a script that compiles: also a long rest, and random inputs."""
    from stormgen.lint.at_rest import findings_at_rest, findings_at_start
    from stormgen.lint.drawing import drawing_at_rest
    from stormgen.lint.explain import Explainer
    from stormgen.lint.provoked import RandomRuns

    source, properties = script.source, script.properties
    explainer = Explainer(source, properties, script.surroundings)
    random_runs = RandomRuns(explainer)
    texts = [*_texts_in([*script.params.values()])]
    findings = read_for_faults(source, properties, texts, script.screen, script.surroundings)
    is_new = _repeat_filter(findings)
    findings += filter(is_new, findings_at_rest(explainer, _FULL_REST))
    findings += filter(is_new, findings_at_start(explainer))
    findings += drawing_at_rest(explainer, script.screen, findings)
    findings += random_runs.findings(is_new)
    return with_severities(unsilenced(findings, source), script.severities)


def read_for_faults(
    source: Source,
    labels: Collection[str] = (),
    filled_in: Collection[bytes] = (),
    screen: Screen | None = None,
    surroundings: Surroundings | None = None,
) -> list[Finding]:
    """What can be found without running. `filled_in` are the texts that parameters gave."""
    from stormgen.lint.absent import find_absent_names, find_unused_callbacks
    from stormgen.lint.analysis import Analysis
    from stormgen.lint.drawing import check_drawing
    from stormgen.lint.game_calls import check_game_calls
    from stormgen.lint.text import find_non_ascii
    from stormgen.lua.walk import deep_recursion

    with deep_recursion():
        analysis = Analysis(source)
        find_absent_names(analysis)
        find_unused_callbacks(analysis)
        check_game_calls(analysis, labels, is_saved=bool(surroundings))
        find_non_ascii(analysis, filled_in)
        check_drawing(analysis, screen)
        if surroundings:
            from stormgen.lint.channels import check_channels

            check_channels(analysis, surroundings)
    return analysis.findings


def remedy_for(source: Source, error: StormgenError) -> str:
    """For an error that stopped a script. Reading its line may show the cause."""
    from stormgen.lint.explain import clued_hint

    causes = (
        finding.hint
        for finding in read_for_faults(source)
        if finding.rule in _STOP_THE_SCRIPT and str(finding.place) == str(error.place)
    )
    return next(causes, "") or clued_hint(error.message)


def _repeat_filter(read: list[Finding]) -> Callable[[Finding], bool]:
    """A test that fails what reading, or an earlier run, has found on the same line."""

    def key(finding: Finding) -> tuple[str, str]:
        rule = "runtime-error" if finding.rule in _STOP_THE_SCRIPT else finding.rule
        return rule, str(finding.place)

    first = {
        key(finding): finding
        for finding in read
        if finding.severity == "error" or finding.rule in ("argument-count", "channel-range")
    }
    return lambda finding: first.setdefault(key(finding), finding) is finding


def _texts_in(value: object) -> Iterator[bytes]:
    if isinstance(value, str):
        yield value.encode()
    elif isinstance(value, list):
        for item in value:
            yield from _texts_in(item)
