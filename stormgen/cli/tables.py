"""Tables for the console, and those of a script's wiring."""

import shutil
import sys
from collections.abc import Sequence

from stormgen.base.toml_file import spelt
from stormgen.base.wiring import Signal, Wiring

_UNWRAPPED = 1000  # columns, for a pipe or a file


def table(headers: Sequence[str], rows: Sequence[Sequence[str]], right: Sequence[int] = ()) -> str:
    """Indented columns, less the empty ones. The last wraps to fit; `right` are aligned so."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    kept = [index for index in range(len(headers)) if any(row[index] for row in rows)]
    grid = Table(box=None, padding=(0, 0, 0, 2))
    for index in kept:
        grid.add_column(
            headers[index], overflow="fold", justify="right" if index in right else "left"
        )
    for row in rows:
        grid.add_row(*(Text(row[index]) for index in kept))
    width = shutil.get_terminal_size().columns - 1 if sys.stdout.isatty() else _UNWRAPPED
    console = Console(width=width, color_system=None)
    with console.capture() as captured:
        console.print(grid)
    return "\n".join(line.rstrip() for line in captured.get().splitlines())


def wiring_tables(wiring: Wiring) -> list[str]:
    """What to connect, and which blocks to add: a table for each kind that there is."""
    to_blocks = {block.setpoint: "PID set point" for block in wiring.pid_blocks}
    to_blocks |= {block.process: "PID process" for block in wiring.pid_blocks}
    signals = [
        (
            side,
            f"{signal.kind} {_span(signal.channel, signal.count)}",
            signal.name + (" (inverted)" if signal.inverted else ""),
            signal.unit,
            parts.get(signal.name) or _part(signal),
            signal.help,
        )
        for side, group, parts in (("in", wiring.inputs, {}), ("out", wiring.outputs, to_blocks))
        for signal in sorted(group, key=lambda each: (each.kind != "number", each.channel))
    ]
    blocks = [
        (
            block.setpoint,
            block.process,
            *map(spelt, (block.kp, block.ki, block.kd)),
            _to(block.drives),
        )
        for block in wiring.pid_blocks
    ]
    kinds = {bool: "toggle", str: "text"}
    properties = [
        (each.label, kinds.get(type(each.default), "number"), spelt(each.default), each.unit)
        for each in wiring.properties
    ]
    sections = (
        ("Wiring", ("", "Channel", "Signal", "Unit", "Part", "Meaning"), signals),
        ("PID blocks to add", ("Set point", "Process", "P", "I", "D", "Output to"), blocks),
        ("Property blocks to add", ("Label", "Kind", "Value", "Unit"), properties),
    )
    return [f"{title}:\n{table(headers, rows)}" for title, headers, rows in sections if rows]


def _span(first: int, count: int) -> str:
    return str(first) if count == 1 else f"{first}-{first + count - 1}"


def _part(signal: Signal) -> str:
    channels = _span(signal.node_channel, signal.count) if signal.node_channel else ""
    return f"{signal.node} {channels}".strip()


def _to(signal: Signal) -> str:
    return f"{_part(signal) or f'channel {signal.channel}'} ({signal.name})"
