"""Name the words that several strings share: `"Border R"` and `"Border G"` become `b.."R"` and
`b.."G"`. Always safe."""

import re
from collections import defaultdict
from functools import reduce
from itertools import combinations

from stormgen.lua.literals import literal
from stormgen.lua.nodes import Call, Expr, Index, Name, Symbol
from stormgen.lua.queries import string_of
from stormgen.optimize.analysis.values import ANY_STRING
from stormgen.optimize.emit.environment import is_global
from stormgen.optimize.emit.layout import Layout
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.rewrite.pooling import Pool
from stormgen.optimize.rewrite.tree import binary, noted

_SHORTEST, _LONGEST = 6, 120  # characters of a part, and of a string that is looked at
_MOST_STRINGS = 400
_WORDS = re.compile(rb"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|.", re.DOTALL)


def pool_string_parts(facts: Facts) -> Changes:
    nodes = facts.expressions()
    strings = {n: text for n in nodes if _SHORTEST <= len(text := string_of(n) or b"") <= _LONGEST}
    for node in nodes:
        if isinstance(node, Call) and node.method:
            strings.pop(node.args[0].args[1], None)
        elif is_global(node):
            strings.pop(node.args[1], None)
    holders: defaultdict[bytes, list[Expr]] = defaultdict(list)
    for node, text in list(strings.items())[:_MOST_STRINGS]:
        for part in _parts(text):
            holders[part].append(node)
    shared = {
        p: found for p, found in holders.items() if (len(found) - 1) * len(p) > 3 * len(found) + 4
    }
    if not shared:
        return Changes(tree=False)
    layout, pool = Layout(facts.program.chunk), None
    fields = {node.args[1] for node in nodes if isinstance(node, Index)}

    def saving(node: Expr, part: bytes) -> int:
        joined = _joined(strings[node], part, Symbol(""), node.line, facts)
        if node in layout.spans:
            lost = len("()") * (node in layout.bare_arguments)
            return layout.saving(layout.spans[node], joined) - lost
        other = Layout()
        other.expression(joined)
        return len(strings[node]) - len("".join(other.tokens)) - (1 if node in fields else 2)

    savings = {part: {node: saving(node, part) for node in found} for part, found in shared.items()}
    replacements: dict[Expr, Expr] = {}

    def gain(part: bytes) -> int:
        saved = [
            each for node, each in savings[part].items() if each > 0 and node not in replacements
        ]
        return sum(saved) - len("n=") - len(literal(part))

    while savings and gain(part := max(savings, key=gain)) > 0:
        pool = pool or Pool(facts)
        users = [
            node for node, each in savings[part].items() if each > 0 and node not in replacements
        ]
        if pool.pays(gain(part), len(users)):
            symbol = pool.define(facts.program.constant(part, users[0].line))
            replacements |= {n: _joined(strings[n], part, symbol, n.line, facts) for n in users}
        del savings[part]
    if pool:
        pool.replacements = replacements
    return Changes(bool(pool and pool.apply()))


def _parts(text: bytes) -> dict[bytes, None]:
    """Its runs of whole words."""
    edges = [0, *(word.end() for word in _WORDS.finditer(text))]
    return {text[a:b]: None for a, b in combinations(edges, 2) if b - a >= _SHORTEST}


def _joined(text: bytes, part: bytes, symbol: Symbol, line: int, facts: Facts) -> Expr:
    """The text, with the variable wherever it has the part."""
    pieces: list[Expr] = []
    for other in text.split(part):
        pieces += [facts.program.constant(other, line)] if other else []
        pieces.append(noted(Name(symbol, line), ANY_STRING))
    return reduce(lambda rest, each: binary("..", each, rest, ANY_STRING), pieces[-2::-1])
