"""`stormgen preview`: a script or a microcontroller, live in the browser."""

import signal
import webbrowser
from contextlib import suppress
from threading import Thread
from typing import Any

import click

from stormgen.cli.options import set_option
from stormgen.cli.run import hookup_options, screen_size
from stormgen.jobs.run.subject import Hookup
from stormgen.monitor.screens import Screen

_USUAL_PORT = 8573


@click.command("preview")
@click.argument("name", type=click.Path(readable=False), metavar="NAME|FILE.lua|FILE.xml")
@click.option(
    "--screen",
    "screens",
    type=screen_size,
    multiple=True,
    metavar="SIZE",
    help="A monitor to start with, from 1x1 to 9x5. May be repeated.",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=_USUAL_PORT,
    metavar="N",
    help=f"By default {_USUAL_PORT}. If it is taken, a free one is used.",
)
@click.option("--open/--no-open", "opens", default=True, help="Open the page in your browser.")
@set_option
@hookup_options
def command(
    name: str,
    screens: tuple[Screen, ...],
    port: int,
    opens: bool,
    overrides: dict[str, Any],
    **hookup: Any,
) -> None:
    """Run a script or a microcontroller live on a local page, with its monitor and signals.

    NAME is a script of the project, or else a template, a preset, a Lua file, or a saved
    microcontroller or vehicle. Each time that you save it, the page runs the new version. Only
    this computer can reach the page.
    """
    from stormgen.preview.serve import Preview

    preview = Preview(name, overrides, [*dict.fromkeys(screens)], port, Hookup(**hookup))
    for ending in (signal.SIGINT, signal.SIGTERM):  # a shell's background job ignores the first
        signal.signal(ending, signal.default_int_handler)  # so that the builder ends too
    with suppress(KeyboardInterrupt), preview.running():
        click.echo(preview.url)
        click.echo("the preview is at that address; Ctrl-C stops it", err=True)
        if opens:  # on a thread, as some browsers do not return until they are closed
            Thread(target=webbrowser.open, args=[preview.url], daemon=True).start()
        preview.wait()
