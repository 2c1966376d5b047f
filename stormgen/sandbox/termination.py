"""Proof that a script cannot run away, so that a batch need not count its instructions."""

import math
from collections import defaultdict
from functools import lru_cache

from stormgen.base.game import STANDARD
from stormgen.lua import nodes
from stormgen.lua.lexer import LuaSyntaxError
from stormgen.lua.parser import parse
from stormgen.lua.queries import turns_of
from stormgen.lua.walk import expressions, functions, statements, subexpressions

_MOST_WORK = 100_000  # nodes of the tree that one callback may evaluate

# Without these, a script makes no string, and calls no library function that takes long.
_GLOBALS = {"string", "table", "pairs", "next", "tostring"}
_FIELDS = {b"getText"} | {
    name.removeprefix("string.").encode() for name in STANDARD if name.startswith("string.")
}

_Definitions = dict[nodes.Symbol, list[nodes.Function]]


@lru_cache(maxsize=4)
def always_terminates(text: bytes) -> bool:
    """Whether every callback is sure to end at once. False is always safe.

    That holds for arithmetic with no recursion, and with loops only between small constants.
    """
    if b"_ENV" in text:  # any global may then be a field too
        return False
    try:
        every = functions(parse(text))
        if (definitions := _definitions(every)) is None:
            return False
        work = _Work(definitions)
        return all(work.of_function(function) <= _MOST_WORK for function in every)
    except (LuaSyntaxError, RecursionError):
        return False


def _definitions(every: list[nodes.Function]) -> _Definitions | None:
    """The functions that each variable may hold, unless one can be reached in some other way."""
    definitions: _Definitions = defaultdict(list)
    found = [node for function in every for node in expressions(function.body)]
    harmless = {node.args[0] for node in found if isinstance(node, nodes.Call)}
    for stmt in (stmt for function in every for stmt in statements(function.body)):
        harmless.update(stmt.targets)
        if isinstance(stmt, nodes.Assign | nodes.Local):
            for target, value in zip(stmt.targets, stmt.exprs, strict=False):
                if isinstance(target, nodes.Name) and isinstance(value, nodes.Function):
                    definitions[target.symbol].append(value)
    escapes = any(
        isinstance(node, nodes.Name) and node.symbol in definitions and node not in harmless
        for node in found
    )
    return None if escapes or sum(map(len, definitions.values())) < len(every) - 1 else definitions


class _Work:
    """The most nodes that some code evaluates, with both sides of every branch taken."""

    def __init__(self, definitions: _Definitions) -> None:
        self._definitions = definitions
        self._known: dict[nodes.Function, float] = {}

    def of_function(self, function: nodes.Function) -> float:
        if function not in self._known:
            self._known[function] = math.inf  # what it costs to call itself
            self._known[function] = self._of_block(function.body)
        return self._known[function]

    def _of_block(self, block: nodes.Block) -> float:
        total = 1.0
        for stmt in block:
            total += sum(map(self._of_node, subexpressions(stmt.targets + stmt.exprs)))
            total += _turns(stmt) * (1 + sum(map(self._of_block, stmt.blocks)))
        return total

    def _of_node(self, node: nodes.Expr) -> float:
        match node:
            case nodes.Call(args=[nodes.Name(symbol=symbol), *_]):
                return 1 + sum(map(self.of_function, self._definitions.get(symbol, ())))
            case nodes.Name(symbol=symbol) if symbol.name in _GLOBALS:
                return math.inf
            case nodes.Const(constant=constant) if constant in _FIELDS:
                return math.inf
            case nodes.Binary(op=".."):
                return math.inf
        return 1


def _turns(stmt: nodes.Stmt) -> float:
    """The most times that a statement runs its blocks."""
    if (turns := turns_of(stmt)) is not None:
        return turns
    return math.inf if isinstance(stmt, nodes.Loop | nodes.Goto) else 1
