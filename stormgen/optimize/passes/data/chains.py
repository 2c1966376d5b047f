"""Long chains of `or` and of `elseif`, such as a touch keyboard has, which may hide a run."""

from collections.abc import Iterator

from stormgen.lua.nodes import Assign, Block, Const, Expr, If, Invoke, Logic, Name, Return, Stmt
from stormgen.optimize.passes import Facts
from stormgen.optimize.rewrite.shapes import Hole

_SHORTEST = 8  # links


def chain_of_ors(stmt: Stmt, facts: Facts) -> tuple[Hole, list[Expr]] | None:
    """One that could be worked out before its statement, and its operands."""
    if len(stmt.exprs) != 1 or any(target.args for target in stmt.targets):
        return None
    nodes = stmt.exprs[0].args if isinstance(stmt, Invoke) else stmt.exprs
    for at, node in enumerate(nodes if isinstance(stmt, (Assign, Invoke, Return)) else ()):
        if isinstance(node, (Const, Name)):
            continue
        operands = list(_operands(node))[::-1]
        effects = facts.effects
        is_long = len(operands) >= _SHORTEST
        if not is_long or effects.conflict(effects.of_all(nodes[:at]), effects.of(node)):
            break
        return Hole(nodes, at), operands
    return None


def _operands(node: Expr) -> Iterator[Expr]:
    """From the last to the first."""
    while isinstance(node, Logic) and node.op == "or":
        node, last = node.args
        yield last
    yield node


def chain_of_ifs(stmt: Stmt) -> Block:
    """The `if` and each `elseif`, or nothing."""
    arms: Block = []
    rest = [stmt]
    while len(rest) == 1 and isinstance(rest[0], If):
        arms.append(rest[0])
        rest = rest[0].blocks[1]
    return [] if len(arms) < _SHORTEST else arms
