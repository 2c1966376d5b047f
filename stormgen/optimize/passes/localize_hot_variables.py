"""Make the temporaries of busy loops local again, as spare parameters, since globals are slower.

This is the one pass that spends characters: two for each variable that is used hundreds of times
in a tick. Safe for a variable that only one function mentions, and always assigns before reading.
No analysis may follow it, since that would split the parameters into statics again.
"""

from stormgen.lua.nodes import Name, Symbol
from stormgen.lua.queries import symbols_of
from stormgen.lua.walk import expressions
from stormgen.optimize.analysis.heat import HOT
from stormgen.optimize.analysis.interference import Interference
from stormgen.optimize.passes import Changes, Facts

_WARM = HOT / 4  # a few such variables that share a name are hot together
_MOST_PARAMETERS = 40


def localize_hot_variables(facts: Facts) -> Changes:
    uses = facts.heat
    hot = {
        function: [
            each
            for each in facts.variables.private[function]
            if not each.local and uses[each] >= _WARM
        ]
        for function in facts.functions
        if not function.vararg
    }
    if not any(hot.values()):
        return Changes(tree=False)
    graph = Interference(facts.program, [symbol for symbols in hot.values() for symbol in symbols])
    changed = False
    for function, symbols in hot.items():
        names = [node for node in expressions(function.body) if isinstance(node, Name)]
        ordered = [each for each in dict.fromkeys(symbols_of(names)) if each in symbols]
        ordered.sort(key=lambda each: -uses[each])
        spare: dict[Symbol, Symbol] = {}
        for group in graph.grouped([[each] for each in ordered]):
            if sum(uses[each] for each in group) >= HOT and len(function.params) < _MOST_PARAMETERS:
                function.params.append(Name(Symbol("", local=True), function.line))
                spare |= dict.fromkeys(group, function.params[-1].symbol)
        for name in names:
            name.symbol = spare.get(name.symbol, name.symbol)
        changed |= bool(spare)
    return Changes(changed)
