"""Evaluating expressions only for their effects."""

from stormgen.lua.nodes import Block, Call, Expr, Invoke, Logic, Many, Symbol
from stormgen.optimize.analysis.facts import Facts
from stormgen.optimize.rewrite.tree import assign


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


def discarding(parts: list[Expr]) -> Block:
    """Statements that evaluate these for their effects."""
    for part in parts:
        if isinstance(part, Many):
            part.spread = False
    return [
        Invoke((), [part], (), part.line) if isinstance(part, Call) else assign(Symbol(""), part)
        for part in parts
    ]
