"""Name the words that several strings share: `"Border R"` and `"Border G"` become `b.."R"` and
`b.."G"`. Always safe."""

import re
from collections import defaultdict
from functools import reduce
from itertools import combinations, islice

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
_MOST_PARTS = 200  # that are priced
_WORDS = re.compile(rb"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|.", re.DOTALL)


def pool_string_parts(facts: Facts) -> Changes:
    nodes = facts.expressions()
    strings = _strings(nodes)
    shared = _shared_parts(strings)
    if not shared:
        return Changes(tree=False)
    layout, pool = Layout(facts.program.chunk), Pool(facts)
    fields = {node.args[1] for node in nodes if isinstance(node, Index)}

    def saving(node: Expr, part: bytes) -> int:
        joined = _joined(strings[node], part, Symbol(""), node.line, facts)
        if node in layout.spans:
            lost = len("()") * (node in layout.bare_arguments)
            return layout.saving(layout.spans[node], joined) - lost
        other = Layout()
        other.expression(joined)
        lost = len("[]") - len(".") * (node in fields)  # it was a key, written as a name
        return len(strings[node]) - len("".join(other.tokens)) - lost

    savings = {part: {node: saving(node, part) for node in found} for part, found in shared.items()}

    def users(part: bytes) -> list[Expr]:
        return [n for n, saved in savings[part].items() if saved > 0 and n not in pool.replacements]

    def gain(part: bytes) -> int:
        return sum(savings[part][node] for node in users(part)) - len("n=") - len(literal(part))

    while True:
        part = max(savings, key=gain)
        found = users(part)
        if not pool.pays(gain(part), len(found)):
            return Changes(pool.apply())
        symbol = pool.define(facts.program.constant(part, found[0].line))
        pool.replacements |= {n: _joined(strings[n], part, symbol, n.line, facts) for n in found}


def _strings(nodes: list[Expr]) -> dict[Expr, bytes]:
    """The literals in whose place an expression can stand."""
    strings = {n: text for n in nodes if (text := string_of(n)) and len(text) <= _LONGEST}
    for node in nodes:
        if isinstance(node, Call) and node.method:
            strings.pop(node.args[0].args[1], None)
        elif is_global(node):
            strings.pop(node.args[1], None)
    return strings


def _shared_parts(strings: dict[Expr, bytes]) -> dict[bytes, tuple[Expr, ...]]:
    """For each set of strings, the longest part that just those have, if it may be worth a name."""
    holders: defaultdict[bytes, list[Expr]] = defaultdict(list)
    for node, text in strings.items():
        for part in _parts(text):
            holders[part].append(node)
    gains = {
        part: len(found) * (len(part) - len("n..")) - len(part) - len('n=""')
        for part, found in holders.items()
    }
    longest: dict[tuple[Expr, ...], bytes] = {}
    for part in sorted((each for each in gains if gains[each] > 0), key=lambda each: -gains[each]):
        longest.setdefault(tuple(holders[part]), part)
    return {part: found for found, part in islice(longest.items(), _MOST_PARTS)}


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
