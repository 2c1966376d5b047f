"""The set of values that an expression may yield, as one integer. Union is `|`, and 0 is empty.

The low bits are kinds. Then comes a code: every number or string constant has its own pattern of
ten bits in twenty, so a union of two constants is the code of none. Above that is one bit for
each library function, library table, table constructor and function literal.
"""

from collections.abc import Iterable, Iterator

from stormgen.base.game import API, LIBRARIES, STANDARD
from stormgen.lua.nodes import Constant

ANYTHING = -1
NONE = 1  # no value at all, at a position past the end of a list of values
_KIND_BITS, _CODE_BITS = 9, 20
NIL, FALSE, TRUE, INT, FLOAT, STRING, TABLE, FUNCTION = (1 << n for n in range(1, _KIND_BITS))
KINDS = (1 << _KIND_BITS) - 1
FALSY = NIL | FALSE
TRUTHY = KINDS & ~FALSY & ~NONE
BOOLEAN = FALSE | TRUE
NUMBER = INT | FLOAT
CODE = ((1 << _CODE_BITS) - 1) << _KIND_BITS
_FIRST_OBJECT = 1 << _KIND_BITS + _CODE_BITS
ANY_INT, ANY_FLOAT, ANY_NUMBER, ANY_STRING = INT | CODE, FLOAT | CODE, NUMBER | CODE, STRING | CODE

ENVIRONMENT = "_ENV"
IPAIRS_STEP, GMATCH_STEP = "ipairs step", "gmatch step"  # the iterators that those two give
UNKNOWN = "not known"  # any function, or table, of the game's that we have not heard of
LIBRARY_NUMBERS: dict[str, Constant] = {
    "math.pi": 3.141592653589793,
    "math.huge": float("inf"),
    "math.maxinteger": 2**63 - 1,
    "math.mininteger": -(2**63),
}

_FUNCTIONS = [name for name in (*STANDARD, *API) if name not in LIBRARY_NUMBERS]
_FUNCTIONS += IPAIRS_STEP, GMATCH_STEP, UNKNOWN
LIBRARY_TABLES = (*sorted(LIBRARIES), ENVIRONMENT)
BIT = {name: _FIRST_OBJECT << n for n, name in enumerate((*_FUNCTIONS, *LIBRARY_TABLES))}
NAME_OF_BIT = {bit: name for name, bit in BIT.items()}
BUILTINS = sum(BIT[name] for name in _FUNCTIONS)
TABLE_STEPS = BIT["next"] | BIT[IPAIRS_STEP] | FUNCTION  # the iterators of `pairs` and `ipairs`
FIRST_FREE_BIT = _FIRST_OBJECT << len(BIT)
OBJECTS = -_FIRST_OBJECT  # that bit, and all above it

# The value of each library function and table, by its full name, and the other way round.
LIBRARY = {name: bit | (FUNCTION if bit & BUILTINS else TABLE) for name, bit in BIT.items()}
LIBRARY_NAME = {value: name for name, value in LIBRARY.items()}
ANY_PLAIN = NIL | BOOLEAN | ANY_NUMBER | STRING
ANY_UNKNOWN = ANY_PLAIN | LIBRARY[UNKNOWN] | TABLE

Row = list[int]  # a list of values, whose last item repeats without end


def only(value: int, kinds: int) -> bool:
    """Whether every value in the set is of these kinds."""
    return not value & KINDS & ~kinds


def widened(value: int, any_true: bool = True, any_false: bool = True) -> int:
    """The set, for a flag whose true or false values may be replaced by others."""
    true = TRUTHY | CODE if any_true and value & TRUTHY else 0
    return value | true | (FALSY if any_false and value & FALSY else 0)


def union(masks: Iterable[int]) -> int:
    result = 0
    for mask in masks:
        result |= mask
    return result


def bits(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest
        mask ^= lowest


def item(row: Row, position: int) -> int:
    """What a variable gets from this position of a row."""
    value = row[position] if position < len(row) else row[-1]
    return value ^ NONE | NIL if value & NONE else value


class Constants:
    """Gives each constant of a program its value. `known` maps a value back, if it is just one."""

    def __init__(self) -> None:
        self.known: dict[int, Constant] = {NIL: None, FALSE: False, TRUE: True}
        self._values = {repr(constant): value for value, constant in self.known.items()}
        self._code = (1 << _CODE_BITS // 2) - 1

    def value(self, constant: Constant) -> int:
        spelling = repr(constant)  # which tells 1 from 1.0 and true, and 0.0 from -0.0
        value = self._values.get(spelling)
        if value is None:
            kind = {int: INT, float: FLOAT, bytes: STRING}[type(constant)]
            code = self._code
            if spelling == "nan" or code >> _CODE_BITS:
                return kind | CODE
            value = self._values[spelling] = kind | code << _KIND_BITS
            self.known[value] = constant
            carried = code + (code & -code)  # on to the next integer with as many bits set
            self._code = carried | ((carried ^ code) >> 2) // (code & -code)
        return value


def count_of(row: Row) -> int | None:
    """How many values a row has, if that is certain."""
    return len(row) - 1 if row[-1] == NONE and not union(row[:-1]) & NONE else None
