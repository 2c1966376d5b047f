"""Scripts that mention `_ENV`, and so can reach a global by a name that they compute."""

from stormgen.lua.nodes import (
    Block, Const, Expr, Function, Index, Local, LocalFunction, Loop, Name, Repeat, Symbol,
)  # fmt: skip
from stormgen.lua.queries import symbols_of
from stormgen.lua.walk import functions, statements
from stormgen.optimize.analysis.values import ENVIRONMENT


def member(table: Symbol, name: str, line: int) -> Index:
    return Index([Name(table, line), Const(name.encode(), line)], line)


def make_globals_explicit(chunk: Function, root: Symbol | None) -> None:
    """Turn every global `x` into `_ENV.x`, as Lua does. `root` is the table that the game gives.

    Without it, only names in the scope of a local or a parameter called `_ENV` change.
    """
    outermost = root
    targets = [each for f in functions(chunk) for s in statements(f.body) for each in s.targets]
    if any(symbol.name == ENVIRONMENT and not symbol.local for symbol in symbols_of(targets)):
        outermost = Symbol("", local=True)

    def declared(names: list[Expr], table: Symbol | None) -> Symbol | None:
        return [table, *(each for each in symbols_of(names) if each.name == ENVIRONMENT)][-1]

    def in_list(nodes: list[Expr], table: Symbol | None) -> None:
        for position, node in enumerate(nodes):
            if isinstance(node, Function):
                in_block(node.body, declared([*node.params], table))
            elif not isinstance(node, Name):
                in_list(node.args, table)
            elif node.symbol.local or not table:
                continue
            elif node.symbol.name == ENVIRONMENT:
                node.symbol = table
            else:
                nodes[position] = member(table, node.symbol.name, node.line)

    def in_block(block: Block, table: Symbol | None) -> Symbol | None:
        for stmt in block:
            inner = declared(stmt.targets, table) if isinstance(stmt, (Local, Loop)) else table
            ends = [in_block(each, inner) for each in stmt.blocks]
            in_list(stmt.targets, table)
            if isinstance(stmt, Repeat):
                table_there = ends[0]
            else:
                table_there = inner if isinstance(stmt, LocalFunction) else table
            in_list(stmt.exprs, table_there)
            if isinstance(stmt, Local):
                table = inner
        return table

    in_block(chunk.body, outermost)
    if root and outermost and outermost is not root:
        chunk.body.insert(0, Local([Name(outermost)], [Name(root)]))
