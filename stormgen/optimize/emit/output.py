"""The final text, and which lines and functions of the source each part of it comes from."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from stormgen.lua.lexer import tokenize
from stormgen.lua.nodes import Const, Expr, Function, Index, Name, Stmt, Table
from stormgen.lua.printer import Printer, separated
from stormgen.lua.walk import expressions, functions, statements

_TOP_LEVEL = ("(top level)", 1)


class Optimized(NamedTuple):
    """The smallest script found, and how it relates to its source."""

    text: str
    lines: tuple[tuple[int, ...], ...]  # for each line of `text`, the source lines behind it
    functions: tuple[tuple[str, int, int], ...]  # name, source line, characters; largest first
    used: tuple[str, ...]  # the passes that changed something
    is_aligned: bool = False  # whether its lines have the numbers that they have in the user's file


class LineOwners:
    """The named function that each line of the source belongs to. A function's size is counted by
    its lines, so that it still has one after it is inlined."""

    def __init__(self, chunk: Function) -> None:
        self._owners: dict[int, tuple[str, int]] = {}
        owner_of = {chunk: _TOP_LEVEL}
        for function in functions(chunk):
            nodes, stmts = expressions(function.body), statements(function.body)
            pairs = [pair for stmt in stmts for pair in zip(stmt.targets, stmt.exprs, strict=False)]
            for table in (node for node in nodes if isinstance(node, Table)):
                pairs += zip(table.args[::2], table.args[1::2], strict=True)
            owner = owner_of[function]
            owner_of.update({node: owner for node in nodes if isinstance(node, Function)})
            for target, value in pairs:
                if isinstance(value, Function) and (name := _spelling(target)):
                    owner_of[value] = name, value.line
            lines = [function.line, *(each.line for each in nodes), *(each.line for each in stmts)]
            self._owners.update(dict.fromkeys(lines, owner))

    def sizes(self, pieces: Iterable[tuple[str, int]]) -> tuple[tuple[str, int, int], ...]:
        """`Optimized.functions`, from each piece of the text with its line of the source."""
        sizes: Counter[tuple[str, int]] = Counter()
        for piece, line in pieces:
            if piece:
                sizes[self._owners.get(line, _TOP_LEVEL)] += len(piece)
        return tuple((name, line, size) for (name, line), size in sizes.most_common())


def _spelling(node: Expr) -> str:
    if isinstance(node, Index):
        return ".".join(map(_spelling, node.args))
    if isinstance(node, Const) and isinstance(node.constant, bytes):
        return node.constant.decode("latin-1")
    return node.symbol.name if isinstance(node, Name) else ""


class Tracker(Printer):
    """Gives each token the line of the innermost node that it is part of."""

    def __init__(self) -> None:
        Printer.__init__(self)
        self.lines: list[int] = []
        self._line = 0

    def _enter(self, line: int) -> int:
        self.lines += [self._line] * (len(self.tokens) - len(self.lines))
        outer, self._line = self._line, line or self._line
        return outer

    def statement(self, stmt: Stmt) -> None:
        outer = self._enter(stmt.line)
        Printer.statement(self, stmt)
        self._enter(outer)

    def expression(self, node: Expr, left: int = 0, right: int = 0) -> None:
        outer = self._enter(node.line)
        Printer.expression(self, node, left, right)
        self._enter(outer)


def kept_comments(text: bytes) -> dict[str, int]:
    """Each distinct comment that starts with `--!`, in ASCII, with its line."""
    kept: dict[str, int] = {}
    for token in tokenize(text, comments=True) if b"--!" in text else ():
        if token.text.startswith("--!"):
            words = token.text.encode("latin-1").decode(errors="backslashreplace").split()
            escaped = " ".join(words).encode("ascii", "backslashreplace").decode()
            kept.setdefault(re.sub(r"[^ -~]", "?", escaped), token.line)
    return kept


def render(
    chunk: Function, owners: LineOwners, used: tuple[str, ...], comments: dict[str, int]
) -> Optimized:
    """The comments come first, one to a line."""
    tracker = Tracker()
    tracker.block(chunk.body)
    pieces = separated(tracker.tokens)
    heading = "\n".join([*comments, ""] if pieces else comments)
    rows: list[set[int]] = [{line} for line in comments.values()]
    rows += [set()] if pieces or not comments else []
    for piece, line in zip(pieces, tracker.lines, strict=True):
        for part, text in enumerate(piece.split("\n")):
            if part:
                rows.append(set())
            if text and line and text != "end":
                rows[-1].add(line)
    return Optimized(
        heading + "".join(pieces),
        tuple(tuple(sorted(row)) for row in rows),
        owners.sizes([(heading, 0), *zip(pieces, tracker.lines, strict=True)]),
        used,
    )
