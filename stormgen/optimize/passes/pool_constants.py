"""Name the literals and constant expressions that are repeated enough to pay.

Safe because none of them can change. `nil` becomes a name that nothing assigns.
"""

from collections import defaultdict

from stormgen.lua.literals import MIN_INTEGER, literal
from stormgen.lua.nodes import Call, Const, Constant, Expr, Index, Name, Operation, Table, Unary
from stormgen.lua.queries import number_of, string_of
from stormgen.lua.walk import subexpressions
from stormgen.optimize.emit.environment import is_global
from stormgen.optimize.emit.layout import Layout, Span
from stormgen.optimize.emit.pricing import size
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.rewrite.pooling import Pool
from stormgen.optimize.rewrite.tree import clone, noted, read

# Of `n=value`. What is left of true and false is later written as a comparison.
_DEFINITION_COST = {"nil": 0, "true": len("n=1>0"), "false": len("n=1<0")}


def pool_constants(facts: Facts) -> Changes:
    pool = Pool(facts)
    _pool_expressions(pool, facts)
    changed = pool.apply()
    _pool_literals(pool, facts)
    return Changes(pool.apply() or changed)


def _pool_expressions(pool: Pool, facts: Facts) -> None:
    """Such as `2*math.pi`, whose value is longer than it is."""
    groups: defaultdict[int, list[Expr]] = defaultdict(list)
    inner: set[Expr] = set()
    for node in facts.expressions():
        if node.value in facts.program.constants.known and node.args and node not in inner:
            parts = subexpressions([node])
            if all(map(_is_arithmetic, parts)) and isinstance(node, Operation):
                groups[node.value].append(node)
                inner.update(parts)
    for nodes in groups.values():
        length = size(nodes[0]) + 1
        gain = len(nodes) * (length - 1) - length - 2
        if all(map(facts.effects.pure, nodes)) and pool.pays(gain, len(nodes)):
            symbol = pool.define(clone(nodes[0]))
            pool.replacements |= {node: read(symbol, node) for node in nodes}


def _is_arithmetic(node: Expr) -> bool:
    is_math = isinstance(node, Name) and node.symbol.name.startswith("math.")
    return is_math or isinstance(node, (Const, Operation, Call))


def _pool_literals(pool: Pool, facts: Facts) -> None:
    layout = Layout(facts.program.chunk)
    savings: defaultdict[str, dict[Const, int]] = defaultdict(dict)
    for node, span in layout.spans.items():
        found = [(node, _saving(node, span, layout))] if isinstance(node, Const) else []
        if isinstance(node, (Index, Table)) and not is_global(node):
            # `t.name` as `t[n]`, and `name=` as `[n]=`
            keys, brackets = (node.args[1:], 2) if isinstance(node, Index) else (node.args[::2], 3)
            found = [
                (key, len(field) - brackets)
                for key in keys
                if isinstance(key, Const) and key not in layout.spans and (field := string_of(key))
            ]
        for each, saving in found:
            if saving > 0:
                savings[literal(_unsigned(each))][each] = saving
    gains = {
        text: sum(saved.values()) - _DEFINITION_COST.get(text, len(text) + 2)
        for text, saved in savings.items()
    }
    for text in sorted(gains, key=lambda each: -gains[each]):
        nodes = list(savings[text])
        if pool.pays(gains[text], len(nodes)):
            value = facts.program.constant(_unsigned(nodes[0]), nodes[0].line)
            symbol = pool.define(value)
            for node in nodes:
                name = noted(Name(symbol, node.line), value.value)
                negated = noted(Unary("-", [name], node.line), node.value)
                pool.replacements[node] = name if node.value == value.value else negated


def _unsigned(node: Const) -> Constant:
    number = number_of(node)
    return node.constant if number is None or number == MIN_INTEGER else abs(number)


def _saving(node: Const, span: Span, layout: Layout) -> int:
    """What a one-letter name would save in its place, separators and parentheses included."""
    text = layout.tokens[span.stop - 1]
    if span.stop - span.start == 1 and len(text) == 1:
        return 0
    tokens = ["-", "n"] if literal(node.constant)[0] == "-" else ["n"]
    if isinstance(node.constant, bytes) and node in layout.bare_arguments:
        tokens = ["(", "n", ")"]
    saving = layout.cost(span) - layout.cost(span, tokens)
    if isinstance(node.constant, bool):
        return saving - len(text) + len("1>0") - 1
    before, after = layout.tokens[span.start - 1], layout.tokens[span.stop : span.stop + 2]
    return saving + 2 * (before == "(" and after in ([")", "."], [")", ":"], [")", "["]))
