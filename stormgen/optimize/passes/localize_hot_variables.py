"""Make the temporaries of busy loops local again, as spare parameters, since globals are slower.

This is the one pass that spends characters: two for each variable that is used hundreds of times
in a tick. Safe for a variable that only one function mentions, and always assigns before reading.
No analysis may follow it, since that would split the parameters into statics again.
"""

from stormgen.lua.nodes import Name, Symbol
from stormgen.lua.walk import expressions
from stormgen.optimize.analysis.facts import Facts
from stormgen.optimize.analysis.heat import HOT
from stormgen.optimize.analysis.interference import Interference
from stormgen.optimize.passes import Changes


def localize_hot_variables(facts: Facts) -> Changes:
    uses = facts.heat
    hot = {
        function: [
            each
            for each in facts.variables.private[function]
            if not (each.local or each.name) and uses[each] >= HOT / 4
        ]
        for function in facts.functions
        if not function.vararg
    }
    if not any(hot.values()):
        return Changes(tree=False)
    overlap = Interference(
        facts.program, [symbol for symbols in hot.values() for symbol in symbols]
    )
    changed = False
    for function, symbols in hot.items():
        names = [node for node in expressions(function.body) if isinstance(node, Name)]
        ordered = [each for each in dict.fromkeys(name.symbol for name in names) if each in symbols]
        spare: dict[Symbol, Symbol] = {}
        for group in overlap.grouped(
            [[each] for each in sorted(ordered, key=lambda each: -uses[each])]
        ):
            if sum(uses[each] for each in group) >= HOT and len(function.params) < 40:
                function.params.append(Name(Symbol("", local=True), function.line))
                spare |= dict.fromkeys(group, function.params[-1].symbol)
        for name in names:
            name.symbol = spare.get(name.symbol, name.symbol)
        changed |= bool(spare)
    return Changes(changed)
