"""Choosing every name, last of all. The busiest variables get one letter."""

from collections import Counter
from collections.abc import Iterator
from itertools import count, product

from stormgen.base.game import CALLBACKS, GLOBALS
from stormgen.lua.grammar import KEYWORDS
from stormgen.lua.nodes import Labelled, Name, Stmt, Symbol
from stormgen.lua.printer import CONTINUE_A_NUMERAL, Printer, is_numeral
from stormgen.lua.queries import assigned, symbols_of
from stormgen.lua.walk import blocks_of, functions, statements
from stormgen.optimize.analysis.interference import Interference
from stormgen.optimize.analysis.program import Program
from stormgen.optimize.emit.environment import declare_statics, restore_globals

# Written out, since importing `string` would slow every start.
_ALPHABET = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
_CLINGING = "xX" + CONTINUE_A_NUMERAL  # after a numeral, these need a separator; x only after 0
_LETTERS = "".join(letter for letter in _ALPHABET if letter not in _CLINGING) + _CLINGING


def short_names() -> Iterator[str]:
    """Every name that is not a keyword, shortest first."""
    for length in count():
        for first, *rest in product(_LETTERS, *[_LETTERS + "0123456789"] * length):
            if (name := first + "".join(rest)) not in KEYWORDS:
                yield name


def spare_letters(symbols: set[Symbol]) -> int:
    """How many names of one letter are sure to be left over, even if no variables share one."""
    return max(len(_LETTERS) - sum(len(each.name) < 2 for each in symbols), 0)


def name_variables(program: Program, share: bool) -> bool:
    """Name every variable, and say whether any share a name."""
    if program.open:
        restore_globals(program.chunk)
    naming = Naming(program, share)
    naming.apply()
    if program.open:
        declare_statics(program.chunk, [each for each in naming.symbols if not each.local])
    return len({symbol.name for symbol in naming.symbols}) < len(naming.symbols)


class _Tally(Printer):
    def __init__(self) -> None:
        Printer.__init__(self)
        self.uses: Counter[Symbol] = Counter()
        self.after_numerals: Counter[Symbol] = Counter()
        self.taken = {*GLOBALS, *CALLBACKS}

    def name(self, node: Name) -> None:
        if node.symbol.name:
            self.taken.add(node.symbol.name)
        else:
            self.uses[node.symbol] += 1
            if self.tokens and is_numeral(self.tokens[-1]):
                self.after_numerals[node.symbol] += 1
        self.tokens.append("n")


class Naming:
    """Groups the variables that do not interfere, or without `share` leaves each by itself."""

    def __init__(self, program: Program, share: bool = True) -> None:
        self._program = program
        self._tally = tally = _Tally()
        tally.block(program.chunk.body)
        self.symbols = list(tally.uses)
        self._groups = [[symbol] for symbol in self.symbols]
        if share:
            graph = Interference(program, self.symbols)
            self._groups = graph.grouped(sorted(graph.joined_by_copies(), key=self._rarity))
        self._groups.sort(key=self._rarity)
        self._letters = sum(letter not in tally.taken for letter in _LETTERS)

    def _rarity(self, group: list[Symbol]) -> int:
        return -sum(self._tally.uses[symbol] for symbol in group)

    def letter_values(self) -> list[int]:
        """What each one-letter name saves where it is now, least first."""
        saved = [-self._rarity(group) for group in self._groups[: self._letters]]
        return [0] * (self._letters - len(saved)) + saved[::-1]

    def apply(self) -> None:
        tally, groups = self._tally, self._groups
        groups[: self._letters] = sorted(
            groups[: self._letters],
            key=lambda group: -sum(tally.after_numerals[symbol] for symbol in group),
        )
        names = (name for name in short_names() if name not in tally.taken)
        for group, name in zip(groups, names, strict=False):
            for symbol in group:
                symbol.name = name
        for function in functions(self._program.chunk):
            labels = [s.label for s in statements(function.body) if isinstance(s, Labelled)]
            for label, name in zip(dict.fromkeys(labels), short_names(), strict=False):
                label.name = name
            for block in blocks_of(function):
                block[:] = [stmt for stmt in block if not _copies_itself(stmt)]


def _copies_itself(stmt: Stmt) -> bool:
    target = assigned(stmt)
    return target is not None and [each.name for each in symbols_of(stmt.exprs)] == [target.name]
