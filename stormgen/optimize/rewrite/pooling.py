"""Giving a name, at the top of the script, to something that never changes."""

from functools import cached_property

from stormgen.lua.nodes import Block, Expr, Symbol
from stormgen.lua.queries import symbols_of
from stormgen.optimize.analysis.facts import Facts
from stormgen.optimize.analysis.values import NIL
from stormgen.optimize.emit.naming import Naming, spare_letters
from stormgen.optimize.rewrite.tree import assign

_MOST_BORROWED = 20  # names past `Program.room`, where each one is a local and Lua limits those


class Pool:
    def __init__(self, facts: Facts) -> None:
        self.replacements: dict[Expr, Expr] = {}
        self._facts = facts
        self._definitions: Block = []
        params = [param for function in facts.functions for param in function.params]
        self._spare = spare_letters({*symbols_of([*params, *facts.expressions()])})
        self._given = 0  # letters that have gone to new names

    @cached_property
    def _rents(self) -> list[int]:
        return Naming(self._facts.program).letter_values()

    def pays(self, gain: int, uses: int) -> bool:
        """Whether `gain` is more than a new name costs: the letter of the variable that needs its
        own least, or a second letter at each use."""
        if gain <= 0 or self._facts.program.room <= -_MOST_BORROWED:
            return False
        letter = [0] if self._given < self._spare else self._rents[self._given : self._given + 1]
        rent = min([*letter, uses + 1])
        if gain <= rent:
            return False
        self._given += rent in letter
        return True

    def define(self, value: Expr) -> Symbol:
        symbol = Symbol("")
        self._facts.program.room -= 1
        if value.value != NIL:
            self._definitions.append(assign(symbol, value))
        return symbol

    def apply(self) -> bool:
        changed = self._facts.replace(self.replacements)
        self._facts.program.chunk.body[:0] = self._definitions
        self.replacements, self._definitions = {}, []
        return changed
