"""Take a function out of the constructor that makes each object, and call it by name.

Safe where it mentions no outer local, is never compared, and every lookup that can find it is
sure to. Dead-code removal then drops the field.
"""

from collections import defaultdict

from stormgen.lua.nodes import Call, Expr, Function, Index, Symbol, Table
from stormgen.lua.queries import free_locals
from stormgen.optimize.analysis.values import FUNCTION, bits
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.rewrite.tree import assign, read


def lift_methods(facts: Facts) -> Changes:
    fields: dict[int, Function] = {}
    lookups: list[Index] = []
    fixed: set[Expr] = set()
    for node in facts.expressions():
        if isinstance(node, Call) and node.method:
            fixed.add(node.args[0])
        elif isinstance(node, Index) and node.value & FUNCTION:
            lookups.append(node)
        elif isinstance(node, Table):
            held = [each for each in node.args[1::2] if isinstance(each, Function)]
            if held and not any(site.computed for site in facts.heap.sites_of(node.value)):
                fields |= {each.value ^ FUNCTION: each for each in held}
    found: defaultdict[int, list[Index]] = defaultdict(list)
    mask = sum(fields) & ~facts.heap.compared
    for node in lookups:
        for bit in bits(node.value & mask):
            found[bit].append(node)
    replacements: dict[Expr, Expr] = {}
    definitions = []
    for bit, uses in found.items():
        sure = all(
            n.value == bit | FUNCTION and n not in fixed and facts.effects.pure(n) for n in uses
        )
        if sure and not free_locals(fields[bit]):
            symbol = Symbol("")
            definitions.append(assign(symbol, fields[bit]))
            replacements |= {node: read(symbol, node) for node in (fields[bit], *uses)}
    facts.replace(replacements)
    facts.program.chunk.body[:0] = definitions
    return Changes(bool(definitions), facts=bool(definitions))
