"""Remove the parameters, arguments and results that are not used, or are always the same variable.

Safe where every call of the function calls nothing else, so that both sides change together. A
parameter at the end can go whoever calls.
"""

from collections import defaultdict

from stormgen.lua.nodes import Call, Const, Expr, Function, GenericFor, Invoke, Name, Return, Symbol
from stormgen.lua.queries import spreads
from stormgen.lua.walk import blocks_of, expressions, statements
from stormgen.optimize.analysis.heat import HOT
from stormgen.optimize.analysis.values import BUILTINS
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.rewrite.discarding import discarding, residue
from stormgen.optimize.rewrite.tree import Census


def trim_signatures(facts: Facts) -> Changes:
    sites: defaultdict[Function, list[Call]] = defaultdict(list)
    unsure: set[Function] = set()  # called in a way that cannot be rewritten
    valued: set[Function] = set()
    for entry in facts.program.entries:
        unsure.update(entry.callees)
    for function in facts.functions:
        stmts = statements(function.body)
        discarded = {stmt.exprs[0] for stmt in stmts if isinstance(stmt, Invoke)}
        steps: list[Expr] = [stmt.step for stmt in stmts if isinstance(stmt, GenericFor)]
        for call in expressions(function.body) + steps:
            if isinstance(call, Call) and call.callees:
                indirect = call.args[0].value & BUILTINS
                if indirect or call.method or len(call.callees) > 1 or call in steps:
                    unsure.update(call.callees)
                if indirect or call not in discarded:
                    valued.update(call.callees)
                sites[call.callees[0]].append(call)
    census = Census(facts.functions)
    changed = invalidated = False
    for function in facts.functions:
        if function not in valued:
            changed |= _drop_results(function, facts)
        params = function.params
        if function not in unsure and sites[function]:
            trimmed = _trim_calls(function, sites[function], census, facts)
            changed, invalidated = changed | trimmed.tree, invalidated | trimmed.facts
        while params and not function.vararg and _is_unused(params[-1].symbol, census):
            params.pop()
            changed = True
    return Changes(changed, facts=invalidated)


def _is_unused(symbol: Symbol, census: Census) -> bool:
    return not census.reads[symbol] and symbol not in census.writes


def _drop_results(function: Function, facts: Facts) -> bool:
    changed = False
    for block in blocks_of(function):
        last = block[-1] if block else None
        if isinstance(last, Return) and last.exprs:
            if function in facts.calls.recursive and isinstance(last.exprs[-1], Call):
                continue  # a tail call, which lets it recurse without limit
            block[-1:-1] = discarding(residue(last.exprs, facts))
            last.exprs = []
            changed = True
    return changed


def _trim_calls(function: Function, calls: list[Call], census: Census, facts: Facts) -> Changes:
    """Remove parameters from a function and all its calls, and then arguments that do nothing."""
    pure, params = facts.effects.pure, function.params
    changed = substituted = False
    for position in range(len(params), 0, -1):
        if any(spreads(call.args) and len(call.args) <= position + 1 for call in calls):
            continue
        symbol = params[position - 1].symbol
        given = [call.args[position] for call in calls if position < len(call.args)]
        if not (_is_unused(symbol, census) and all(map(pure, given))):
            variable = _common_variable(calls, position, facts)
            if not variable or symbol in census.writes or symbol in facts.variables.shared:
                continue
            if facts.heat[symbol] >= HOT:
                continue
            for node in expressions(function.body):
                if isinstance(node, Name) and node.symbol is symbol:
                    node.symbol = variable
            substituted = True
        del params[position - 1]
        for call in calls:
            del call.args[position : position + 1]
        changed = True
    for args in (call.args for call in calls if not function.vararg):
        while pure(args[-1]):
            is_nil = isinstance(args[-1], Const) and args[-1].constant is None
            if not (is_nil or len(args) > len(params) + 1):
                break
            args.pop()
            changed = True
    return Changes(changed, facts=substituted)


def _common_variable(calls: list[Call], position: int, facts: Facts) -> Symbol | None:
    """The static that every call passes here, if it holds the same until the call is over."""
    effects, symbols = facts.effects, set()
    for call in calls:
        argument = call.args[position] if position < len(call.args) else None
        if not isinstance(argument, Name) or argument.symbol.local:
            return None
        symbols.add(argument.symbol)
    is_recursive = not facts.calls.recursive.isdisjoint(calls[0].callees)
    if len(symbols) > 1 or len(calls) == 1 or is_recursive:
        return None
    symbol = symbols.pop()
    return None if any(effects.assigns(effects.of(call), symbol) for call in calls) else symbol
