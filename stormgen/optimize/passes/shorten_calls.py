"""Use the shortest spelling of a call: a method, or `t[#t+1]=v` for `table.insert(t,v)`.

`s:format(x)` is safe where `s` is surely a string. The other two read a variable twice or once
where it was read once or twice, so nothing between may change it.
"""

from collections import defaultdict

from stormgen.lua.grammar import is_name
from stormgen.lua.nodes import Assign, Call, Index, Invoke, Name, Stmt, Unary
from stormgen.lua.queries import spreads, string_of
from stormgen.optimize.analysis.program import Builtin
from stormgen.optimize.analysis.values import ANY_INT, LIBRARY, STRING, only
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.rewrite.tree import binary, clone, noted, same

_MOST_APPENDS = 6  # with more, an alias of table.insert is shorter


def shorten_calls(facts: Facts) -> Changes:
    by_name: defaultdict[str, list[Call]] = defaultdict(list)
    changed = False
    for node in facts.expressions():
        if not isinstance(node, Call) or node.method or len(node.args) < 2:
            continue
        callee, first = node.args[:2]
        if isinstance(callee, Name) and isinstance(callee.symbol, Builtin):
            by_name[callee.symbol.name].append(node)
        elif isinstance(callee, Index) and isinstance(first, Name):
            holder, key = callee.args
            if same(holder, first) and is_name(string_of(key) or b""):
                node.method = changed = True
                del node.args[1]
    for name, calls in by_name.items():
        if name.startswith("string."):
            changed |= _use_methods(name.removeprefix("string."), calls, facts)
    if 0 < len(by_name["table.insert"]) <= _MOST_APPENDS:
        for block in facts.blocks():
            before = list(block)
            block[:] = [_appending(stmt, facts) or stmt for stmt in block]
            changed |= block != before
    return Changes(changed)


def _use_methods(member: str, calls: list[Call], facts: Facts) -> bool:
    """Compared with `f(s,x)` for an alias `f`, `s:format(x)` is longer by the name less one."""
    fit = [
        call for call in calls if only(call.args[1].value, STRING) and not spreads(call.args[:2])
    ]
    extra = sum(
        len(member) - (len(call.args) > 2) + 2 * (not isinstance(call.args[1], (Name, Index, Call)))
        for call in fit
    )
    alias, direct = len(f'f=("").{member} '), len(f'("").{member}') - 1
    if extra + (len(calls) - len(fit)) * direct > alias:
        return False
    for call in fit:
        key = facts.program.constant(member.encode(), call.line)
        call.args[:2] = [noted(Index([call.args[1], key], call.line), call.args[0].value)]
        call.method = True
    return bool(fit)


def _appending(stmt: Stmt, facts: Facts) -> Stmt | None:
    call = stmt.exprs[0] if isinstance(stmt, Invoke) else None
    if not isinstance(call, Call) or call.args[0].value != LIBRARY["table.insert"]:
        return None
    if len(call.args) != 3 or spreads(call.args):
        return None
    effects, (callee, table, value) = facts.effects, call.args
    if not isinstance(table, Name) or callee.args:
        return None
    length = noted(Unary("#", [clone(table)], call.line), ANY_INT)
    if effects.conflict(effects.of(length), effects.of(value)):
        return None
    key = binary("+", length, facts.program.constant(1, call.line), ANY_INT)
    return Assign([Index([table, key], call.line)], [value], (), stmt.line)
