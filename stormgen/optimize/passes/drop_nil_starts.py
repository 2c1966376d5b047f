"""Remove `x = nil` from the top level, where nothing can have assigned `x` yet."""

from stormgen.lua.queries import assigned
from stormgen.optimize.analysis.values import NIL
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.rewrite.sinking import Sinker


def drop_nil_starts(facts: Facts) -> Changes:
    body, effects = facts.program.chunk.body, facts.effects
    sinker, before, kept = Sinker(effects), 0, []
    for stmt in body:
        symbol = assigned(stmt)
        is_nil = symbol and stmt.exprs[0].value == NIL and not stmt.exprs[0].args
        if not (symbol and is_nil) or symbol.name or effects.assigns(before, symbol):
            before |= sinker.total(stmt)
            kept.append(stmt)
    changed, body[:] = len(kept) < len(body), kept
    return Changes(changed, facts=changed)
