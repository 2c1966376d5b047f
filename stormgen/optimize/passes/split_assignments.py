"""Turn `a, b = 1, 2` into one statement for each target, which is no longer and frees each part.

Safe where no part reads or changes what an earlier target holds. Stores under numeric keys stay
together, because their order can decide the length of a table with holes. So do those to a table
that Lua reads only after all the values.
"""

from stormgen.lua.nodes import Assign, Block, Index, Stmt, Symbol
from stormgen.lua.queries import spreads
from stormgen.optimize.analysis.values import STRING, only, union
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.rewrite.tree import assign, has_late_read


def split_assignments(facts: Facts) -> Changes:
    changed = False
    for block in facts.blocks():
        if any(len(stmt.targets) + len(stmt.exprs) > 2 for stmt in block):
            new = [part for stmt in block for part in _split(stmt, facts)]
            changed |= len(new) != len(block)
            block[:] = new
    return Changes(changed)


def _split(stmt: Stmt, facts: Facts) -> Block:
    if not isinstance(stmt, Assign) or len(stmt.targets) + len(stmt.exprs) == 2:
        return [stmt]
    effects, targets, values = facts.effects, stmt.targets, list(stmt.exprs)
    if any(isinstance(each, Index) and not only(each.args[1].value, STRING) for each in targets):
        return [stmt]
    if any(has_late_read(each.args) for each in targets):
        return [stmt]
    if not spreads(values):
        values += [facts.program.constant(None, stmt.line) for _ in targets[len(values) :]]
    parts: Block = [
        Assign([target], [value], (), value.line or stmt.line)
        for target, value in zip(targets, values, strict=False)
    ]
    parts[-1].targets += targets[len(values) :]
    parts += [assign(Symbol(""), value) for value in values[len(targets) :]]
    stored = evaluated = 0
    for part in parts:
        places = effects.of_places(part)
        if effects.conflict(stored, effects.of_head(part)) or effects.conflict(evaluated, places):
            return [stmt]
        evaluated |= effects.of(part.exprs[0])
        stored |= union(map(effects.store, part.targets))
    return parts
