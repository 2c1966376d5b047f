"""`stormgen check`: the CI gate."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from stormgen.base.errors import counted
from stormgen.cli.options import format_option
from stormgen.cli.progress import ShowProgress

if TYPE_CHECKING:
    from stormgen.jobs.check import Checked


@click.command("check")
@click.argument("names", nargs=-1, type=click.Path(readable=False), metavar="[NAME|FILE|FOLDER]...")
@format_option("json", "github", help="github gives annotations for GitHub Actions.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option(
    "--workers",
    type=click.IntRange(min=1),
    help="Processes to use. The default is one a core, where there are scripts enough.",
)
def command(names: tuple[str, ...], form: str, strict: bool, workers: int | None) -> None:
    """Report every fault in a project, a template, a Lua file or a saved vehicle. Writes nothing.

    It lints and runs each script, verifies it as `build` does, and compares it with out/, its
    budget and its required hit rate. With no NAME it checks the whole project. To silence a
    finding, end its line with: -- stormgen: ignore[RULE]

    A project's own references and plants are run. They are Python: check only a project you trust.
    """
    from stormgen.jobs.check import check_all
    from stormgen.lint.report import as_annotation

    workspace = Path(os.path.abspath(os.environ.get("GITHUB_WORKSPACE", ".")))
    results = []
    for checked in check_all(names, workers=workers, progress=ShowProgress("checking")):
        results.append(checked)
        if form == "json":
            continue
        for finding in checked.findings:
            if form == "github":  # which reads UTF-8, also from Windows
                click.echo(as_annotation(finding, workspace).encode(errors="backslashreplace"))
            else:
                click.echo(str(finding))
        click.echo(_verdict(checked))

    severities = [finding.severity for checked in results for finding in checked.findings]
    errors, warnings = severities.count("error"), severities.count("warning")
    passed = not (errors or (strict and warnings))
    if form == "json":
        click.echo(_as_json(results, passed))
    else:
        counts = f"{counted(errors, 'error')}, {counted(warnings, 'warning')}"
        click.echo(f"{'passed' if passed else 'failed'}: {counts}", err=True)
    if not passed:
        raise click.exceptions.Exit(1)


def _verdict(checked: Checked) -> str:
    """One line, which starts with a fixed word so that no name can pass for a workflow command."""
    line = f"{'ok    ' if checked.passed else 'FAILED'} {' '.join(checked.name.splitlines())}"
    if checked.size is not None:
        line += f": {checked.size:,} of {checked.budget:,} characters"
    if checked.hit_rate is not None:
        line += f", hits {checked.hit_rate:.1%}"
    return line


def _as_json(results: list[Checked], passed: bool) -> str:
    import json

    from stormgen.lint.report import as_record

    keys = ("name", "passed", "size", "budget", "hit_rate")
    scripts = [{key: getattr(checked, key) for key in keys} for checked in results]
    findings = [
        {"script": checked.name, **as_record(finding)}
        for checked in results
        for finding in checked.findings
    ]
    return json.dumps({"passed": passed, "scripts": scripts, "findings": findings}, indent=2)
