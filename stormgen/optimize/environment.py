"""Scripts that mention `_ENV`, and so can reach a global by a name that they compute."""

from stormgen.lua.grammar import is_name
from stormgen.lua.nodes import (
    Assign, Block, Call, Const, Expr, Function, Index, Invoke, Local, LocalFunction, Loop, Name,
    Repeat, Symbol,
)  # fmt: skip
from stormgen.lua.walk import functions, rewrite, statements
from stormgen.optimize.late_reads import late_reads
from stormgen.optimize.tree import noted
from stormgen.optimize.values import ENVIRONMENT

_MOST_LOCALS = 200  # in one function


def member(table: Symbol, name: str, line: int) -> Index:
    return Index([Name(table, line), Const(name.encode(), line)], line)


def make_globals_explicit(chunk: Function, root: Symbol) -> None:
    """Turn every global `x` into `_ENV.x`, as Lua does. `root` is the table that the game gives."""
    outermost = root
    if any(
        isinstance(target, Name) and target.symbol.name == ENVIRONMENT and not target.symbol.local
        for function in functions(chunk)
        for stmt in statements(function.body)
        for target in stmt.targets
    ):
        outermost = Symbol("")

    def declared(names: list[Expr], table: Symbol) -> Symbol:
        for name in names:
            if isinstance(name, Name) and name.symbol.name == ENVIRONMENT:
                table = name.symbol
        return table

    def in_list(nodes: list[Expr], table: Symbol) -> None:
        for position, node in enumerate(nodes):
            if isinstance(node, Function):
                in_block(node.body, declared([*node.params], table))
            elif not isinstance(node, Name):
                in_list(node.args, table)
            elif not node.symbol.local and node.symbol.name == ENVIRONMENT:
                node.symbol = outermost
            elif not node.symbol.local:
                nodes[position] = member(table, node.symbol.name, node.line)

    def in_block(block: Block, table: Symbol) -> Symbol:
        for stmt in block:
            inner = declared(stmt.targets, table) if isinstance(stmt, Local | Loop) else table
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
    if outermost is not root:
        chunk.body.insert(0, Assign([Name(outermost)], [Name(root)]))


def global_name(node: Expr) -> str | None:
    """`x`, if the node is `_ENV.x` for the game's own table."""
    if isinstance(node, Index):
        table, key = node.args
        if (
            isinstance(table, Name)
            and table.symbol.name == ENVIRONMENT
            and isinstance(key, Const)
            and isinstance(key.constant, bytes)
            and is_name(key.constant)
            and key.constant != ENVIRONMENT.encode()
        ):
            return key.constant.decode()
    return None


def restore_globals(chunk: Function) -> None:
    """Turn each `_ENV.x` back into `x`."""
    symbols: dict[str, Symbol] = {}

    def restored(node: Expr) -> Expr | None:
        name = global_name(node)
        return (
            noted(Name(symbols.setdefault(name, Symbol(name)), node.line), node.value)
            if name
            else None
        )

    for function in functions(chunk):
        rewrite(function.body, restored)
        for stmt in statements(function.body):
            stmt.targets[:] = [restored(target) or target for target in stmt.targets]


def declare_statics(chunk: Function, statics: list[Symbol]) -> None:
    """Keep named statics out of `_ENV`, as locals of the chunk. Where the chunk would read one
    late, or have too many, its code goes in a function, to which they are upvalues."""
    body, stmts = chunk.body, statements(chunk.body)
    names = {symbol.name: Name(symbol) for symbol in statics}
    count = len(names) + sum(len(s.targets) + 3 for s in stmts if isinstance(s, Local | Loop))
    if count > _MOST_LOCALS or any(each.name.symbol in statics for each in late_reads(chunk)):
        body = [Invoke((), [Call([Function([], True, body)])])]
    chunk.body = [Local([*names.values()]), *body] if names else chunk.body
