"""`stormgen build`: render, optimize and verify scripts, write them, and say how to wire them."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from stormgen.base import watch as watcher
from stormgen.base.errors import StormgenError
from stormgen.cli.build_report import print_warnings, report
from stormgen.cli.options import block_options, copy_and_say, output_option, saved_file, set_option
from stormgen.jobs.builder import Builder
from stormgen.project.project import find_root, load_project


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
def command(
    watch: bool,
    copy: bool,
    into: Path | None,
    game: bool,
    block: str | None,
    several: bool,
    **options: Any,
) -> None:
    """Render, optimize and verify scripts, and write each to out/NAME.lua.

    NAME is a script of the project, or else a template, a preset or a Lua file. With no NAME it
    builds every script of the project, or `guidance` where there is no stormgen.toml. If any
    script fails, nothing is written.
    """
    builder, injected = Builder(**options), None
    if (block or several or game) and not into:
        raise click.UsageError("--block, --all and --game need --into FILE.xml")
    if builder.readable and into:
        raise click.UsageError("--into takes the minified script: leave out --readable")
    saved = into and saved_file(into, game, block, several)

    def run(used: watcher.Dependencies | None = None) -> None:
        nonlocal injected
        project = load_project()
        names = dict.fromkeys(builder.names or project.default_names())
        if len(names) > 1 and (builder.output or copy or saved):
            message = f"-o, --copy and --into take one script: name one of {', '.join(names)}"
            raise StormgenError(message) if builder.results else click.UsageError(message)
        for built, content, path, earlier in builder.run(project, used, _report_error):
            if not path:
                title = f"-- {built.script.name}\n".encode()
                click.echo(title + content + b"\n" if len(names) > 1 else content, nl=False)
            print_warnings(built)
            text = report(built, None if builder.readable else path, earlier)
            gap = "\n" if len(names) > 1 and not earlier else ""
            click.echo(text + gap if path else f"\n{text}", err=not path)
            if copy:
                copy_and_say(content.decode("utf-8", "replace"))
            if saved:
                from stormgen.cli.inject import describe, warn
                from stormgen.jobs.inject import inject

                injected = inject(built.text, saved, block, several=several, earlier=injected)
                click.echo(describe(injected), err=True)
                warn(injected, built.text, built.script.wiring)
        if used:
            click.echo("watching for changes; Ctrl-C stops", err=True)

    if watch:
        with suppress(KeyboardInterrupt):
            watcher.watch(run, find_root(), _report_error)
    else:
        run()


def _report_error(error: StormgenError) -> None:
    click.echo(f"error: {error}", err=True)
