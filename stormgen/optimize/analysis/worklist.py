"""Sets of values that only grow. When one does, the statements that read it go on the worklist."""

from stormgen.lua.nodes import Stmt
from stormgen.optimize.analysis.values import CODE, Row

_LONGEST_ROW = 40


class ValueSet:
    __slots__ = ("readers", "value")

    def __init__(self, value: int = 0) -> None:
        self.value = value
        self.readers: dict[Stmt, None] = {}


class RowSet:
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

    def get(self, values: ValueSet) -> int:
        values.readers[self.current] = None
        return values.value

    def put(self, values: ValueSet, value: int) -> None:
        old = values.value
        new = old | value
        if new != old:
            # Two constants become "any" at once, or a counter would grow one step at a time.
            values.value = new | CODE if old & CODE and (new ^ old) & CODE else new
            self.waiting.update(values.readers)

    def get_row(self, values: RowSet) -> Row:
        values.readers[self.current] = None
        return values.row

    def put_row(self, values: RowSet, row: Row) -> None:
        row = joined(values.row, row)
        if row != values.row:
            values.row = row
            self.waiting.update(values.readers)
