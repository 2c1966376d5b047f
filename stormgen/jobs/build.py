"""The main job: from a `Script` to the text that is pasted, verified at every step."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from stormgen.base.effort import Effort
from stormgen.base.errors import StormgenError
from stormgen.base.game import Composite
from stormgen.jobs.as_built import as_in_output
from stormgen.jobs.incremental import Progress, begin_slow_work, remembered, run_jobs
from stormgen.jobs.minify import minify_script, require_fit
from stormgen.lint import Finding, lint_script, require_clean
from stormgen.project.lookup import Target
from stormgen.project.project import load_script
from stormgen.project.script import Script
from stormgen.sandbox import ScriptError, check_syntax
from stormgen.sim.check import check_settings
from stormgen.verify.minify import Minified
from stormgen.verify.model import reference_file
from stormgen.verify.reference import Agreement, compare_with_reference
from stormgen.verify.seeded import seeded_runs

_FLIGHT = "closed-loop run"


@dataclass(frozen=True)
class Built:
    """A script that has passed verification."""

    script: Script
    minified: Minified
    reference: Agreement | None  # None where the script has no reference
    flights: int  # closed-loop runs among the inputs that it was verified on
    warnings: tuple[Finding, ...] = ()

    @property
    def text(self) -> str:
        """Exactly what is pasted into the game."""
        return self.minified.text


class _Verified(NamedTuple):
    minified: Minified
    reference: Agreement | None = None
    flights: int = 0


def verification_runs(script: Script) -> dict[str, list[Composite]]:
    """The inputs that a script is verified on, by name: seeded, and recorded from its plant."""
    runs = seeded_runs(script.wiring) if script.template else {}
    if script.plant:
        from stormgen.sim.recording import record_inputs

        flights = record_inputs(script)
        runs |= {f"{_FLIGHT} {number}": flight for number, flight in enumerate(flights, 1)}
    return runs


def load_target(target: Target, overrides: Mapping[str, Any] | None = None) -> Script:
    """A script to build or to check, whose settings for the simulator are right too."""
    script = target.load(overrides)
    check_settings(target.project, script)
    return script


def build_script(
    script: Script | str | os.PathLike[str],
    *,
    lint: bool = True,
    fit: bool = True,
    effort: Effort | None = None,
    keep_lines: bool | None = None,
) -> Built:
    """Lint, verify and minify a script. It writes nothing, and raises StormgenError on a fault.

    With `lint` off, lint errors pass. With `fit` off, so does a script over its budget.
    `effort` and `keep_lines` take the place of the script's settings.
    """
    if not isinstance(script, Script):
        script = load_script(script)
    script = script.using(effort, keep_lines)
    findings = lint_findings(script) if lint else []
    require_clean(findings)
    script, verified = as_in_output(script, _verified, lambda each: each.minified.text)
    if fit:
        require_fit(verified.minified, script.source, script.budget, script.name)
    return Built(script, *verified, tuple(findings))


def build_all(
    scripts: Sequence[Script], *, fit: bool = True, progress: Progress | None = None
) -> Iterator[Built | StormgenError]:
    """Each script's `build_script` or its fault, in order, on all cores."""
    return run_jobs(partial(_built, fit=fit), scripts, progress=progress)


def lint_findings(script: Script) -> list[Finding]:
    """The whole lint. A script that does not compile raises its fault."""

    def lint() -> list[Finding]:
        check_syntax(script.source)
        return lint_script(script)

    return remembered(list[Finding], lint, script.digest)


def minified_alone(script: Script) -> Minified:
    """The script minified and verified, without its plant and its reference."""
    return remembered(Minified, partial(minify_script, script), script.build_key)


def minified_as_built(script: Script) -> tuple[Script, Minified]:
    """`minified_alone` for a script from `Project.as_built`, with the options that it took."""
    return as_in_output(script, minified_alone, lambda minified: minified.text)


def _verified(script: Script) -> _Verified:
    if not (script.template or script.plant):
        return _Verified(minified_alone(script))
    if script.plant_file or _has_own_reference(script):
        begin_slow_work()
        return _verify(script)
    return remembered(_Verified, partial(_verify, script), script.build_key)


def _built(script: Script, fit: bool) -> Built | StormgenError:
    try:
        return build_script(script, fit=fit)
    except StormgenError as error:
        return error


def _has_own_reference(script: Script) -> bool:
    """A player's Python may read anything, so what it gave last time says nothing about now."""
    reference = script.template.reference if script.template else None
    return bool(reference and not re.fullmatch(r"stormgen\.reference\.\w+:\w+", reference))


def _verify(script: Script) -> _Verified:
    check_syntax(script.source)
    runs = verification_runs(script)
    minify = partial(minify_script, script, [*runs.values()])
    # The digest decides a built-in plant's flights, but not those of a player's own.
    minified = remembered(
        Minified, minify, script.build_key, runs if script.plant_file else [*runs]
    )
    try:
        agreement = compare_with_reference(script, runs, minified.text)
    except ScriptError:
        agreement = compare_with_reference(script, runs)  # fails too, but at the author's line
    return _Verified(minified, agreement, sum(label.startswith(_FLIGHT) for label in runs))


def dependencies(script: Script) -> list[Path]:
    """Every file that the script's build reads, besides the project file."""
    reference = reference_file(script.template) if script.template else None
    return [*script.source.files, *filter(None, (reference, script.plant_file))]
