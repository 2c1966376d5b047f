"""Remove `x = nil` from the top level, where nothing can have assigned `x` yet."""

from stormgen.lua.queries import assigned
from stormgen.optimize.facts import Facts
from stormgen.optimize.sinking import Sinker
from stormgen.optimize.values import NIL


def drop_nil_starts(facts: Facts) -> bool:
    body, effects = facts.program.chunk.body, facts.effects
    sinker, before, kept = Sinker(effects), 0, []
    for stmt in body:
        symbol = assigned(stmt)
        is_nil = symbol and not symbol.name and not symbol.local and stmt.exprs[0].value == NIL
        if (
            symbol
            and is_nil
            and not before & 2 * effects.variable(symbol)
            and not stmt.exprs[0].args
        ):
            facts.outdated = True
        else:
            before |= sinker.total(stmt)
            kept.append(stmt)
    changed, body[:] = len(kept) < len(body), kept
    return changed
