"""`stormgen export`: write a wired microcontroller for the game."""

import json
import os
from pathlib import Path
from typing import Any

import click

from stormgen.base.errors import counted
from stormgen.base.files import shown
from stormgen.cli.options import build_options, set_option
from stormgen.jobs.export import Exported
from stormgen.saves.folder import data_folder


def _describe(exported: Exported, characters: int) -> str:
    width, length = exported.size
    lines = [f"{shown(exported.path)}: {width} x {length} microcontroller, {characters} characters"]
    labels = max((len(node.label) for node in exported.nodes), default=0)
    for node in exported.nodes:
        side = "in" if node.is_input else "out"
        lines.append(f"  {side:<3}  {node.label:<{labels}}  {node.kind:<9}  {node.description}")
    for label, ticks in exported.delays.items():
        lines.append(f"delay to {label}: {counted(ticks, 'tick')}")
    for label, values in exported.kept.items():
        value, default = map(json.dumps, values)
        lines.append(f"kept your {label} = {value} (the default is {default}; --reset restores it)")
    if exported.backup:
        lines.append(f"backup: {shown(exported.backup)}")
    return "\n".join(lines)


def _destination(output: str, name: str, game: bool) -> Path:
    path = data_folder() / "microprocessors" / output if game else Path(output)
    if not output or output.endswith(("/", os.sep)) or os.path.isdir(path):
        return path / f"{name}.xml"
    is_unlisted = game and path.suffix.lower() != ".xml"  # the game would not show it
    return Path(f"{path}.xml") if is_unlisted else path


@click.command("export")
@click.argument("name", type=click.Path(readable=False), metavar="NAME|FILE")
@click.option(
    "-o",
    "--output",
    type=click.Path(),
    metavar="FILE.xml",
    help="The file to write, or a folder for it. Default: NAME.xml.",
)
@click.option("--game", is_flag=True, help="Write it among the game's saved microcontrollers.")
@click.option("--reset", is_flag=True, help="Do not keep the values changed in an earlier export.")
@click.option(
    "--force", is_flag=True, help="Replace a file that is no earlier export, or was rewired."
)
@set_option
@build_options
def command(
    name: str,
    output: str | None,
    game: bool,
    reset: bool,
    force: bool,
    overrides: dict[str, Any],
    options: dict[str, Any],
) -> None:
    """Build a script, and write it as a microcontroller with its nodes, blocks and wires.

    Over an earlier export, the property values and PID gains that you changed are kept.
    """
    from stormgen.cli.build_report import print_warnings
    from stormgen.jobs.api import export_script
    from stormgen.jobs.build import build_script
    from stormgen.project.project import load_project

    if output == "-":
        raise click.UsageError("-o needs a file: a microcontroller is not written to the terminal")
    project = load_project()
    script = project.as_built(project.script(name, overrides)).using(**options)
    path = _destination(output or "", script.name, game)
    built = build_script(script)
    print_warnings(built)
    click.echo(_describe(export_script(built, path, force=force, reset=reset), len(built.text)))
