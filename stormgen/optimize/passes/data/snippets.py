"""New code, written as Lua text: what it will cost, and its tree.

A name that ends in digits, such as `v12`, is priced as one letter. `string_char` stands for
`string.char`, and so on for the rest of `LIBRARY_USED`.
"""

import re
from collections.abc import Mapping

from stormgen.lua.literals import literal, wrap
from stormgen.lua.nodes import Block, Call, Const, Constant, Expr, Function, Name, Symbol, Unary
from stormgen.lua.parser import parse
from stormgen.lua.queries import number_of
from stormgen.lua.walk import expressions, functions, rewrite, statements
from stormgen.optimize.analysis.program import Program
from stormgen.optimize.passes import Facts

GRID = 1 / 1024  # of a character
LIBRARY_USED = (
    "ipairs",
    "math.tointeger",
    "string.byte",
    "string.char",
    "string.sub",
    "table.unpack",
)
_LIBRARY_NAMES = {name.replace(".", "_"): name for name in LIBRARY_USED}
_GIVE_SEVERAL = ("ipairs", "table_unpack")


def has_library(facts: Facts) -> bool:
    return all(map(facts.intact, LIBRARY_USED))


def price(text: str) -> int:
    return len(re.sub(r"(?<![a-z])[f-z]\d+", "n", text))


def on_grid(size: float) -> float:
    """Sums of such sizes are exact. So neither a logarithm's last bit, which depends on the
    system, nor how Python adds floats can decide between two that are near."""
    return round(size / GRID) * GRID


def spelled(constant: Constant) -> str:
    """A literal. An integer wraps round, as it does in the sums that it is part of."""
    return literal(wrap(constant) if type(constant) is int else constant)


def plus(offset: float) -> str:
    """What adds `offset`. A float is written even if it is 0, since it makes the sum a float."""
    text = spelled(offset)
    return "" if text == "0" else text if text[0] == "-" else "+" + text


def build(text: str, program: Program, line: int, meanings: Mapping[str, Symbol | int]) -> Block:
    """The statements of `text`. A global without a meaning is a new variable.

    Each call but those of `_GIVE_SEVERAL` gives one value. None has a note of its callees yet.
    """
    chunk = parse(text.encode())

    def meant(node: Expr) -> Expr | None:
        if isinstance(node, Unary) and node.op == "-" and (number := number_of(node.args[0])):
            return program.constant(wrap(-number) if type(number) is int else -number, line)
        if isinstance(node, Const):
            return program.constant(node.constant, line)
        if isinstance(node, Name) and node.symbol.name in _LIBRARY_NAMES:
            return program.builtin(_LIBRARY_NAMES[node.symbol.name], line)
        meaning = meanings.get(node.symbol.name) if isinstance(node, Name) else None
        return program.constant(meaning, line) if isinstance(meaning, int) else None

    symbols = set[Symbol]()
    for function in functions(chunk):
        for stmt in statements(function.body):
            stmt.line = line
        for node in (*function.params, *expressions(function.body)):
            node.line = line
            if isinstance(node, Name):
                symbols.add(node.symbol)
                meaning = meanings.get(node.symbol.name)
                node.symbol = meaning if isinstance(meaning, Symbol) else node.symbol
            elif isinstance(node, Call):
                callee = node.args[0]
                node.spread &= isinstance(callee, Name) and callee.symbol.name in _GIVE_SEVERAL
        rewrite(function.body, meant)
    for symbol in symbols:
        symbol.name = ""
    return chunk.body


def note_calls(block: Block, callees: Mapping[Symbol, tuple[Function, ...]]) -> None:
    """Note what each call of one of these variables runs."""
    for node in expressions(block):
        if isinstance(node, Call) and isinstance(callee := node.args[0], Name):
            node.callees = callees.get(callee.symbol, ())
