"""What `sim` and `tune` share: their options."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import click

from stormgen.cli.options import controller_option, format_option, set_option, texts_by_key

_Command = TypeVar("_Command", bound=Callable[..., Any])

_GAIN = click.FloatRange(-1e6, 1e6)
_pairs = partial(click.option, multiple=True, callback=texts_by_key)
_OPTIONS = (
    click.argument("name", type=click.Path(readable=False), metavar="NAME|FILE"),
    click.option("--scenario", metavar="NAME", help="Built in, or from stormgen.toml."),
    click.option("--airframe", metavar="NAME", help="Built in, or from stormgen.toml."),
    set_option,
    click.option(
        "--pid",
        type=(_GAIN, _GAIN, _GAIN),
        metavar="P I D",
        help="Your own script feeds two PID blocks with these gains.",
    ),
    click.option("--no-pid", is_flag=True, help="Your own script drives the fins itself."),
    controller_option,
    _pairs("--map", metavar="SIGNAL=NODE", help="For a saved file: yaw=Yaw, or yaw=Fins.1."),
    _pairs("--input", "inputs", metavar="NODE=VALUE", help="For a saved file: a constant input."),
    _pairs("--property", "properties", metavar="LABEL=VALUE", help="For a saved file."),
    click.option("--plant", metavar="NAME", help="For a saved file, if its nodes do not tell."),
    click.option("--seed", type=click.IntRange(0), default=0, help="Another set of shots."),
    click.option(
        "--workers", type=click.IntRange(1, 256), metavar="N", help="[default: one for each core]"
    ),
    format_option("json", help="json gives the figures unrounded."),
)


def flying_options(command: _Command) -> _Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def for_prepare(pid: tuple[float, ...] | None, no_pid: bool, **others: Any) -> dict[str, Any]:
    """The options that say what is flown, as the keywords of `prepare`."""
    if pid and no_pid:
        raise click.UsageError("--pid and --no-pid contradict each other")
    if pid and any(map(math.isnan, pid)):
        raise click.BadParameter("each gain must be a number", param_hint="--pid")
    return others | {"pid": False if no_pid else pid}
