"""Write a constant as a shorter calculation: `true` as `1>0`, and `.0009765625` as `1/1024`.

Safe because the calculation gives the very same value: division is exact to the last bit.
"""

import math

from stormgen.lua.nodes import Const, Constant, Expr, Operation
from stormgen.optimize.emit.layout import Layout
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.rewrite.tree import binary

_LARGEST_TERM = 10**7


def respell_constants(facts: Facts) -> Changes:
    layout, program = Layout(facts.program.chunk), facts.program
    replacements: dict[Expr, Expr] = {}
    for node, span in layout.spans.items():
        if node.value not in program.constants.known or not isinstance(node, (Const, Operation)):
            continue
        if span.stop - span.start == 1 and len(layout.tokens[span.start]) <= 3:
            continue
        parts = _calculation(program.constants.known[node.value])
        if parts and facts.effects.pure(node):
            left, right = (program.constant(each, node.line) for each in parts[1:])
            other = binary(parts[0], left, right, node.value)
            if layout.saving(span, other) > 0:
                replacements[node] = other
    return Changes(facts.replace(replacements))


def _calculation(constant: Constant) -> tuple[str, int, int] | None:
    if isinstance(constant, bool):
        return ">" if constant else "<", 1, 0
    if isinstance(constant, int):
        is_power = constant.bit_count() == 1 < constant
        return ("<<", 1, constant.bit_length() - 1) if is_power else None
    if not isinstance(constant, float) or constant == 0:
        return None
    if math.isinf(constant):
        return "/", 1 if constant > 0 else -1, 0
    dividend, divisor = constant.as_integer_ratio()
    older, newer = (0, 1), (1, 0)
    while abs(newer[0]) + newer[1] < _LARGEST_TERM:  # by continued fractions
        term, (dividend, divisor) = dividend // divisor, (divisor, dividend % divisor)
        older, newer = newer, (term * newer[0] + older[0], term * newer[1] + older[1])
        if abs(newer[0]) + newer[1] < _LARGEST_TERM and newer[0] / newer[1] == constant:
            return "/", *newer
    return None
