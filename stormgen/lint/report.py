"""Findings as JSON and as GitHub Actions annotations."""

import os
from pathlib import Path

from stormgen.lint.finding import Finding

_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = {**_IN_MESSAGE, **str.maketrans({":": "%3A", ",": "%2C"})}


def as_record(finding: Finding) -> dict[str, str | int | None]:
    """The finding as a JSON object. An unknown file or line is null."""
    place = finding.place
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "file": place.file if place else None,
        "line": place.line if place and place.line else None,
        "message": finding.message,
        "fix": finding.hint,
    }


def as_annotation(finding: Finding, workspace: Path) -> str:
    """A one-line workflow command. GitHub wants paths from the repository's root, `workspace`."""
    properties = {}
    text = finding.message + (f"\nfix: {finding.hint}" if finding.hint else "")
    if place := finding.place:
        path = Path(os.path.abspath(place.file))
        inside = path.is_relative_to(workspace)
        properties["file"] = path.relative_to(workspace).as_posix() if inside else place.file
        if place.line:
            properties["line"] = str(place.line)
        # GitHub shows only ten annotations a step on their lines, and the rest only in its log.
        text = f"{place._replace(file=properties['file'])}: {text}"
    properties["title"] = f"stormgen {finding.rule}"
    listed = ",".join(f"{key}={value.translate(_IN_PROPERTY)}" for key, value in properties.items())
    return f"::{finding.severity} {listed}::{text.translate(_IN_MESSAGE)}"
