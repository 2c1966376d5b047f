"""Move `t.key = value` into the constructor just before it.

Safe where the value does not read or change `t`, since nothing else can reach the new table.
"""

from stormgen.lua.nodes import Assign, Block, Const, Index, Name, NoKey, Stmt, Table
from stormgen.lua.queries import assigned, spreads
from stormgen.optimize.analysis.values import NIL
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.rewrite.tree import noted


def fill_constructors(facts: Facts) -> Changes:
    changed = False
    for block in facts.blocks():
        kept: Block = []
        for stmt in block:
            if not (kept and _absorbs(kept[-1], stmt, facts)):
                kept.append(stmt)
        changed |= len(kept) < len(block)
        block[:] = kept
    return Changes(changed)


def _absorbs(maker: Stmt, store: Stmt, facts: Facts) -> bool:
    if not (isinstance(store, Assign) and len(store.targets) == len(store.exprs) == 1):
        return False
    target, value = store.targets[0], store.exprs[0]
    symbol = assigned(maker) if isinstance(target, Index) else None
    if not symbol or not isinstance(table := maker.exprs[0], Table) or spreads(table.args):
        return False
    holder, key = target.args
    if not (isinstance(holder, Name) and holder.symbol is symbol and isinstance(key, Const)):
        return False
    keys = table.args[::2]
    if not all(isinstance(each, Const | NoKey) and each.value != key.value for each in keys):
        return False
    if facts.effects.of(value) & facts.effects.variable(symbol):
        return False
    if isinstance(key.constant, bytes):
        table.args += key, value
        return True
    # With no nil among the items, the length is the same however the table was filled.
    is_list = all(isinstance(each, NoKey) for each in keys)
    has_nil = any(each.value & NIL for each in (*table.args[1::2], value))
    if is_list and not has_nil and key.value == facts.program.constants.value(len(keys) + 1):
        table.args += noted(NoKey([]), key.value), value
        return True
    return False
