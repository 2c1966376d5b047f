"""A script being optimized, together with the game that calls it."""

import math

from stormgen.base.game import ABSENT_GLOBALS, CALLBACKS, GLOBALS, UNSURE_GLOBALS
from stormgen.lua.nodes import (
    Call, Const, Constant, Expr, Function, If, Index, Invoke, Name, Symbol, While,
)  # fmt: skip
from stormgen.lua.queries import symbols_of
from stormgen.lua.walk import expressions, functions, statements
from stormgen.optimize.analysis.choices import Choices
from stormgen.optimize.analysis.environment import make_globals_explicit, member
from stormgen.optimize.analysis.values import (
    ANY_NUMBER, ANY_STRING, BOOLEAN, ENVIRONMENT, LIBRARY, LIBRARY_NUMBERS, UNKNOWN, Constants,
)  # fmt: skip

_OPEN_ROOM = 140  # of the 200 locals that Lua allows
TOP_LEVEL = 1
CALLBACK_BIT = {name: 2 << index for index, name in enumerate(CALLBACKS)}
_ELSEWHERE = 2 << len(CALLBACKS)


class Builtin(Symbol):
    """Something of the game's that the script never changes. Its name may hold a dot."""

    def __init__(self, name: str, value: int) -> None:
        Symbol.__init__(self, name)
        self.value = value


class Program:
    """Only symbols that the game knows keep a name; the others get theirs last of all.

    A symbol that is not `local` is called static: there is one of it for the script's whole life.
    A program that mentions the game's `_ENV` is `open`: its globals are then fields of that table,
    and its statics are declared in one `local` statement at the end.
    """

    def __init__(self, chunk: Function) -> None:
        self.chunk = chunk
        self.constants = Constants()
        self.choices = Choices()
        self.work = 0  # done on it, in nodes analysed or as long as those take; a search limits it
        self.literals: set[int] = set()  # the values that the source spells out
        self._builtins: dict[str, Builtin] = {}
        self.read_late: set[Symbol] = set()  # the locals that the source reads after a call
        nodes = [n for each in functions(chunk) for n in (*each.params, *expressions(each.body))]
        symbols = dict.fromkeys(symbols_of(nodes))
        for node in nodes:
            if isinstance(node, Const):
                node.value = self.constants.value(node.constant)
                self.literals.add(node.value)
        self.unknown_globals = _unknown_globals(chunk, nodes)
        environments = [symbol for symbol in symbols if symbol.name == ENVIRONMENT]
        self.open = not all(symbol.local for symbol in environments)
        self.room = _OPEN_ROOM if self.open else math.inf  # for more locals to become static
        if environments:
            make_globals_explicit(chunk, self.builtin(ENVIRONMENT).symbol if self.open else None)
        of_the_game = {*GLOBALS, *CALLBACKS, *self.unknown_globals}
        for symbol in symbols:
            if symbol.local or self.open or symbol.name not in of_the_game:
                symbol.name = ""
        self.entries: dict[Call, int] = {}  # the game's calls, each with its callback's bit
        self.game = self._game({symbol.name: symbol for symbol in symbols})

    def _game(self, named: dict[str, Symbol]) -> Function:
        """The game as Lua: it runs the chunk, and then the callbacks in any order for ever.

        Among those is any function that the script has given to one that we do not know.
        """

        def unknown(value: int) -> Name:
            return Name(Builtin("?", value))

        start = Call([self.chunk])
        self.entries[start] = TOP_LEVEL
        for name, bit in CALLBACK_BIT.items():
            callee: Expr = Name(named.get(name) or Symbol(name))
            if self.open:
                callee = member(self.builtin(ENVIRONMENT).symbol, name, 0)
            given = (ANY_NUMBER, ANY_STRING, ANY_STRING) if name == "httpReply" else ()
            call = Call([callee, *map(unknown, given)])
            self.entries[call] = bit
        self.unknown_call = Call([unknown(LIBRARY[UNKNOWN])])
        self.entries[self.unknown_call] = _ELSEWHERE
        turns = [
            If((), [unknown(BOOLEAN)], [[Invoke((), [call])], []])
            for call in self.entries
            if call is not start
        ]
        return Function([], False, [Invoke((), [start]), While((), [unknown(BOOLEAN)], [[*turns]])])

    def library_value(self, name: str) -> int:
        return LIBRARY.get(name) or self.constants.value(LIBRARY_NUMBERS[name])

    def builtin(self, name: str, line: int = 0) -> Name:
        if name not in self._builtins:
            self._builtins[name] = Builtin(name, self.library_value(name))
        node = Name(self._builtins[name], line)
        node.value = self._builtins[name].value
        return node

    def constant(self, constant: Constant, line: int = 0) -> Const:
        node = Const(constant, line)
        node.value = self.constants.value(constant)
        return node


def _unknown_globals(chunk: Function, nodes: list[Expr]) -> set[str]:
    """The globals that the game may have without our knowing. A script expects one of the game if
    it calls or indexes it, and never assigns it."""
    used = symbols_of(node.args[0] for node in nodes if isinstance(node, (Call, Index)))
    bodies = [chunk.body, *(node.body for node in nodes if isinstance(node, Function))]
    targets = [each for body in bodies for stmt in statements(body) for each in stmt.targets]
    names = {symbol.name for symbol in set(used) - set(symbols_of(targets)) if not symbol.local}
    return names - {*GLOBALS, *CALLBACKS, *ABSENT_GLOBALS, ENVIRONMENT} | UNSURE_GLOBALS
