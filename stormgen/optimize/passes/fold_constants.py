"""Put a literal, or the library's own name, where an expression has just one value.

Safe where evaluating it has no effect and cannot raise an error. Pooling later gives a name back
to whatever is repeated enough.
"""

import math

from stormgen.lua.literals import literal
from stormgen.lua.nodes import Const, Expr, Many, Name, NoKey
from stormgen.optimize.analysis.program import Builtin
from stormgen.optimize.analysis.values import LIBRARY_NAME, LIBRARY_NUMBERS
from stormgen.optimize.emit.pricing import POOLED_SIZE, size
from stormgen.optimize.passes import Changes, Facts

_SHORT = 6  # a computed value up to this long replaces a variable that holds it


def fold_constants(facts: Facts) -> Changes:
    program, known = facts.program, facts.program.constants.known
    names = LIBRARY_NAME | {
        program.library_value(name): name
        for name, number in LIBRARY_NUMBERS.items()
        if number != math.inf
    }

    def fold(node: Expr) -> Expr | None:
        value = node.value
        if (value not in known and value not in names) or isinstance(node, NoKey):
            return None
        if isinstance(node, Name) and isinstance(node.symbol, Builtin):
            return None
        if (isinstance(node, Many) and node.spread) or not facts.effects.pure(node):
            return None
        if value in names and facts.intact(names[value]):
            return program.builtin(names[value], node.line)
        if isinstance(node, Const) or value not in known:
            return None
        length = len(literal(known[value]))
        if value in program.literals or length <= _longest_for(node):
            program.literals.add(value)
            return program.constant(known[value], node.line)
        return program.constant(known[value], node.line) if length <= POOLED_SIZE else None

    return Changes(facts.rewrite(fold))


def _longest_for(node: Expr) -> int:
    """The longest new literal that is worth putting in its place."""
    return size(node, pooled=False) if node.args else _SHORT
