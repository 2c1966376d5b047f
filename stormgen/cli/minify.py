"""`stormgen minify`: the smallest verified form of a player's own Lua file."""

import sys
from pathlib import Path
from typing import Any

import click

from stormgen.cli.options import copy_and_say, output_option, set_option_for


@click.command("minify")
@click.argument("file", type=click.Path(readable=False, path_type=Path))
@output_option("Write here instead of to standard output.", default="-")
@set_option_for('Fill the placeholder "$$KEY" in the Lua.')
@click.option("--copy", is_flag=True, help="Also put the script on the clipboard.")
def command(file: Path, output: str, overrides: dict[str, Any], copy: bool) -> None:
    """Join FILE with the files that it requires, optimize it, and verify the result.

    Source and result run side by side in a mocked game, and only a result that behaved the same is
    written.
    """
    from stormgen.base.files import shown, write_atomically
    from stormgen.base.game import SCRIPT_LIMIT
    from stormgen.base.outputs import require_separate
    from stormgen.jobs.minify import load_file, require_fit
    from stormgen.lint import lint_source
    from stormgen.verify.minify import minify_source

    source, properties = load_file(file, overrides)
    if output != "-":
        require_separate([Path(output)], source.files)

    minified = minify_source(source, properties=properties)
    for finding in lint_source(source, properties):
        click.echo(str(finding.as_warning()), err=True)
    if minified.warning:
        click.echo(f"warning: {minified.warning}", err=True)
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

    content = minified.text.encode("ascii")
    if output == "-":
        click.echo(content, nl=False)  # as bytes, which Windows does not give CRLF
        if sys.stdout.isatty():
            click.echo(err=True)
    else:
        write_atomically(Path(output), content)
    size = len(content)
    click.echo(
        f"{shown(file if output == '-' else Path(output))}: "
        f"{size:,} of {SCRIPT_LIMIT:,} characters ({size / SCRIPT_LIMIT:.0%}), "
        f"from {len(source.text):,}\n"
        f"verified against the source over {minified.ticks:,} ticks, "
        f"which reached {int(minified.reached * 100)}% of its lines",
        err=True,
    )
    if copy:
        copy_and_say(minified.text)
