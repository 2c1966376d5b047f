"""Give a flag whichever true and false values are shortest: `true` becomes 1, `false` becomes nil,
which is an unassigned name, and `if a then flag = true end` becomes `flag = a or flag`.

Safe for what `analysis/flags.py` finds, where no one can tell one true value from another.
"""

from stormgen.lua.nodes import Call, Const, Index, Name
from stormgen.lua.walk import statements
from stormgen.optimize.analysis.flags import Flags
from stormgen.optimize.analysis.values import widened
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.passes.convert_conditionals import convert_conditionals
from stormgen.optimize.passes.simplify_expressions import Simplifier


def shorten_flags(facts: Facts) -> Changes:
    flags = Flags(facts.functions, facts.heap)
    changed = False
    for node, any_true, any_false in flags.loose():
        if isinstance(node, Const):
            if isinstance(node.constant, bool) and (any_true if node.constant else any_false):
                node.constant = 1 if node.constant else None
                node.value = facts.program.constants.value(node.constant)
                changed = True
        elif isinstance(node, (Name, Index)) and not flags.is_flag(flags.goal_of(node)):
            continue
        elif node.callees if isinstance(node, Call) else True:
            node.value = widened(node.value, any_true, any_false)  # it may now be otherwise
    simplifier = Simplifier(facts)
    for function in facts.functions:
        for stmt in statements(function.body):
            if len(stmt.exprs) == 1 and flags.sends_flag(stmt, function):
                stmt.exprs[0] = simplifier.expression(stmt.exprs[0], truth=True)
    changed |= convert_conditionals(facts, flags).tree or simplifier.changed
    return Changes(changed, facts=True)
