"""The tracking filter as a linear observer: a state, a transition matrix and a column of gains.

The rules that adapt the bandwidth and the swing are the Lua's own, in other units. The tests
therefore judge those by what they achieve.
"""

from stormgen.reference.geometry import Vector
from stormgen.reference.guidance.units import RATE, STEP

Matrix = tuple[tuple[float, ...], ...]

NARROWEST, WIDEST = 0.36, 3.6  # bandwidths, in rad/s
_JUMP = 200.0  # m; a fix further than this from the track is of another target
_GAINS = (3, 7, 6, 3)  # for the position and its three derivatives
_MOST_WEIGHT = 0.3  # of one fix: the bandwidth times the wait for it
_FAINT_POWER = 6.48  # (m/s²)²; an acceleration much under this says little of a weave
_SWING_LEARNING = 0.9  # 1/s

_STRAIGHT_ON: Matrix = ((1, STEP, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1))


def transition(stiffness: float) -> Matrix:
    """One tick of position, velocity, acceleration and jerk. The last two are an oscillator."""
    return (
        (1, STEP, 0, 0),
        (0, 1, STEP, 0),
        (0, 0, 1, STEP),
        (0, 0, -stiffness * STEP, 1 - stiffness * STEP**2),
    )


def usable(bandwidth: float, waited: float) -> float:
    """As much of a bandwidth as fixes can carry that come `waited` seconds apart."""
    return min(bandwidth, _MOST_WEIGHT / waited)


def gains(bandwidth: float, waited: float) -> list[float]:
    """What a metre of residual adds to each part of the state."""
    return [gain * waited * bandwidth**order for order, gain in enumerate(_GAINS, 1)]


def _combine(weights: tuple[float, ...], state: list[Vector]) -> Vector:
    terms = (part * weight for part, weight in zip(state, weights, strict=True) if weight)
    return sum(terms, Vector())


class Tracker:
    """The target's estimated state, in metres and seconds."""

    def __init__(self) -> None:
        self.found = False
        self.age = RATE  # ticks since the last fix
        self.state = [Vector()] * len(_GAINS)
        self._stiffness = 0.0  # the square of the oscillation's angular frequency
        self._bandwidth = WIDEST
        self._past_residuals = Vector()

    @property
    def position(self) -> Vector:
        return self.state[0]

    @property
    def stale(self) -> bool:
        """Whether the last fix is over a second old."""
        return self.age > RATE

    def ahead(self, time: float) -> tuple[Vector, Vector, Vector]:
        """The position, velocity and acceleration after so many seconds of that acceleration."""
        position, velocity, acceleration, _ = self.state
        later = velocity + acceleration * time
        return position + (velocity + later) * (time / 2), later, acceleration

    def predict(self) -> None:
        self.age += 1
        matrix = _STRAIGHT_ON if self.stale else transition(self._stiffness)
        self.state = [_combine(row, self.state) for row in matrix]

    def correct(self, fix: Vector) -> None:
        residual = fix - self.position
        if self.stale or abs(residual) > _JUMP:
            self.found, self._bandwidth = True, WIDEST
            self.state = [fix, Vector(), Vector(), Vector()]
        else:
            self._adapt_bandwidth(residual)
            bandwidth = usable(self._bandwidth, self.age * STEP)
            changes = [residual * gain for gain in gains(bandwidth, self.age * STEP)]
            self.state = [part + change for part, change in zip(self.state, changes, strict=True)]
            self._adapt_stiffness(changes[-1], bandwidth)
        self.age = 0

    def rebase(self, fix: Vector) -> None:
        """Move to a fix from another source, and keep the motion."""
        self.state[0], self._bandwidth, self.age = fix, WIDEST / 2, 0

    def _adapt_bandwidth(self, residual: Vector) -> None:
        """Seek the gains at which one residual says nothing about the next."""
        past = self._past_residuals
        correlation = (residual @ past) / (18 * (residual @ residual) + 4 * (past @ past) + 1e-4)
        self._bandwidth = min(max(self._bandwidth * (0.997 + correlation), NARROWEST), WIDEST)
        self._past_residuals = past * 0.8 + residual

    def _adapt_stiffness(self, jerk_change: Vector, bandwidth: float) -> None:
        """Seek the stiffness that would have made the correction of the jerk needless."""
        acceleration = self.state[2]
        power = acceleration @ acceleration + _FAINT_POWER
        stiffness = self._stiffness - _SWING_LEARNING * (jerk_change @ acceleration) / power
        self._stiffness = min(max(stiffness, 0.0), bandwidth**2)
