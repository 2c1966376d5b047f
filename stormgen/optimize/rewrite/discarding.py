"""Evaluating expressions only for their effects."""

from stormgen.lua.nodes import Block, Call, Expr, Invoke, Logic, Many, Stmt, Symbol
from stormgen.lua.queries import assigned
from stormgen.optimize.analysis.facts import Facts
from stormgen.optimize.rewrite.tree import Census, assign


def residue(nodes: list[Expr], facts: Facts) -> list[Expr]:
    """The parts that must still be evaluated when the values are not wanted."""
    effects, parts = facts.effects, list[Expr]()
    for node in nodes:
        if isinstance(node, Logic):
            parts += residue(node.args[:1], facts) if effects.pure(node.args[1]) else [node]
        elif effects.removable(effects.own(node)):
            parts += residue(node.args, facts)
        else:
            parts.append(node)
    return parts


def is_discarded(stmt: Stmt, census: Census) -> bool:
    """Whether it assigns a variable that nothing reads."""
    symbol = assigned(stmt)
    return bool(symbol and not (symbol.name or census.reads[symbol]))


def discarding(parts: list[Expr]) -> Block:
    """Statements that evaluate these for their effects."""
    for part in parts:
        if isinstance(part, Many):
            part.spread = False
    return [
        Invoke((), [part], (), part.line) if isinstance(part, Call) else assign(Symbol(""), part)
        for part in parts
    ]
