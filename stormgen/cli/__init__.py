"""The `stormgen` command: it finds the subcommand, and turns faults into messages and exit codes.

Each subcommand is the `command` of the module with its name, imported only when it runs.
"""

import errno
import gc
import io
import os
import sys
from importlib import import_module
from typing import Any

gc.set_threshold(200_000)  # imports and syntax trees make many objects, and little garbage

import click  # noqa: E402

from stormgen import __version__  # noqa: E402

# The summaries stand here so that `--help` imports no subcommand.
COMMANDS = {
    "build": "Render, optimize and verify scripts, and write them to out/.",
    "minify": "Make the smallest verified form of your own Lua file.",
    "check": "Find faults, stale outputs and blown budgets. Writes nothing.",
    "size": "Show sizes, budgets and their change since a git ref.",
    "run": "Run a script on chosen inputs, and draw its monitor.",
    "preview": "See and touch a script's monitor, live in the browser.",
    "sim": "Fly a script on a simulated airframe.",
    "tune": "Search for the gains that suit an airframe.",
    "export": "Write a wired microcontroller for the game.",
    "inject": "Replace a script in a saved microcontroller or vehicle.",
    "extract": "List or extract the scripts of a saved file.",
    "where": "Show the source behind a line of the game's error screen.",
    "init": "Start a project, with a test and a CI workflow.",
    "libraries": "Clone the git libraries that the project names.",
    "templates": "List the templates, or one's parameters and wiring.",
}


class _Root(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in COMMANDS:
            from stormgen.base.errors import suggest

            ctx.fail(f"No such command '{cmd_name}': {suggest(cmd_name, COMMANDS)}")
        command: click.Command = import_module(f"{__name__}.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        from stormgen.base.effort import search_watcher
        from stormgen.base.errors import StormgenError
        from stormgen.cli.progress import show_search

        token = search_watcher.set(show_search)
        try:
            return super().invoke(ctx)
        except StormgenError as error:
            fault: Exception = error
        except OSError as error:
            if error.errno == errno.EPIPE or (error.errno == errno.EINVAL and not error.filename):
                raise BrokenPipeError(errno.EPIPE, "closed pipe") from None  # Windows says EINVAL
            fault = error  # such as a full disk, or a deleted folder
        finally:
            search_watcher.reset(token)
        click.echo(f"error: {fault}", err=True)
        raise click.exceptions.Exit(1)


@click.group("stormgen", cls=_Root, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="stormgen")
def cli() -> None:
    """Generate, minify and verify microcontroller Lua for the game Stormworks.

    Exit codes: 0 success, 1 a fault in the script or project, 2 a wrong call.
    """


def main() -> None:
    """Run the command line and exit. Click itself handles Ctrl-C and a closed pipe."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a console's code page is incomplete
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or numpy starts an idle thread a core
    arguments = sys.argv[1:]
    if os.name == "nt":  # left to itself, click would expand values that are no paths too
        from stormgen.cli.windows import expanded

        arguments = expanded(cli, arguments)
    try:
        cli(arguments, prog_name="stormgen")
    finally:
        gc.freeze()  # spares the collections that Python runs as it exits
