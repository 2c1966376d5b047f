"""`stormgen build`: render, optimize and verify scripts, write them, and say how to wire them."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from stormgen.base.errors import StormgenError
from stormgen.cli.options import block_options, copy_and_say, output_option, saved_file, set_option

if TYPE_CHECKING:
    from stormgen.base.watch import Dependencies
    from stormgen.jobs.build import Built
    from stormgen.jobs.inject import Injected
    from stormgen.project.project import Project
    from stormgen.project.script import Script


@click.command("build")
@click.argument("names", nargs=-1, metavar="[NAME]...")
@set_option
@output_option("Write here instead of out/NAME.lua. Give - for standard output.")
@click.option(
    "--readable",
    is_flag=True,
    help="Give the commented Lua, on standard output or in -o FILE. Leaves out/ alone.",
)
@click.option("--copy", is_flag=True, help="Also put the script on the clipboard.")
@click.option(
    "--into",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE.xml",
    help="Also inject the script into a saved microcontroller or vehicle.",
)
@block_options
@click.option("--watch", is_flag=True, help="Build again whenever a file changes, until Ctrl-C.")
def command(watch: bool, game: bool, **options: Any) -> None:
    """Render, optimize and verify scripts, and write each to out/NAME.lua.

    NAME is a script of the project, or else a template, a preset or a Lua file. With no NAME it
    builds every script of the project, or `guidance` where there is no stormgen.toml. If any
    script fails, nothing is written.
    """
    job = _Job(**options)
    if (job.block or job.several or game) and not job.into:
        raise click.UsageError("--block, --all and --game need --into FILE.xml")
    if job.readable and job.into:
        raise click.UsageError("--into takes the minified script: leave out --readable")
    if job.into:
        job.into = saved_file(job.into, game, job.block, job.several)
    if not watch:
        job.run()
        return

    from stormgen.base import watch as watcher
    from stormgen.project.project import find_root

    def rebuild(used: Dependencies) -> None:
        job.run(used)
        click.echo("watching for changes; Ctrl-C stops", err=True)

    with suppress(KeyboardInterrupt):
        watcher.watch(rebuild, find_root(), _report_error)


def _report_error(error: StormgenError) -> None:
    click.echo(f"error: {error}", err=True)


def _state(script: Script) -> object:
    """Differs whenever the script needs building again, so that a watcher skips the others."""
    from stormgen.jobs.build import dependencies

    saved = []
    for path in dependencies(script):
        with suppress(OSError):  # the build says what is missing
            saved.append(path.stat().st_mtime_ns)
    return replace(script, template=None), saved


@dataclass
class _Job:
    """The command's options and, while watching, what it has delivered so far."""

    names: tuple[str, ...]
    overrides: dict[str, Any]
    output: str | None
    readable: bool
    copy: bool
    into: Path | None
    block: str | None
    several: bool
    _earlier: dict[str, Built] = field(default_factory=dict)
    _states: dict[str, object] = field(default_factory=dict)
    _injected: Injected | None = None

    def run(self, used: Dependencies | None = None) -> None:
        from stormgen.base.files import write_together
        from stormgen.base.outputs import require_separate
        from stormgen.jobs.build import dependencies
        from stormgen.project.project import PROJECT_FILE, Project, find_root

        root = find_root()
        if used:
            used.read([root / PROJECT_FILE])
        project = Project(root)
        single = self.output or self.copy or self.into
        if single and len(self.names or project.default_names()) > 1:
            listed = ", ".join(self.names or project.names)
            message = f"-o, --copy and --into take one script: name one of {listed}"
            raise StormgenError(message) if self._earlier else click.UsageError(message)
        scripts = project.scripts(self.overrides, tuple(dict.fromkeys(self.names)))
        read = [path for script in scripts for path in dependencies(script)]
        if used:
            used.read([*read, *project.library_paths])
        paths = [self._path(project, script) for script in scripts]
        precious = [*read, root / PROJECT_FILE, *project.source_files().values()]
        require_separate(filter(None, paths), precious)

        states = {script.name: _state(script) for script in scripts}
        changed = [each for each in scripts if states[each.name] != self._states.get(each.name)]
        results = [(built, self._path(project, built.script)) for built in self._build_all(changed)]
        write_together({path: self._content(built) for built, path in results if path})
        for built, path in results:
            if used and path:
                used.wrote(path)
            self._deliver(built, path, heading=len(scripts) > 1)
        self._states = states

    def _path(self, project: Project, script: Script) -> Path | None:
        """Where the script goes; None for standard output."""
        if self.output:
            return None if self.output == "-" else Path(self.output)
        return None if self.readable else project.out_path(script.name)

    def _build_all(self, scripts: list[Script]) -> list[Built]:
        from stormgen.jobs.build import build_script

        results, errors = [], []
        for script in scripts:
            try:
                results.append(build_script(script, fit=not self.readable))
            except StormgenError as error:
                if len(scripts) == 1:
                    raise
                _report_error(error)
                errors.append(script.name)
        if errors:
            raise StormgenError(f"nothing was written, because of {', '.join(errors)}")
        return results

    def _content(self, built: Built) -> bytes:
        return built.script.source.text if self.readable else built.text.encode("ascii")

    def _deliver(self, built: Built, path: Path | None, heading: bool) -> None:
        """Report a written script, and send it wherever else it goes."""
        from stormgen.cli.build_report import print_warnings, report

        name, content = built.script.name, self._content(built)
        if not path:
            click.echo(f"-- {name}\n".encode() + content + b"\n" if heading else content, nl=False)
        print_warnings(built)
        text = report(built, None if self.readable else path, self._earlier.get(name))
        gap = "\n" if heading and name not in self._earlier else ""
        click.echo(text + gap if path else f"\n{text}", err=not path)
        self._earlier[name] = built

        if self.copy:
            copy_and_say(content.decode("utf-8", "replace"))
        if self.into:
            from stormgen.cli.inject import describe, warn
            from stormgen.jobs.inject import inject

            self._injected = inject(
                built.text, self.into, self.block, several=self.several, earlier=self._injected
            )
            click.echo(describe(self._injected), err=True)
            warn(self._injected, built.text, built.script.wiring)
