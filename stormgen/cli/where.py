"""`stormgen where`: the source behind a line of the game's error screen."""

from typing import Any

import click

from stormgen.cli.options import build_options, set_option


@click.command("where")
@click.argument("name", type=click.Path(readable=False), metavar="NAME|FILE")
@click.argument("line", type=click.IntRange(min=1))
@set_option
@build_options
def command(name: str, line: int, overrides: dict[str, Any], options: dict[str, Any]) -> None:
    """Show the source lines behind LINE of the built script, as the game's error screen counts.

    Give the same --set values that the script was built with. Give --effort and --keep-lines too,
    unless stormgen.toml has them, or the game holds the script that is in out/.
    """
    from stormgen.jobs.where import locate

    located = locate(name, line, overrides, **options)
    if located.warning:
        click.echo(f"warning: {located.warning}", err=True)
    click.echo(f"line {line}: {located.text}")
    for place in located.places:
        click.echo(f"{place}: {place.text}")
    if not located.places:
        click.echo("no source line is behind it: the optimizer wrote it", err=True)
    for note in located.notes:
        click.echo(f"note: {note}", err=True)
