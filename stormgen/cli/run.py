"""`stormgen run`: run a script on chosen inputs, print its outputs and draw its monitor."""

from __future__ import annotations

import csv
import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from stormgen.base.errors import StormgenError, counted
from stormgen.base.files import shown
from stormgen.cli.options import format_option, set_option
from stormgen.jobs.run import Plan, Run
from stormgen.jobs.run_changes import MOST_TICKS, Press, Setting
from stormgen.jobs.run_csv import TICK_COLUMN
from stormgen.jobs.run_ports import as_json, as_text
from stormgen.monitor.picture import DEFAULT_SCALE, LARGEST_SCALE
from stormgen.monitor.screens import Screen, parse_screen
from stormgen.project.lookup import project_for

if TYPE_CHECKING:
    from stormgen.jobs.run_rig import LogLine


def screen_size(text: str) -> Screen:
    """The type of `--screen`."""
    try:
        return parse_screen(text)
    except StormgenError as error:
        raise ValueError(f"{error.message}; {error.hint}") from None


def _picture_file(text: str) -> Path:
    if Path(text).suffix.lower() not in (".png", ".gif"):
        raise ValueError(f"'{text}' must end with .png or .gif")
    return Path(text)


def _repeated(
    flag: str, name: str, parse: Callable[[str], Any], metavar: str, help: str
) -> Callable[[Any], Any]:
    return click.option(flag, name, type=parse, multiple=True, metavar=metavar, help=help)


@click.command("run")
@click.argument("name", metavar="NAME|FILE.lua")
@click.option(
    "--ticks",
    type=click.IntRange(1, MOST_TICKS),
    metavar="N",
    help="How many to run; 60 are a second. By default 60, or up to the last change.",
)
@_repeated(
    "--input",
    "inputs",
    Setting.parse,
    "KEY=VALUE[@TICK]",
    "Set an input by name (speed=20) or channel (n3=20, b1=true), from the start or from a tick.",
)
@_repeated("--property", "properties", Setting.parse, "LABEL=VALUE[@TICK]", "Set a property.")
@click.option(
    "--inputs",
    "table",
    type=click.Path(dir_okay=False, readable=False, path_type=Path),
    metavar="FILE.csv",
    help="Take inputs and properties from a table: their names, and then a row for each tick.",
)
@_repeated(
    "--touch",
    "touches",
    Press.parse,
    "X,Y[@FIRST[-LAST]]",
    "Touch a pixel of the monitor: all the time, for one tick, or for several.",
)
@_repeated("--second-touch", "second_touches", Press.parse, "...", "The same for the second touch.")
@click.option(
    "--screen",
    type=screen_size,
    metavar="SIZE",
    help="The monitor, from 1x1 to 9x5. By default the script's `screen`, or 3x3.",
)
@click.option(
    "--picture",
    type=_picture_file,
    metavar="FILE",
    help="Write the monitor after the last tick to a .png, or the whole run to a .gif.",
)
@click.option(
    "--scale",
    type=click.IntRange(1, LARGEST_SCALE),
    default=DEFAULT_SCALE,
    metavar="N",
    help=f"Enlarge the picture this many times. By default {DEFAULT_SCALE}.",
)
@click.option(
    "--brighten/--no-brighten",
    default=True,
    help="Show dark colours brighter, as the game does. On by default.",
)
@click.option(
    "--seed", type=click.IntRange(0, 2**32), default=0, metavar="N", help="For math.random."
)
@set_option
@format_option(
    "json", "csv", help="The last outputs as text or JSON, or those of each tick as CSV."
)
def command(name: str, overrides: dict[str, Any], form: str, **options: Any) -> None:
    """Run a script in the mocked game, and print its outputs and its debug.log.

    NAME is a script of the project, or else a template, a preset or a Lua file. Inputs hold until
    they are changed. --input, --property and the touches may be repeated.
    """
    plan = Plan(**options)
    run = Run(project_for(name).script(name, overrides), plan)
    log: list[LogLine] = []

    def print_line(line: LogLine) -> None:
        click.echo(f"tick {line.tick}: {line.text}", err=form != "text")

    try:
        run.play(log.append if form == "json" else print_line, keep_history=form == "csv")
    except StormgenError:
        for line in log:
            print_line(line)
        raise
    finally:
        for message, place, hint in run.cautions():
            click.echo(str(StormgenError(f"warning: {message}", place, hint)), err=True)
        if form == "csv":
            _print_csv(run)
    if form == "json":
        _print_json(run, log)
    elif form == "text":
        for port, value in run.outputs():
            click.echo(f"{port.name} = {as_text(value)}")
    wrote = f", and wrote {shown(plan.picture)} ({run.screen} monitor)" if plan.picture else ""
    click.echo(f"ran {counted(run.ticks, 'tick')}{wrote}", err=True)


def _print_csv(run: Run) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    # A spreadsheet would take a name such as "=A1" for a formula.
    names = [f"'{p.name}" if p.name.startswith(tuple("=+-@")) else p.name for p, _ in run.outputs()]
    writer.writerow([TICK_COLUMN, *names])
    writer.writerows([tick, *map(as_text, row)] for tick, row in enumerate(run.history(), 1))


def _print_json(run: Run, log: list[LogLine]) -> None:
    outputs = {
        name: [*map(as_json, value)] if isinstance(value, tuple) else as_json(value)
        for name, value in run.outputs_by_name().items()
    }
    result = {"ticks": run.ticks, "outputs": outputs, "log": [line._asdict() for line in log]}
    click.echo(json.dumps(result, indent=2))
