"""A spreadsheet of inputs and properties: a column for each, and a row for a tick."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from stormgen.base.errors import Place, StormgenError
from stormgen.base.files import read_bytes, shown
from stormgen.jobs.run.changes import MOST_TICKS, Change
from stormgen.jobs.run.ports import Port, parse_value
from stormgen.jobs.run.rig import Rig

TICK_COLUMN = "tick"

_FILE_LIMIT = 32_000_000  # bytes
_SAVE_HINT = 'in the spreadsheet, save it as "CSV UTF-8"'
_DECIMAL_COMMA = re.compile(r"[-+\N{MINUS SIGN}]?\d*,\d+([eE][-+]?\d+)?")
_GROUPED = re.compile(r"[-+\N{MINUS SIGN}]?[1-9]\d{0,2}[,.]\d{3}")  # 1,234 or 1.234


class InputTable:
    """The changes in a CSV file. All of it is checked when it is opened.

    Without a tick column, row n is tick n. An empty cell leaves its value as it was.
    """

    def __init__(self, path: Path, rig: Rig) -> None:
        self._file = shown(path)
        self._text = self._read(path)
        self._delimiter = _delimiter_of(self._text)
        self._has_decimal_commas = self._delimiter == ";" and bool(re.search(r"\d,\d", self._text))
        self._columns, self._tick_column = self._read_header(rig)
        self.last_tick = max((tick for tick, _ in self._ticks()), default=0)
        if not self.last_tick:
            hint = "put the inputs' names in its first row, and their values below"
            raise StormgenError("this file has no row of values", Place(self._file), hint)

    @property
    def ports(self) -> list[Port]:
        return [*self._columns.values()]

    def __iter__(self) -> Iterator[Change]:
        """In order of time. They are read again, which keeps a long table out of memory."""
        return (change for _, changes in self._ticks() for change in changes)

    def _read(self, path: Path) -> str:
        try:
            text = read_bytes(path, _FILE_LIMIT).decode("utf-8-sig")
        except UnicodeDecodeError:
            text = "\0"
        if "\0" in text:
            raise StormgenError("this file is not UTF-8 text", Place(self._file), _SAVE_HINT)
        return text

    def _rows(self) -> Iterator[tuple[int, list[str]]]:
        """The line and the cells of each row that has any, but for Excel's `sep=;`."""
        reader = csv.reader(io.StringIO(self._text, newline=""), delimiter=self._delimiter)
        try:
            for row in reader:
                cells = [cell.strip() for cell in row]
                if any(cells) and not (reader.line_num == 1 and cells[0].startswith("sep=")):
                    yield reader.line_num, cells
        except csv.Error as error:
            place = Place(self._file, reader.line_num)
            raise StormgenError(f"this is not CSV: {error}", place, _SAVE_HINT) from None

    def _placed(self, error: StormgenError, line: int) -> StormgenError:
        return StormgenError(error.message, error.place or Place(self._file, line), error.hint)

    def _read_header(self, rig: Rig) -> tuple[dict[int, Port], int | None]:
        """The port of each column that has one, and the position of the tick column."""
        line, names = next(self._rows(), (0, []))
        ports: dict[int, Port] = {}
        tick_column = None
        try:
            for column, name in enumerate(names):
                if name.casefold() == TICK_COLUMN and tick_column is None:
                    tick_column = column
                elif name:
                    port = self._port(rig, column, name)
                    if port in ports.values():
                        raise StormgenError(f"two columns set {port.name}", hint="delete one")
                    ports[column] = port
        except StormgenError as error:
            raise self._placed(error, line) from None
        return ports, tick_column

    def _port(self, rig: Rig, column: int, name: str) -> Port:
        below = (cells[column] for _, cells in self._rows() if any(cells[column : column + 1]))
        next(below)
        try:
            port, *others = rig.find_input(name, next(below, ""))
        except StormgenError as error:
            hint = f"the first row must name the inputs; {error.hint}"
            raise StormgenError(error.message, hint=hint) from None
        if others:
            hint = f"give each its own column: {port.name}, {others[0].name} and so on"
            raise StormgenError(f"{name} has several channels", hint=hint)
        return port

    def _ticks(self) -> Iterator[tuple[int, list[Change]]]:
        """Each row's tick, with the cells that differ from those above them."""
        rows = self._rows()
        next(rows, None)
        written = -1 if self._tick_column is not None else 0  # the tick of the row above
        above: list[str] = []
        for line, cells in rows:
            try:
                written = self._tick_of(cells, written)
                tick = max(written, 1)
                changes = [
                    self._change(tick, column, cell)
                    for column, (cell, before) in enumerate(zip_longest(cells, above))
                    if cell and cell != before and column != self._tick_column
                ]
            except StormgenError as error:
                raise self._placed(error, line) from None
            above = cells
            yield tick, changes

    def _tick_of(self, cells: list[str], above: int) -> int:
        """A table may start at tick 0 in place of 1, but cannot have both."""
        tick = above + 1
        if self._tick_column is not None:
            cell = "".join(cells[self._tick_column : self._tick_column + 1])
            if not (found := re.fullmatch(r"([0-9]{1,9})([.,]0{1,2})?", cell)):
                raise StormgenError(f"{cell[:40]!r} is no tick", hint="give a whole number")
            tick = int(found[1])
            if (above, tick) == (0, 1):
                hint = "ticks count from 1: add 1 to each, or delete the tick column"
                raise StormgenError("there are rows for both tick 0 and tick 1", hint=hint)
            if tick <= above:
                hint = "sort the rows by tick, with one row for each"
                raise StormgenError(f"tick {tick} comes after tick {above}", hint=hint)
        if tick > MOST_TICKS:
            raise StormgenError(f"a run has at most {MOST_TICKS:,} ticks", hint="shorten the table")
        return tick

    def _change(self, tick: int, column: int, cell: str) -> Change:
        if column not in self._columns:
            hint = "name it in the first row; if it is part of a number, write 1.5 and not 1,5"
            raise StormgenError(f"{cell[:40]!r} is in a column with no name", hint=hint)
        port = self._columns[column]
        return Change(tick, port, parse_value(port, self._with_decimal_point(port, cell)))

    def _with_decimal_point(self, port: Port, cell: str) -> str:
        """A spreadsheet writes 1,5 where its language does, and then separates cells with `;`."""
        if port.kind == "text" or not ("," in cell or self._has_decimal_commas):
            return cell
        if _GROUPED.fullmatch(cell) and ("," in cell) != self._has_decimal_commas:
            hint = "write numbers without thousands separators, and with a decimal point"
            whole = re.sub("[,.]", "", cell)
            raise StormgenError(f"{cell} may mean {whole} or {cell.replace(',', '.')}", hint=hint)
        is_number = port.kind != "any" or self._has_decimal_commas
        return cell.replace(",", ".") if is_number and _DECIMAL_COMMA.fullmatch(cell) else cell


def _delimiter_of(text: str) -> str:
    """That of the first row. With one column there is none, and a comma is then part of a cell."""
    first_row = re.sub(r'"[^"]*"', "", re.split(r"[\r\n]", text.lstrip("\r\n"), maxsplit=1)[0])
    return max("\t;,", key=first_row.count)
