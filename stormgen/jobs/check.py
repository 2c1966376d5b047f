"""The CI gate: every finding about a project's scripts, with nothing written."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path

from stormgen.base.errors import Place, StormgenError
from stormgen.base.files import shown
from stormgen.base.game import SCRIPT_LIMIT
from stormgen.base.workers import parallel_map
from stormgen.jobs.build import build_script
from stormgen.jobs.minify import require_fit
from stormgen.lint import Finding, lint_script
from stormgen.lint.finding import errors_in
from stormgen.project.lookup import names_a_callback, project_for, script_behind, scripts_in
from stormgen.project.out_folder import require_up_to_date
from stormgen.project.project import PROJECT_FILE, Project, load_project
from stormgen.project.script import Script
from stormgen.sandbox import ScriptError, check_syntax
from stormgen.sim.check import check_settings
from stormgen.templating.manifest import MANIFEST
from stormgen.verify.minify import Minified
from stormgen.verify.reference import MismatchError


@dataclass
class Checked:
    """What `check` found about one script, or about a project as a whole."""

    name: str
    findings: list[Finding] = field(default_factory=list)
    size: int | None = None  # characters; None if it could not be built
    budget: int | None = None
    hit_rate: float | None = None  # as measured, where the script requires one

    @property
    def passed(self) -> bool:
        """Whether there is no error. Warnings pass."""
        return not errors_in(self.findings)

    @contextmanager
    def noting(self, rule: str) -> Iterator[None]:
        """Turn a StormgenError into a finding, so that the checks after it still run."""
        try:
            yield
        except ScriptError as error:
            lines = {finding.place[:2] for finding in errors_in(self.findings) if finding.place}
            if not error.place or error.place[:2] not in lines:
                self.findings.append(Finding.of("runtime-error", error))
        except MismatchError as error:
            self.findings.append(Finding.of("reference", error))
        except StormgenError as error:
            self.findings.append(Finding.of(rule, error))


_Job = tuple[Path, str]  # a project's root, and one script to check


def check_all(
    names: Sequence[str] = (),
    folder: str | os.PathLike[str] | None = None,
    workers: int | None = None,
) -> Iterator[Checked]:
    """Check scripts, templates, Lua files or folders; by default, the whole project.

    `folder` is where to look for the project, and `workers` how many processes to use. No fault of
    a script or a project is raised: each is a finding.
    """
    about_project = Checked(PROJECT_FILE)
    wanted: list[_Job] = []
    for name in dict.fromkeys(names) or [None]:
        with about_project.noting("project"):
            wanted += _jobs(name, folder, about_project)
    yield from parallel_map(_check, [*dict.fromkeys(wanted)], workers)
    if about_project.findings:
        yield about_project


def _jobs(
    name: str | None, folder: str | os.PathLike[str] | None, about_project: Checked
) -> list[_Job]:
    if name is None or os.path.isfile(Path(name, PROJECT_FILE)):
        project = load_project(name or folder)
        about_project.findings += _stray_outputs(project)
        return [(project.root, each) for each in _names_of(project)]
    project = project_for(name, folder)
    is_folder = os.path.isdir(name) and not os.path.isfile(Path(name, MANIFEST))
    if is_folder and name not in (*project.names, *project.catalog.names()):
        files = scripts_in(Path(name))
        return [job for file in files for job in _jobs(file, folder, about_project)]
    return [(project.root, script_behind(project, name))]


def _names_of(project: Project) -> Sequence[str]:
    names = project.default_names()
    if not project.file and not os.path.isfile(project.out_path(names[0])):
        raise StormgenError(
            f"there is nothing to check: no {PROJECT_FILE} is in this folder or above it",
            hint="name a Lua file, a folder or a template, or start a project with `stormgen init`",
        )
    return names


def _stray_outputs(project: Project) -> Iterator[Finding]:
    built = {name.casefold() for name in project.names}
    for path in sorted(project.out_path("any").parent.glob("*.lua")) if built else ():
        if path.stem.casefold() not in built:
            message = "no script of the project builds this file, so nothing keeps it up to date"
            hint = f"delete it, or add [scripts.{path.stem}] to {PROJECT_FILE}"
            yield Finding("stray-output", "warning", message, Place(shown(path)), hint)


def _check(job: _Job) -> Checked:
    """A script of the project must be in out/. A template named alone is compared if it is."""
    root, name = job
    checked = Checked(name)
    # What a project's own reference prints is no part of the report.
    with checked.noting("source"), redirect_stdout(sys.stderr):
        project = Project(root)
        script = project.script(name)
        check_settings(project, script)
        is_listed = script.name in project.names and (
            script.name == name or project.script(script.name).source == script.source
        )
        output = project.out_path(script.name)
        compares = is_listed or (script.template and os.path.isfile(output))
        checked.name = script.name if is_listed or script.template else name
        _check_script(checked, script, project, output if compares else None)
    return checked


def _check_script(checked: Checked, script: Script, project: Project, output: Path | None) -> None:
    checked.budget = script.budget
    for note in script.notes:
        place, hint = project.place(script.name), "remove the setting, or switch its feature on"
        checked.findings.append(Finding("no-effect", "warning", note, place, hint))
    with checked.noting("syntax"):
        check_syntax(script.source)
    if not checked.passed:
        return
    if not names_a_callback(script.source):
        message = "this script has neither onTick nor onDraw, so it does nothing in the game"
        hint = "if it is a library, check the script that requires it"
        place = script.source.place(0)
        checked.findings.append(Finding("no-callback", "warning", message, place, hint))
    checked.findings += lint_script(script)
    if any(finding.rule == "runaway" for finding in errors_in(checked.findings)):
        return  # a build would only wait for it again

    with checked.noting("build"):
        minified = build_script(script, lint=False, fit=False).minified
        checked.size = len(minified.text)
        is_sound = checked.passed
        if minified.warning:
            place = script.source.place(0)
            checked.findings.append(Finding("optimizer", "warning", minified.warning, place))
        with checked.noting("budget" if script.budget < SCRIPT_LIMIT else "size-limit"):
            _require_fit(script, project, minified)
        if output:
            with checked.noting("stale-output"):
                require_up_to_date(output, minified.text)
        if script.hit_rate is not None and is_sound:
            with checked.noting("hit-rate"):
                _require_hits(checked, script, project, minified.text)


def _require_fit(script: Script, project: Project, minified: Minified) -> None:
    try:
        require_fit(minified, script.source, script.budget, script.name)
    except StormgenError as over:
        place = project.place(script.name, "budget") if script.budget < SCRIPT_LIMIT else None
        raise StormgenError(over.message, place or over.place, over.hint) from None


def _require_hits(checked: Checked, script: Script, project: Project, text: str) -> None:
    from stormgen.jobs.sim import measure_hit_rate

    results = measure_hit_rate(script, project, text=text)
    checked.hit_rate = results.hit_rate
    if results.hit_rate < (script.hit_rate or 0):
        raise StormgenError(
            f"{script.name} hits {results.hit_rate:.1%} of {len(results)} simulated shots, "
            f"under the required {script.hit_rate:.1%}",
            project.place(script.name, "hit_rate"),
            f"run `stormgen sim {script.name}` to see why it misses",
        )
