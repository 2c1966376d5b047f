"""Printing a script that mentions `_ENV`: its globals get their names back."""

from stormgen.lua.grammar import is_name
from stormgen.lua.nodes import Call, Const, Expr, Function, Index, Invoke, Local, Loop, Name, Symbol
from stormgen.lua.queries import own_locals, string_of
from stormgen.lua.walk import expressions, functions, rewrite, statements
from stormgen.optimize.analysis.values import ENVIRONMENT

_MOST_LOCALS = 200  # in one function
_HIDDEN_LOCALS = 3  # of a `for`


def is_global(node: Expr) -> bool:
    """Whether it is an `_ENV.x` of the game's own table, which is printed as `x`."""
    match node:
        case Index(args=[Name(symbol=table), Const(constant=bytes(key))]):
            return table.name == ENVIRONMENT != key.decode("latin-1") and is_name(key)
    return False


def restore_globals(chunk: Function) -> None:
    """Turn each `_ENV.x` of the game's own table back into `x`."""
    symbols: dict[bytes, Symbol] = {}

    def restored(node: Expr) -> Expr | None:
        if is_global(node) and (key := string_of(node.args[1])):
            return Name(symbols.setdefault(key, Symbol(key.decode())), node.line)
        return None

    for function in functions(chunk):
        rewrite(function.body, restored)
        for stmt in statements(function.body):
            stmt.targets[:] = [restored(target) or target for target in stmt.targets]


def declare_statics(chunk: Function, statics: list[Symbol]) -> None:
    """Keep named statics out of `_ENV`, as locals of the chunk. If it would have too many, its code
    goes in a function, to which they are upvalues."""
    variables = {symbol.name: Symbol(symbol.name, local=True) for symbol in statics}
    local_of = {symbol: variables[symbol.name] for symbol in statics}
    for function in functions(chunk):
        for node in expressions(function.body):
            if isinstance(node, Name):
                node.symbol = local_of.get(node.symbol, node.symbol)
    body = chunk.body
    loops = sum(isinstance(stmt, Loop) for stmt in statements(body))
    if len(variables) + len(own_locals(chunk)) + _HIDDEN_LOCALS * loops > _MOST_LOCALS:
        body = [Invoke((), [Call([Function([], True, body)])])]
    chunk.body = [Local([*map(Name, variables.values())]), *body] if variables else body
