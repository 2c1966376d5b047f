"""Lua 5.3's operators on sets of values: what they give, and whether they can raise an error."""

import math
import operator
from collections.abc import Callable
from typing import Any

from stormgen.lua.literals import wrap
from stormgen.lua.nodes import Constant
from stormgen.lua.queries import EXACT_INTEGERS
from stormgen.optimize.analysis.values import (
    ANY_FLOAT, ANY_INT, ANY_STRING, BIT, BOOLEAN, CODE, FALSE, FALSY, FLOAT, INT, NIL, NUMBER,
    OBJECTS, STRING, TABLE, TRUE, TRUTHY, UNKNOWN, Constants, only,
)  # fmt: skip

ARITHMETIC = frozenset(("+", "-", "*", "//", "%"))
BITWISE = frozenset(("&", "|", "~", "<<", ">>"))
ORDERINGS = frozenset(("<", "<=", ">", ">="))

_PYTHON: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv,
    "//": operator.floordiv, "%": operator.mod, "&": operator.and_, "|": operator.or_,
    "~": operator.xor, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip


def unary_value(op: str, value: int, constants: Constants) -> int:
    if op == "not":
        return (TRUE if value & FALSY else 0) | (FALSE if value & TRUTHY else 0)
    constant = constants.known.get(value)
    if op == "#":
        if isinstance(constant, bytes):
            return constants.value(len(constant))
        return ANY_INT if value & (STRING | TABLE) else 0
    if not value & (NUMBER | STRING):
        return 0
    if type(constant) is int:
        return constants.value(wrap(-constant) if op == "-" else ~constant)
    if op == "~":
        return ANY_INT
    if type(constant) is float:
        return constants.value(-constant)
    return (NUMBER if value & STRING else value & NUMBER) | CODE


def binary_value(op: str, left: int, right: int, constants: Constants) -> int:
    known = constants.known
    if op in ("==", "~="):
        return _equality(op == "==", left, right, constants)
    if not (left & (NUMBER | STRING) and right & (NUMBER | STRING)):
        return 0
    if left in known and right in known:
        result = _fold(op, known[left], known[right])
        if result is not None:
            return constants.value(result)
    if op in ARITHMETIC:
        whole = left & (INT | STRING) and right & (INT | STRING)
        return (ANY_INT if whole else 0) | (ANY_FLOAT if (left | right) & (FLOAT | STRING) else 0)
    if op in ORDERINGS:
        return BOOLEAN
    return ANY_INT if op in BITWISE else ANY_STRING if op == ".." else ANY_FLOAT


def _equality(equal: bool, left: int, right: int, constants: Constants) -> int:
    known = constants.known
    if not (left and right):
        return 0
    if (left | right) & BIT[UNKNOWN]:
        return BOOLEAN
    if left in known and right in known:
        same = known[left] == known[right] and (left == right or only(left | right, NUMBER))
    elif left & right & (NIL | BOOLEAN | STRING | OBJECTS) or (left & NUMBER and right & NUMBER):
        return BOOLEAN
    else:
        same = False
    return TRUE if same == equal else FALSE


def _fold(op: str, left: Constant, right: Constant) -> Constant:
    """The result, or None where it is an error or could depend on the machine."""
    if op == "..":
        parts = [b"%d" % part if type(part) is int else part for part in (left, right)]
        if isinstance(parts[0], bytes) and isinstance(parts[1], bytes):
            return parts[0] + parts[1] if len(parts[0]) + len(parts[1]) < 1000 else None
    if not (isinstance(left, (int, float)) and isinstance(right, (int, float))) or op == "..":
        return None
    if op in ORDERINGS:
        return bool(_PYTHON[op](left, right))
    if op in ("/", "//", "%") and right == 0:
        return None
    if isinstance(left, int) and isinstance(right, int) and op not in ("/", "^"):
        if op in ("<<", ">>"):
            shift = max(-64, min(64, right if op == "<<" else -right))
            return wrap(left << shift if shift >= 0 else left % 2**64 >> -shift)
        return wrap(_PYTHON[op](left, right))
    left, right = float(left), float(right)
    if op in BITWISE or not math.isfinite(left + right):
        return None
    if op == "^":  # only where every pow() is exact
        whole = left.is_integer() and right.is_integer() and left != 0 and 0 <= right <= 53
        power = int(left) ** int(right) if whole else EXACT_INTEGERS
        return float(power) if abs(power) < EXACT_INTEGERS else None
    if op == "//":
        quotient = left / right
        return float(math.floor(quotient)) if 0 < abs(quotient) < math.inf else None
    if op == "%":
        return math.fmod(left, right) if left > 0 and right > 0 else None
    return float(_PYTHON[op](left, right))


def unary_raises(op: str, value: int) -> bool:
    return op != "not" and not only(value, {"-": NUMBER, "~": INT, "#": STRING | TABLE}[op])


def binary_raises(op: str, left: int, right: int, constants: Constants) -> bool:
    both = left | right
    if op in ("==", "~="):
        return False
    if op == "..":
        return not only(both, NUMBER | STRING)
    if op in BITWISE:
        return not only(both, INT)
    if not only(both, NUMBER):
        return not (op in ORDERINGS and only(both, STRING))
    return op in ("//", "%") and bool(left & right & INT) and not constants.known.get(right)
