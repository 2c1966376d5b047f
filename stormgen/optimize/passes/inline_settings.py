"""Put a value in another function than the one that computes it, where it cannot have changed.

Safe for a variable with one assignment, which every read sees, of a value that has no effect and
reads only properties, inputs and variables that are assigned once for good. An input is the same
at the read: were there a way to the read from the start of a tick, the first tick could take it
too, and the read would see no assignment.
"""

from stormgen.lua.nodes import Expr, Name, Symbol, Table, Vararg
from stormgen.lua.queries import assigned
from stormgen.lua.walk import rewrite, statements, subexpressions
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.rewrite.tree import Census, clone, script_calls

_LARGEST = 40  # nodes
_MOST_USES = 20  # in a tick, past which computing it each time would be too slow


def inline_settings(facts: Facts) -> Changes:
    effects, census = facts.effects, Census(facts.functions)
    values: dict[Symbol, Expr] = {}
    settled = 0  # the effect of reading every variable that is assigned once for good

    def substitute(node: Expr) -> Expr | None:
        value = values.get(node.symbol) if isinstance(node, Name) else None
        return value and clone(value)

    for function in sorted(facts.functions, key=lambda each: each is not facts.program.chunk):
        once = facts.once(function)
        for stmt in statements(function.body):
            symbol = assigned(stmt)
            if not symbol or symbol.name or symbol.local or symbol in facts.variables.unset:
                continue
            if len(census.writes[symbol]) > 1 or symbol in facts.variables.latched:
                continue
            value = stmt.exprs[0]
            is_steady = not effects.of(value) & ~settled
            if stmt in once:
                settled |= effects.variable(symbol)
            if not is_steady or not (census.reads[symbol] == 1 or isinstance(value, Name)):
                continue
            if any(isinstance(node, Vararg) for node in subexpressions([value])):
                continue  # which means something else in another function
            if script_calls([value]) or any(isinstance(n, Table) for n in subexpressions([value])):
                continue  # which would take time on every tick
            rewrite([stmt], substitute)
            value = stmt.exprs[0]
            is_single = census.reads[symbol] == 1 and len(subexpressions([value])) <= _LARGEST
            if (is_single and facts.heat[symbol] <= _MOST_USES) or isinstance(value, Name):
                values[symbol] = value
    if not values:
        return Changes(tree=False)
    for block in facts.blocks():
        block[:] = [stmt for stmt in block if assigned(stmt) not in values]
    facts.rewrite(substitute)
    return Changes(tree=True, facts=True)
