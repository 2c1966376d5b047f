"""Where each expression falls among the printed tokens, for passes that count separators."""

from typing import NamedTuple

from stormgen.lua.nodes import Call, Expr, Function, Name
from stormgen.lua.printer import Printer, separated


class Span(NamedTuple):
    start: int
    stop: int
    left: int  # how hard the operators beside it pull
    right: int


class Layout(Printer):
    def __init__(self, chunk: Function | None = None) -> None:
        Printer.__init__(self)
        self.spans: dict[Expr, Span] = {}
        self.bare_arguments: set[Expr] = set()  # those that need no parentheses if a string
        if chunk:
            self.tokens.append(";")
            self.block(chunk.body)
            self.tokens.append(";")

    def name(self, node: Name) -> None:
        self.tokens.append(node.symbol.name or "n")

    def expression(self, node: Expr, left: int = 0, right: int = 0) -> None:
        start = len(self.tokens)
        Printer.expression(self, node, left, right)
        self.spans[node] = Span(start, len(self.tokens), left, right)

    def call(self, node: Call) -> None:
        if len(node.args) == 2:
            self.bare_arguments.add(node.args[1])
        Printer.call(self, node)

    def cost(self, span: Span, tokens: list[str] | None = None) -> int:
        """The length of the span, or of other tokens in its place, with its two neighbours."""
        inside = self.tokens[span.start : span.stop] if tokens is None else tokens
        return len(
            "".join(separated([self.tokens[span.start - 1], *inside, self.tokens[span.stop]]))
        )

    def saving(self, span: Span, node: Expr) -> int:
        """What another expression would save in the span's place."""
        other = Layout()
        other.expression(node, span.left, span.right)
        return self.cost(span) - self.cost(span, other.tokens)
