"""The files in a project's folder that none of its scripts accounts for."""

import os
from collections.abc import Iterator, Sequence

from stormgen.base.errors import Place
from stormgen.base.files import shown
from stormgen.lint.finding import Finding
from stormgen.project.discovery import scripts_among
from stormgen.project.out_folder import outputs_in
from stormgen.project.patterns import lua_files
from stormgen.project.project import PROJECT_FILE, Project
from stormgen.project.script import Script
from stormgen.templating.manifest import MANIFEST


def stray_outputs(project: Project) -> Iterator[Finding]:
    """A warning for each file in out/ that no script builds."""
    built = {name.casefold() for name in project.names}
    for name, path in outputs_in(project.out_folder).items():
        if name.casefold() not in built:
            message = "no script of the project builds this file, so nothing keeps it up to date"
            hint = f"delete it, or add its script to {PROJECT_FILE}"
            yield Finding("stray-output", "warning", message, Place(shown(path)), hint)


def left_out(project: Project, scripts: Sequence[Script]) -> Iterator[Finding]:
    """A warning for each script that is neither built, nor required by `scripts`, nor excluded."""
    read = {file for script in scripts for file in script.source.files}
    known = {*map(os.path.realpath, read)}
    unknown = (
        file
        for file in lua_files(project.root, stop_at=(PROJECT_FILE, MANIFEST))
        if not (file in read or project.has_pattern_for(file) or project.excludes(file))
        and not (project.built_from(file) or os.path.realpath(file) in known)
    )
    for file in scripts_among(unknown, lambda file: project.script(file).source):
        message = "the project leaves this script out, so nothing builds or checks it"
        hint = (
            f'give it a table in {PROJECT_FILE}, take it in with a source like "src/**/*.lua", '
            "or name it in exclude = [...] above the first table"
        )
        yield Finding("left-out", "warning", message, Place(shown(file)), hint)
