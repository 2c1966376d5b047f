"""`stormgen run`: run a script or a microcontroller, print its outputs and draw its monitor."""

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
from stormgen.base.game import Composite
from stormgen.cli.options import controller_option, format_option, set_option
from stormgen.jobs.run.changes import MOST_TICKS, Press, Setting
from stormgen.jobs.run.play import Run, RunPlan
from stormgen.jobs.run.ports import as_json, as_text
from stormgen.jobs.run.subject import Hooked, Hookup, load_subject
from stormgen.jobs.run.table import TICK_COLUMN
from stormgen.monitor.picture import DEFAULT_SCALE, LARGEST_SCALE
from stormgen.monitor.screens import Screen, parse_screen

if TYPE_CHECKING:
    from stormgen.jobs.run.rig import LogLine


def screen_size(text: str) -> Screen:
    """The type of `--screen`."""
    try:
        return parse_screen(text)
    except StormgenError as error:
        raise ValueError(f"{error.message}; {error.hint}") from None


def _picture_file(context: click.Context, option: click.Parameter, text: str | None) -> Path | None:
    if text is None:
        return None
    if Path(text).suffix.lower() not in (".png", ".gif"):
        raise click.BadParameter(f"'{text}' must end with .png or .gif")
    return Path(text)


def _repeated(
    flag: str, name: str, parse: Callable[[str], Any], metavar: str, help: str
) -> Callable[[Any], Any]:
    return click.option(flag, name, type=parse, multiple=True, metavar=metavar, help=help)


def hookup_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """The options for a saved microcontroller, named as the fields of `Hookup`."""
    options = (
        controller_option,
        _repeated("--trace", "traces", str, "ID|all", "Follow a block's value, tick by tick."),
        click.option("--touch-node", metavar="LABEL", help="The input that touches go to."),
        click.option("--video-node", metavar="LABEL", help="The output whose picture is shown."),
    )
    for option in reversed(options):
        command = option(command)
    return command


@click.command("run")
@click.argument("name", type=click.Path(readable=False), metavar="NAME|FILE.lua|FILE.xml")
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
    "Set an input by name or label (speed=20) or by channel (n3=20, b1=true, Radar.n3=20), "
    "from the start or from a tick.",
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
    type=click.Path(readable=False),
    callback=_picture_file,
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
@hookup_options
@click.option("--list", "lists", is_flag=True, help="Show a microcontroller's nodes and blocks.")
@format_option(
    "json", "csv", help="The last outputs as text or JSON, or those of each tick as CSV."
)
def command(name: str, overrides: dict[str, Any], form: str, lists: bool, **options: Any) -> None:
    """Run a script or a microcontroller in the mocked game; print its outputs and its debug.log.

    NAME is a script of the project, or else a template, a preset, a Lua file, or a saved
    microcontroller or vehicle. Inputs hold until they are changed. --input, --property, --trace
    and the touches may be repeated.
    """
    hookup = Hookup(*map(options.pop, Hookup._fields))
    subject = load_subject(name, overrides, hookup)
    if lists:
        from stormgen.jobs.run.nodes import listing

        if not isinstance(subject, Hooked):
            raise click.UsageError("--list needs a saved microcontroller or vehicle")
        click.echo("\n".join(listing(subject.circuit)))
        return
    plan = RunPlan(**options)
    run = Run(subject, plan)
    log: list[LogLine] = []

    def print_line(line: LogLine) -> None:
        click.echo(f"tick {line.tick}: {line.text}", err=form != "text")

    try:
        keeps = form == "csv" or bool(hookup.traces)
        run.play(log.append if form == "json" else print_line, keep_history=keeps)
    except StormgenError:
        for line in log:
            print_line(line)
        raise
    finally:
        for message, place, hint in run.cautions():
            click.echo(str(StormgenError(f"warning: {message}", place, hint)), err=True)
        if form == "csv":
            _print_csv(run)
        elif form == "text":
            _print_changes(run)
    if form == "json":
        _print_json(run, log)
    elif form == "text":
        for port, value in run.outputs():
            if not run.rig.is_traced(port):
                click.echo(f"{port.name} = {as_text(value)}")
    wrote = f", and wrote {shown(plan.picture)} ({run.screen} monitor)" if plan.picture else ""
    click.echo(f"ran {counted(run.ticks, 'tick')}{wrote}", err=True)


def _print_csv(run: Run) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    ports = run.rig.outputs_in_use()
    # A spreadsheet would take a name such as "=A1" for a formula.
    names = [f"'{p.name}" if p.name.startswith(tuple("=+-@")) else p.name for p in ports]
    writer.writerow([TICK_COLUMN, *names])
    writer.writerows([tick, *map(as_text, row)] for tick, row in enumerate(run.history(ports), 1))


def _print_changes(run: Run) -> None:
    """Each traced block's value on the first tick, and whenever it changes."""
    ports = [*filter(run.rig.is_traced, run.rig.outputs_in_use())]
    last = [""] * len(ports)
    for tick, row in enumerate(run.history(ports), 1):
        texts = [*map(as_text, row)]
        for port, text, before in zip(ports, texts, last, strict=True):
            if text != before:
                click.echo(f"tick {tick}: {port.name} = {text}")
        last = texts


def _print_json(run: Run, log: list[LogLine]) -> None:
    outputs = {name: _in_json(value) for name, value in run.rig.outputs_by_name().items()}
    result = {"ticks": run.ticks, "outputs": outputs, "log": [line._asdict() for line in log]}
    if ports := [*filter(run.rig.is_traced, run.rig.outputs_in_use())]:
        columns = zip(ports, zip(*run.history(ports), strict=True), strict=True)
        result["trace"] = {port.name: _in_json(values) for port, values in columns}
    click.echo(json.dumps(result, indent=2))


def _in_json(value: Any) -> Any:
    if isinstance(value, Composite):
        return {kind: _in_json(channels) for kind, channels in value._asdict().items()}
    return [*map(as_json, value)] if isinstance(value, tuple) else as_json(value)
