"""`stormgen build`: render, optimize and verify scripts, write them, and say how to wire them."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from stormgen.base.errors import StormgenError, counted
from stormgen.cli.options import (
    block_options,
    build_options,
    copy_and_say,
    output_option,
    saved_file,
    set_option,
)
from stormgen.cli.progress import ShowProgress

if TYPE_CHECKING:
    from stormgen.base.watch import Dependencies
    from stormgen.jobs.builder import Builder, Written
    from stormgen.jobs.injector import Injector

_FEW = 10  # of more scripts, only those whose output changes are reported one by one
_NO_PROJECT = (
    "note: there is no stormgen.toml here, so the built-in guidance is built. "
    "For your own scripts, name a Lua file, or run `stormgen init`"
)


@click.command("build")
@click.argument("names", nargs=-1, type=click.Path(readable=False), metavar="[NAME|FILE|FOLDER]...")
@set_option
@build_options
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
def command(
    names: tuple[str, ...],
    overrides: dict[str, Any],
    options: dict[str, Any],
    output: str | None,
    readable: bool,
    watch: bool,
    game: bool,
    **destinations: Any,
) -> None:
    """Render, optimize and verify scripts, and write each to out/NAME.lua.

    NAME is a script of the project, or else a template, a preset, a Lua file or a folder. With no
    NAME it builds every script of the project, or `guidance` where there is no stormgen.toml. A
    script that fails keeps its old output, and the others are written.
    """
    from stormgen.jobs.builder import Builder
    from stormgen.project.project import find_root

    builder = Builder(overrides, output, readable, ShowProgress("building"), options)
    run = _Run(names, builder, **destinations)
    if (run.block or run.several or game) and not run.into:
        raise click.UsageError("--block, --all and --game need --into FILE.xml")
    if readable and run.into:
        raise click.UsageError("--into takes the minified script: leave out --readable")
    run.into = run.into and saved_file(run.into, game, run.block, run.several)
    if not watch:
        run()
        return

    from stormgen.base import watch as watcher

    with suppress(KeyboardInterrupt):
        watcher.watch(run.while_watching, find_root(), _report_error)


def _report_error(error: StormgenError) -> None:
    click.echo(f"error: {error}", err=True)


@dataclass
class _Run:
    """Runs a builder, reports its results, and sends them where the options say."""

    names: tuple[str, ...]
    builder: Builder
    copy: bool
    into: Path | None
    block: str | None
    several: bool

    def __call__(self, used: Dependencies | None = None) -> bool:
        """Whether any script had changed. The fault of a lone script is raised."""
        from stormgen.project.lookup import select
        from stormgen.project.project import load_project

        project = load_project()
        targets = select(project, self.names)
        if not (self.names or project.file or self.builder.passing):
            click.echo(_NO_PROJECT, err=True)
        if len(targets) > 1 and (self.builder.output or self.copy or self.into):
            listed = ", ".join(target.wanted for target in targets[:_FEW])
            message = f"-o, --copy and --into take one script: name one, such as {listed}"
            raise StormgenError(message) if self.builder.passing else click.UsageError(message)
        built = up_to_date = 0
        for result in self.builder.run(targets, used):
            built += 1
            if isinstance(result, StormgenError):
                if len(targets) == 1:
                    raise result
                _report_error(result)
            elif result.is_new or len(targets) <= _FEW:
                self._deliver(result, heading=len(targets) > 1)
            else:
                up_to_date += 1
        if up_to_date:
            click.echo(f"{counted(up_to_date, 'script')} up to date in out/")
        if used and built:
            self._put_back()
        if self.builder.failing and built:
            raise self.builder.summary_of_failures()
        return bool(built)

    def while_watching(self, used: Dependencies) -> None:
        from stormgen.project.project import PROJECT_FILE, find_root

        used.any_source = True  # a new file may match a pattern, or hide a module
        used.read([find_root() / PROJECT_FILE])
        if self(used):
            click.echo("watching for changes; Ctrl-C stops", err=True)

    @cached_property
    def _injector(self) -> Injector:
        from stormgen.jobs.injector import Injector

        return Injector()

    def _put_back(self) -> None:
        """Send the bound scripts to their blocks, unless the options name another place."""
        from stormgen.cli.inject import report

        if not (self.into or self.builder.output or self.builder.readable):
            for result in self._injector.put_back(self.builder.passing):
                if isinstance(result, StormgenError):
                    _report_error(result)
                elif result.changed:
                    report(result, err=True)

    def _deliver(self, written: Written, heading: bool) -> None:
        from stormgen.cli.build_report import print_warnings, report

        built, content, path, _, earlier = written
        if not path:
            title = f"-- {built.script.name}\n".encode()
            click.echo(title + content + b"\n" if heading else content, nl=False)
        print_warnings(built)
        text = report(built, None if self.builder.readable else path, earlier)
        gap = "\n" if heading and not earlier else ""
        click.echo(text + gap if path else f"\n{text}", err=not path)
        if self.copy:
            copy_and_say(content.decode("utf-8", "replace"))
        if self.into:
            from stormgen.cli import inject

            inject.report(self._injector.put(built, self.into, self.block, self.several), err=True)
