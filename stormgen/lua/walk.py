"""Ways to go through a tree."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from stormgen.lua.nodes import Block, Call, Expr, Function, Index, Invoke, Stmt

_RECURSION_LIMIT = 1_000_000


@contextmanager
def deep_recursion() -> Iterator[None]:
    """Room to recurse: Lua puts no limit on a chain of `elseif` or of `+`."""
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(_RECURSION_LIMIT)
    try:
        yield
    finally:
        sys.setrecursionlimit(before)


def subexpressions(roots: list[Expr]) -> list[Expr]:
    """`roots` and everything under them, parents first, without entering functions."""
    found = list(roots)
    for node in found:
        found += node.args
    return found


def statements(block: Block) -> list[Stmt]:
    """The statements of a block and of the blocks in it, without entering functions."""
    found = list(block)
    for stmt in found:
        for inner in stmt.blocks:
            found += inner
    return found


def expressions(block: Block) -> list[Expr]:
    """Every expression in a block, assignment targets included, without entering functions."""
    roots: list[Expr] = []
    for stmt in statements(block):
        roots += stmt.targets
        roots += stmt.exprs
    return subexpressions(roots)


def functions(chunk: Function) -> list[Function]:
    """A function and all those inside it, outer ones first."""
    found = [chunk]
    for function in found:
        found += [node for node in expressions(function.body) if isinstance(node, Function)]
    return found


def blocks_of(function: Function) -> list[Block]:
    """A function's blocks, inner ones first."""
    found = [function.body]
    for block in found:
        for stmt in block:
            found += stmt.blocks
    return found[::-1]


def rewrite(block: Block, change: Callable[[Expr], Expr | None]) -> bool:
    """Offer each expression to `change`, operands first, and put what it gives in its place.

    What the grammar fixes is not offered: a target, a call as a statement, a method's lookup.
    """
    lists = []
    for stmt in statements(block):
        lists.append(stmt.exprs[0].args if isinstance(stmt, Invoke) else stmt.exprs)
        lists += [target.args for target in stmt.targets if isinstance(target, Index)]
    for nodes in lists:
        lists += [node.args for node in nodes if node.args]
    callers = expressions(block) if any(each and type(each[0]) is Index for each in lists) else ()
    lookups = {node.args[0] for node in callers if isinstance(node, Call) and node.method}
    changed = False
    for nodes in reversed(lists):
        for position, node in enumerate(nodes):
            new = None if node in lookups else change(node)
            if new is not None:
                nodes[position] = new
                changed = True
    return changed
