"""`stormgen inject`: replace scripts in a saved microcontroller or vehicle."""

import os
from pathlib import Path
from typing import Any

import click

from stormgen.base.errors import Place, StormgenError
from stormgen.base.files import shown
from stormgen.cli.options import block_options, build_options, saved_file, set_option
from stormgen.jobs.inject import Injected
from stormgen.saves.scripts import printable


def report(injected: Injected, *, err: bool = False) -> None:
    """Say what happened to the saved file, and what its microcontrollers lack."""
    file = shown(injected.path)
    lines = [
        f"{file}: block {block.number}, {printable(block.name)}: "
        f"{len(block.script)} -> {len(placement.text)} characters"
        for block, placement in injected.replaced
        if block.script != placement.text.encode()
    ]
    if injected.backup:
        lines.append(f"backup: {shown(injected.backup)}")
    if not injected.changed:
        is_one = len({placement.text for _, placement in injected.replaced}) == 1
        lines = [f"{file} already holds {'this script' if is_one else 'these scripts'}"]
    click.echo("\n".join(lines), err=err)
    for caution in injected.cautions():
        click.echo(f"warning: {caution}", err=True)


@click.command("inject")
@click.argument("name", required=False, type=click.Path(readable=False), metavar="[NAME|FILE]")
@click.option(
    "--into",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE.xml",
    help="The saved microcontroller or vehicle. Default: where stormgen.toml binds the script.",
)
@block_options
@set_option
@build_options
def command(
    name: str | None,
    into: Path | None,
    game: bool,
    block: str | None,
    several: bool,
    overrides: dict[str, Any],
    options: dict[str, Any],
) -> None:
    """Build a script, and put it into a Lua block of a saved microcontroller or vehicle.

    With no NAME, every script that is bound to blocks goes back into them, in one write. Every
    other byte stays as it was, and a numbered backup is kept beside the file.
    """
    from stormgen.cli.build_report import print_warnings
    from stormgen.jobs.build import build_script
    from stormgen.jobs.injector import Injector
    from stormgen.project.project import load_project

    if name is None and (block or several or overrides):
        raise click.UsageError("--block, --all and --set need the NAME of a script")
    if name is None and any(value is not None for value in options.values()):
        raise click.UsageError("--effort and --keep-lines need the NAME of a script")
    if not into and (block or several or game):
        raise click.UsageError("--block, --all and --game need --into FILE.xml")
    path = into and saved_file(into, game, block, several)
    if path and not os.path.lexists(path):
        hint = "give the file's path with its .xml, or add --game for a name from the game"
        raise StormgenError("there is no such file", Place(shown(path)), hint)
    if name is None:
        _put_back_all(path)
        return
    project = load_project()
    script = project.as_built(project.script(name, overrides)).using(**options)
    if not (path or script.into):
        raise click.UsageError(f"{script.name} is bound to no saved file: give --into FILE.xml")
    built = build_script(script)
    print_warnings(built)
    injector = Injector()
    for file in [path] if path else dict.fromkeys(binding.file for binding in script.into):
        report(injector.put(built, file, block, several))


def _put_back_all(into: Path | None) -> None:
    from stormgen.cli.build_report import print_warnings
    from stormgen.cli.progress import ShowProgress
    from stormgen.jobs.injector import put_back_project
    from stormgen.project.project import load_project

    results = put_back_project(load_project(), into, ShowProgress("building"))
    nothing_to_do, failed = True, False
    for result in results:
        nothing_to_do = False
        if isinstance(result, StormgenError):
            click.echo(f"error: {result}", err=True)
            failed = True
        elif isinstance(result, Injected):
            report(result)
        else:
            print_warnings(result)
    if nothing_to_do:
        click.echo("no script has been edited: every bound block holds its source")
    if failed:
        raise click.exceptions.Exit(1)
