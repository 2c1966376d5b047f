"""Turn the fields of namespaces and small records into variables.

Safe for a field that is only ever reached by a literal key, in one of two cases. The table is
made once, and every access to the field is surely to that table. Or the tables are held by one
variable alone, which is never used but to reach their fields.

A constructor that is indexed at once needs no variables. A table keeps its fields if its length or
order may depend on them. One that the script adds to a library starts as whatever the game has.
"""

from collections import defaultdict
from typing import NamedTuple

from stormgen.base.game import CALLBACKS
from stormgen.lua.nodes import (
    Assign, Block, Call, Const, Expr, Index, Name, NoKey, Stmt, Symbol, Table,
)  # fmt: skip
from stormgen.lua.queries import assigned, spreads
from stormgen.lua.walk import statements
from stormgen.optimize.analysis.heap import Key, group_of
from stormgen.optimize.analysis.values import (
    ANY_UNKNOWN, BIT, LIBRARY_TABLES, NAME_OF_BIT, TABLE, bits,
)  # fmt: skip
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.rewrite.tree import Census, assign, noted, read

Fields = dict[Key, Symbol]


class _Work(NamedTuple):
    accesses: list[Index]
    methods: set[Expr]  # those that are the lookup of a method call
    variables: dict[Expr, Symbol]  # that take the place of accesses
    replaced: dict[Stmt, Block]  # what the constructors' statements become


def split_tables(facts: Facts) -> Changes:
    work = _Work([], set(), {}, {})
    accesses, methods, variables, replaced = work
    for node in facts.expressions():
        if isinstance(node, Index):
            accesses.append(node)
        elif isinstance(node, Call) and node.method:
            methods.add(node.args[0])
    if not accesses:
        return Changes(tree=False)
    if facts.replace(_picked_fields(work, facts)):
        return Changes(tree=True, facts=True)
    _split_lone_tables(facts, work)
    if not variables:
        _split_records(facts, work)
    if not variables:
        return Changes(tree=False)
    for block in facts.blocks():
        block[:] = [part for stmt in block for part in replaced.get(stmt, [stmt])]
    names: dict[Expr, Expr] = {node: read(symbol, node) for node, symbol in variables.items()}
    facts.replace(names)
    for stmt in facts.statements():
        stmt.targets[:] = [names.get(target, target) for target in stmt.targets]
    return Changes(tree=True, facts=True)


def _literal_key(node: Expr, facts: Facts) -> Key | None:
    return facts.heap.key(node.value) if isinstance(node, (Const, NoKey)) else None


def _fields(table: Expr, facts: Facts) -> dict[Key, Expr] | None:
    """A constructor's values, if its keys are literals and all different."""
    if not isinstance(table, Table) or spreads(table.args):
        return None
    keys = [_literal_key(key, facts) for key in table.args[::2]]
    fields = {
        key: each for key, each in zip(keys, table.args[1::2], strict=True) if key is not None
    }
    return fields if len(fields) == len(keys) else None


def _picked_fields(work: _Work, facts: Facts) -> dict[Expr, Expr]:
    """The value for each `({x = 1, y = 2}).x`, if the other fields need not be evaluated."""
    picked: dict[Expr, Expr] = {}
    for node in work.accesses:
        fields, key = _fields(node.args[0], facts) or {}, _literal_key(node.args[1], facts)
        if key in fields and all(facts.effects.pure(fields[k]) for k in fields if k != key):
            picked[node] = fields[key]
    return {node: value for node, value in picked.items() if value not in picked}


def _split_lone_tables(facts: Facts, work: _Work) -> None:
    """Add to `work` the fields of tables that are made once: a library, or at the top level."""
    accesses, methods, variables, replaced = work
    heap, effects, chunk = facts.heap, facts.effects, facts.program.chunk
    makers: dict[int, Stmt | None] = {BIT[name]: None for name in LIBRARY_TABLES}
    once = facts.once(chunk)
    for stmt in statements(chunk.body):
        plain = stmt in once and isinstance(stmt, Assign) and len(stmt.exprs) == 1
        if not plain or _fields(stmt.exprs[0], facts) is None:
            continue
        # The fields will be evaluated before the target's operands.
        if not effects.conflict(effects.of_places(stmt), effects.of(stmt.exprs[0])):
            makers[stmt.exprs[0].value & heap.mask] = stmt
    lone = sum(makers)
    uses: defaultdict[tuple[int, Key], list[Index]] = defaultdict(list)
    unsure: set[tuple[int, Key]] = {(BIT["_ENV"], name.encode()) for name in CALLBACKS}
    for node in accesses:
        table, key = node.args[0], _literal_key(node.args[1], facts)
        if key is None:
            continue
        for bit in bits(heap.indexed(table.value) & lone):
            uses[bit, key].append(node)
            if table.value != bit | TABLE or node in methods or not facts.effects.pure(table):
                unsure.add((bit, key))
    split: defaultdict[int, Fields] = defaultdict(dict)
    for bit, key in uses:
        site = heap.sites[bit]
        if (bit, key) in unsure or site.computed & group_of(key) or key in site.members:
            continue
        if site.shows_layout():
            continue
        if not heap.may_be_unknown(bit, key):
            split[bit][key] = Symbol("")
        elif key in site.written and facts.intact(NAME_OF_BIT[bit]):
            symbol = split[bit][key] = Symbol("")
            lookup = [facts.program.builtin(NAME_OF_BIT[bit]), facts.program.constant(key)]
            chunk.body.insert(0, assign(symbol, noted(Index(lookup), ANY_UNKNOWN)))
    for bit, symbols in split.items():
        maker = makers[bit]
        fields = _fields(maker.exprs[0], facts) or {} if maker else {}
        if any(key not in symbols and heap.sites[bit].is_read(key) for key in fields):
            # The constructor has to stay, so what it fills stays in it.
            symbols = {key: symbol for key, symbol in symbols.items() if key not in fields}
        elif maker:
            parts = [assign(symbols.get(key) or Symbol(""), each) for key, each in fields.items()]
            replaced[maker] = [*parts, maker]
        for key, symbol in symbols.items():
            variables.update(dict.fromkeys(uses[bit, key], symbol))
    for stmt in replaced:
        stmt.exprs[0].args.clear()


def _split_records(facts: Facts, work: _Work) -> None:
    """Add to `work` the variables that are only given constructors, and only read to be indexed."""
    accesses, methods, variables, replaced = work
    uses: defaultdict[Symbol, list[tuple[Index, Key]]] = defaultdict(list)
    for node in accesses:
        table, key = node.args[0], _literal_key(node.args[1], facts)
        if isinstance(table, Name) and key is not None and node not in methods:
            uses[table.symbol].append((node, key))
    census, unsettled = Census(facts.functions), _unsettled(facts)
    for symbol, used in uses.items():
        makers = census.writes.get(symbol, [])
        if symbol.local or symbol.name or symbol in facts.variables.unset:
            continue
        if not makers or census.reads[symbol] != len(used):
            continue
        made = [_fields(stmt.exprs[0], facts) if assigned(stmt) else None for stmt in makers]
        if None in made or symbol in unsettled:
            continue
        symbols = {key: Symbol("") for _, key in used}
        variables.update({node: symbols[key] for node, key in used})
        for stmt, fields in zip(makers, made, strict=True):
            values = dict(fields or {})
            for key in symbols:
                values.setdefault(key, facts.program.constant(None, stmt.line))
            targets = [read(symbols.get(key) or Symbol(""), each) for key, each in values.items()]
            replaced[stmt] = [Assign(targets, [*values.values()], (), stmt.line)]


def _unsettled(facts: Facts) -> set[Symbol]:
    """Each `record` that may get another table in the middle of a `record.field = value`."""
    effects = facts.effects
    return {
        table.symbol
        for stmt in facts.statements()
        for target in stmt.targets
        for table in target.args[:1]
        if isinstance(table, Name) and effects.assigns(effects.of_head(stmt), table.symbol)
    }
