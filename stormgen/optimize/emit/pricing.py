"""What a piece of a tree will cost in characters, by the printer that will write it."""

from stormgen.lua.literals import literal
from stormgen.lua.nodes import Block, Const, Expr, Name
from stormgen.lua.printer import Printer, separated

FUNCTION_COST = len("f=function()end ")
POOLED_SIZE = 3  # what a long literal is taken to cost, since a repeated one gets a name


class _Pricer(Printer):
    """Names are not chosen yet. Nearly all will be one letter, the library's included."""

    def name(self, node: Name) -> None:
        self.tokens.append("n")

    def total(self) -> int:
        return len("".join(separated(self.tokens)))


class _PoolingPricer(_Pricer):
    def literal(self, node: Const) -> str:
        text = literal(node.constant)
        if len(text) <= POOLED_SIZE:
            return text
        return "n" if isinstance(node.constant, bool) else "-11" if text[0] == "-" else "111"


def size(node: Expr, pooled: bool = True) -> int:
    """With `pooled`, a long literal is priced as if it had a name."""
    if isinstance(node, Name):
        return 1
    pricer = _PoolingPricer() if pooled else _Pricer()
    pricer.expression(node)
    return pricer.total()


def block_size(block: Block) -> int:
    """With the separator that the next statement may need."""
    pricer = _PoolingPricer()
    pricer.block(block)
    pricer.tokens.append("n")
    return pricer.total() - 1
