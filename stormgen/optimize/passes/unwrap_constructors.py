"""Make lists of the records that a function such as `vec(x, y, z)` only wraps its arguments in.

Inlining then turns each `vec(a, b, c)` into `{a, b, c}`, and the function goes. Safe in the same
cases as renaming the fields.
"""

from stormgen.lua.nodes import Expr, Function, Name, Return, Table
from stormgen.optimize.emit.pricing import FUNCTION_COST
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.rewrite.records import families, uses_of_keys


def unwrap_constructors(facts: Facts) -> Changes:
    makers: dict[Expr, Function] = {
        function.body[0].exprs[0]: function
        for function in facts.functions
        if len(function.body) == 1 and isinstance(function.body[0], Return)
        if len(function.body[0].exprs) == 1 and isinstance(function.body[0].exprs[0], Table)
    }
    changed = False
    for family in families(uses_of_keys(facts), facts) if makers else ():
        if not all(isinstance(key, bytes) for key in family.gains):
            continue
        for table, order in family.orders.items():
            maker = makers.get(table)
            fields = [each.symbol if isinstance(each, Name) else None for each in table.args[1::2]]
            if not maker or fields != [param.symbol for param in maker.params]:
                continue
            calls = sum(maker in call.callees for call in facts.calls.made)
            gain = FUNCTION_COST + len("return{}") + 4 * len(order) + calls
            gain += sum(family.gains[key] for key in order)
            if gain > 0 and family.listable(order) == order:
                family.make_items(order, facts)
                changed = True
                break
    return Changes(changed, facts=changed)
