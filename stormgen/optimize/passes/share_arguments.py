"""Write the last arguments of several calls once: as a list for `table.unpack` if they are
constants, or as the results of a function if they are variables. Always safe."""

from collections import defaultdict

from stormgen.lua.nodes import Call, Const, Expr, Function, Name, Return, Symbol
from stormgen.optimize.analysis.library import is_call_of
from stormgen.optimize.analysis.values import FUNCTION, NIL
from stormgen.optimize.emit.pricing import FUNCTION_COST, size
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.rewrite.tree import assign, head, noted, read, spreading_call, table_of

_FEWEST, _MOST = 3, 12  # arguments
_UNPACK = "table.unpack"
_DOUBT = 15  # characters
_HOPELESS = -8  # a gain too low to be worth a search's time


def share_arguments(facts: Facts) -> Changes:
    calls = [node for node in facts.expressions() if isinstance(node, Call)]
    alike: defaultdict[tuple[object, ...], list[Call]] = defaultdict(list)
    for call in calls:
        tail: list[object] = []
        for node in call.args[:0:-1][:_MOST]:
            if not (isinstance(node, Const) or (isinstance(node, Name) and not node.symbol.local)):
                break
            tail.append(head(node))
            if len(tail) >= _FEWEST:
                alike[tuple(tail)].append(call)
    has_unpack = any(is_call_of(call, _UNPACK) for call in calls)
    groups = [(len(key), found) for key, found in alike.items() if len(found) > 1]
    done: set[Call] = set()
    for count, found in sorted(groups, key=lambda each: -_gain(each[1], each[0], facts)):
        left = [call for call in found if call not in done]
        gain = _gain(left, count, facts) if len(left) > 1 else _HOPELESS
        if gain <= _HOPELESS:
            continue
        is_list = _is_list(left[0].args[-count:], facts)
        gain -= len(f"n={_UNPACK} ") * (is_list and not has_unpack)
        if facts.wants(f"tuple {count}", left[0], gain, _DOUBT):
            _share(left, count, facts)
            done.update(left)
            has_unpack |= is_list
    return Changes(bool(done), facts=bool(done))


def _is_list(values: list[Expr], facts: Facts) -> bool:
    return facts.intact(_UNPACK) and all(isinstance(n, Const) and n.value != NIL for n in values)


def _gain(calls: list[Call], count: int, facts: Facts) -> int:
    values = calls[0].args[-count:]
    length = sum(map(size, values)) + count - 1
    if _is_list(values, facts):
        return len(calls) * (length - len("u(t)")) - length - len("t={}")
    return len(calls) * (length - len("f()")) - length - FUNCTION_COST - len("return  ")


def _share(calls: list[Call], count: int, facts: Facts) -> None:
    values, symbol = calls[0].args[-count:], Symbol("")
    line = values[0].line
    holder: Expr
    if _is_list(values, facts):
        holder = table_of(values, line)
    else:
        holder = noted(Function([], False, [Return((), values, (), line)], line), FUNCTION)
    for call in calls:
        name = read(symbol, holder)
        if isinstance(holder, Function):
            results = spreading_call([name], values[0].value, (holder,))
        else:
            unpack = facts.program.builtin(_UNPACK, call.line)
            results = spreading_call([unpack, name], values[0].value)
        results.line = call.line
        call.args[-count:] = [results]
    facts.program.chunk.body.insert(0, assign(symbol, holder))
