"""The main job: from a `Script` to the text that is pasted, verified at every step."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from stormgen.base.game import Composite
from stormgen.jobs.minify import require_fit
from stormgen.project.project import load_script
from stormgen.project.script import Script
from stormgen.sandbox import ScriptError, check_syntax
from stormgen.verify.minify import Minified, minify_source
from stormgen.verify.model import reference_file
from stormgen.verify.reference import Agreement, compare_with_reference
from stormgen.verify.seeded import seeded_runs

if TYPE_CHECKING:
    from stormgen.lint import Finding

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


def verification_runs(script: Script) -> dict[str, list[Composite]]:
    """The inputs that a script is verified on, by name: seeded, and recorded from its plant."""
    runs = seeded_runs(script.wiring) if script.template else {}
    if script.plant:
        from stormgen.sim.recording import record_inputs

        flights = record_inputs(script.source, script.wiring, script.plant)
        runs |= {f"{_FLIGHT} {number}": flight for number, flight in enumerate(flights, 1)}
    return runs


def build_script(
    script: Script | str | os.PathLike[str], *, lint: bool = True, fit: bool = True
) -> Built:
    """Lint, verify and minify a script. It writes nothing, and raises StormgenError on a fault.

    With `lint` off, lint errors pass. With `fit` off, so does a script over its budget.
    """
    if not isinstance(script, Script):
        script = load_script(script)
    check_syntax(script.source)
    findings: list[Finding] = []
    if lint:
        from stormgen.lint import lint_script, require_clean

        findings = lint_script(script)
        require_clean(findings)
    runs = verification_runs(script)
    minified = minify_source(script.source, properties=script.properties, runs=[*runs.values()])
    try:
        agreement = compare_with_reference(script, runs, minified.text)
    except ScriptError:
        agreement = compare_with_reference(script, runs)  # fails too, but at the author's line
    if fit:
        require_fit(minified, script.source, script.budget, script.name)
    flights = sum(label.startswith(_FLIGHT) for label in runs)
    return Built(script, minified, agreement, flights, tuple(findings))


def dependencies(script: Script) -> list[Path]:
    """Every file that the script's build reads, besides the project file."""
    reference = reference_file(script.template) if script.template else None
    return [*script.source.files, *([reference] if reference else [])]
