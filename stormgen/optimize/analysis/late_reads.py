"""Operands that Lua reads out of their turn.

In `a + f()`, `a[f()]` and `t[a] = f()`, a local `a` is read after `f` has run. So is an upvalue,
but only as the table of an index: `a[f()]`, `a.x = f()`. Everything else is evaluated in order.

That only matters if `f` assigns `a`. The source's own such reads are marked `late`, and stay as
they are. Rewrites may leave new ones, which are put back in order at the end.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from stormgen.lua.nodes import (
    Binary, Call, Expr, Function, GenericFor, Index, Logic, Name, Symbol, Table,
)  # fmt: skip
from stormgen.lua.queries import literal_truth, own_locals, symbols_of
from stormgen.lua.walk import expressions, functions, statements, subexpressions


class LateRead(NamedTuple):
    nodes: list[Expr]
    position: int
    name: Name
    is_upvalue: bool


def late_reads(chunk: Function) -> Iterator[LateRead]:
    """The reads that come after a call which may assign their variable, by the calls' notes."""
    own, assigned_upvalues = {}, {}
    for function in functions(chunk):
        own[function] = set(own_locals(function))
        written = symbols_of(each for stmt in statements(function.body) for each in stmt.targets)
        assigned_upvalues[function] = {each for each in written if each.local} - own[function]
    assigned_anywhere = set().union(*assigned_upvalues.values())

    @cache
    def callees_of(function: Function) -> list[Function]:
        steps: list[Expr] = [s.step for s in statements(function.body) if isinstance(s, GenericFor)]
        return _callees(expressions(function.body) + steps)

    @cache
    def assigned_by(function: Function) -> set[Symbol]:
        reached, waiting = {function}, [function]
        for caller in waiting:
            waiting += set(callees_of(caller)) - reached
            reached.update(callees_of(caller))
        return set().union(*(assigned_upvalues.get(each, ()) for each in reached))

    for function in own if assigned_anywhere else ():
        for parent, position, later in _waiting_operands(function):
            name = _without_idle_tests(parent.args[position])
            if not isinstance(name, Name) or name.symbol not in assigned_anywhere:
                continue
            is_upvalue = name.symbol not in own[function]
            is_table = isinstance(parent, Index) and name is parent.args[0] and not name.enclosed
            callees = _callees(subexpressions(later)) if is_table or not is_upvalue else ()
            if any(name.symbol in assigned_by(callee) for callee in callees):
                yield LateRead(parent.args, position, name, is_upvalue)


def mark_late_reads(chunk: Function, first: bool) -> set[Symbol]:
    """Mark the source's late reads, or later unmark those that have ceased to matter.

    Gives their variables.
    """
    found = [read for read in late_reads(chunk) if first or read.name.late]
    for function in () if first else functions(chunk):
        for node in expressions(function.body):
            if isinstance(node, Name):
                node.late = False
    for nodes, position, name, _ in found:
        nodes[position], name.late = name, True
    return {read.name.symbol for read in found}


def _callees(nodes: list[Expr]) -> list[Function]:
    return [callee for node in nodes if isinstance(node, Call) for callee in node.callees]


def _waiting_operands(function: Function) -> Iterator[tuple[Expr, int, list[Expr]]]:
    """Each operand that Lua does not copy, and what is evaluated before it is used."""
    for stmt in statements(function.body):
        whole = stmt.targets + stmt.exprs
        for target in stmt.targets:
            yield from ((target, position, whole) for position in range(len(target.args)))
        for node in subexpressions(whole):
            if isinstance(node, (Index, Table)) or (isinstance(node, Binary) and node.op != ".."):
                yield from ((node, at, [node.args[at + 1]]) for at in range(0, len(node.args), 2))


def _without_idle_tests(node: Expr) -> Expr:
    """Lua compiles `true and a` and `nil or a` as just `a`."""
    while isinstance(node, Logic):
        if literal_truth(_without_idle_tests(node.args[0])) != (node.op == "and"):
            break
        node = node.args[1]
    return node
