"""Make a function of an expression or a call that is repeated with different operands.

The operands are then evaluated first, and for certain. So each must have no effect, must not
conflict with the rest, and may raise an error only if it was certain to be evaluated.
"""

from collections import defaultdict
from collections.abc import Iterator

from stormgen.lua.nodes import Call, Expr, Function, Invoke, Many, Name, Return, Stmt, Symbol
from stormgen.lua.queries import is_small
from stormgen.lua.walk import statements, subexpressions
from stormgen.optimize.analysis.effects import RAISES
from stormgen.optimize.analysis.values import FUNCTION
from stormgen.optimize.emit.pricing import size
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.rewrite.repeats import MOST_PIECES, Fillings, Group, Helper, Piece, choose
from stormgen.optimize.rewrite.shapes import Hole, Shape, Unfit
from stormgen.optimize.rewrite.tree import assign, call_of, noted, read

_DEPTHS = (1, 2, 3, 5, 12)  # at which the operands become holes
_LARGEST = 100  # nodes
_LEAST_GAIN = 1
_LEAST_WEIGHT, _LEAST_REPEATED_WEIGHT = 6, 14  # of a shape that is worth pricing


def extract_formulas(facts: Facts) -> Changes:
    invoked: set[Expr] = set()  # the calls that are statements
    alike: defaultdict[tuple[object, ...], list[tuple[Hole, Shape]]] = defaultdict(list)
    for function in facts.functions:
        for stmt in statements(function.body) if function not in facts.calls.recursive else ():
            invoked.update(stmt.exprs if isinstance(stmt, Invoke) else ())
            for root in _roots(stmt):
                for shape in _shapes(root.node, facts):
                    alike[(root.node in invoked, *shape.key)].append((root, shape))
    groups, fillings = [], Fillings()
    for found in alike.values():
        if (len(found) - 1) * _weight(found[0][1]) < _LEAST_REPEATED_WEIGHT:
            continue
        pieces, inside = [], set[Expr | Stmt]()
        for root, shape in found[:MOST_PIECES]:
            if root.node not in inside and _is_fit(root.node, shape, facts):
                pieces.append(Piece(root, shape.holes, {}))
                pieces[-1].measure(subexpressions([root.node]), fillings)
                inside.update(pieces[-1].parts)
        if len(pieces) > 1:
            formula = pieces[0].root.node
            extra = 0 if formula in invoked else len("return ")
            groups.append(Group(pieces, size(formula) - pieces[0].holes_size, extra))
    helpers = choose(groups, _LEAST_GAIN, facts)
    for helper in helpers:
        _extract(helper, helper.pieces[0].root.node in invoked, facts)
    return Changes(bool(helpers), facts=bool(helpers))


def _shapes(root: Expr, facts: Facts) -> Iterator[Shape]:
    """Its shapes with ever smaller holes."""
    for depth in _DEPTHS:
        shape = Shape(facts.variables.shared)
        try:
            shape.add_node(root, depth)
        except Unfit:
            return
        if _weight(shape) >= _LEAST_WEIGHT:
            yield shape
        if not any(hole.node.args for hole in shape.holes):
            return


def _weight(shape: Shape) -> int:
    """A quick guess at its size: an operation takes about twice as much as an operand."""
    return len(shape.key) + sum(bool(node.args) for node in shape.fixed)


def _roots(stmt: Stmt) -> list[Hole]:
    lists = [stmt.exprs, *(target.args for target in stmt.targets)]
    roots, lookups = [], set()
    for nodes in lists:
        for position, node in enumerate(nodes):
            if node.args:
                lists.append(node.args)
                if isinstance(node, Call) and node.method:
                    lookups.add(node.args[0])
                if node not in lookups and is_small([node], _LARGEST):
                    roots.append(Hole(nodes, position))
    return roots


def _is_fit(root: Expr, shape: Shape, facts: Facts) -> bool:
    effects, inner = facts.effects, facts.effects.of_all(root.args)
    for hole in shape.holes:
        effect = effects.of(hole.node)
        if not effects.repeatable(effect) or effects.conflict(effect, inner):
            return False
        if effect & RAISES and hole.node in shape.conditional:
            return False
    return True


def _extract(helper: Helper[Hole], is_statement: bool, facts: Facts) -> None:
    """Make the function of the first piece, and put a call in the place of each."""
    first = helper.pieces[0]
    formula = first.root.node
    body: Stmt = (Invoke if is_statement else Return)((), [formula], (), formula.line)
    function, symbol = noted(Function([], False, [body], formula.line), FUNCTION), Symbol("")
    for piece in helper.pieces:
        old = piece.root.node
        given = [piece.holes[variable.holes[0]].node for variable in helper.variables]
        call = call_of([read(symbol, function), *given], old.value, (function,))
        call.line = old.line
        if isinstance(old, Many):
            call.spread, call.single = old.spread, old.single
        piece.root.nodes[piece.root.position] = call
    for variable in helper.variables:
        function.params.append(Name(Symbol("", local=True), formula.line))
        for nodes, position in (first.holes[index] for index in variable.holes):
            nodes[position] = Name(function.params[-1].symbol, nodes[position].line)
    if isinstance(formula, Many) and not is_statement:
        formula.spread = True
    facts.program.chunk.body.insert(0, assign(symbol, function))
