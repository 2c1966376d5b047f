"""Join a statement to a neighbour that has room for it: `a=1 b=nil` becomes `a,b=1`, and a value
that is only evaluated for its effect becomes a spare value, as in `a=1,c and f()`.

Safe where nothing that changes places conflicts. The rounds would undo it, so none may follow.
"""

from stormgen.lua.nodes import Assign, Block, Call, Expr, Invoke, Many, Name, Stmt
from stormgen.lua.queries import assigned, spreads, string_of
from stormgen.lua.walk import subexpressions
from stormgen.optimize.analysis.effects import LEAVES
from stormgen.optimize.analysis.program import Builtin
from stormgen.optimize.analysis.values import BUILTINS, NIL, union
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.rewrite.discarding import is_discarded
from stormgen.optimize.rewrite.sinking import Sinker
from stormgen.optimize.rewrite.tree import Census, has_late_read

_FARTHEST = 12  # statements that a `nil` moves past
_MOST = 40  # targets or values in one statement; each takes one of Lua's registers


def join_assignments(facts: Facts) -> Changes:
    census, changed = Census(facts.functions), False
    for block in facts.blocks():
        count = len(block)
        for stmt in [each for each in block if _assigns_nil(each)]:
            _join_nil(stmt, block, facts)
        _join_discarded(block, census, facts)
        changed |= len(block) < count
    return Changes(changed)


def _assigns_nil(stmt: Stmt) -> bool:
    return bool(assigned(stmt)) and stmt.exprs[0].value == NIL and not stmt.exprs[0].args


def _is_host(stmt: Stmt) -> bool:
    """Not a copy of a variable, which is free if the two get one name."""
    if not isinstance(stmt, Assign):
        return False
    value = stmt.exprs[0]
    is_copy = assigned(stmt) and isinstance(value, Name) and not isinstance(value.symbol, Builtin)
    return not is_copy and max(len(stmt.targets), len(stmt.exprs)) < _MOST


def _join_nil(stmt: Stmt, block: Block, facts: Facts) -> None:
    """Make its target a spare one of the nearest assignment, before it or else after it."""
    effects, position, sinker = facts.effects, block.index(stmt), Sinker(facts.effects)
    stores = effects.of_head(stmt)
    before = block[max(position - _FARTHEST, 0) : position][::-1]
    for others in (before, block[position + 1 : position + 1 + _FARTHEST]):
        for other in others:
            total = sinker.total(other)
            passed = union(map(effects.store, other.targets)) if others is before else total
            if _has_room_for_nil(other) and not effects.conflict(stores, passed):
                other.targets += stmt.targets
                del block[position]
                return
            if total & LEAVES or effects.conflict(stores, total):
                break


def _has_room_for_nil(stmt: Stmt) -> bool:
    """Not where a key or table is read late: Lua copies it early if it is also a target."""
    if not _is_host(stmt) or len(stmt.exprs) > len(stmt.targets):
        return False
    if has_late_read(subexpressions(stmt.targets)):
        return False
    return not isinstance(last := stmt.exprs[-1], Many) or last.single


def _join_discarded(block: Block, census: Census, facts: Facts) -> None:
    """Give each discarded value to the statement before it, or else to the one after it."""
    effects, kept = facts.effects, list[Stmt]()
    for position, stmt in enumerate(block):
        if not is_discarded(stmt, census):
            kept.append(stmt)
            continue
        effect = effects.of_all(stmt.exprs)
        before, after = kept[-1:], block[position + 1 : position + 2]
        stores = union(effects.store(target) for each in before for target in each.targets)
        if before and _has_room_for_value(before[0]) and not effects.conflict(effect, stores):
            before[0].exprs += stmt.exprs
            continue
        values = _spare_values(after[0], census) if after else None
        if values and not effects.conflict(effect, effects.of_all(values)):
            values += stmt.exprs
        else:
            kept.append(stmt)
    block[:] = kept


def _has_room_for_value(stmt: Stmt) -> bool:
    are_names = all(isinstance(target, Name) for target in stmt.targets)
    return _is_host(stmt) and are_names and len(stmt.exprs) >= len(stmt.targets)


def _spare_values(stmt: Stmt, census: Census) -> list[Expr] | None:
    """The list of values or arguments in a statement, if one more at its end would be ignored."""
    if not isinstance(stmt, Invoke):
        is_free = _has_room_for_value(stmt) and not is_discarded(stmt, census)
        return stmt.exprs if is_free else None
    call = stmt.exprs[0]
    assert isinstance(call, Call)
    if call.args[0].value & BUILTINS or spreads(call.args) or len(call.args) > _MOST:
        return None
    if len(call.args) == 2 and string_of(call.args[1]) is not None:
        return None  # it would need parentheses
    is_full = all(not each.vararg and len(each.params) < len(call.args) for each in call.callees)
    return call.args if is_full else None
