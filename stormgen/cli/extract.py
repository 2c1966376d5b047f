"""`stormgen extract`: list or extract the scripts of a saved file."""

from pathlib import Path

import click

from stormgen.base.files import shown
from stormgen.jobs.extract import extract, is_lua_file
from stormgen.saves.folder import find_saved
from stormgen.saves.scripts import listing, read_saved


@click.command("extract")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path), metavar="FILE.xml")
@click.option("--game", is_flag=True, help="Look for the file in the game's folder.")
@click.option("--block", metavar="NUMBER|NAME|NAME#ID", help="Only this Lua block.")
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    metavar="FOLDER|FILE.lua",
    help="Write the scripts into this folder, or one script to this file.",
)
@click.option("--force", is_flag=True, help="Replace files that hold something else.")
def command(file: Path, game: bool, block: str | None, output: Path | None, force: bool) -> None:
    """List the Lua blocks of a saved microcontroller or vehicle, or extract their scripts.

    With --block and no -o, that script goes to standard output.
    """
    saved = read_saved(find_saved(file) if game else file)
    if output and output != Path("-"):
        blocks = saved.choose(block, several=not is_lua_file(output))
        for path in extract(blocks, output, force=force):
            click.echo(shown(path))
    elif output or block is not None:
        click.echo(saved.choose(block)[0].script, nl=False)
    elif saved.blocks:
        click.echo(listing(saved.blocks))
    else:
        click.echo(f"{shown(saved.path)} has no Lua block", err=True)
