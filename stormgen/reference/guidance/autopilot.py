"""The `fins` drive, on complex numbers: the real part is yaw and the imaginary part pitch.

The Lua keeps four correlations and reads the mounting off their signs. Here each of the eight
mountings predicts the turn, and the one whose predictions have agreed best is taken.
"""

from itertools import product
from typing import NamedTuple

from stormgen.reference.guidance.units import Named, limited

_MOST_RATE = 3.0  # rad/s
_DAMPING = 0.04  # s/rad
_WEAKEST, _FIRST_STRENGTH, _STRONGEST = 0.1, 8.0, 60.0  # rad/s at full travel
_LEARNING, _CAUTION = 0.035, 4e-4  # a tick
_FAINT_TURN = 0.1  # rad/s
_CLEAR_POWER = 0.17  # (rad/s)²
_TRUST = 0.8
_TIE = 1e-9  # swapped channels must win by more than rounding can give
_BODY_SHARE = 0.2


def _boxed(value: complex, most: float) -> complex:
    return complex(limited(value.real, most), limited(value.imag, most))


class _Lag:
    """A first-order low-pass filter with its pole at `kept`."""

    def __init__(self, kept: float) -> None:
        self._kept = kept
        self.value = 0j

    def feed(self, value: complex) -> complex:
        self.value = self._kept * self.value + (1 - self._kept) * value
        return self.value


class Mounting(NamedTuple):
    """The turn that a unit on the yaw channel gives, and one on the pitch channel."""

    first: complex
    second: complex

    def turn(self, fins: complex) -> complex:
        return self.first * fins.real + self.second * fins.imag

    def fins(self, turn: complex) -> complex:
        return complex((turn / self.first).real, (turn / self.second).real)


# As declared first, since that wins a tie.
MOUNTINGS = [
    Mounting(first * first_sign, second * second_sign)
    for (first, second), first_sign, second_sign in product(((1, 1j), (1j, 1)), (1, -1), (1, -1))
]


class Autopilot:
    """Rates are in rad/s, and fins run from -1 to 1 until they are written."""

    def __init__(self, params: Named) -> None:
        self._params = params
        self._strength = _FIRST_STRENGTH
        self._wanted, self._path = _Lag(0.6), _Lag(0.6)
        self._felt_fins, self._recent_fins = _Lag(0.93), _Lag(0.96)
        self._scores = {
            each: _TRUST * (each.first.real + each.second.imag) - _TIE * abs(each.first.imag)
            for each in (MOUNTINGS if params["find_mounting"] else MOUNTINGS[:1])
        }

    def outputs(self, wanted: complex, path: complex, body: complex) -> complex:
        """This tick's outputs, from the turn that is wanted and those of the path and the body."""
        mounting = max(self._scores, key=self._scores.__getitem__)
        wanted = _boxed(wanted, _MOST_RATE)
        lead = self._params["fin_gain"] * self._strength**0.5
        ahead = (lead * wanted + (1 - lead) * self._wanted.feed(wanted)) / self._strength
        fins = mounting.fins(_boxed(ahead - self._params["rate_damping"] * _DAMPING * body, 1))

        self._learn_strength(abs(self._path.feed(path)))
        self._score(path * (1 - _BODY_SHARE) + body * _BODY_SHARE)
        self._felt_fins.feed(fins)
        self._recent_fins.feed(fins)
        return fins * float(self._params["full_fin"])

    def _learn_strength(self, turn: float) -> None:
        """Move toward the strength that this tick shows, by as much as the tick can be trusted."""
        cause = abs(self._felt_fins.value)
        doubt = (_FAINT_TURN / self._strength) ** 2
        shown = (cause * turn + doubt * self._strength) / (cause**2 + doubt)
        moved = (1 + _CAUTION - _LEARNING) * self._strength + _LEARNING * shown
        self._strength = min(max(moved, _WEAKEST), _STRONGEST)

    def _score(self, turn: complex) -> None:
        cause = self._recent_fins.value * self._strength
        evidence = turn.conjugate() / (abs(cause) ** 2 + abs(turn) ** 2 + _CLEAR_POWER)
        for each in self._scores:
            self._scores[each] += (each.turn(cause) * evidence).real
