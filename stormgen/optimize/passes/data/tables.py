"""The constant tables and long strings of a script, as parcels."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from typing import NamedTuple

from stormgen.lua.literals import literal
from stormgen.lua.nodes import (
    Call, Const, Expr, Index, Label, Name, NoKey, Stmt, Symbol, Table, Unary,
)  # fmt: skip
from stormgen.lua.queries import spreads, string_of
from stormgen.lua.walk import statements, subexpressions
from stormgen.optimize.analysis.program import Builtin
from stormgen.optimize.analysis.values import NIL, union
from stormgen.optimize.emit.pricing import size
from stormgen.optimize.passes import Facts
from stormgen.optimize.passes.data.parcels import Parcel, Ways
from stormgen.optimize.passes.data.values import Tabular, Value, list_of, pooled_sizes
from stormgen.optimize.rewrite.shapes import Hole

_FEWEST_ITEMS = 4
_SHORTEST_STRING = 40
_DEEPEST = 5


class _Found(NamedTuple):
    hole: Hole
    value: Value
    position: int


class _Unfit(Exception):
    """The expression is not constant, or cannot be made at load."""


def table_parts(facts: Facts, taken: set[Stmt]) -> list[Ways]:
    """Tables that are alike can be packed each by itself, or as one list with one decoder."""
    body = facts.program.chunk.body
    has_labels = any(isinstance(stmt, Label) for stmt in statements(body))
    positions = {} if has_labels else {stmt: at for at, stmt in enumerate(body)}
    found: list[_Found] = []

    @cache
    def everything() -> int:
        """The effect of the whole script."""
        return union(map(facts.effects.of_head, facts.statements()))

    for function in facts.functions:
        once = facts.once(function)
        for stmt in statements(function.body):
            if stmt not in taken:
                found += _Search(
                    facts, everything, stmt, stmt in once, positions.get(stmt, 0)
                ).found()
    nodes = subexpressions([each.hole.node for each in found])
    sizes = pooled_sizes(literal(node.constant) for node in nodes if isinstance(node, Const))
    alike = defaultdict(list)
    for each in found:
        alike[_outline(each.value), each.position].append(each)
    return [
        [[_parcel([each], sizes, facts) for each in group]]
        + [[_parcel(group, sizes, facts)]] * (len(group) > 1)
        for group in alike.values()
    ]


class _Search:
    """A table is made at load if its statement runs at most once, or if nothing changes it or
    tells it from another. One that holds variables or calls is made just before its statement,
    which must then be the chunk's own and change nothing while it is evaluated."""

    def __init__(
        self,
        facts: Facts,
        everything: Callable[[], int],
        stmt: Stmt,
        runs_once: bool,
        position: int,
    ) -> None:
        self._everything = everything
        self._facts, self._stmt, self._runs_once, self._position = facts, stmt, runs_once, position

    def found(self) -> Iterator[_Found]:
        lists = [self._stmt.exprs]
        for nodes in lists:
            for at, node in enumerate(nodes):
                if value := self._worth_packing(node):
                    yield _Found(Hole(nodes, at), value, self._position * _has_variables(value))
                elif not (isinstance(node, Index) and string_of(node.args[1])):  # a method, perhaps
                    lists.append(node.args)

    @cached_property
    def _may_read_early(self) -> bool:
        effects, stmt = self._facts.effects, self._stmt
        effect = effects.of_all(stmt.exprs) | effects.of_places(stmt)
        return self._position > 0 and not stmt.blocks and not effects.changes(effect)

    def _worth_packing(self, node: Expr) -> Value:
        if len(text := string_of(node) or b"") >= _SHORTEST_STRING:
            return text
        if not isinstance(node, Table) or len(node.args) < 2 * _FEWEST_ITEMS:
            return None
        try:
            table = self._value(node, _DEEPEST)
        except _Unfit:
            return None
        assert isinstance(table, Tabular)
        is_a_mixture = len(set(map(_outline, table.items))) * 2 > len(table.items)
        is_stuck = table.is_rigid and None not in table.keys
        return None if is_a_mixture or is_stuck else table

    def _is_a_value(self, table: Table) -> bool:
        """Whether nothing changes it or tells it from another."""
        effects, read = self._facts.effects, Unary("#", [table])
        is_changed = effects.conflict(self._everything(), effects.own(read))
        return not (is_changed or table.value & self._facts.heap.compared)

    def _value(self, node: Expr, depth: int) -> Value:
        heap, effects = self._facts.heap, self._facts.effects
        if isinstance(node, Const) and node.constant is not None:
            return node.constant
        known = self._facts.program.constants.known.get(node.value)
        if known is not None and effects.pure(node):
            return known
        if isinstance(node, Name) and not node.value & NIL:
            if not (self._may_read_early or isinstance(node.symbol, Builtin)):
                raise _Unfit
            return node.symbol
        if not depth:
            raise _Unfit
        if isinstance(node, Call) and (node.single or not node.spread) and not node.value & NIL:
            maker = self._value(node.args[0], 0)
            if not (isinstance(maker, Symbol) and self._may_read_early):
                raise _Unfit
            given = list_of(self._value(each, depth - 1) for each in node.args[1:])
            return given._replace(maker=(maker, node.callees))
        if not isinstance(node, Table) or not (self._runs_once or self._is_a_value(node)):
            raise _Unfit
        keys = tuple(map(_key, node.args[::2]))
        is_traversed = any(site.is_traversed for site in heap.sites_of(node.value))
        is_rigid = heap.shows_layout(node.value) or (is_traversed and None not in keys)
        if is_rigid and spreads(node.args):  # which makes its array another size
            raise _Unfit
        items = tuple(self._value(each, depth - 1) for each in node.args[1::2])
        return Tabular(keys, items, is_rigid)


def _key(node: Expr) -> bool | int | float | bytes | None:
    if isinstance(node, Const) and node.constant is not None:
        return node.constant
    if isinstance(node, NoKey):
        return None
    raise _Unfit


def _has_variables(value: Value) -> bool:
    if isinstance(value, Tabular):
        return bool(value.maker) or any(map(_has_variables, value.items))
    return isinstance(value, Symbol)


def _outline(value: Value) -> object:
    """Much the same for values that one decoder would suit."""
    if isinstance(value, Tabular):
        return (None in value.keys, *map(_outline, value.items[:1]))
    return isinstance(value, bytes)


def _parcel(group: list[_Found], sizes: dict[str, float], facts: Facts) -> Parcel:
    nodes = [each.hole.node for each in group]
    saves: float = sum(size(node, pooled=False) for node in nodes)
    items = nodes + [item for node in subexpressions(nodes) for item in node.args[1::2]]
    texts = [literal(each.constant) for each in items if isinstance(each, Const)]
    saves -= sum(len(text) - sizes[text] for text in texts)
    saves -= len(group) * len("t[10]") if len(group) > 1 else 0

    def use(symbol: Symbol) -> None:
        for number, ((within, at), _, _) in enumerate(group, 1):
            line = within[at].line
            name, key = Name(symbol, line), facts.program.constant(number, line)
            within[at] = Index([name, key], line) if len(group) > 1 else name

    value = list_of(each.value for each in group) if len(group) > 1 else group[0].value
    return Parcel(value, saves, use, nodes[0].line, group[0].position)
