"""The CI gate: every finding about a project's scripts, with nothing written."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from stormgen.base.errors import Place, StormgenError
from stormgen.base.files import shown
from stormgen.base.game import SCRIPT_LIMIT
from stormgen.jobs.build import build_script, lint_findings, load_target
from stormgen.jobs.coverage import left_out, stray_outputs
from stormgen.jobs.incremental import Progress, begin_slow_work, remembered, run_jobs
from stormgen.jobs.minify import require_fit
from stormgen.lint.finding import Finding, errors_in, with_severities
from stormgen.project.discovery import names_a_callback
from stormgen.project.lookup import Target, is_saved_file, project_for, script_behind, select
from stormgen.project.out_folder import require_up_to_date
from stormgen.project.project import DEFAULT_SCRIPT, PROJECT_FILE, Project, load_project
from stormgen.project.script import Script
from stormgen.sandbox import ScriptError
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


class _Job(NamedTuple):
    """One script to check."""

    name: str  # in the report
    script: Script | list[Finding]  # or what has been found already
    project: Project
    output: Path | None = None  # the file that must hold it


def check_all(
    names: Sequence[str] = (),
    folder: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Iterator[Checked]:
    """Check scripts, templates, Lua files, folders or saved files; by default, the whole project.

    `folder` is where to look for the project, and `workers` how many processes to use. No fault of
    a script or a project is raised: each is a finding.
    """
    about_project = Checked(PROJECT_FILE)
    jobs: dict[tuple[Path, str], _Job] = {}
    for name in dict.fromkeys(names) or [None]:
        with about_project.noting("project"):
            jobs |= {
                (job.project.root, job.name): job for job in _jobs(name, folder, about_project)
            }
    yield from run_jobs(_check, [*jobs.values()], workers, progress)
    if about_project.findings:
        yield about_project


def _jobs(
    name: str | None, folder: str | os.PathLike[str] | None, about_project: Checked
) -> list[_Job]:
    if name is None or os.path.isfile(Path(name, PROJECT_FILE)):
        project = load_project(name or folder)
        if not (project.file or os.path.isfile(project.out_path(DEFAULT_SCRIPT))):
            raise StormgenError(
                f"there is nothing to check: no {PROJECT_FILE} is in this folder or above it",
                hint="name a Lua file, a folder or a template, "
                "or start a project with `stormgen init`",
            )
        jobs = [*map(_job, select(project, ()))]
        scripts = [job.script for job in jobs if isinstance(job.script, Script)]
        findings = [*stray_outputs(project), *left_out(project, scripts)] if project.file else []
        about_project.findings += with_severities(findings, project.severities)
        return jobs
    project = project_for(name, folder)
    if is_saved_file(name):
        return _saved_jobs(name, project)
    return [*map(_job, select(project, [script_behind(project, name)]))]


def _saved_jobs(file: str, project: Project) -> list[_Job]:
    """One for each script, and one for each microcontroller whose other blocks have a fault."""
    from stormgen.jobs.vehicle import wired_up

    try:
        scripts, findings = wired_up(Path(file))
    except StormgenError as error:
        return [_Job(shown(Path(file)), [Finding.of("source", error)], project)]
    jobs = [_Job(s.name, replace(s, severities=project.severities), project) for s in scripts]
    for name, found in findings.items():
        if kept := with_severities(found, project.severities):
            jobs.append(_Job(name, kept, project))
    return jobs or [_Job(shown(Path(file)), [], project)]


def _job(target: Target) -> _Job:
    """A script of the project must be in out/. A template given alone is compared if it is."""
    project, wanted = target.project, target.wanted
    try:
        script = load_target(target)
    except StormgenError as error:
        return _Job(wanted, [Finding.of("source", error)], project)
    is_listed = project.lists(wanted) or project.built_from(Path(os.path.abspath(wanted)))
    output = project.out_path(script.name)
    compares = is_listed or (script.template and os.path.isfile(output))
    name = script.name if is_listed or script.template else wanted
    if compares:
        return _Job(name, project.as_built(script), project, output)
    return _Job(name, script, project)


def _check(job: _Job) -> Checked:
    name, script, project, output = job
    if not isinstance(script, Script):
        return Checked(name, script)
    checked = Checked(name, budget=script.budget)
    # What a project's own reference prints is no part of the report.
    with redirect_stdout(sys.stderr):
        _check_script(checked, script, project, output)
    return checked


def _check_script(checked: Checked, script: Script, project: Project, output: Path | None) -> None:
    def warn(rule: str, message: str, place: Place | None, hint: str = "") -> None:
        finding = Finding(rule, "warning", message, place, hint)
        checked.findings += with_severities([finding], script.severities)

    for note in script.notes:
        hint = "remove the setting, or switch its feature on"
        warn("no-effect", note, project.place(script.name), hint)
    try:
        findings = lint_findings(script)
    except StormgenError as error:
        checked.findings.append(Finding.of("syntax", error))
        return
    if not names_a_callback(script.source.text):
        message = "this script has neither onTick nor onDraw, so it does nothing in the game"
        hint = "if it is a library, check the script that requires it"
        warn("no-callback", message, script.source.place(0), hint)
    checked.findings += findings
    if any(finding.rule == "runaway" for finding in errors_in(checked.findings)):
        return  # a build would only wait for it again

    with checked.noting("build"):
        minified = build_script(script, lint=False, fit=False).minified
        checked.size = len(minified.text)
        is_sound = checked.passed
        for rule, message in minified.warnings.items():
            if is_sound or rule != "not-compared":  # an error above says why it does not run
                warn(rule, message, script.source.place(0))
        with checked.noting("budget" if script.budget < SCRIPT_LIMIT else "size-limit"):
            _require_fit(script, project, minified)
        # `build` does not write a script that has errors, so it would not cure a stale output.
        if output and not errors_in(findings) and checked.size <= SCRIPT_LIMIT:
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
    def fly() -> tuple[float, int]:
        from stormgen.jobs.sim import measure_hit_rate

        results = measure_hit_rate(script, project, text=text)
        return float(results.hit_rate), len(results)

    if script.plant_file:  # a player's Python may read anything, so an old result says nothing
        begin_slow_work()
        checked.hit_rate, shots = fly()
    else:
        conditions = project.airframes, project.scenarios
        checked.hit_rate, shots = remembered(tuple[float, int], fly, script.digest, conditions)
    if checked.hit_rate < (script.hit_rate or 0):
        raise StormgenError(
            f"{script.name} hits {checked.hit_rate:.1%} of {shots} simulated shots, "
            f"under the required {script.hit_rate:.1%}",
            project.place(script.name, "hit_rate"),
            f"run `stormgen sim {script.name}` to see why it misses",
        )
