"""The expressions of the function blocks, read into postfix order and evaluated from that.

An expression is data: none of its text is ever run as Python or Lua.
"""

import math
import operator
import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from stormgen.base.game import float32
from stormgen.circuit.maths import Maths, Value, getter

VARIABLES = "xyzwabcd"  # a block's inputs, in order

_MOST_PENDING = 32  # operands on the game's stack
_TINY = 2.0**-23  # a divisor smaller than this counts as zero
_TOKEN = re.compile(r"[0-9.]+|(?:pi|atan|len)2(?![0-9.])|[A-Za-z]+|[^ ]", re.DOTALL)
_NUMERAL = re.compile(r"[0-9]*\.?[0-9]*")
_PREFIX_RANK = 9  # signs and `!` bind tightest, so -x^2 is (-x)^2


class ExpressionError(ValueError):
    """Why the game would not evaluate a text."""


class Operation(NamedTuple):
    name: str
    operands: int


Postfix = list[Operation | str | float | bool]  # operations, variables and constants


class Language(NamedTuple):
    """What the numeric function blocks take, or the boolean ones."""

    zero: float | bool
    constants: Mapping[str, float | bool]
    prefixes: str
    ranks: Mapping[str, int]  # of the binary operators; a higher one binds tighter
    right_to_left: str
    functions: Mapping[str, int]  # each with its number of arguments
    operations: Callable[[Maths], Mapping[tuple[str, int], Callable[..., Value]]]


def _numeric_operations(maths: Maths) -> dict[tuple[str, int], Callable[..., Value]]:
    """The caller rounds each result to float32. The steps within one are rounded here."""
    single, where, library = maths.float32, maths.where, maths.library

    def divide(x: Value, y: Value) -> Value:
        is_zero = abs(y) < _TINY
        return where(is_zero, 0.0, x / where(is_zero, 1.0, y))

    def power(x: Value, y: Value) -> Value:
        return where((x < _TINY) & (y < 1), 0.0, library["pow"](x, y))

    def round_to(x: Value, step: Value) -> Value:
        steps = single(single(single(divide(1.0, step)) * x) + 0.5)
        return where(abs(step) < _TINY, 0.0, step * library["floor"](steps))

    def square_length(x: Value, y: Value) -> Value:
        return single(x * x) + single(y * y)

    return {
        **{(name, 1): library[name] for name in ("sin", "cos", "tan", "atan", "floor", "ceil")},
        ("+", 1): operator.pos,
        ("-", 1): operator.neg,
        ("abs", 1): abs,
        ("sgn", 1): lambda x: where(x < 0, -1.0, 1.0),
        ("sqrt", 1): lambda x: where(x < 0, 0.0, library["sqrt"](x)),
        ("asin", 1): lambda x: where(abs(x) > 1, 0.0, library["asin"](x)),
        ("acos", 1): lambda x: where(abs(x) > 1, 0.0, library["acos"](x)),
        ("+", 2): operator.add,
        ("-", 2): operator.sub,
        ("*", 2): operator.mul,
        ("/", 2): divide,
        ("%", 2): lambda x, y: where(abs(y) < _TINY, 0.0, library["fmod"](x, y)),
        ("^", 2): power,
        ("atan2", 2): library["atan2"],
        ("min", 2): maths.smaller,
        ("max", 2): maths.larger,
        ("len", 2): lambda x, y: library["sqrt"](single(square_length(x, y))),
        ("len2", 2): square_length,
        ("round", 2): round_to,
        ("lerp", 3): lambda a, b, t: single(single(b - a) * t) + a,
        ("clamp", 3): maths.clamp,
    }


NUMERIC = Language(
    zero=0.0,
    constants={"pi": float32(math.pi), "pi2": float32(math.tau)},
    prefixes="+-",
    ranks={"+": 1, "-": 1, "*": 2, "/": 2, "%": 2, "^": 3},
    right_to_left="^",
    functions={
        **dict.fromkeys(("sin", "cos", "tan", "asin", "acos", "atan"), 1),
        **dict.fromkeys(("ceil", "floor", "abs", "sgn", "sqrt"), 1),
        **dict.fromkeys(("atan2", "min", "max", "len", "len2", "round"), 2),
        **dict.fromkeys(("lerp", "clamp"), 3),
    },
    operations=_numeric_operations,
)

BOOLEAN = Language(
    zero=False,
    constants={"true": True, "false": False},
    prefixes="!",
    ranks={"|": 1, "^": 2, "&": 3},
    right_to_left="",
    functions={},
    operations=lambda _: {
        ("!", 1): lambda x: x ^ True,
        ("&", 2): operator.and_,
        ("^", 2): operator.xor,
        ("|", 2): operator.or_,
    },
)


def parse(text: str, language: Language) -> Postfix:
    """Raises ExpressionError for a text that the game would not evaluate."""
    postfix = [*_shunted(text, language)]
    pending = 0
    for item in postfix:
        pending += 1 - (item.operands if isinstance(item, Operation) else 0)
        if pending > _MOST_PENDING:
            raise ExpressionError(f"more than {_MOST_PENDING} values wait for their operators")
    return postfix


def _shunted(text: str, language: Language) -> Iterator[Operation | str | float | bool]:
    """Dijkstra's shunting yard. An open bracket waits with rank 0, and counts its arguments."""
    waiting: list[tuple[int, Operation]] = []

    def release(least_rank: int) -> Iterator[Operation]:
        while waiting and waiting[-1][0] >= least_rank:
            yield waiting.pop()[1]

    tokens = iter(_TOKEN.findall(text))
    wants_operand = True
    for token in tokens:
        if wants_operand and token in language.prefixes:
            waiting.append((_PREFIX_RANK, Operation(token, 1)))
        elif wants_operand and (token == "(" or token in language.functions):
            if token != "(" and next(tokens, "") != "(":
                raise ExpressionError(f"{token} needs its arguments in brackets")
            waiting.append((0, Operation(token, 1)))
        elif wants_operand:
            yield _operand(token, language)
            wants_operand = False
        elif token in language.ranks:
            rank = language.ranks[token]
            yield from release(rank + (token in language.right_to_left))
            waiting.append((rank, Operation(token, 2)))
            wants_operand = True
        elif token in (")", ","):
            yield from release(1)
            if not waiting:
                raise ExpressionError(f"'{token}' has no '(' before it")
            name, count = call = waiting.pop()[1]
            if token == ",":
                waiting.append((0, Operation(name, count + 1)))
                wants_operand = True
            elif name in language.functions:
                if count != (wanted := language.functions[name]):
                    raise ExpressionError(f"{name} takes {wanted} in its brackets, not {count}")
                yield call
            elif count > 1:
                raise ExpressionError("a comma stands outside a function; write 1.5 and not 1,5")
        elif token.isalnum() or token[0] in "0123456789.(":
            raise ExpressionError(f"an operator is missing before {token[:20]!r}")
        else:
            raise ExpressionError(f"there is no operator {token!r}")
    if wants_operand:
        raise ExpressionError("it ends where a value should follow" if waiting else "it is empty")
    yield from release(1)
    if waiting:
        raise ExpressionError("a '(' is not closed")


def _operand(token: str, language: Language) -> str | float | bool:
    if len(token) == 1 and token in VARIABLES:
        return token
    if token in language.constants:
        return language.constants[token]
    if language is NUMERIC and _NUMERAL.fullmatch(token):
        return float32(float("0" + token))
    if token.isalnum():
        case = "; names are in lower case" if token != token.lower() else ""
        raise ExpressionError(f"there is no name {token[:20]!r}{case}")
    raise ExpressionError(f"{token[:20]!r} stands where a value should")


def evaluator(text: str, language: Language, inputs: int, maths: Maths) -> Callable[..., Value]:
    """A function of a block's inputs. For an invalid text it gives 0 or false, as the game does."""
    try:
        postfix = parse(text, language)
    except ExpressionError:
        postfix = [language.zero]
    operations = language.operations(maths)
    # The registers are the variables, and then one for each constant and each operation's result.
    registers: list[Value] = [language.zero] * len(VARIABLES)
    steps, stack = [], []
    for item in postfix:
        if isinstance(item, str):
            stack.append(VARIABLES.index(item))
            continue
        if isinstance(item, Operation):
            steps.append((len(registers), operations[item], getter(stack[-item.operands :])))
            del stack[-item.operands :]
        stack.append(len(registers))
        registers.append(item)
    (result,) = stack
    rounded = maths.float32 if language is NUMERIC else lambda value: value

    def evaluate(*values: Value) -> Value:
        registers[:inputs] = values
        for register, operation, operands in steps:
            registers[register] = rounded(operation(*operands(registers)))
        return registers[result]

    return evaluate
