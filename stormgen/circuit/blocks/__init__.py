"""Every type of logic block: its name, its pins, and the rule that gives its outputs."""

import operator
from functools import partial
from typing import NamedTuple

from stormgen.circuit.blocks import composite, stateful, stateless
from stormgen.circuit.blocks.stateless import Rule, arithmetic, plain
from stormgen.circuit.expression import BOOLEAN, NUMERIC, ExpressionError, Language, parse
from stormgen.circuit.model import Block
from stormgen.saves.format import (
    ADD,
    COMPOSITE_SWITCH,
    CONSTANT,
    CONSTANT_ON,
    DROPDOWN,
    LUA,
    NUMBER,
    OLD_WRITE,
    OR,
    PID,
    READ,
    SLIDER,
    SWITCH,
    TEXT,
    TO_BITS,
    TOGGLE,
    VIDEO_SWITCH,
    WRITE,
)

_KINDS = {"b": "boolean", "n": "number", "c": "composite", "v": "video", "a": "audio"}


class BlockType(NamedTuple):
    """Pins are given by the first letters of their kinds."""

    name: str
    inputs: str
    outputs: str
    rule: Rule | None = None  # None: the machine has its own
    has_state: bool = False
    language: Language | None = None  # of its expression


def _function(name: str, inputs: str, language: Language) -> BlockType:
    rule = partial(stateless.function, language, len(inputs))
    return BlockType(name, inputs, inputs[0], rule, language=language)


_stateful = partial(BlockType, has_state=True)

TYPES = {
    "0": BlockType("NOT", "b", "b", plain(lambda a: a ^ True)),
    "1": BlockType("AND", "bb", "b", plain(operator.and_)),
    OR: BlockType("OR", "bb", "b", plain(operator.or_)),
    "3": BlockType("XOR", "bb", "b", plain(operator.xor)),
    "4": BlockType("NAND", "bb", "b", plain(lambda a, b: (a & b) ^ True)),
    "5": BlockType("NOR", "bb", "b", plain(lambda a, b: (a | b) ^ True)),
    ADD: BlockType("Add", "nn", "n", arithmetic(operator.add)),
    "7": BlockType("Subtract", "nn", "n", arithmetic(operator.sub)),
    "8": BlockType("Multiply", "nn", "n", arithmetic(operator.mul)),
    "9": BlockType("Divide", "nn", "nb", stateless.divide),
    "10": _function("Function", "nnn", NUMERIC),
    "11": BlockType("Clamp", "n", "n", stateless.clamp),
    "12": BlockType("Threshold", "n", "b", stateless.threshold),
    "13": _stateful("Memory register", "bbn", "n", stateful.memory),
    "14": BlockType("Abs", "n", "n", plain(abs)),
    CONSTANT: BlockType("Constant number", "", "n", stateless.constant),
    CONSTANT_ON: BlockType("Constant on", "", "b", plain(lambda: True)),
    "17": BlockType("Greater than", "nn", "b", plain(operator.gt)),
    "18": BlockType("Less than", "nn", "b", plain(operator.lt)),
    SLIDER: BlockType("Property slider", "", "n"),
    DROPDOWN: BlockType("Property dropdown", "", "n"),
    "21": BlockType("Numerical junction", "nb", "nn", stateless.junction),
    SWITCH: BlockType("Numerical switchbox", "nnb", "n", stateless.switchbox),
    PID: _stateful("PID controller", "nnb", "n", stateful.pid),
    "24": _stateful("SR latch", "bb", "bb", stateful.sr_latch),
    "25": _stateful("JK flip-flop", "bb", "bb", stateful.jk_flip_flop),
    "26": _stateful("Capacitor", "b", "b", stateful.capacitor),
    "27": _stateful("Blinker", "b", "b", stateful.blinker),
    "28": _stateful("Push to toggle", "b", "b", stateful.push_to_toggle),
    READ["boolean"]: BlockType("Composite read", "cn", "b", partial(composite.read, "boolean")),
    OLD_WRITE["boolean"]: BlockType("Composite write", "cb", "c", composite.write),
    READ["number"]: BlockType("Composite read", "cn", "n", partial(composite.read, "number")),
    OLD_WRITE["number"]: BlockType("Composite write", "cn", "c", composite.write),
    TOGGLE: BlockType("Property toggle", "", "b"),
    NUMBER: BlockType("Property number", "", "n"),
    "35": _stateful("Delta", "n", "n", stateful.delta),
    "36": _function("Function", "n" * 8, NUMERIC),
    "37": _stateful("Up/down counter", "bbb", "n", stateful.counter),
    "38": BlockType("Modulo", "nn", "n", stateless.modulo),
    "39": _stateful("Advanced PID controller", "nnnnnb", "n", stateful.advanced_pid),
    WRITE["number"]: BlockType("Composite write", "", "c", composite.write),
    WRITE["boolean"]: BlockType("Composite write", "", "c", composite.write),
    "42": BlockType("Equal", "nn", "b", stateless.equal),
    # A tooltip has no output in the game. Here it has what it shows, so that this can be traced.
    "43": BlockType("Tooltip", "nb", "n", plain(lambda value, is_error: value)),
    "44": BlockType("Tooltip", "b", "b", plain(lambda value: value)),
    "45": _function("Function", "n", NUMERIC),
    "46": _function("Boolean function", "b" * 4, BOOLEAN),
    "47": _function("Boolean function", "b" * 8, BOOLEAN),
    "48": _stateful("Pulse", "b", "b", stateful.pulse),
    "49": _stateful("Timer (TON)", "bn", "b", partial(stateful.timer, after=True, keeps=False)),
    "50": _stateful("Timer (TOF)", "bn", "b", partial(stateful.timer, after=False, keeps=False)),
    "51": _stateful("Timer (RTO)", "bnb", "b", partial(stateful.timer, after=True, keeps=True)),
    "52": _stateful("Timer (RTF)", "bnb", "b", partial(stateful.timer, after=False, keeps=True)),
    COMPOSITE_SWITCH: BlockType("Composite switchbox", "ccb", "c", stateless.switchbox),
    TO_BITS: BlockType("Number to composite binary", "n", "c", composite.to_bits),
    "55": BlockType("Composite binary to number", "c", "n", composite.from_bits),
    LUA: _stateful("Lua script", "cv", "cv"),
    # Video and audio have no value. These two give their switch, by which a picture is followed.
    VIDEO_SWITCH: BlockType("Video switchbox", "vvb", "v", plain(lambda on, off, switch: switch)),
    TEXT: BlockType("Property text", "", ""),
    "59": BlockType("Audio switchbox", "aab", "a", plain(lambda on, off, switch: switch)),
}


def input_pins(block: Block) -> dict[str, str]:
    """The kind of each input, by its name in a saved file, in the order that its rule takes."""
    if block.type in WRITE.values():
        kind, _, pins = composite.span_of(block)
        return {"inc": "composite", **dict.fromkeys(pins.values(), kind), "inoff": "number"}
    return {f"in{at}": _KINDS[kind] for at, kind in enumerate(TYPES[block.type].inputs, 1)}


def output_kinds(block: Block) -> list[str]:
    return [_KINDS[kind] for kind in TYPES[block.type].outputs]


def title(block: Block) -> str:
    """As messages name it: "block 12 (Add)"."""
    return f"block {block.id} ({TYPES[block.type].name})"


def expression_fault(block: Block) -> str:
    """Why the game would not evaluate a function block's expression. Empty if it would."""
    text, language = block.attributes.get("e", ""), TYPES[block.type].language
    try:
        if language:
            parse(text, language)
    except ExpressionError as error:
        return f"the game would not evaluate {text[:80]!r}, in {title(block)}: {error}"
    return ""
