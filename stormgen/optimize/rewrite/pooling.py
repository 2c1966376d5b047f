"""Giving a name, at the top of the script, to something that never changes."""

from stormgen.lua.nodes import Block, Expr, Symbol
from stormgen.optimize.analysis.facts import Facts
from stormgen.optimize.analysis.values import NIL
from stormgen.optimize.emit.naming import Naming
from stormgen.optimize.rewrite.tree import assign


class Pool:
    def __init__(self, facts: Facts) -> None:
        self.replacements: dict[Expr, Expr] = {}
        self._facts = facts
        self._definitions: Block = []
        self._rents = Naming(facts.program).letter_values()[::-1]

    def pays(self, gain: int, uses: int) -> bool:
        """Whether `gain` is more than a new name costs: the letter of the variable that needs its
        own least, or a second letter at each use."""
        rent = min([*self._rents[-1:], uses + 1])
        if gain > rent and self._rents and rent == self._rents[-1]:
            self._rents.pop()
        return gain > rent

    def define(self, value: Expr) -> Symbol:
        symbol = Symbol("")
        if value.value != NIL:
            self._definitions.append(assign(symbol, value))
        return symbol

    def apply(self) -> bool:
        changed = self._facts.replace(self.replacements)
        self._facts.program.chunk.body[:0] = self._definitions
        self.replacements, self._definitions = {}, []
        return changed
