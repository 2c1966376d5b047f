"""The arithmetic that the blocks' rules are written in.

A rule never branches on a signal: it chooses with `where`, and uses `&`, `|` and `^` on booleans.
So the one rule runs on Python's numbers for a single microcontroller, and on numpy's arrays for
a batch of them.
"""

import math
from array import array
from collections.abc import Callable, Mapping, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

Value = Any  # a number or a boolean, an array with one for each of a batch, or a Composite of them
Step = Callable[..., Value]  # from a block's inputs to its output, or to a pair of them

LIBRARY = (
    *("sin", "cos", "tan", "asin", "acos", "atan", "atan2"),
    *("sqrt", "pow", "fmod", "floor", "ceil"),
)


class Maths(NamedTuple):
    """As in C, no function raises: a result that does not exist is NaN or infinite."""

    float32: Callable[[Value], Value]
    where: Callable[[Value, Value, Value], Value]  # the second if the first is true, or the third
    smaller: Callable[[Value, Value], Value]  # the first, unless the second is smaller
    larger: Callable[[Value, Value], Value]
    cases: Callable[[Value], Sequence[int]]  # the different whole numbers that a value holds
    to_bits: Callable[[Value], Value]  # a float32's bit pattern, as an integer
    from_bits: Callable[[Value], Value]
    library: Mapping[str, Callable[..., Value]]  # those of LIBRARY, in double precision

    def clamp(self, value: Value, low: Value, high: Value) -> Value:
        return self.smaller(self.larger(value, low), high)


def scalar_maths() -> Maths:
    """For one microcontroller, on one thread."""
    cell = array("f", [0])

    def float32(value: float) -> float:
        cell[0] = value  # several times faster than making an array
        return cell[0]

    library = {name: _total(getattr(math, name)) for name in LIBRARY}
    return Maths(
        float32,
        lambda condition, yes, no: yes if condition else no,
        lambda first, second: second if second < first else first,
        lambda first, second: second if second > first else first,
        lambda whole: (int(whole),),
        lambda number: array("I", array("f", [number]).tobytes())[0],
        lambda bits: array("f", array("I", [bits]).tobytes())[0],
        library,
    )


def _total(function: Callable[..., float]) -> Callable[..., float]:
    """The function with C's results where Python's raises."""

    def total(*arguments: float) -> float:
        try:
            return float(function(*arguments))
        except ValueError:
            return math.nan
        except OverflowError:  # a huge power, or an infinity to be rounded
            keeps_sign = len(arguments) == 1 or arguments[1] % 2 == 1
            return math.copysign(math.inf, arguments[0]) if keeps_sign else math.inf

    return total


def getter(indices: Sequence[int]) -> Callable[[list[Value]], Sequence[Value]]:
    """A quick function from a list to its items at these indices, however few they are."""
    if len(indices) > 1:
        return itemgetter(*indices)
    return itemgetter(slice(indices[0], indices[0] + 1) if indices else slice(0))
