"""A script being optimized, together with the game that calls it."""

import math

from stormgen.base.game import CALLBACKS, GLOBALS
from stormgen.lua.nodes import (
    Call, Const, Constant, Expr, Function, If, Invoke, Name, Symbol, While,
)  # fmt: skip
from stormgen.lua.walk import expressions, functions
from stormgen.optimize.analysis.environment import make_globals_explicit, member
from stormgen.optimize.analysis.late_reads import late_reads
from stormgen.optimize.analysis.values import (
    ANY_NUMBER, ANY_STRING, BOOLEAN, ENVIRONMENT, LIBRARY, LIBRARY_NUMBERS, Constants,
)  # fmt: skip

_OPEN_ROOM = 140  # of the 200 locals that Lua allows
TOP_LEVEL = 1
CALLBACK_BIT = {name: 2 << index for index, name in enumerate(CALLBACKS)}


class Builtin(Symbol):
    """Something of the game's that the script never changes. Its name may hold a dot."""

    def __init__(self, name: str, value: int) -> None:
        Symbol.__init__(self, name)
        self.value = value


class Program:
    """Only symbols that the game knows keep a name; the others get theirs last of all.

    A symbol that is not `local` is called static: there is one of it for the script's whole life.
    A program that mentions `_ENV` is `open`: its globals are then fields of that table, and its
    statics are declared in one `local` statement at the end.
    """

    def __init__(self, chunk: Function) -> None:
        self.chunk = chunk
        self.constants = Constants()
        self.literals: set[int] = set()  # the values that the source spells out
        self._builtins: dict[str, Builtin] = {}
        symbols: dict[Symbol, None] = {}
        self.late: set[Name] = set()  # the reads of locals that the source makes after a call
        for function in functions(chunk):
            for nodes, position, name, _ in list(late_reads(function)):
                if name.symbol.local:
                    nodes[position] = name
                    self.late.add(name)
            for node in (*function.params, *expressions(function.body)):
                if isinstance(node, Name):
                    symbols[node.symbol] = None
                elif isinstance(node, Const):
                    node.value = self.constants.value(node.constant)
                    self.literals.add(node.value)
        self.open = any(symbol.name == ENVIRONMENT for symbol in symbols)
        self.room = _OPEN_ROOM if self.open else math.inf  # for more locals to become static
        if self.open:
            make_globals_explicit(chunk, self.builtin(ENVIRONMENT).symbol)
        for symbol in symbols:
            if symbol.local or self.open or symbol.name not in (*GLOBALS, *CALLBACKS):
                symbol.name = ""
        self.entries: dict[Call, int] = {}  # the game's calls, each with its callback's bit
        self.game = self._game({symbol.name: symbol for symbol in symbols})

    def _game(self, named: dict[str, Symbol]) -> Function:
        """The game as Lua: it runs the chunk, and then the callbacks in any order for ever."""

        def unknown(value: int) -> Name:
            return Name(Builtin("?", value))

        start = Call([self.chunk])
        self.entries[start] = TOP_LEVEL
        turns = []
        for name, bit in CALLBACK_BIT.items():
            callee: Expr = Name(named.get(name) or Symbol(name))
            if self.open:
                callee = member(self.builtin(ENVIRONMENT).symbol, name, 0)
            given = (ANY_NUMBER, ANY_STRING, ANY_STRING) if name == "httpReply" else ()
            call = Call([callee, *map(unknown, given)])
            self.entries[call] = bit
            turns.append(If((), [unknown(BOOLEAN)], [[Invoke((), [call])], []]))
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
