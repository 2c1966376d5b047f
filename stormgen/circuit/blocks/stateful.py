"""The rules of the blocks that remember something. Each starts as on a vehicle just spawned."""

from stormgen.base.game import TICKS_PER_SECOND, float32
from stormgen.circuit.blocks.stateless import bounds
from stormgen.circuit.maths import Maths, Step, Value
from stormgen.circuit.model import Block
from stormgen.saves.format import GAINS

_FALLING, _RISING, _EITHER = range(3)  # a pulse block's modes


class Pid:
    """The game's PID block: per tick, in float32, with no clamp, filter or guard."""

    def __init__(self, maths: Maths) -> None:
        self._maths = maths
        self._sum: Value = 0.0
        self._last_error: Value = 0.0
        self._was_active: Value = False

    def advance(
        self, setpoint: Value, process: Value, kp: Value, ki: Value, kd: Value, active: Value
    ) -> Value:
        single, where = self._maths.float32, self._maths.where
        error = single(setpoint - process)
        change = where(self._was_active, single(error - self._last_error), 0.0)
        self._sum = where(active, single(self._sum + error), 0.0)
        self._last_error, self._was_active = error, active
        steady = single(single(kp * error) + single(ki * self._sum))
        return where(active, single(steady + single(kd * change)), 0.0)


def advanced_pid(block: Block, maths: Maths) -> Step:
    return Pid(maths).advance


def pid(block: Block, maths: Maths) -> Step:
    advance, (kp, ki, kd) = Pid(maths).advance, map(block.number, GAINS)
    return lambda setpoint, process, active: advance(setpoint, process, kp, ki, kd, active)


def memory(block: Block, maths: Maths) -> Step:
    where, start = maths.where, block.number("r")
    held: Value = start

    def step(store: Value, reset: Value, value: Value) -> Value:
        nonlocal held
        held = where(reset, start, where(store, value, held))
        return held

    return step


def counter(block: Block, maths: Maths) -> Step:
    single, where = maths.float32, maths.where
    start, increment = block.number("r"), block.number("i")
    is_clamped, (low, high) = block.attribute("m") == 1, bounds(block)
    count: Value = start

    def step(up: Value, down: Value, reset: Value) -> Value:
        nonlocal count
        change = where(up, increment, where(down, -increment, 0.0))
        count = where(reset, start, single(count + change))
        if is_clamped:
            count = maths.clamp(count, low, high)
        return count

    return step


def delta(block: Block, maths: Maths) -> Step:
    single = maths.float32
    last: Value = None

    def step(value: Value) -> Value:
        nonlocal last
        change = 0.0 if last is None else single(value - last)
        last = value
        return change

    return step


def sr_latch(block: Block, maths: Maths) -> Step:
    on: Value = False

    def step(store: Value, reset: Value) -> Value:
        nonlocal on
        on = (on | store) & (reset ^ True)
        return on, on ^ True

    return step


def jk_flip_flop(block: Block, maths: Maths) -> Step:
    """It acts only when an input changes, so both held on toggle it once."""
    where = maths.where
    on: Value = False
    last_j: Value = False
    last_k: Value = False

    def step(j: Value, k: Value) -> Value:
        nonlocal on, last_j, last_k
        on = where((j ^ last_j) | (k ^ last_k), where(on, k ^ True, j), on)
        last_j, last_k = j, k
        return on, on ^ True

    return step


def push_to_toggle(block: Block, maths: Maths) -> Step:
    on: Value = False
    last: Value = False

    def step(pushed: Value) -> Value:
        nonlocal on, last
        on, last = on ^ (pushed > last), pushed
        return on

    return step


def pulse(block: Block, maths: Maths) -> Step:
    mode = block.attribute("m", _RISING)
    on_rise, on_fall = mode in (_RISING, _EITHER), mode in (_FALLING, _EITHER)
    last: Value = False

    def step(on: Value) -> Value:
        nonlocal last
        fires = ((on > last) & on_rise) | ((on < last) & on_fall)
        last = on
        return fires

    return step


def _ticks(block: Block, attribute: str) -> float:
    """A time in seconds, which is 1 where it is left out, as whole ticks."""
    return float32(TICKS_PER_SECOND * block.attribute(attribute, 1)) // 1


def capacitor(block: Block, maths: Maths) -> Step:
    """The output follows the input once that has stood for the charge or the discharge time."""
    where, charge, discharge = maths.where, _ticks(block, "ct"), _ticks(block, "dt")
    on: Value = False
    waited: Value = 0

    def step(fed: Value) -> Value:
        nonlocal on, waited
        on = where(waited == where(fed, charge, discharge), fed, on)
        waited = where(fed ^ on, waited + 1, 0)
        return on

    return step


def blinker(block: Block, maths: Maths) -> Step:
    """The count starts again at 1, so later cycles are lit for one tick less than the first."""
    where, lit = maths.where, _ticks(block, "on")
    period = lit + _ticks(block, "off")
    count: Value = 0

    def step(enabled: Value) -> Value:
        nonlocal count
        on = enabled & (count < lit)
        count = where(enabled, where(count >= period, 0, count) + 1, 0)
        return on

    return step


def timer(block: Block, maths: Maths, *, after: bool, keeps: bool) -> Step:
    """While enabled, on `after` the duration or else before it. One that `keeps` has a reset."""
    single, where = maths.float32, maths.where
    tick = 1.0 if block.attribute("u") else float32(1 / TICKS_PER_SECOND)
    elapsed: Value = 0.0

    def step(enabled: Value, duration: Value, reset: Value = False) -> Value:
        nonlocal elapsed
        later = single(elapsed + tick)
        is_over = later >= duration
        elapsed = where(enabled, where(is_over, duration, later), elapsed if keeps else 0.0)
        elapsed = where(reset, 0.0, elapsed)
        return enabled & (is_over == after)

    return step
