"""Moving the value of `x = value` down to where `x` is read."""

from typing import NamedTuple

from stormgen.lua.grammar import PRIORITY
from stormgen.lua.nodes import (
    Block, Break, Call, Expr, Goto, If, Index, Label, Logic, Loop, Name, Operation, Repeat, Return,
    Stmt, Symbol, Unary, While,
)  # fmt: skip
from stormgen.lua.queries import is_small
from stormgen.lua.walk import subexpressions
from stormgen.optimize.analysis.effects import LEAVES, RAISES, Effects
from stormgen.optimize.analysis.values import ANYTHING
from stormgen.optimize.rewrite.tree import clone, script_calls

_FARTHEST = 300  # statements; the limits keep the work linear, and the result within Lua's nesting
_DEEPEST = 40
_LARGEST = 400  # nodes


class Slot(NamedTuple):
    nodes: list[Expr]
    position: int
    parent: Expr | None

    def parentheses(self, value: Expr) -> int:
        """About what they would add to the value, here."""
        parent = self.parent
        if isinstance(parent, (Index, Call)) and self.position == 0:
            return 0 if isinstance(value, (Name, Index, Call)) else 2
        if not (isinstance(parent, Operation) and isinstance(value, Operation)):
            return 0
        if isinstance(parent, Unary) or isinstance(value, Unary):
            return 0 if isinstance(value, Unary) else 2
        return 2 * (PRIORITY[value.op][0] < PRIORITY[parent.op][0] + self.position)


class _Blocked(Exception):
    pass


class Sinker:
    """A value may move past whatever it does not conflict with. One that has an effect, or may
    raise an error, must also still be evaluated on every path, and no more often."""

    def __init__(self, effects: Effects) -> None:
        self.effects = effects
        self._totals: dict[Stmt, int] = {}

    def total(self, stmt: Stmt) -> int:
        """The effect of a statement and of all in it."""
        effect = self._totals.get(stmt)
        if effect is None:
            effect = ANYTHING if isinstance(stmt, Label) else self.effects.of_head(stmt)
            if isinstance(stmt, (Return, Break, Goto)):
                effect |= LEAVES
            for block in stmt.blocks:
                for inner in block:
                    effect |= self.total(inner)
            self._totals[stmt] = effect
        return effect

    def find(self, block: Block, start: int, symbol: Symbol, value: Expr, reads: int) -> list[Slot]:
        """The symbol's `reads` reads from `start` on, if the value can go to them all."""
        slots = self.reach(block, start, symbol, value, reads)
        return slots if len(slots) == reads else []

    def reach(
        self, block: Block, start: int, symbol: Symbol, value: Expr, reads: int,
        with_calls: bool = False, guarded: int = 0,
    ) -> list[Slot]:  # fmt: skip
        """As many of those reads as it can go to. Only `with_calls` are the script's repeated.

        A value that reads anything in `guarded` is treated as if it may raise an error.
        """
        effects = self.effects
        self._effect = effect = effects.of(value)
        self._repeatable = effects.repeatable(effect) and (with_calls or not script_calls([value]))
        if not is_small([value], _LARGEST) or (reads > 1 and not self._repeatable):
            return []
        # A call is too slow to make on every turn of a loop.
        has_call = any(isinstance(node, Call) for node in subexpressions([value]))
        self._may_loop = self._repeatable and (with_calls or not has_call)
        self._symbol, self._bit, self._wanted = symbol, effects.variable(symbol), reads
        self._moving = effect | self._bit
        # It has yet to be evaluated for certain.
        self._owed = not effects.removable(effect) or bool(effect & guarded)
        self._blocked = False
        self._slots: list[Slot] = []
        self._passed: list[Stmt] = []
        try:
            self._block(block[start : start + _FARTHEST], True)
        except _Blocked:
            return self._slots if self._may_loop else []
        return self._slots

    def note(self, stmt: Stmt, effect: int) -> None:
        """Tell it of something added to a statement, or to a block in it."""
        self._totals[stmt] = self.total(stmt) | effect

    def move(self, value: Expr, slots: list[Slot]) -> None:
        """Put the value in the slots that `find` has just given."""
        for number, (nodes, position, _) in enumerate(slots):
            nodes[position] = clone(value) if number else value
        for stmt in self._passed:
            self._totals[stmt] |= self._effect

    def _pass(self, effect: int) -> None:
        if effect and self.effects.conflict(effect, self._moving):
            self._blocked = True

    def _block(self, block: Block, certain: bool) -> None:
        for stmt in block:
            total = self.total(stmt)
            if total & self._bit:
                self._passed.append(stmt)
                self._statement(stmt, certain)
                if len(self._slots) == self._wanted:
                    return
            self._pass(total)
            if self._blocked:
                return
            certain = certain and not total & LEAVES

    def _statement(self, stmt: Stmt, certain: bool) -> None:
        """Collect the reads in a statement. `certain`: it runs whenever the assignment has."""
        found = len(self._slots)
        repeats = isinstance(stmt, (While, Repeat))
        if not repeats:
            for target in stmt.targets:
                self._operands(target.args, target, certain, 0)
            self._operands(stmt.exprs, None, certain, 0)
            found = len(self._slots)
        if isinstance(stmt, Loop):
            self._pass(self.total(stmt))
            if repeats:
                self._operands(stmt.exprs, None, False, 0)
        blocked = self._blocked
        for block in stmt.blocks:
            self._blocked = blocked
            if len(self._slots) < self._wanted:
                self._block(block, certain and not isinstance(stmt, (If, Loop)))
        self._blocked = blocked
        if isinstance(stmt, Loop) and len(self._slots) > found and not self._may_loop:
            raise _Blocked

    def _operands(self, nodes: list[Expr], parent: Expr | None, certain: bool, depth: int) -> None:
        for position, node in enumerate(nodes):
            if position and isinstance(parent, Logic):
                certain = False
            if isinstance(node, Name) and node.symbol is self._symbol:
                if self._blocked or (self._owed and not certain) or depth > _DEEPEST:
                    raise _Blocked
                self._owed = False
                self._moving &= ~RAISES  # if it was going to, it has by now
                self._slots.append(Slot(nodes, position, parent))
                continue
            if node.args:
                self._operands(node.args, node, certain, depth + 1)
            if len(self._slots) == self._wanted:
                return
            self._pass(self.effects.own(node))
