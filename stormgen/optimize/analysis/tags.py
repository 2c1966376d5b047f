"""Strings that are only names for cases, such as the states "opening" and "closed".

Strings that can meet, in a variable, a comparison or a table, form one family. It is a family of
tags if all of them are literals, and the script only compares them or uses them as keys.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import zip_longest
from typing import NamedTuple

from stormgen.lua.nodes import (
    Assign, Call, Const, Expr, Function, GenericFor, If, Index, Invoke, Local, Logic, Many,
    Name, Operation, Repeat, Return, Stmt, Table, While,
)  # fmt: skip
from stormgen.lua.queries import spreads
from stormgen.lua.walk import statements
from stormgen.optimize.analysis.facts import Facts
from stormgen.optimize.analysis.library import is_call_of
from stormgen.optimize.analysis.values import ANYTHING, BUILTINS, NUMBER, STRING, union

_TEXT = "text"  # the family of all strings whose characters may matter

# Where strings are held: a literal, a variable, a function's results, a table's keys or its values.
Holder = Hashable


class Family(NamedTuple):
    literals: list[Const]
    may_be_numbers: bool  # none is a key, or ever meets a number


def tag_families(facts: Facts) -> list[Family]:
    survey = _Survey(facts)
    for entry in facts.program.entries:
        survey.expose(entry.callees)
    for function in facts.functions:
        for stmt in statements(function.body):
            survey.statement(stmt, function)
    survey.open_tables(facts.heap.escaped())
    families: defaultdict[Holder, list[Const]] = defaultdict(list)
    for node in survey.literals:
        families[survey.find(node)].append(node)
    families.pop(survey.find(_TEXT), None)
    strings_only = set(map(survey.find, survey.strings_only))
    return [Family(nodes, leader not in strings_only) for leader, nodes in families.items()]


class _Survey:
    """Union-find over the holders of strings. None stands for an expression that gives none."""

    def __init__(self, facts: Facts) -> None:
        self.heap, self.rows = facts.heap, facts.rows
        self.leaders: dict[Holder, Holder] = {}
        self.literals: list[Const] = []
        self.strings_only: list[Holder] = []

    def find(self, holder: Holder) -> Holder:
        while (leader := self.leaders.get(holder, holder)) != holder:
            self.leaders[holder] = holder = self.leaders.get(leader, leader)
        return holder

    def join(self, *holders: Holder | None) -> Holder | None:
        leaders = [self.find(each) for each in holders if each is not None]
        leader = next(iter(leaders), None)
        self.leaders.update(dict.fromkeys(leaders, leader))
        return leader

    def expose(self, functions: Iterable[Function]) -> None:
        for function in functions:
            self.join(_TEXT, function, *(param.symbol for param in function.params))

    def keys(self, table: int) -> list[Holder]:
        """What we do not know may be a string, so this and `values` treat it as a library."""
        sites = list(self.heap.sites_of(self.heap.indexed(table)))
        are_free = all(s.computed & STRING and not (s.members or s.is_traversed) for s in sites)
        holders: list[Holder] = [("keys", site) for site in sites]
        self.strings_only += holders
        return holders if are_free else [*holders, _TEXT]

    def values(self, table: int) -> list[Holder]:
        sites = self.heap.sites_of(self.heap.indexed(table))
        return [_TEXT if site.members else ("values", site) for site in sites]

    def give(self, targets: list[Holder | None], values: list[Expr], rest: Holder | None) -> None:
        """`rest` takes the values that are left over."""
        for position, node in enumerate(values):
            goals = [*targets[position:], rest]
            if (held := self.holder(node)) is not None:
                self.join(held, *(goals if spreads([node]) else goals[:1]))

    def statement(self, stmt: Stmt, function: Function) -> None:
        if isinstance(stmt, (Assign, Local)):
            self.give([*map(self.holder, stmt.targets)], stmt.exprs, None)
        elif isinstance(stmt, Return):
            self.give([], stmt.exprs, function)
        elif isinstance(stmt, (If, While, Repeat, Invoke)):
            self.give([], stmt.exprs, None)
        elif isinstance(stmt, GenericFor) and _is_plain_iteration(stmt):
            self.give([], stmt.exprs[0].args, _TEXT)
            key, *others = map(self.holder, stmt.targets)
            self.join(_TEXT, key)
            self.join(*others[:1], *self.values(stmt.step.value))
        else:
            self.join(_TEXT, *map(self.holder, stmt.targets))
            self.use(stmt.exprs)
            self.expose(stmt.step.callees if isinstance(stmt, GenericFor) else ())

    def use(self, nodes: list[Expr]) -> None:
        """The library gets these, and may read the tables among them."""
        self.give([], nodes, _TEXT)
        self.open_tables(union(map(self.all_values, nodes)))

    def open_tables(self, value: int) -> None:
        self.join(_TEXT, *self.keys(value & ~STRING), *self.values(value & ~STRING))

    def all_values(self, node: Expr) -> int:
        return union(self.rows.get(node, [ANYTHING])) if isinstance(node, Many) else node.value

    def holder(self, node: Expr) -> Holder | None:
        """Survey an expression, and give what holds the strings that it may give."""
        args = node.args
        held: Holder | None = _TEXT
        if isinstance(node, Const) and node.value & STRING:
            self.literals.append(node)
            held = node
        elif isinstance(node, Name):
            held = _TEXT if node.symbol.name else node.symbol
        elif isinstance(node, Logic):
            left, right = self.holder(args[0]), self.holder(args[1])
            held = self.join(left, right) if node.op == "or" else right
        elif isinstance(node, Operation) and node.op in ("not", "==", "~="):
            compared = self.join(*[self.holder(each) for each in args])
            self.strings_only += [compared] if union(each.value for each in args) & NUMBER else []
        elif isinstance(node, Index):
            self.join(_TEXT, self.holder(args[0]))
            self.key(args[1], args[0].value)
            held = self.join(*self.values(args[0].value)) if node.value & STRING else None
        elif isinstance(node, Table):
            for key, value in zip(args[::2], args[1::2], strict=True):
                self.key(key, node.value)
                self.give([], [value], self.join(*self.values(node.value)))
        elif isinstance(node, Call):
            held = self.call(node)
        else:
            self.give([], args, _TEXT)
        return held if self.all_values(node) & STRING else None

    def key(self, key: Expr, table: int) -> None:
        if (held := self.holder(key)) is not None:
            self.join(held, *self.keys(table))

    def call(self, node: Call) -> Holder | None:
        """Gives what holds all of its results."""
        callee, *given = node.args
        self.join(_TEXT, self.holder(callee))
        if callee.value & BUILTINS or (node.method and callee.args[0].value & STRING):
            self.use(given)
            self.open_tables(self.all_values(node) | (callee.args[0].value if node.method else 0))
            self.expose(node.callees)
            return _TEXT
        lists = [[param.symbol for param in each.params[node.method :]] for each in node.callees]
        rest = _TEXT if any(each.vararg for each in node.callees) else None
        targets = [self.join(*each) for each in zip_longest(*lists, fillvalue=rest)]
        self.give(targets, given, rest)
        return self.join(*node.callees)


def _is_plain_iteration(loop: GenericFor) -> bool:
    call = loop.exprs[0]
    return is_call_of(call, "pairs", "ipairs") and call.spread
