"""Whole numbers as one printable string, and the Lua function that reads them back in order.

`read(n)` gives the next number, which is below `n`. The string is an asymmetric numeral system in
base 95: reading divides a state by `n`, and takes in a character when the state gets small. So a
number costs log(n) / log(95) characters, be that a tenth of one or eight.

The *adaptive* reader is longer. For each `n` it counts the numbers that it has given, and the
commoner a number has been, the less it costs.
"""

from collections import Counter
from collections.abc import Iterable
from math import fsum, lgamma, log

from stormgen.optimize.passes.data.formulas import PRINTABLE
from stormgen.optimize.passes.data.snippets import on_grid

READ, TEXT = "r1", "s1"  # the reader's name, and the string's in its source
BASE = len(PRINTABLE)
_WEIGHT = 2  # what a number adds to its count, which starts at 1
_LEAST_STATE = 10**9
_ATTEMPTS = 8
_MOST_STEPS = 1_000_000  # of the adaptive reader's search, which is about 50 ms of loading
_STEPS_OF_A_CALL = 8
TOO_MANY = 1e9  # characters, for what must not be chosen

_TAKE_IN = f"p1=p1+1x1=x1*{BASE}+{TEXT}:byte(p1)-{PRINTABLE.start}"

Number = tuple[int, int]  # what it is below, and the number


class Reader:
    """Every number below `n` costs the same."""

    is_adaptive = False
    widest = 2**56  # the largest `n`: the state must fit in an integer
    source = (
        f"x1=0p1=0{READ}=function(n1)while x1<n1 do {_TAKE_IN} end "
        "n1,x1=x1%n1,x1//n1 return n1 end "
    )

    def characters(self, limit: int, numbers: list[int]) -> float:
        """What these numbers below `limit` take of the string."""
        return on_grid(len(numbers) * log(limit, BASE))

    def encode(self, numbers: list[Number]) -> bytes | None:
        """The string, or None if this reader will not do."""
        state, digits = 1, []
        for limit, number in reversed(numbers):
            state = state * limit + number
            while state >= BASE:
                state, digit = divmod(state, BASE)
                digits.append(digit)
        return _printable(digits, state)


class NoReader(Reader):
    """For a script with too little data to pay for one: only formulas and palettes are left."""

    def characters(self, limit: int, numbers: list[int]) -> float:
        return TOO_MANY


class AdaptiveReader(Reader):
    """One table has all the counts: the total for `n` at `n*n`, and each number's after that."""

    is_adaptive = True
    widest = 256  # since it searches the counts one by one
    source = (
        f"t1={{}}x1=0p1=0{READ}=function(n1)while x1<{_LEAST_STATE:.0e} do {_TAKE_IN} end "
        f"j1=n1*n1 m1=t1[j1]or n1 t1[j1]=m1+{_WEIGHT}k1=x1%m1 "
        "repeat j1=j1+1 f1=t1[j1]or 1k1=k1-f1 until k1<0 "
        f"t1[j1]=f1+{_WEIGHT}x1=x1//m1*f1+k1+f1 return~-j1%n1 end "
    )

    def characters(self, limit: int, numbers: list[int]) -> float:
        def rising(start: float, count: int) -> float:
            return lgamma(start / _WEIGHT + count) - lgamma(start / _WEIGHT)

        chosen = fsum(rising(1, count) for count in Counter(numbers).values())
        return on_grid((rising(limit, len(numbers)) - chosen) / log(BASE))

    def encode(self, numbers: list[Number]) -> bytes | None:
        if sum(number + _STEPS_OF_A_CALL for _, number in numbers) > _MOST_STEPS:
            return None
        tables: dict[int, list[int]] = {}
        shares = []
        for limit, number in numbers:
            counts = tables.get(limit) or tables.setdefault(limit, [1] * limit)
            shares.append((sum(counts[:number]), counts[number], sum(counts)))
            counts[number] += _WEIGHT
        starts = (_LEAST_STATE * attempt for attempt in range(1, _ATTEMPTS + 1))
        return next(filter(None, (_encode_shares(reversed(shares), each) for each in starts)), None)


def _encode_shares(shares: Iterable[tuple[int, int, int]], state: int) -> bytes | None:
    """Rounding can, very rarely, leave a state at which the reader would not stop. Then None."""
    digits = []
    for below, count, total in shares:
        while (before := state // count * total + below + state % count) >= _LEAST_STATE * BASE:
            state, digit = divmod(state, BASE)
            digits.append(digit)
        if before < _LEAST_STATE:
            return None
        state = before
    return _printable(digits, state)


def _printable(digits: list[int], state: int) -> bytes:
    while state:
        state, digit = divmod(state, BASE)
        digits.append(digit)
    return bytes(PRINTABLE[digit] for digit in reversed(digits))
