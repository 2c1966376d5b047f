"""Swap operands where a numeral or a bracket can then touch a keyword, as in `if x>1then`.

Safe for `+`, `*`, the bitwise operators and comparisons, where the operands do not conflict,
and are not two NaNs in a script that could show the sign of one.
"""

from stormgen.lua.nodes import Binary
from stormgen.optimize.emit.layout import Layout
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.rewrite.conditions import MIRRORED
from stormgen.optimize.rewrite.tree import binary

_LONGEST = 200  # tokens


def order_operands(facts: Facts) -> Changes:
    layout = Layout(facts.program.chunk)
    tokens = layout.tokens
    edges: set[int] = set()  # the boundaries that a swap has changed
    for node, span in reversed(layout.spans.items()):  # outer ones first
        if not isinstance(node, Binary) or node.op not in MIRRORED:
            continue
        touches = tokens[span.start - 1][-1].isalpha() or tokens[span.stop][0].isalpha()
        if not touches or span.stop - span.start > _LONGEST or edges & {span.start, span.stop}:
            continue
        first, second = node.args
        saves = layout.saving(span, binary(MIRRORED[node.op], second, first, node.value)) > 0
        if saves and facts.can_swap(node.op, first, second):
            node.op, node.args[:] = MIRRORED[node.op], (second, first)
            edges |= {span.start, span.stop}
    return Changes(bool(edges))
