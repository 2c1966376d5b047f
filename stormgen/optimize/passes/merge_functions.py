"""Make one function of two that are nearly the same. A new last parameter chooses between them.

Safe for functions that are only ever called by their one name, and of which neither can lead to a
call of the other. With that parameter, the result evaluates just what the second one did.
"""

from collections import defaultdict
from itertools import combinations
from typing import NamedTuple

from stormgen.lua.nodes import Call, Function, Label, Local, LocalFunction, Name, Stmt, Symbol
from stormgen.lua.queries import assigned, free_locals, spreads
from stormgen.lua.walk import expressions, statements
from stormgen.optimize.emit.pricing import FUNCTION_COST, block_size
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.rewrite.tree import Census, read
from stormgen.optimize.rewrite.twins import merged

_MOST_FUNCTIONS = 60  # since every pair of them is tried
_LARGEST = 600  # nodes
_DOUBT = 25  # characters


class _Named(NamedTuple):
    function: Function
    symbol: Symbol
    maker: Stmt
    calls: list[Call]
    size: int


def merge_functions(facts: Facts) -> Changes:
    named = _named_functions(facts)[:_MOST_FUNCTIONS]
    options = []
    for pair in combinations(named, 2):
        first, second = sorted(pair, key=lambda each: -len(each.calls))
        is_alike = type(first.function.body[0]) is type(second.function.body[0])
        is_near = 2 * min(first.size, second.size) > max(first.size, second.size)
        if is_alike and (is_near or len(first.function.body) == len(second.function.body) == 1):
            both, has_flag = merged(first.function, second.function, facts)
            extra = sum(len(both.params) + 1 - len(call.args) for call in second.calls) * has_flag
            saved = FUNCTION_COST + first.size + second.size - _size(both) - len(",1") * extra
            options.append((saved, first, second, both, has_flag))
    done: set[Function] = set()
    held: set[Function] = set()  # those whose calls have been copied into a merged one
    for saved, first, second, both, has_flag in sorted(options, key=lambda each: -each[0]):
        one, other = first.function, second.function
        if not done.isdisjoint({one, other}):
            continue
        reached = _reached(one, facts) | _reached(other, facts)
        if not reached.isdisjoint({one, other, *done}) or not held.isdisjoint({one, other}):
            continue
        if facts.wants(f"merge {one.line}", other, saved, _DOUBT):
            _replace(first, second, both, has_flag, facts)
            done |= {one, other}
            held |= reached
    return Changes(bool(done), facts=bool(done))


def _size(function: Function) -> int:
    return block_size(function.body) + len("n,") * len(function.params)


def _named_functions(facts: Facts) -> list[_Named]:
    makers = {
        stmt.exprs[0]: (symbol, stmt)
        for stmt in facts.program.chunk.body
        if (symbol := assigned(stmt)) and isinstance(stmt.exprs[0], Function) and not symbol.name
    }
    if len(makers) < 2:
        return []
    calls: defaultdict[Symbol, list[Call]] = defaultdict(list)
    for node in facts.expressions():
        if isinstance(node, Call) and isinstance(node.args[0], Name):
            calls[node.args[0].symbol].append(node)
    census, found = Census(facts.functions), []
    for function in facts.functions:
        if function not in makers:
            continue
        symbol, maker = makers[function]
        if symbol in facts.variables.unset or len(census.writes[symbol]) > 1:
            continue
        if census.reads[symbol] != len(calls[symbol]) or not _is_plain(function):
            continue
        most = len(function.params) + 1
        if not any(spreads(call.args) or len(call.args) > most for call in calls[symbol]):
            found.append(_Named(function, symbol, maker, calls[symbol], _size(function)))
    return found


def _is_plain(function: Function) -> bool:
    nodes = expressions(function.body)
    if function.vararg or not function.body or len(nodes) > _LARGEST:
        return False
    kinds = {type(each) for each in (*nodes, *statements(function.body))}
    return kinds.isdisjoint((Function, Local, LocalFunction, Label)) and not free_locals(function)


def _reached(function: Function, facts: Facts) -> set[Function]:
    found, waiting = set[Function](), [function]
    for each in waiting:
        new = set(facts.calls.callees[each]) - found
        waiting += new
        found |= new
    return found


def _replace(first: _Named, second: _Named, both: Function, has_flag: bool, facts: Facts) -> None:
    """The first function becomes both, and is made before anything else runs."""
    function, body, constant = first.function, facts.program.chunk.body, facts.program.constant
    function.params, function.body = both.params, both.body
    body[:] = [first.maker, *(each for each in body if each not in (first.maker, second.maker))]
    for call in second.calls:
        call.args[0] = read(first.symbol, call.args[0])
        call.callees = (function,)
        if has_flag:
            call.args += [constant(None, call.line) for _ in both.params[len(call.args) :]]
            call.args.append(constant(1, call.line))
