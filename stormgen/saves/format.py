"""The numbers by which saved files name blocks and signals, and the way they hold a number."""

import math
import struct
from decimal import Decimal

from stormgen.base.wiring import Choice
from stormgen.saves.markup import Element

OR = "2"
ADD = "6"
CONSTANT = "15"
CONSTANT_ON = "16"
PID = "23"
LUA = "56"
READ = {"boolean": "29", "number": "31"}
WRITE = {"boolean": "41", "number": "40"}
OLD_WRITE = {"boolean": "30", "number": "32"}  # of one channel
SWITCH = "22"
COMPOSITE_SWITCH = "53"
VIDEO_SWITCH = "57"
TO_BITS = "54"
SLIDER = "19"
DROPDOWN = "20"
TOGGLE = "33"
NUMBER = "34"
TEXT = "58"

# The attribute that holds each property block's label, and the label where it is left out.
PROPERTY_LABELS = {
    SLIDER: ("name", "value"),
    DROPDOWN: ("name", "value"),
    TOGGLE: ("n", "toggle"),
    NUMBER: ("n", "number"),
    TEXT: ("n", "text"),
}

PropertyValue = float | bool | str

GAINS = ("kp", "ki", "kd")  # a PID block's settings

NODE_TYPES = {"boolean": 0, "number": 1, "composite": 5, "video": 6, "audio": 7}
# Those of input nodes. An output's is one more.
BRIDGE_TYPES = {"boolean": 0, "number": 2, "composite": 4, "video": 6, "audio": 8}

FLOAT32_MAX = 3.4028234e38


def number_element(name: str, number: float) -> Element:
    """A numeric setting: the text as a player would type it, and a float32 to six decimals.

    Where six decimals would spoil a small gain, the value keeps all of its digits.
    """
    text = format(Decimal(repr(float(number) + 0.0)).normalize(), "f")
    (single,) = struct.unpack("f", struct.pack("f", number))
    value = f"{single:.6f}".rstrip("0").rstrip(".")
    if not math.isclose(float(value), number, rel_tol=1e-4):
        value = text
    return Element(name, {"text": text, "value": value} if number else {"text": text}, [])


def read_number(setting: Element) -> float:
    """The number in a setting. Its text has more digits, so it is taken if the value agrees."""
    text, value = (_float(setting.attributes.get(key, "0")) for key in ("text", "value"))
    return text if math.isclose(text, value, rel_tol=1e-6, abs_tol=1e-6) else value


def number_in(block: Element, setting: str) -> float:
    """A numeric setting of a block. The game leaves out one that is 0."""
    return next(map(read_number, block.find(setting)), 0.0)


def read_property(kind: str, block: Element) -> tuple[str, PropertyValue]:
    """The label of a property block of this type, and what a script reads from it."""
    label, text = block.attributes.get(*PROPERTY_LABELS[kind]), block.attributes.get("v", "")
    if kind == TEXT:
        return label, text
    if kind == TOGGLE:
        return label, text == "true"
    if kind == DROPDOWN:  # its own "v" is only a cache
        items = {str(index): item for index, item in enumerate(choices(block))}
        return label, items.get(block.attributes.get("i", "0"), 0.0)
    return label, number_in(block, "v")


def choices(dropdown: Element) -> list[Choice]:
    items = dropdown.find("items", "i")
    return [Choice(number_in(item, "v"), item.attributes.get("l", "")) for item in items]


def _float(text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        return 0.0
    return number if abs(number) <= FLOAT32_MAX else 0.0
