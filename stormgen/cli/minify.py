"""`stormgen minify`: the smallest verified form of a player's own Lua file."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from stormgen.base.errors import StormgenError, counted
from stormgen.cli.options import build_options, copy_and_say, output_option, set_option_for

if TYPE_CHECKING:
    from stormgen.jobs.minify import Shortened
    from stormgen.project.script import Script

_NO_INPUT = "name a Lua file or a folder, or pipe a script in"


@click.command("minify")
@click.argument("names", nargs=-1, type=click.Path(readable=False), metavar="[FILE|FOLDER|-]...")
@output_option(
    "Write here instead of to standard output. For several scripts, a folder in place of out/.",
    dir_okay=True,
)
@set_option_for('Fill the placeholder "$$KEY" in the Lua.')
@build_options
@click.option("--copy", is_flag=True, help="Also put the script on the clipboard.")
def command(
    names: tuple[str, ...],
    output: str | None,
    overrides: dict[str, Any],
    options: dict[str, Any],
    copy: bool,
) -> None:
    """Join FILE with the files that it requires, optimize it, and verify the result.

    Source and result run side by side in a mocked game, and only a result that behaved the same is
    written. Give - to read standard input. A FOLDER's scripts go to out/, which mirrors it.
    """
    from stormgen.project.patterns import is_pattern

    if not names and sys.stdin.isatty():
        raise click.UsageError(_NO_INPUT)
    name, *more = names or ["-"]
    if not (more or os.path.isdir(name) or is_pattern(name)):
        path = None if output in (None, "-") else Path(str(output))
        _minify_one(name, path, overrides, options, copy)
    elif copy or output == "-" or "-" in names or str(output).lower().endswith(".lua"):
        raise click.UsageError("--copy, - and -o FILE.lua take one script: give -o a folder")
    else:
        _minify_several(names, Path(output) if output else None, overrides, options)


def _minify_one(
    name: str, output: Path | None, overrides: dict[str, Any], options: dict[str, Any], copy: bool
) -> None:
    from stormgen.base.source import SOURCE_LIMIT
    from stormgen.jobs.minify import load_file, load_piped, shorten

    if output and output.is_dir():
        raise click.BadParameter(f"'{output}' is a folder: name a file", param_hint="-o")
    if name == "-":
        if not (content := sys.stdin.buffer.read(SOURCE_LIMIT + 1)):
            raise click.UsageError(_NO_INPUT)
        script = load_piped(content, overrides)
    else:
        script = load_file(Path(name), overrides)
    script = script.using(**options)
    if output:
        from stormgen.jobs.overwriting import require_replaceable

        require_replaceable([output], script.source.files)
    shortened = shorten(script)
    _deliver(script, shortened, output)
    if copy:
        copy_and_say(shortened.minified.text)


def _minify_several(
    names: tuple[str, ...], output: Path | None, overrides: dict[str, Any], options: dict[str, Any]
) -> None:
    from stormgen.cli.progress import ShowProgress
    from stormgen.jobs.minify_folder import minify_all

    failures = 0
    for result in minify_all(names, output, overrides, ShowProgress("minifying"), options):
        try:
            if isinstance(result, StormgenError):
                raise result
            _deliver(*result)
        except StormgenError as error:
            failures += 1
            click.echo(f"error: {error}", err=True)
    if failures:
        raise StormgenError(f"{counted(failures, 'script')} failed; the others were written")


def _deliver(script: Script, shortened: Shortened, output: Path | None) -> None:
    """Warn, write the script if it fits, and say how large it is."""
    from stormgen.base.files import shown, write_atomically
    from stormgen.base.game import SCRIPT_LIMIT
    from stormgen.jobs.minify import build_notes, require_fit

    source, (minified, warnings) = script.source, shortened
    for finding in warnings:
        click.echo(str(finding), err=True)
    for message in minified.warnings_under(script.severities).values():
        click.echo(f"warning: {message}", err=True)
    if minified.unfinished:
        click.echo(
            f"{minified.unfinished}: warning: with some inputs or properties the script was still "
            "running here when the comparison gave up\n"
            "  fix: make sure that this loop ends for every value that it can be given",
            err=True,
        )
    if not minified.text:
        click.echo("warning: the result is empty: the game runs only onTick and onDraw", err=True)
    require_fit(minified, source)
    for note in build_notes(script, minified):
        click.echo(f"note: {script.name}: {note}", err=True)

    content = minified.text.encode("ascii")
    if output:
        write_atomically(output, content)
    else:
        click.echo(content, nl=False)  # as bytes, which Windows does not give CRLF
        if sys.stdout.isatty():
            click.echo(err=True)
    size = len(content)
    click.echo(
        f"{shown(output) if output else source.place(0).file}: "
        f"{size:,} of {SCRIPT_LIMIT:,} characters ({size / SCRIPT_LIMIT:.0%}), "
        f"from {len(source.text):,}\n{minified.verdict}",
        err=True,
    )
