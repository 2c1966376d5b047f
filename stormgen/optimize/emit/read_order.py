"""Undoing the late reads that rewrites have left. `analysis/late_reads.py` says what those are."""

from stormgen.lua.nodes import Function, Logic, Name
from stormgen.optimize.analysis.late_reads import late_reads


def restore_order_of_reads(chunk: Function) -> None:
    """`(t)[f()]` and `(a or a) + f()` are read in their turn, where a bare name would not be."""
    for nodes, position, name, is_upvalue in list(late_reads(chunk)):
        if name.late:
            continue
        if is_upvalue:
            name.enclosed = True
        else:
            nodes[position] = Logic("or", [name, Name(name.symbol, name.line)], name.line)
