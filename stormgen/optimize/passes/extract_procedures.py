"""Make a function of a run of statements that is repeated with different variables and constants.

What differs is passed in, and passed back if it is assigned. Safe where the run has no jump out of
it, and no function that it calls changes those variables, or reads one that the run assigns.
"""

from collections import Counter, defaultdict
from typing import NamedTuple

from stormgen.lua.nodes import (
    Assign, Block, Break, Call, Const, Expr, Function, GenericFor, Invoke, Labelled, Local, Loop,
    Name, Return, Stmt, Symbol, Vararg,
)  # fmt: skip
from stormgen.lua.walk import blocks_of, expressions, statements
from stormgen.optimize.facts import Facts
from stormgen.optimize.pricing import block_size
from stormgen.optimize.repeats import (
    MOST_PIECES, Hole, Measures, Piece, Plan, Role, Unfit, choose, is_fixed,
)  # fmt: skip
from stormgen.optimize.tree import assign, call_of, clone, head, noted, read
from stormgen.optimize.values import FUNCTION

_LONGEST = 16  # statements
_MOST_HOLES = 120
_LEAST_GAIN = 12  # since the shared parts might have been shortened in other ways
_READ, _SET, _SET_FOR_CERTAIN, _DECLARED = range(4)


class _Shape:
    """A statement with every variable and constant as a hole, in the order of evaluation."""

    def __init__(self, stmt: Stmt, facts: Facts) -> None:
        self.key: list[object] = []
        self.holes: list[Hole] = []
        self.uses: list[int] = []
        self.called = 0  # the effect of the script's functions that it calls
        self.fixed: set[Symbol] = set()
        self._facts = facts
        self._statement(stmt, True, False)

    def _statement(self, stmt: Stmt, certain: bool, in_loop: bool) -> None:
        if isinstance(stmt, Return | Labelled | Local) or (isinstance(stmt, Break) and not in_loop):
            raise Unfit
        if isinstance(stmt, GenericFor) and stmt.step.callees:
            raise Unfit
        self.key += type(stmt), len(stmt.targets), len(stmt.exprs), *map(len, stmt.blocks)
        for target in stmt.targets:
            self.key.append(type(target))
            self._operands(target.args, target)
        self._operands(stmt.exprs, None)
        use = _DECLARED if isinstance(stmt, Loop) else _SET_FOR_CERTAIN if certain else _SET
        for position, target in enumerate(stmt.targets):
            if isinstance(target, Name):
                self._hole(stmt.targets, position, use)
        for block in stmt.blocks:
            for inner in block:
                self._statement(inner, False, in_loop or isinstance(stmt, Loop))

    def _operands(self, nodes: list[Expr], parent: Expr | None) -> None:
        for position, node in enumerate(nodes):
            if isinstance(node, Function | Vararg):
                raise Unfit
            if isinstance(node, Name | Const) and not is_fixed(parent, position, node):
                self.key.append(None)
                self._hole(nodes, position, _READ)
                continue
            self.key.append(head(node))
            if isinstance(node, Name):
                self.fixed.add(node.symbol)
            elif isinstance(node, Call) and node.callees:
                self.key.append(node.callees)
                self.called |= self._facts.effects.own(node)
            self._operands(node.args, node)

    def _hole(self, nodes: list[Expr], position: int, use: int) -> None:
        node = nodes[position]
        if len(self.holes) > _MOST_HOLES:
            raise Unfit
        if isinstance(node, Name) and node.symbol in self._facts.variables.shared:
            raise Unfit
        self.holes.append(Hole(nodes, position))
        self.uses.append(use)


class _Start(NamedTuple):
    block: Block
    shapes: list[_Shape | None]
    numbers: list[int]  # equal for equal shapes; -1 for an unfit one
    position: int


def extract_procedures(facts: Facts) -> bool:
    finder = _Finder(facts)
    plans = choose(finder.groups(), _LEAST_GAIN)
    for plan in plans:
        _extract(plan, finder.blocks, facts)
    facts.outdated |= bool(plans)
    return bool(plans)


class _Finder:
    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.measures = Measures()
        self.starts: list[_Start] = []
        self.blocks: dict[Stmt, Block] = {}
        self.mentions: Counter[Symbol] = Counter()
        known: dict[tuple[object, ...], int] = {}
        for function in facts.functions:
            nodes = [*function.params, *expressions(function.body)]
            self.mentions.update([node.symbol for node in nodes if isinstance(node, Name)])
            for block in blocks_of(function) if function not in facts.calls.recursive else ():
                shapes = [self.shape(stmt) for stmt in block]
                numbers = [known.setdefault(tuple(s.key), len(known)) if s else -1 for s in shapes]
                numbers.append(-1)
                self.starts += [_Start(block, shapes, numbers, at) for at in range(len(block))]
                self.blocks.update(dict.fromkeys(block, block))

    def shape(self, stmt: Stmt) -> _Shape | None:
        try:
            return _Shape(stmt, self.facts)
        except Unfit:
            return None

    def groups(self) -> list[tuple[list[Piece], int, int]]:
        groups = []
        level = [self.starts]
        for length in range(1, _LONGEST + 1):
            longer = []
            for starts in level:
                by_next: defaultdict[int, list[_Start]] = defaultdict(list)
                for start in starts:
                    by_next[start.numbers[start.position + length - 1]].append(start)
                longer += [
                    each for number, each in by_next.items() if number >= 0 and len(each) > 1
                ]
            level = longer
            for starts in level:
                groups += self.split(starts, length)
        return groups

    def split(self, starts: list[_Start], length: int) -> list[tuple[list[Piece], int, int]]:
        """Group the runs by which of their holes are the variables that they assign."""
        first = starts[0]
        sample = [each for each in first.shapes[first.position :][:length] if each]
        if (len(starts) - 1) * sum(len(each.key) for each in sample) < 24:
            return []
        if sum(len(each.holes) for each in sample) > _MOST_HOLES:
            return []
        patterns: defaultdict[tuple[int, ...], list[Piece]] = defaultdict(list)
        ends: dict[tuple[int, tuple[int, ...]], int] = {}
        for start in starts[: MOST_PIECES // length]:
            found = self.piece(start, length)
            if found and ends.get((id(start.block), found[0]), 0) <= start.position:
                ends[id(start.block), found[0]] = start.position + length
                patterns[found[0]].append(found[1])
        groups = []
        for pieces in patterns.values():
            if len(pieces) > 1:
                for piece in pieces:
                    assert isinstance(piece.root, list)
                    piece.parts = statements(piece.root)
                    piece.measure(self.measures)
                root = pieces[0].root
                assert isinstance(root, list)
                groups.append((pieces, block_size(root) - sum(pieces[0].sizes), 0))
        return groups

    def piece(self, start: _Start, length: int) -> tuple[tuple[int, ...], Piece] | None:
        effects, span = self.facts.effects, slice(start.position, start.position + length)
        shapes = [each for each in start.shapes[span] if each]
        holes = [hole for each in shapes for hole in each.holes]
        uses = [use for each in shapes for use in each.uses]
        symbols = [node.symbol if isinstance(node := hole.node, Name) else None for hole in holes]
        written = {symbol for symbol, use in zip(symbols, uses, strict=True) if use and symbol}
        called = 0
        for shape in shapes:
            called |= shape.called
            if not shape.fixed.isdisjoint(written):
                return None
        for symbol in filter(None, symbols) if called else ():
            if effects.conflict(called, effects.variable(symbol) * (3 if symbol in written else 1)):
                return None
        piece, counts = Piece(start.block[span], holes, []), Counter(symbols)
        firsts = {symbol: symbols.index(symbol) for symbol in written}
        for symbol, index in firsts.items():
            takes = uses[index] < _SET_FOR_CERTAIN
            gives = takes or counts[symbol] < self.mentions[symbol] or bool(symbol.name)
            piece.roles[index] = Role(takes, gives)
        return tuple(firsts.get(symbol, -1) if symbol else -1 for symbol in symbols), piece


def _extract(plan: Plan, blocks: dict[Stmt, Block], facts: Facts) -> None:
    first = plan.pieces[0]
    assert isinstance(first.root, list)
    line = first.root[0].line
    helper, symbol = noted(Function([], False, list(first.root), line), FUNCTION), Symbol("")
    for piece in plan.pieces:
        assert isinstance(piece.root, list)
        nodes = [(clone(piece.holes[each.holes[0]].node), each.role) for each in plan.columns]
        given = [node for node, role in nodes if role.takes]
        results = [clone(node) for node, role in nodes if role.gives]
        call = call_of([read(symbol, helper), *given], -1, (helper,))
        call.line, call.single, call.spread = piece.root[0].line, False, len(results) > 1
        block = blocks[piece.root[0]]
        position = block.index(piece.root[0])
        stmt = (Assign if results else Invoke)(results, [call], (), call.line)
        block[position : position + len(piece.root)] = [stmt]
    returned: list[Expr] = []
    for holes, role in plan.columns:
        old = first.holes[holes[0]].node
        is_loop_variable = isinstance(old, Name) and old.symbol.local and not any(role)
        variable = Symbol("", local=role.takes or is_loop_variable)
        for list_, position in (first.holes[index] for index in holes):
            list_[position] = Name(variable, list_[position].line)
        helper.params += [Name(variable, line)] * role.takes
        returned += [Name(variable, line)] * role.gives
    helper.body += [Return((), returned, (), line)] if returned else []
    facts.program.chunk.body.insert(0, assign(symbol, helper))
