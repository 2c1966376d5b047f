"""Options that several commands share."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import click

from stormgen.base.effort import EFFORTS

_Command = TypeVar("_Command", bound=Callable[..., Any])


def _value(text: str) -> Any:
    """What a typed value means: a boolean, a number, TOML's quoted or bracketed forms, or text."""
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    for number in (int, float):
        with suppress(ValueError):
            return number(text)
    if text.startswith(('"', "'", "[", "{")):
        from stormgen.base.toml_file import parse

        with suppress(ValueError):
            return parse(f"value = {text}")["value"]
    return text


def _overrides(
    context: click.Context, option: click.Parameter, settings: tuple[str, ...]
) -> dict[str, Any]:
    overrides = {}
    for setting in settings:
        key, equals, text = (part.strip() for part in setting.partition("="))
        if not (key and equals):
            raise click.BadParameter(f"'{setting}' is not KEY=VALUE, as in law=pursuit")
        overrides[key] = _value(text)
    return overrides


def texts_by_key(
    context: click.Context, option: click.Parameter, settings: tuple[str, ...]
) -> dict[str, str]:
    """The callback of a repeated KEY=VALUE option whose values are read later."""
    pairs = [[part.strip() for part in setting.partition("=")] for setting in settings]
    for setting, (key, equals, _) in zip(settings, pairs, strict=True):
        if not (key and equals):
            raise click.BadParameter(f"'{setting}' is not {option.metavar}")
    return {key: text for key, _, text in pairs}


def set_option_for(help: str) -> Callable[[_Command], _Command]:
    """`--set KEY=VALUE`, gathered in a dict."""
    return click.option(
        "--set",
        "overrides",
        multiple=True,
        metavar="KEY=VALUE",
        callback=_overrides,
        help=f"{help} May be repeated.",
    )


set_option: Callable[[Any], Any] = set_option_for(
    "Change a parameter (law=pursuit) or a signal (outputs.yaw=2, outputs.yaw.inverted=true)."
)


def _gather(context: click.Context, option: click.Parameter, value: object) -> None:
    context.params.setdefault("options", {})[option.name] = value


def build_options(command: _Command) -> _Command:
    """`--effort` and `--keep-lines`, gathered in `options` as the keywords of `Script.using`."""
    gathered = partial(click.option, default=None, expose_value=False, callback=_gather)
    effort = gathered(
        "--effort",
        type=click.Choice(EFFORTS, case_sensitive=False),
        help="max searches for a smaller result, for up to half a minute a script.",
    )
    keep_lines = gathered(
        "--keep-lines/--no-keep-lines",
        help="Keep a line for each source line, so that an error in the game leads to it.",
    )
    return effort(keep_lines(command))


def _lua_output(context: click.Context, option: click.Parameter, name: str | None) -> str | None:
    if name == "":
        raise click.BadParameter("it needs a file name")
    if name and name.lower().endswith(".xml"):  # or a slip would overwrite a saved vehicle
        raise click.BadParameter(
            "it writes Lua; for a saved file use `stormgen inject` or `export`"
        )
    return name


def output_option(help: str, dir_okay: bool = False) -> Callable[[_Command], _Command]:
    """`-o FILE`, for a command that writes Lua. The name - stands for standard output."""
    return click.option(
        "-o",
        "--output",
        type=click.Path(dir_okay=dir_okay, allow_dash=True, readable=False),
        metavar="FILE",
        callback=_lua_output,
        help=help,
    )


def format_option(*others: str, help: str) -> Callable[[_Command], _Command]:
    """`--format`: text, or one of `others`."""
    choices = click.Choice(["text", *others], case_sensitive=False)
    return click.option("--format", "form", type=choices, default="text", help=help)


def block_options(command: _Command) -> _Command:
    """The options that go with `--into FILE.xml`."""
    options = (
        click.option("--game", is_flag=True, help="Look for that file in the game's folder."),
        click.option(
            "--block",
            metavar="NUMBER|NAME|NAME#ID",
            help="Which Lua block, if there are several. `stormgen extract` lists them.",
        ),
        click.option(
            "--all", "several", is_flag=True, help="Replace every block that --block names."
        ),
    )
    for option in reversed(options):
        command = option(command)
    return command


controller_option: Callable[[Any], Any] = click.option(
    "--controller",
    metavar="NUMBER|NAME",
    help="Which microcontroller of a saved vehicle. Without it, they are listed.",
)


def saved_file(into: Path, game: bool, block: str | None, several: bool) -> Path:
    """The file that `--into` and its `block_options` name."""
    from stormgen.saves.folder import find_saved

    if several and block is None:
        raise click.UsageError("--all needs --block, as in --block 'Missile#7' --all")
    return find_saved(into) if game else into


def copy_and_say(text: str) -> None:
    """What `--copy` does. A missing clipboard is no failure."""
    from stormgen.base.clipboard import NoClipboardError, copy

    try:
        copy(text)
    except NoClipboardError as error:
        click.echo(f"warning: {error}", err=True)
    else:
        click.echo("copied to the clipboard", err=True)
