"""Put a variable's value where it is read, if that is once, or if the copies are shorter.

Safe where the value passes nothing that it conflicts with; `rewrite/sinking.py` has the rules.
"""

from stormgen.lua.nodes import Assign, Call, Function, Local, LocalFunction, Name, Stmt, Symbol
from stormgen.optimize.emit.pricing import size
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.rewrite.sinking import Sinker
from stormgen.optimize.rewrite.tree import Census

_MOST_COPIES = 4  # of anything but a name
_DOUBT = 3  # characters


def inline_values(facts: Facts) -> Changes:
    census, sinker = Census(facts.functions), Sinker(facts.effects)
    changed = False
    for block in facts.blocks():
        for position in range(len(block) - 2, -1, -1):
            symbol = _variable(block[position], census)
            if not symbol:
                continue
            value, reads = block[position].exprs[0], census.reads[symbol]
            is_bulky = reads > _MOST_COPIES or (reads > 1 and len(value.args) > 2)
            if is_bulky and not isinstance(value, Name):
                continue
            length = size(value) if reads > 1 else 1
            if reads * (length - 1) >= length + len("n= ") + _DOUBT:
                continue
            slots = sinker.find(block, position + 1, symbol, value, reads)
            if not slots:
                continue
            if isinstance(value, Function):
                if isinstance(slots[0].parent, Call) and not slots[0].position:
                    continue  # that is for inlining the function
            elif reads > 1:
                added = sum(length - 1 + slot.parentheses(value) for slot in slots)
                gain = length + len("n=") + (not isinstance(value, Call)) - added
                gain -= census.alias_cost(value, 1)
                if not facts.wants("copy value", block[position].targets[0], gain, _DOUBT):
                    continue
            sinker.move(value, slots)
            census.count_copies(value, reads - 1)
            del block[position]
            changed = True
    return Changes(changed)


def _variable(stmt: Stmt, census: Census) -> Symbol | None:
    if not (isinstance(stmt, (Assign, Local)) and len(stmt.targets) == len(stmt.exprs) == 1):
        return None
    target = stmt.targets[0]
    if not isinstance(target, Name) or target.symbol.name or isinstance(stmt, LocalFunction):
        return None
    symbol = target.symbol
    return symbol if census.reads[symbol] and len(census.writes[symbol]) == 1 else None
