"""Undoing the late reads that rewrites have left. `analysis/late_reads.py` says what those are."""

from stormgen.lua.nodes import Logic, Name
from stormgen.optimize.analysis.facts import Facts
from stormgen.optimize.analysis.late_reads import late_reads


def restore_order_of_reads(facts: Facts) -> None:
    """`a or a` is read in its turn, where a rewrite has left a bare `a` that would not be."""
    for function in facts.functions if facts.variables.shared else ():
        for nodes, position, name, calls in list(late_reads(function)):
            is_new = name.symbol in facts.variables.shared and name not in facts.program.late
            effects = facts.effects
            if is_new and any(effects.assigns(effects.own(call), name.symbol) for call in calls):
                nodes[position] = Logic("or", [name, Name(name.symbol, name.line)], name.line)
