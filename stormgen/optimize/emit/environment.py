"""Printing a script that mentions `_ENV`: its globals get their names back."""

from stormgen.lua.grammar import is_name
from stormgen.lua.nodes import Call, Const, Expr, Function, Index, Invoke, Local, Loop, Name, Symbol
from stormgen.lua.walk import functions, rewrite, statements
from stormgen.optimize.analysis.late_reads import late_reads
from stormgen.optimize.analysis.values import ENVIRONMENT

_MOST_LOCALS = 200  # in one function


def restore_globals(chunk: Function) -> None:
    """Turn each `_ENV.x` of the game's own table back into `x`."""
    symbols: dict[bytes, Symbol] = {}

    def restored(node: Expr) -> Expr | None:
        match node:
            case Index(args=[Name(symbol=table), Const(constant=bytes(key))]):
                if table.name == ENVIRONMENT != key.decode("latin-1") and is_name(key):
                    return Name(symbols.setdefault(key, Symbol(key.decode())), node.line)
        return None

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
