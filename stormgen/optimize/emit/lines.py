"""Printing a script so that the line of an error tells which line of the source has failed.

Lua reports a call at its first token, and an operator at its own. For a lookup or a comparison it
gives the last token that it had read by then, which may be the `,`, `)` or `then` that follows. So
a new line begins only at a statement, or at a token that belongs to something which can fail.
"""

from collections.abc import Sequence
from itertools import pairwise

from stormgen.lua.grammar import is_name
from stormgen.lua.literals import literal
from stormgen.lua.nodes import (
    Assign, Binary, Call, Const, Expr, Function, Index, Local, Name, Stmt, Table, Unary,
)  # fmt: skip
from stormgen.lua.printer import separated
from stormgen.lua.walk import expressions, subexpressions
from stormgen.optimize.emit.output import LineOwners, Optimized, Tracker

# The passes that may run, in sets that are added one by one until the script fits. The others let
# two lines share code that can fail, or are not known not to.
PASSES_BY_NEED = (
    # These keep the lines in their order.
    (
        "drop_locals", "resolve_methods", "fold_constants", "split_assignments",
        "simplify_expressions", "remove_dead_code", "split_tables", "fill_constructors",
        "trim_signatures", "drop_nil_starts", "rename_fields", "shorten_calls", "pool_constants",
        "alias_library", "respell_constants", "share_names",
    ),
    ("lift_methods", "inline_functions", "inline_values", "inline_settings", "unwrap_constructors"),
    ("pack_data",),  # an error in a packed run of like statements leads to the first of them
)  # fmt: skip

_COMPARISONS = ("<", "<=", ">", ">=")
_FIRST_LINE = "--"  # in place of an empty one, which may be lost in copying


class _Marker(Tracker):
    """Notes, by the index of its token, the source line of each statement and of what can fail."""

    def __init__(self) -> None:
        Tracker.__init__(self)
        self.starts: dict[int, int] = {}
        self.risks: dict[int, int] = {}
        self._operands: dict[Expr, int] = {}  # those that follow an operator, with its line
        self._closed: dict[Expr, int] = {}  # operands to put in parentheses, with the line of `)`
        self.closings: dict[int, int] = {}  # those lines, which go back to an earlier operator's
        self._top_end: int | None = None  # where the plain assignments that begin the script end

    def _mark(self, index: int, line: int) -> None:
        if line:
            self.risks[index] = line

    def literal(self, node: Const) -> str:
        text = literal(node.constant)
        if isinstance(node.constant, bytes) and "\n" in text:
            lines = node.constant.decode().replace("\\", "\\\\").replace('"', '\\"').split("\n")
            return '"' + "\\n".join(lines) + '"'
        return text

    def statement(self, stmt: Stmt) -> None:
        if self._top_end is None and not _is_plain_assignment(stmt):
            self._top_end = len(self.tokens)
        if stmt.line:
            self.starts[len(self.tokens)] = stmt.line
        Tracker.statement(self, stmt)

    def assignment(self, stmt: Stmt) -> None:
        """`a.b=function()end` would fail at its last line, where the source fails at its first."""
        match stmt:
            case Assign(targets=[Index() as target], exprs=[Function() as value]):
                if _is_dotted(target):
                    self._mark(len(self.tokens), target.line)
                    self.tokens.append("function")
                    self.expression(target)
                    self.function(value)
                    return
        Tracker.assignment(self, stmt)

    def expression(self, node: Expr, left: int = 0, right: int = 0) -> None:
        self._mark(len(self.tokens) - 1, self._operands.pop(node, 0))
        if node in self._closed:
            line = self._closed.pop(node)
            self.parenthesized(node)
            if line:
                self.closings[len(self.tokens) - 1] = line
            return
        if isinstance(node, (Binary, Unary)) and node.op not in ("not", "==", "~="):
            self._operands[node.args[-1]] = node.line
            if isinstance(node, Binary):
                self._keep_apart(node)
        elif isinstance(node, Call):
            callee = node.args[0]  # of `(function() ... end)()`, the first line counts
            self._mark(len(self.tokens), (callee if isinstance(callee, Function) else node).line)
        Tracker.expression(self, node, left, right)

    def _keep_apart(self, node: Binary) -> None:
        """A lookup would fail at the operator after it, and a comparison at its last operand."""
        first, last = node.args
        if isinstance(first, Index) and first.line != node.line:
            self._closed[first] = 0
        if node.op in _COMPARISONS and any(
            each.args and each.line != node.line for each in subexpressions([last])
        ):
            self._closed[last] = node.line

    def key(self, key: Expr, mark: str) -> None:
        if mark or not isinstance(key, Const):  # a constructor's constant key cannot fail
            self._mark(len(self.tokens), key.line)
        Tracker.key(self, key, mark)

    def rising_breaks(self) -> dict[int, int] | None:
        """The risks, and the statements that fit in among them; None if the risks are out of order.

        At the top only statements count, as an alias there has the line of one of its uses.
        """
        top = len(self.tokens) if self._top_end is None else self._top_end
        breaks = {index: line for index, line in self.risks.items() if index >= top}
        last = len(self.tokens), max(self.starts.values(), default=0)
        for (start, least), (stop, most) in pairwise([(-1, 1), *sorted(breaks.items()), last]):
            if least > most and stop < len(self.tokens):
                return None
            for index in range(stop - 1, start, -1):
                if least <= (line := self.starts.get(index, 0)) <= most:
                    breaks[index] = most = line
        return breaks


def _is_plain_assignment(stmt: Stmt) -> bool:
    nodes = expressions([stmt])
    has_more = any(isinstance(node, (Function, Table)) for node in nodes)
    return isinstance(stmt, (Assign, Local)) and not has_more


def _is_dotted(node: Expr) -> bool:
    """Whether it is a name with fields, which may follow `function`."""
    match node:
        case Index(args=[table, Const(constant=bytes(key))]):
            return is_name(key) and _is_dotted(table)
    return isinstance(node, Name) and not node.enclosed


def render_by_line(
    chunk: Function,
    owners: LineOwners,
    used: tuple[str, ...],
    comments: dict[str, int],
    numbers: Sequence[int],
    room: int,
) -> Optimized:
    """The text, broken wherever the source line changes. See `optimize.optimize_by_line`."""
    marker = _Marker()
    marker.block(chunk.body)
    pieces = [piece.replace("\n", " ") for piece in separated(marker.tokens)]

    def laid_out(breaks: dict[int, int], aligned: bool) -> Optimized:
        rows = _Rows(numbers if aligned else (), comments)
        for index, (piece, line) in enumerate(zip(pieces, marker.lines, strict=True)):
            if index in breaks:
                rows.move_to(breaks[index])
            rows.write(piece, line)
        rows.finish()
        text = "".join(piece for piece, _ in rows.pieces)
        return Optimized(text, tuple(rows.lines), owners.sizes(rows.pieces), used, aligned)

    rising = marker.rising_breaks() if numbers else None
    if rising is not None and len((result := laid_out(rising, aligned=True)).text) <= room:
        return result
    return laid_out(marker.starts | marker.risks | marker.closings, aligned=False)


class _Rows:
    """The text as it grows. With `numbers`, empty lines give each line its number in the file."""

    def __init__(self, numbers: Sequence[int], comments: dict[str, int]) -> None:
        self.pieces: list[tuple[str, int]] = []  # each with the source line that it counts for
        self.lines: list[tuple[int, ...]] = [()]
        self._numbers = numbers
        self._comments = [*comments.items()]  # those still to come

    def write(self, piece: str, line: int) -> None:
        """Add a token, which may have a space before it."""
        before = self.pieces[-1][0] if self.pieces else "\n"
        self.pieces.append((piece.lstrip(" ") if before == "\n" else piece, line))

    def move_to(self, line: int) -> None:
        """Go on with code from this line of the source, after the comments that precede it."""
        while self._comments and self._comments[0][1] < line:
            self._write_comment()
        self._begin(line)

    def finish(self) -> None:
        while self._comments:
            self._write_comment()

    def _write_comment(self) -> None:
        comment, line = self._comments.pop(0)
        self._begin(line)
        follows_minus = self.pieces and self.pieces[-1][0].endswith("-")
        self.write(f" {comment}" if follows_minus else comment, 0)

    def _begin(self, line: int) -> None:
        if self._numbers:
            count = self._numbers[line - 1] - len(self.lines)
        else:
            count = self.lines[-1] not in ((), (line,))
        if count and not self.pieces:
            self.write(_FIRST_LINE, 0)
        self.pieces += [("\n", line)] * count
        self.lines += [()] * count
        self.lines[-1] = (line,)
