"""`stormgen inject`: replace a script in a saved microcontroller or vehicle."""

from pathlib import Path
from typing import Any

import click

from stormgen.base.files import shown
from stormgen.base.wiring import Wiring
from stormgen.cli.options import block_options, saved_file, set_option
from stormgen.jobs.inject import Injected, cautions
from stormgen.saves.scripts import printable


def describe(injected: Injected) -> str:
    """What happened to the saved file, for the player."""
    file = shown(injected.path)
    if not injected.changed:
        return f"{file} already holds this script"
    lines = [
        f"{file}: block {block.number}, {printable(block.name)}: "
        f"{len(block.script)} -> {injected.size} characters"
        for block in injected.blocks
    ]
    if injected.backup:
        lines.append(f"backup: {shown(injected.backup)}")
    return "\n".join(lines)


def warn(injected: Injected, text: str, wiring: Wiring) -> None:
    """Say what the microcontroller lacks for this script."""
    for caution in cautions(injected, text, wiring):
        click.echo(f"warning: {caution}", err=True)


@click.command("inject")
@click.argument("name", metavar="NAME|FILE")
@click.option(
    "--into",
    type=click.Path(dir_okay=False, path_type=Path),
    required=True,
    metavar="FILE.xml",
    help="The saved microcontroller or vehicle.",
)
@block_options
@set_option
def command(
    name: str, into: Path, game: bool, block: str | None, several: bool, overrides: dict[str, Any]
) -> None:
    """Build a script, and put it into a Lua block of a saved microcontroller or vehicle.

    Every other byte stays as it was, and a numbered backup is kept beside the file.
    """
    from stormgen.cli.build_report import print_warnings
    from stormgen.jobs.api import inject_script
    from stormgen.jobs.build import build_script
    from stormgen.project.project import load_project

    path = saved_file(into, game, block, several)
    built = build_script(load_project().script(name, overrides))
    print_warnings(built)
    injected = inject_script(built, path, block, several=several)
    click.echo(describe(injected))
    warn(injected, built.text, built.script.wiring)
