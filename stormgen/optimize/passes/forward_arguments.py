"""Write `...` for the last parameters of a function that only passes them on, in their order.

Safe where every call of the function gives it just as many arguments as it has parameters.
"""

from collections import Counter

from stormgen.lua.nodes import Call, Expr, Function, NoKey, Return, Table, Vararg
from stormgen.lua.queries import arguments, is_long, spreads, symbols_of
from stormgen.lua.walk import expressions, statements
from stormgen.optimize.analysis.values import BUILTINS, union
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.rewrite.tree import noted

_FEWEST = 3  # parameters that are longer than `...`


def forward_arguments(facts: Facts) -> Changes:
    changed = False
    for function in facts.functions:
        if function.vararg or len(function.params) < _FEWEST:
            continue
        lists = _ends(function)
        count = _passed_on(function, lists, facts)
        if count and _always_gets_all(function, facts):
            value = union(param.value for param in function.params[-count:])
            for holder in lists:
                if function.params[-1].symbol in symbols_of(holder[-1:]):
                    dots = noted(Vararg([], holder[-1].line), value)
                    dots.spread = True
                    step = 2 if _ends_in_item(holder) else 1
                    holder[len(holder) - 1 - step * (count - 1) :] = [dots]
            del function.params[-count:]
            function.vararg = changed = True
    return Changes(changed, facts=changed)


def _ends(function: Function) -> list[list[Expr]]:
    """The lists in it that have room for more values at their ends."""
    nodes = expressions(function.body)
    lists = [stmt.exprs for stmt in statements(function.body) if isinstance(stmt, Return)]
    lists += [node.args for node in nodes if isinstance(node, Call)]
    tables = [node for node in nodes if isinstance(node, Table) and not is_long(node)]
    return lists + [each.args for each in tables if _ends_in_item(each.args)]


def _ends_in_item(nodes: list[Expr]) -> bool:
    """Whether these are a constructor's keys and values, of which the last has no key."""
    return len(nodes) > 1 and isinstance(nodes[-2], NoKey)


def _passed_on(function: Function, lists: list[list[Expr]], facts: Facts) -> int:
    """How many of its last parameters are mentioned only together, at the ends of those lists."""
    params = symbols_of(function.params)
    nodes = expressions(function.body)
    mentions = Counter(symbols_of(nodes))
    called = symbols_of(node.args[0] for node in nodes if isinstance(node, Call))
    for count in range(len(params), _FEWEST - 1, -1):
        last = params[-count:]
        uses = sum(symbols_of(_last_values(each, count)) == last for each in lists)
        is_private = facts.variables.shared.isdisjoint(last) and last[0] not in called
        if uses and is_private and all(mentions[symbol] == uses for symbol in last):
            return count
    return 0


def _last_values(nodes: list[Expr], count: int) -> list[Expr]:
    if _ends_in_item(nodes):
        is_items = all(isinstance(key, NoKey) for key in nodes[-2 * count :: 2])
        return nodes[1 - 2 * count :: 2] if is_items else []
    return nodes[-count:]


def _always_gets_all(function: Function, facts: Facts) -> bool:
    """The step of a generic `for` shows no arguments, and so never counts as giving them all."""
    calls = [call for call in facts.calls.made if function in call.callees]
    if any(call.args[0].value & BUILTINS or spreads(call.args) for call in calls):
        return False
    return all(len(arguments(call)) == len(function.params) for call in calls)
