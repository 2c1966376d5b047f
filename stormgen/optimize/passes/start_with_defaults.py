"""Give a variable its default at the start, so that `count or 0` becomes `count`.

Safe where every read has that default, and the variable is never given `nil` or `false`.
"""

from collections import Counter, defaultdict

from stormgen.lua.nodes import Const, Expr, Logic, Name, Symbol
from stormgen.optimize.analysis.values import FALSY, NIL
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.rewrite.tree import Census, assign, clone, read


def start_with_defaults(facts: Facts) -> Changes:
    defaults: defaultdict[Symbol, list[Expr]] = defaultdict(list)
    unset_reads: Counter[Symbol] = Counter()
    for node in facts.expressions():
        match node:
            case Logic(op="or", args=[Name() as name, Const()]) if name.value & NIL:
                defaults[name.symbol].append(node)
            case Name() if node.value & NIL:
                unset_reads[node.symbol] += 1
    unset = [symbol for symbol in defaults if symbol in facts.variables.unset and not symbol.name]
    census, replacements = Census(facts.functions if unset else ()), dict[Expr, Expr]()
    for symbol in unset:
        uses, stmts = defaults[symbol], census.writes.get(symbol, [])
        if len({each.args[1].value for each in uses}) > 1 or len(uses) < unset_reads[symbol]:
            continue
        targets = [each for stmt in stmts for each in stmt.targets if isinstance(each, Name)]
        if any(each.symbol is symbol and each.value & FALSY for each in targets):
            continue
        facts.program.chunk.body.insert(0, assign(symbol, clone(uses[0].args[1])))
        replacements |= {each: read(symbol, each) for each in uses}
    changed = facts.replace(replacements)
    return Changes(changed, facts=changed)
