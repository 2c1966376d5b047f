"""Names that look like globals, but are fields of a table that the script has made its `_ENV`."""

from stormgen.lua.nodes import Const, Expr, Function, Index, Name, Symbol
from stormgen.lua.walk import functions, rewrite, statements
from stormgen.optimize.analysis.environment import make_globals_explicit


def spell_out_fields(chunk: Function) -> None:
    """Turn each `x` under a script's own `_ENV` into `_ENV.x`, and leave true globals alone."""
    root = Symbol("_ENV")
    make_globals_explicit(chunk, root)
    symbols = {b"_ENV": root}

    def as_global(node: Expr) -> Expr | None:
        match node:
            case Index(args=[Name(symbol=table), Const(constant=bytes(key))]) if table is root:
                return Name(symbols.setdefault(key, Symbol(key.decode("latin-1"))), node.line)
        return None

    for function in functions(chunk):
        rewrite(function.body, as_global)
        for stmt in statements(function.body):
            stmt.targets[:] = [as_global(target) or target for target in stmt.targets]
