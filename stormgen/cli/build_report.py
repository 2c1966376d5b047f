"""What `build` says about a script: its size, what was verified, and its wiring."""

from pathlib import Path

import click

from stormgen.base.files import shown
from stormgen.cli.tables import wiring_tables
from stormgen.jobs.build import Built
from stormgen.jobs.minify import build_notes


def print_warnings(built: Built) -> None:
    """The notes, and the warnings of the lint and the verifier, on standard error."""
    for note in (*built.script.notes, *build_notes(built.script, built.minified)):
        click.echo(f"note: {built.script.name}: {note}", err=True)
    for finding in built.warnings:
        click.echo(str(finding), err=True)
    for warning in built.minified.warnings_under(built.script.severities).values():
        click.echo(f"warning: {built.script.name}: {warning}", err=True)


def report(built: Built, path: Path | None, earlier: Built | None) -> str:
    """After an `earlier` build of the same script: the change in size, and wiring only if new."""
    script, size = built.script, len(built.text)
    line = f"{script.name}: {size:,} of {script.budget:,} characters ({size / script.budget:.0%})"
    if earlier:
        change = size - len(earlier.text)
        line += f", {change:+,}" if change else ", same size"
    if path:
        line += f" -> {shown(path)}"
    if earlier and earlier.script.wiring == script.wiring:
        return line
    return "\n".join([line, *_verified(built), *wiring_tables(script.wiring)])


def _verified(built: Built) -> list[str]:
    minified, reference = built.minified, built.reference
    if not minified.ticks:
        return [minified.verdict.capitalize()]
    inputs = "seeded inputs" + (f" and {built.flights} closed-loop runs" if built.flights else "")
    lines = [
        f"Verified on {inputs}:",
        f"  minified equals readable on {minified.ticks:,} ticks, "
        f"which reached {int(100 * minified.reached)}% of its lines",
    ]
    if reference:
        lines.append(
            f"  matches the Python reference on {reference.ticks:,} ticks, "
            f"within {reference.worst:.1g} (tolerance {reference.tolerance:g})"
        )
    if built.script.template:
        lines.append("  no output is NaN or infinite")
        if not reference:
            lines.append("  the template names no Python reference to compare with")
    return lines
