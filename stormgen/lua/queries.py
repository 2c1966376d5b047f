"""Questions about a piece of a tree that need no analysis of the whole script."""

from collections.abc import Callable, Iterable

from stormgen.lua.nodes import (
    Assign, Block, Break, Call, Const, Constant, Do, Expr, Function, Goto, If, Label, Local, Loop,
    Many, Name, NumericFor, Return, Stmt, Symbol, Table, Unary,
)  # fmt: skip
from stormgen.lua.walk import expressions, functions, statements

EXACT_INTEGERS = 2**53  # up to here, a float holds every integer
_EXACT_ITEMS = 16


def number_of(node: object) -> int | float | None:
    """The value of a numeral."""
    if isinstance(node, Const) and isinstance(node.constant, (int, float)):
        return None if isinstance(node.constant, bool) else node.constant
    return None


def string_of(node: object) -> bytes | None:
    """The value of a string literal, such as the key in `t.name`."""
    return node.constant if isinstance(node, Const) and isinstance(node.constant, bytes) else None


def literal_truth(node: object) -> bool | None:
    """Whether a literal, with any `not` or `-` before it, counts as true. None for all else."""
    if isinstance(node, Const):
        return node.constant is not None and node.constant is not False
    if isinstance(node, Unary) and node.op in ("not", "-"):
        truth = literal_truth(node.args[0])
        return None if truth is None else truth != (node.op == "not")
    return None


def turns_of(stmt: Stmt, value_of: Callable[[Expr], Constant] = number_of) -> int | None:
    """How often a numeric `for` runs its block, if `value_of` gives integers for its bounds.

    None for any other statement, and for a step of 0 or a huge bound, with which it may never end.
    """
    if not isinstance(stmt, NumericFor):
        return None
    bounds = [n for n in map(value_of, stmt.exprs) if type(n) is int and abs(n) < EXACT_INTEGERS]
    if len(bounds) < len(stmt.exprs):
        return None
    start, stop, step = (*bounds, 1)[:3]
    return max((stop - start) // step + 1, 0) if step else None


def arguments(call: Call) -> list[Expr]:
    """The arguments of a call, with the receiver of a method first."""
    return [call.args[0].args[0], *call.args[1:]] if call.method else call.args[1:]


def symbols_of(nodes: Iterable[Expr]) -> list[Symbol]:
    """The variables of those nodes that are names."""
    return [node.symbol for node in nodes if isinstance(node, Name)]


def spreads(nodes: list[Expr]) -> bool:
    """Whether a list ends in an expression that may give other than one value."""
    return bool(nodes) and isinstance(nodes[-1], Many) and nodes[-1].spread


def is_long(table: Table, more_items: int = 0) -> bool:
    """Lua rounds up the room for so many items, unless the last is a call or `...` that spreads.
    The length of a list with holes shows that room, so there `f()` differs from `(f())`."""
    return len(table.args) // 2 + more_items > _EXACT_ITEMS


def is_small(roots: list[Expr], most: int = 300) -> bool:
    """Whether there are at most so many nodes. Asking first keeps work on a long chain linear."""
    found = list(roots)
    for node in found:
        found += node.args
        if len(found) > most:
            return False
    return True


def assigned(stmt: Stmt) -> Symbol | None:
    """The variable, if the statement is `variable = value`."""
    if type(stmt) is Assign and len(stmt.targets) == len(stmt.exprs) == 1:
        target = stmt.targets[0]
        return target.symbol if isinstance(target, Name) else None
    return None


def falls_through(block: Block) -> bool:
    """Whether control can reach the end of a block."""
    last = block[-1] if block else None
    if isinstance(last, (If, Do)):
        return falls_through(last.blocks[0]) or (
            isinstance(last, If) and falls_through(last.blocks[1])
        )
    return not isinstance(last, (Return, Break, Goto))


def declares(block: Block) -> bool:
    """Whether a block has locals or labels of its own, which tie statements to it."""
    return any(isinstance(stmt, (Local, Label)) for stmt in block)


def run_once(block: Block) -> set[Stmt]:
    """The statements that one pass through a block runs at most once."""
    once: set[Stmt] = set()
    labels: set[Symbol] = set()

    def jumps_back(inner: Block, looping: bool) -> bool:
        for stmt in inner:
            if isinstance(stmt, Goto) and stmt.label in labels:
                return True
            if isinstance(stmt, Label):
                labels.add(stmt.label)
            repeats = looping or isinstance(stmt, Loop)
            if not repeats:
                once.add(stmt)
            for each in stmt.blocks:
                if jumps_back(each, repeats):
                    return True
        return False

    return set() if jumps_back(block, False) else once


def free_locals(function: Function) -> set[Symbol]:
    """The locals of outer functions that it mentions."""
    mentioned, declared = set[Symbol](), set[Symbol]()
    for each in functions(function):
        declared.update(own_locals(each))
        mentioned.update(symbols_of(expressions(each.body)))
    return {symbol for symbol in mentioned - declared if symbol.local}


def own_locals(function: Function) -> list[Symbol]:
    """Its parameters, and the variables that its `local` and `for` statements declare."""
    declaring = [stmt for stmt in statements(function.body) if isinstance(stmt, (Local, Loop))]
    return symbols_of([*function.params, *(each for stmt in declaring for each in stmt.targets)])
