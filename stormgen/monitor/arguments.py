"""What each drawing function takes, and what the game makes of a value of another type."""

import math
import re

from stormgen.base.game import API
from stormgen.lua.literals import read_number
from stormgen.monitor.frame import OPAQUE, Colour

# The parameters of each drawing function, by its full name. All but "text" are numbers.
PARAMETERS = {
    name: [each.name for each in function.parameters]
    for name, function in API.items()
    if function.callback == "onDraw" and function.parameters
}

_LONGEST_TEXT = 20_000  # characters; ten times what the largest monitor holds
_NUMERAL = re.compile(r"\s*([-+]?)([\d.][\w.+-]*)\s*", re.ASCII)


def number_in(value: object) -> float | None:
    """As Lua's `tonumber`: a number, or the one that a string spells."""
    if type(value) is float or type(value) is int:
        return value
    if type(value) is str and (found := _NUMERAL.fullmatch(value)):
        try:
            return read_number(found[2]) * (-1 if found[1] == "-" else 1)
        except ValueError:
            return None
    return None


def to_number(value: object) -> float:
    """Anything that is no number counts as 0."""
    return number_in(value) or 0


def to_text(value: object) -> str:
    """A number prints as `tostring` has it, and anything else but a string prints nothing."""
    if type(value) is float:
        text = f"{value:.14g}"
        return f"{text}.0" if text.lstrip("-").isdigit() else text
    return str(value)[:_LONGEST_TEXT] if type(value) is str or type(value) is int else ""


def to_colour(red: float, green: float, blue: float, alpha: float = OPAQUE) -> Colour:
    """Each value is truncated, and wraps around: 256 is 0, and -1 is 255."""
    return _to_byte(red), _to_byte(green), _to_byte(blue), _to_byte(alpha)


def _to_byte(value: float) -> int:
    return int(value) % 256 if math.isfinite(value) else 0
