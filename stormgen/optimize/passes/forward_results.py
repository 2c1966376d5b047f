"""Pass a call's results straight on: `x,y=f() g(1,x,y)` becomes `g(1,f())`.

Safe where the call surely gives just so many, each variable is read only there, and the call may
move there as in `inline_values`.
"""

from stormgen.lua.nodes import Assign, Call, Return
from stormgen.lua.queries import spreads, symbols_of
from stormgen.optimize.analysis.values import ANYTHING, count_of
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.rewrite.sinking import Sinker
from stormgen.optimize.rewrite.tree import Census


def forward_results(facts: Facts) -> Changes:
    census, changed = None, False
    for block in facts.blocks():
        for position in reversed(range(len(block) - 1)):
            stmt = block[position]
            if not (isinstance(stmt, Assign) and spreads(stmt.exprs)):
                continue
            call, symbols = stmt.exprs[0], symbols_of(stmt.targets)
            if not isinstance(call, Call) or not call.spread:
                continue
            if not len(stmt.targets) == len(symbols) == count_of(facts.rows.get(call, [ANYTHING])):
                continue
            census = census or Census(facts.functions)
            if any(s.name or census.reads[s] != 1 or len(census.writes[s]) > 1 for s in symbols):
                continue
            for nodes, start, parent in Sinker(facts.effects).find(
                block, position + 1, symbols[0], call, 1
            ):
                returns = isinstance(block[-1], Return) and block[-1].exprs is nodes
                has_room = returns or (isinstance(parent, Call) and start > 0)
                if (
                    has_room
                    and len(nodes) - start == len(symbols)
                    and symbols_of(nodes[start:]) == symbols
                ):
                    nodes[start:] = [call]
                    del block[position]
                    changed = True
    return Changes(changed)
