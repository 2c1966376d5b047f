"""Make a function of an expression or a call that is repeated with different operands.

The operands are then evaluated first, and for certain. So each must have no effect, must not
conflict with the rest, and may raise an error only if it was certain to be evaluated.
"""

from collections import defaultdict

from stormgen.lua.nodes import (
    Call, Expr, Function, Invoke, Logic, Many, Name, Return, Stmt, Symbol, Table, Vararg,
)  # fmt: skip
from stormgen.lua.queries import is_small, spreads
from stormgen.lua.walk import statements, subexpressions
from stormgen.optimize.analysis.effects import RAISES
from stormgen.optimize.facts import Facts
from stormgen.optimize.pricing import size
from stormgen.optimize.repeats import (
    MOST_PIECES, Hole, Measures, Piece, Plan, Unfit, choose, is_fixed,
)  # fmt: skip
from stormgen.optimize.tree import assign, call_of, head, noted, read
from stormgen.optimize.values import FUNCTION

_DEPTHS = (1, 2, 3, 5, 12)  # at which the operands become holes
_LARGEST = 100  # nodes
_LEAST_GAIN = 1


class _Shape:
    def __init__(self, root: Hole, depth: int, shared: set[Symbol]) -> None:
        self.key: list[object] = []
        self.holes: list[Hole] = []
        self.certain: list[bool] = []
        self.is_whole = True  # no hole has operands, so a greater depth gives the same
        self._shared = shared
        self._add(root.node, depth, True)

    def _add(self, node: Expr, depth: int, certain: bool) -> None:
        self.key += head(node), node.callees if isinstance(node, Call) else None
        for position, operand in enumerate(node.args):
            certain = certain and not (position and isinstance(node, Logic))
            is_lookup = isinstance(node, Call) and node.method and not position
            if isinstance(operand, Function | Vararg):
                raise Unfit
            if isinstance(operand, Name) and operand.symbol in self._shared:
                raise Unfit
            if is_fixed(node, position, operand):
                self.key.append(head(operand))
            elif (
                is_lookup
                or spreads([operand])
                or isinstance(operand, Table)
                or (operand.args and depth > 1)
            ):
                self._add(operand, depth - 1, certain)
            else:
                self.key.append(None)
                self.holes.append(Hole(node.args, position))
                self.certain.append(certain)
                self.is_whole = self.is_whole and not operand.args


def extract_formulas(facts: Facts) -> bool:
    shapes: defaultdict[tuple[object, ...], list[tuple[Hole, _Shape]]] = defaultdict(list)
    for function in facts.functions:
        for stmt in statements(function.body) if function not in facts.calls.recursive else ():
            for root in _roots(stmt):
                is_statement = isinstance(stmt, Invoke) and root.nodes is stmt.exprs
                for depth in _DEPTHS:
                    try:
                        shape = _Shape(root, depth, facts.variables.shared)
                    except Unfit:
                        break
                    if len(shape.key) > 5:
                        shapes[(is_statement, *shape.key)].append((root, shape))
                    if shape.is_whole:
                        break
    groups, statement_roots, measures = [], set[Expr](), Measures()
    for key, found in shapes.items():
        if len(found) < 2 or (len(found) - 1) * len(found[0][1].key) < 14:
            continue
        pieces = []
        for root, shape in found[:MOST_PIECES]:
            if _is_fit(root.node, shape, facts):
                pieces.append(Piece(root, shape.holes, subexpressions([root.node])))
                pieces[-1].measure(measures)
        pieces = _apart(pieces)
        if len(pieces) > 1:
            skeleton = size(_root(pieces[0]).node) - sum(pieces[0].sizes)
            groups.append((pieces, skeleton, 0 if key[0] else len("return ")))
            statement_roots.update(_root(each).node for each in pieces if key[0])
    plans = choose(groups, _LEAST_GAIN)
    for plan in plans:
        _extract(plan, _root(plan.pieces[0]).node in statement_roots, facts)
    facts.outdated |= bool(plans)
    return bool(plans)


def _root(piece: Piece) -> Hole:
    assert isinstance(piece.root, Hole)
    return piece.root


def _apart(pieces: list[Piece]) -> list[Piece]:
    """Without those that lie in a hole of another."""
    kept, inside = [], set[object]()
    for piece in pieces:
        if piece.parts[0] not in inside:
            kept.append(piece)
            inside.update(piece.parts)
    return kept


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


def _is_fit(root: Expr, shape: _Shape, facts: Facts) -> bool:
    effects, inner = facts.effects, 0
    for operand in root.args:
        inner |= effects.of(operand)
    for hole, certain in zip(shape.holes, shape.certain, strict=True):
        effect = effects.of(hole.node)
        if not effects.repeatable(effect) or effects.conflict(effect, inner):
            return False
        if effect & RAISES and not certain:
            return False
    return True


def _extract(plan: Plan, is_statement: bool, facts: Facts) -> None:
    first = plan.pieces[0]
    formula = _root(first).node
    body: Stmt = (Invoke if is_statement else Return)((), [formula], (), formula.line)
    helper, symbol = noted(Function([], False, [body], formula.line), FUNCTION), Symbol("")
    for piece in plan.pieces:
        place = _root(piece)
        old = place.node
        given = [piece.holes[column.holes[0]].node for column in plan.columns]
        call = call_of([read(symbol, helper), *given], old.value, (helper,))
        call.line = old.line
        if isinstance(old, Many):
            call.spread, call.single = old.spread, old.single
        place.nodes[place.position] = call
    for column in plan.columns:
        helper.params.append(Name(Symbol("", local=True), formula.line))
        for nodes, position in (first.holes[index] for index in column.holes):
            nodes[position] = Name(helper.params[-1].symbol, nodes[position].line)
    if isinstance(formula, Many) and not is_statement:
        formula.spread = True
    facts.program.chunk.body.insert(0, assign(symbol, helper))
