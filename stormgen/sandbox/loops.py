"""Finding the loop that a script was stuck in."""

from collections.abc import Sequence

from stormgen.lua.lexer import LuaSyntaxError
from stormgen.lua.nodes import Loop, Repeat, While
from stormgen.lua.parser import parse
from stormgen.lua.queries import turns_of
from stormgen.lua.walk import deep_recursion, expressions, functions, statements

_FEW_TURNS = 1000  # a loop that makes no more is not to blame


def loops_around(text: bytes, stack: Sequence[int]) -> list[int]:
    """The first line of each loop that may be endless, around the lines of a call stack.

    The likeliest is first: `while` and `repeat` come before `for`, and inner before outer.
    """
    try:
        with deep_recursion():
            bodies = [function.body for function in functions(parse(text))]
    except LuaSyntaxError:
        return []
    suspects = []
    for loop in (stmt for body in bodies for stmt in statements(body) if isinstance(stmt, Loop)):
        turns = turns_of(loop)
        if loop.line <= max(stack, default=0) and (turns is None or turns > _FEW_TURNS):
            last = max(node.line for each in (statements, expressions) for node in each([loop]))
            inside = (depth for depth, line in enumerate(stack) if loop.line <= line <= last)
            if (depth := next(inside, None)) is not None:
                suspects.append((not isinstance(loop, While | Repeat), depth, -loop.line))
    return [-negated_line for *_, negated_line in sorted(suspects)]
