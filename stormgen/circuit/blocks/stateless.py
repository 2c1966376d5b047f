"""The rules of the blocks whose outputs follow from their inputs alone."""

from collections.abc import Callable

from stormgen.circuit.expression import Language, evaluator
from stormgen.circuit.maths import Maths, Step, Value
from stormgen.circuit.model import Block

Rule = Callable[[Block, Maths], Step]


def plain(step: Step) -> Rule:
    """A rule with no settings and nothing to round."""
    return lambda block, maths: step


def arithmetic(operation: Step) -> Rule:
    def rule(block: Block, maths: Maths) -> Step:
        single = maths.float32
        return lambda a, b: single(operation(a, b))

    return rule


def constant(block: Block, maths: Maths) -> Step:
    value = block.number("n")
    return lambda: value


def divide(block: Block, maths: Maths) -> Step:
    """The quotient, and whether the divisor is zero."""
    single, where = maths.float32, maths.where

    def step(a: Value, b: Value) -> Value:
        is_zero = b == 0
        return where(is_zero, 0.0, single(a / where(is_zero, 1.0, b))), is_zero

    return step


def modulo(block: Block, maths: Maths) -> Step:
    where, fmod = maths.where, maths.library["fmod"]
    return lambda a, b: where(b == 0, 0.0, fmod(a, b))


def bounds(block: Block) -> list[float]:
    """The game swaps them if they are reversed."""
    return sorted((block.number("min"), block.number("max")))


def clamp(block: Block, maths: Maths) -> Step:
    low, high = bounds(block)
    return lambda a: maths.clamp(a, low, high)


def threshold(block: Block, maths: Maths) -> Step:
    low, high = bounds(block)
    return lambda a: (a >= low) & (a <= high)


def equal(block: Block, maths: Maths) -> Step:
    single, epsilon = maths.float32, block.number("e")
    return lambda a, b: abs(single(a - b)) <= epsilon


def switchbox(block: Block, maths: Maths) -> Step:
    where = maths.where
    return lambda on, off, switch: where(switch, on, off)


def junction(block: Block, maths: Maths) -> Step:
    where = maths.where
    return lambda value, switch: (where(switch, value, 0.0), where(switch, 0.0, value))


def function(language: Language, inputs: int, block: Block, maths: Maths) -> Step:
    return evaluator(block.attributes.get("e", ""), language, inputs, maths)
