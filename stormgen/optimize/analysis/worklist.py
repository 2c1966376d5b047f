"""Sets of values that only grow, and that wake the statements which read them when they do."""

from stormgen.lua.nodes import Stmt
from stormgen.optimize.analysis.values import CODE, Row

_LONGEST_ROW = 40


class Cell:
    __slots__ = ("readers", "value")

    def __init__(self, value: int = 0) -> None:
        self.value = value
        self.readers: dict[Stmt, None] = {}


class RowCell:
    """The values of a function's `...`, or its results."""

    __slots__ = ("readers", "row")

    def __init__(self) -> None:
        self.row: Row = [0]
        self.readers: dict[Stmt, None] = {}


def joined(first: Row, second: Row) -> Row:
    if len(first) < len(second):
        first, second = second, first
    padded = second + second[-1:] * (len(first) - len(second))
    row = [a | b for a, b in zip(first, padded, strict=True)]
    while len(row) > _LONGEST_ROW or (len(row) > 1 and row[-1] == row[-2]):
        row[-2:] = [row[-2] | row[-1]]
    return row


class Worklist:
    def __init__(self) -> None:
        self.current = Stmt()  # the statement being evaluated
        self.waiting: dict[Stmt, None] = {}

    def get(self, cell: Cell) -> int:
        cell.readers[self.current] = None
        return cell.value

    def put(self, cell: Cell, value: int) -> None:
        old = cell.value
        new = old | value
        if new != old:
            cell.value = new | CODE if old & CODE and (new ^ old) & CODE else new
            self.waiting.update(cell.readers)

    def get_row(self, cell: RowCell) -> Row:
        cell.readers[self.current] = None
        return cell.row

    def put_row(self, cell: RowCell, row: Row) -> None:
        row = joined(cell.row, row)
        if row != cell.row:
            cell.row = row
            self.waiting.update(cell.readers)
