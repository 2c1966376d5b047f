"""Tables for the console, and those of a script's wiring."""

import shutil
import sys
from collections.abc import Sequence

from stormgen.base.connections import Signal
from stormgen.base.toml_file import spelt
from stormgen.base.wiring import Wiring

_UNWRAPPED = 1000  # columns, for a pipe or a file
_GAP = "  "


def table(headers: Sequence[str], rows: Sequence[Sequence[str]], right: Sequence[int] = ()) -> str:
    """Indented columns, less the empty ones. The last wraps to fit; `right` are aligned so."""
    kept = [index for index in range(len(headers)) if any(row[index] for row in rows)]
    columns = [[headers[index], *(row[index] for row in rows)] for index in kept]
    sides = [index in right for index in kept]
    width = shutil.get_terminal_size().columns - 1 if sys.stdout.isatty() else _UNWRAPPED
    lines = _padded(columns, sides)
    if not all(line.isascii() and line.isprintable() and len(line) <= width for line in lines):
        lines = _wrapped(columns, sides, width)
    return "\n".join(line.rstrip() for line in lines)


def _padded(columns: list[list[str]], right: list[bool]) -> list[str]:
    """Enough for most tables, and 40 ms quicker than rich."""
    padded = []
    for cells, is_right in zip(columns, right, strict=True):
        width = max(map(len, cells))
        padded.append([cell.rjust(width) if is_right else cell.ljust(width) for cell in cells])
    return [_GAP + _GAP.join(cells) for cells in zip(*padded, strict=True)]


def _wrapped(columns: list[list[str]], right: list[bool], width: int) -> list[str]:
    """For one that is too wide, or whose characters do not all take one column."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    grid = Table(box=None, padding=(0, 0, 0, len(_GAP)))
    for cells, is_right in zip(columns, right, strict=True):
        grid.add_column(cells[0], overflow="fold", justify="right" if is_right else "left")
    for row in [*zip(*columns, strict=True)][1:]:
        grid.add_row(*map(Text, row))
    console = Console(width=width, color_system=None)
    with console.capture() as captured:
        console.print(grid)
    return captured.get().splitlines()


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
