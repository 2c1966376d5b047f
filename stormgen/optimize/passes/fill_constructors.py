"""Move `t.key = value` into the constructor just before it.

Safe where the value does not read or change `t`, since nothing else can reach the new table. But a
constructor gives a table another layout than stores do. So if its length or order is used, the
stores must complete a list in which no hole is ever made.
"""

from collections.abc import Iterable

from stormgen.lua.nodes import Assign, Const, Expr, Index, Name, NoKey, Stmt, Symbol, Table
from stormgen.lua.queries import assigned, spreads
from stormgen.optimize.analysis.values import NIL
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.rewrite.tree import noted


def fill_constructors(facts: Facts) -> Changes:
    changed = False
    for block in facts.blocks():
        moved: set[Stmt] = set()
        for position, stmt in enumerate(block):
            symbol = assigned(stmt)
            if symbol and isinstance(table := stmt.exprs[0], Table) and not spreads(table.args):
                following = (block[at] for at in range(position + 1, len(block)))
                fields = _fields(symbol, table, following, facts)
                if fields and _hides_layout(table, fields, facts):
                    table.args += [part for field in fields.values() for part in field]
                    moved.update(fields)
        block[:] = [stmt for stmt in block if stmt not in moved] if moved else block
        changed |= bool(moved)
    return Changes(changed)


def _fields(
    symbol: Symbol, table: Table, following: Iterable[Stmt], facts: Facts
) -> dict[Stmt, tuple[Expr, Expr]]:
    """The stores that can go in the constructor, each with the key and value that it gives."""
    keys, fields = table.args[::2], dict[Stmt, tuple[Expr, Expr]]()
    if not all(isinstance(each, (Const, NoKey)) for each in keys):
        return fields
    taken, is_list = {each.value for each in keys}, all(isinstance(each, NoKey) for each in keys)
    for store in following:
        if not (isinstance(store, Assign) and len(store.targets) == len(store.exprs) == 1):
            break
        value = store.exprs[0]
        match store.targets[0]:
            case Index(args=[Name() as holder, Const() as key]) if holder.symbol is symbol:
                pass
            case _:
                break
        if key.value in taken or facts.effects.of(value) & facts.effects.variable(symbol):
            break
        if isinstance(key.constant, bytes):
            fields[store], is_list = (key, value), False
        elif is_list and key.value == facts.program.constants.value(len(taken) + 1):
            fields[store] = noted(NoKey([]), key.value), value
        else:
            break
        taken.add(key.value)
    return fields


def _hides_layout(table: Table, fields: dict[Stmt, tuple[Expr, Expr]], facts: Facts) -> bool:
    filling = [stmt for stmt, (_, value) in fields.items() if not value.value & NIL]
    return not any(site.shows_layout(filling) for site in facts.heap.sites_of(table.value))
