"""Pass a call's results straight on: `x,y=f() g(1,x,y)` becomes `g(1,f())`.

Safe where the call surely gives just so many, each variable is read only there, and the call may
move there as in `inline_values`.
"""

from functools import cache

from stormgen.lua.nodes import Assign, Call, Return, Symbol
from stormgen.lua.queries import symbols_of
from stormgen.optimize.analysis.values import ANYTHING, count_of
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.rewrite.sinking import Sinker
from stormgen.optimize.rewrite.tree import Census


def forward_results(facts: Facts) -> Changes:
    census, changed = cache(lambda: Census(facts.functions)), False
    for block in facts.blocks():
        for position in reversed(range(len(block) - 1)):
            stmt = block[position]
            call = stmt.exprs[0] if isinstance(stmt, Assign) else None
            if not isinstance(call, Call) or not call.spread:
                continue
            symbols = symbols_of(stmt.targets)
            if not len(stmt.targets) == len(symbols) == count_of(facts.rows.get(call, [ANYTHING])):
                continue
            if not all(_is_temporary(symbol, census()) for symbol in symbols):
                continue
            slots = Sinker(facts.effects).find(block, position + 1, symbols[0], call, 1)
            for nodes, start, parent in slots:
                returns = isinstance(block[-1], Return) and block[-1].exprs is nodes
                has_room = returns or (isinstance(parent, Call) and start > 0)
                last = nodes[start:]
                if has_room and len(last) == len(symbols) and symbols_of(last) == symbols:
                    nodes[start:] = [call]
                    del block[position]
                    changed = True
    return Changes(changed)


def _is_temporary(symbol: Symbol, census: Census) -> bool:
    """Whether it is assigned once and read once, and never by the game."""
    return not symbol.name and census.reads[symbol] == 1 and len(census.writes[symbol]) == 1
