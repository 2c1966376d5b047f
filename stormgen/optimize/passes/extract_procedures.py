"""Make a function of statements that are repeated with different variables and constants.

What differs is passed in, and passed back if it is assigned. Safe where nothing jumps out of the
statements, and no function that they call changes those variables, or reads one that they assign.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple

from stormgen.lua.nodes import (
    Assign, Block, Break, Call, Expr, Function, GenericFor, Invoke, Labelled, Local, Loop, Name,
    Return, Stmt, Symbol,
)  # fmt: skip
from stormgen.lua.queries import symbols_of
from stormgen.lua.walk import blocks_of, expressions, statements
from stormgen.optimize.analysis.effects import changing
from stormgen.optimize.analysis.values import ANYTHING, FUNCTION, union
from stormgen.optimize.emit.pricing import block_size
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.rewrite.repeats import (
    MOST_PIECES, Fillings, Group, Helper, Piece, Role, choose,
)  # fmt: skip
from stormgen.optimize.rewrite.shapes import Shape, Unfit
from stormgen.optimize.rewrite.tree import assign, call_of, clone, noted, read

_LONGEST = 16  # statements
_MOST_HOLES = 120
_LEAST_REPEATED_NODES = 24  # below which a helper cannot pay, and is not priced
_LEAST_GAIN = 12  # since the shared parts might have been shortened in other ways


class _Use(Enum):
    READ = auto()
    MAYBE_ASSIGNED = auto()
    ASSIGNED = auto()  # for certain, or declared by a loop


class _StatementShape(Shape):
    """One statement, with every variable and constant as a hole."""

    def __init__(self, stmt: Stmt, facts: Facts) -> None:
        Shape.__init__(self, facts.variables.shared)
        self.uses: list[_Use] = []  # of each hole
        self._add(stmt, certain=True, in_loop=False)
        self.callee_names = set(symbols_of(self.fixed))
        calls = [node for node in self.fixed if isinstance(node, Call) and node.callees]
        self.called = union(map(facts.effects.own, calls))  # the script's functions' effect

    def _add(self, stmt: Stmt, certain: bool, in_loop: bool) -> None:
        if isinstance(stmt, (Return, Labelled, Local)) or (isinstance(stmt, Break) and not in_loop):
            raise Unfit
        if (isinstance(stmt, GenericFor) and stmt.step.callees) or len(self.holes) > _MOST_HOLES:
            raise Unfit
        self.key += type(stmt), len(stmt.targets), len(stmt.exprs), *map(len, stmt.blocks)
        for target in stmt.targets:
            self.key.append(type(target))
            self.add_operands(target.args, target)
        self.add_operands(stmt.exprs, None)
        self.uses += [_Use.READ] * (len(self.holes) - len(self.uses))
        is_loop = isinstance(stmt, Loop)
        for position, target in enumerate(stmt.targets):
            if isinstance(target, Name):
                self.add_hole(stmt.targets, position)
                self.uses.append(_Use.ASSIGNED if certain or is_loop else _Use.MAYBE_ASSIGNED)
        for block in stmt.blocks:
            for inner in block:
                self._add(inner, certain=False, in_loop=in_loop or is_loop)


class _Start(NamedTuple):
    """A place where repeated statements may begin."""

    block: Block
    position: int


# For each hole, the first one that holds the same assigned variable, or None if it holds no such.
_Pattern = tuple[int | None, ...]


def extract_procedures(facts: Facts) -> Changes:
    finder = _Finder(facts)
    helpers = choose(list(finder.groups()), _LEAST_GAIN, facts)
    blocks = {block[position]: block for block, position in finder.starts} if helpers else {}
    for helper in helpers:
        _extract(helper, blocks, facts)
    return Changes(bool(helpers), facts=bool(helpers))


class _Finder:
    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.fillings = Fillings()
        self.starts: list[_Start] = []
        self.shapes: dict[Stmt, _StatementShape] = {}  # of those that are fit
        self.mentions: Counter[Symbol] = Counter()
        for function in facts.functions:
            self.mentions.update(symbols_of([*function.params, *expressions(function.body)]))
            for block in blocks_of(function) if function not in facts.calls.recursive else ():
                for position, stmt in enumerate(block):
                    with suppress(Unfit):
                        self.shapes[stmt] = _StatementShape(stmt, facts)
                        self.starts.append(_Start(block, position))

    def groups(self) -> Iterator[Group[Block]]:
        """Starts that are alike for `length` statements are among those alike for one less."""
        known: dict[tuple[object, ...], int] = {}
        numbers = {s: known.setdefault(tuple(v.key), len(known)) for s, v in self.shapes.items()}
        alike = [self.starts]
        for length in range(1, _LONGEST + 1):
            by_next: defaultdict[tuple[int, int], list[_Start]] = defaultdict(list)
            for index, starts in enumerate(alike):
                for start in starts:
                    last = start.position + length - 1
                    if last < len(start.block) and start.block[last] in numbers:
                        by_next[index, numbers[start.block[last]]].append(start)
            alike = [starts for starts in by_next.values() if len(starts) > 1]
            for starts in alike:
                yield from self.by_pattern(starts, length)

    def by_pattern(self, starts: list[_Start], length: int) -> Iterator[Group[Block]]:
        """Pieces of one shape can share a helper only if they assign the same holes."""
        block, position = starts[0]
        sample = [self.shapes[stmt] for stmt in block[position : position + length]]
        if (len(starts) - 1) * sum(len(each.key) for each in sample) < _LEAST_REPEATED_NODES:
            return
        if sum(len(each.holes) for each in sample) > _MOST_HOLES:
            return
        patterns: defaultdict[_Pattern, list[Piece[Block]]] = defaultdict(list)
        ends: dict[tuple[int, _Pattern], int] = {}  # of the last piece in each block
        for block, position in starts[: MOST_PIECES // length]:
            if found := self.piece(block[position : position + length]):
                pattern, piece = found
                if ends.get((id(block), pattern), 0) <= position:
                    ends[id(block), pattern] = position + length
                    patterns[pattern].append(piece)
        for pieces in patterns.values():
            if len(pieces) > 1:
                for piece in pieces:
                    piece.measure(statements(piece.root), self.fillings)
                yield Group(pieces, block_size(pieces[0].root) - pieces[0].holes_size)

    def piece(self, stmts: Block) -> tuple[_Pattern, Piece[Block]] | None:
        """The statements as a piece, unless a call in them could tell a variable from its copy."""
        effects, shapes = self.facts.effects, [self.shapes[stmt] for stmt in stmts]
        holes = [hole for each in shapes for hole in each.holes]
        uses = [use for each in shapes for use in each.uses]
        symbols = [node.symbol if isinstance(node := hole.node, Name) else None for hole in holes]
        written = {s for s, use in zip(symbols, uses, strict=True) if s and use is not _Use.READ}
        if any(shape.callee_names & written for shape in shapes):
            return None
        called = union(shape.called for shape in shapes)
        for symbol in filter(None, symbols) if called else ():
            effect = effects.variable(symbol)
            if effects.conflict(called, changing(effect) if symbol in written else effect):
                return None
        firsts, counts, roles = {s: symbols.index(s) for s in written}, Counter(symbols), {}
        for symbol, index in firsts.items():
            takes = uses[index] is not _Use.ASSIGNED
            is_used_outside = counts[symbol] < self.mentions[symbol] or bool(symbol.name)
            roles[index] = Role(takes, gives=takes or is_used_outside)
        return tuple(firsts.get(s) if s else None for s in symbols), Piece(stmts, holes, roles)


def _extract(helper: Helper[Block], blocks: dict[Stmt, Block], facts: Facts) -> None:
    """Make the function of the first piece, and put a call in the place of each."""
    first = helper.pieces[0]
    line = first.root[0].line
    function, symbol = noted(Function([], False, list(first.root), line), FUNCTION), Symbol("")
    for piece in helper.pieces:
        nodes = [(piece.holes[holes[0]].node, role) for holes, role in helper.variables]
        given = [clone(node) for node, role in nodes if role.takes]
        results = [clone(node) for node, role in nodes if role.gives]
        call = call_of([read(symbol, function), *given], ANYTHING, (function,))
        call.line, call.single, call.spread = piece.root[0].line, False, len(results) > 1
        block = blocks[piece.root[0]]
        position = block.index(piece.root[0])
        stmt = (Assign if results else Invoke)(results, [call], (), call.line)
        block[position : position + len(piece.root)] = [stmt]
    returned: list[Expr] = []
    for holes, role in helper.variables:
        old = first.holes[holes[0]].node
        is_loop_variable = isinstance(old, Name) and old.symbol.local and not any(role)
        variable = Symbol("", local=role.takes or is_loop_variable)
        for holder, position in (first.holes[index] for index in holes):
            holder[position] = Name(variable, holder[position].line)
        function.params += [Name(variable, line)] * role.takes
        returned += [Name(variable, line)] * role.gives
    function.body += [Return((), returned, (), line)] if returned else []
    facts.program.chunk.body.insert(0, assign(symbol, function))
