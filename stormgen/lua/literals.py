"""Numbers and strings: the value of a literal, and the shortest ASCII literal for a value."""

import math
import re
from functools import lru_cache

from stormgen.lua.nodes import Constant

MIN_INTEGER = -(2**63)

_ESCAPES = dict(zip("abfnrtv\\\"'", "\a\b\f\n\r\t\v\\\"'", strict=True))
_ESCAPE = r"(?as)\\(?:(\d{1,3})|x([\da-fA-F]{2})|u\{([\da-fA-F]+)\}|(z\s*)|(\r\n?|\n\r?)|(.))"
_LETTER_OF = {byte: letter for letter, byte in _ESCAPES.items()}


def wrap(integer: int) -> int:
    """An integer as 64 bits hold it."""
    return (integer - MIN_INTEGER) % 2**64 + MIN_INTEGER


def read_number(text: str) -> int | float:
    """The value of a numeral. Raises ValueError for a malformed one."""
    if text.isdigit() and len(digits := text.lstrip("0")) < 20 and int(digits or 0) < 2**63:
        return int(digits or 0)
    if re.fullmatch(r"(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", text):
        return float(text)
    if not re.fullmatch(r"(?i)0x([\da-f]+\.?[\da-f]*|\.[\da-f]+)(p[-+]?\d+)?", text):
        raise ValueError(f"malformed number '{text}'")
    try:
        return float.fromhex(text) if set(text) & set(".pP") else wrap(int(text, 16))
    except OverflowError:
        return math.inf


def read_string(text: str) -> bytes:
    """The value of a string literal, given with its quotes. Raises ValueError for a bad escape."""
    if text[0] == "[":
        bracket = text.index("[", 1) + 1
        body = re.sub(r"\r\n?|\n\r?", "\n", text[bracket:-bracket]).removeprefix("\n")
    else:
        body = re.sub(_ESCAPE, _unescape, text[1:-1]) if "\\" in text else text[1:-1]
    return body.encode("latin-1")


def _unescape(match: re.Match[str]) -> str:
    decimal, hexadecimal, code_point, skipped, newline, letter = match.groups()
    if decimal and int(decimal) < 256:
        return chr(int(decimal))
    if hexadecimal:
        return chr(int(hexadecimal, 16))
    if code_point and int(code_point, 16) <= 0x10FFFF:
        return chr(int(code_point, 16)).encode("utf-8", "surrogatepass").decode("latin-1")
    if skipped or newline:
        return "\n" if newline else ""
    if letter in _ESCAPES:
        return _ESCAPES[letter]
    raise ValueError(f"invalid escape sequence {match[0]!a}")


def literal(value: Constant | str) -> str:
    """The shortest Lua for a value, keeping its subtype. A negative number starts with `-`."""
    if value is None:
        return "nil"
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int):
        if value == MIN_INTEGER:
            return hex(-value)  # wraps round, where its decimal form would be read as a float
        if abs(value) < 10**12:
            return str(value)
        return min(str(value), hex(value), key=len)
    if isinstance(value, float):
        if math.isnan(value):
            return "(0/0)"
        return ("-" if math.copysign(1, value) < 0 else "") + _float(abs(value))
    return _string(value.encode() if isinstance(value, str) else value)


@lru_cache(maxsize=4096)
def _float(value: float) -> str:
    if value in (0, math.inf):
        return "1e999" if value else "0."
    mantissa, _, power = repr(value).partition("e")
    whole, _, fraction = mantissa.partition(".")
    padded = (whole + fraction).lstrip("0")
    digits = padded.rstrip("0")
    exponent = int(power or 0) - len(fraction) + len(padded) - len(digits)
    if exponent >= 0:
        plain = digits + "0" * exponent + "."
    else:
        plain = digits[:exponent] + "." + digits[exponent:].zfill(-exponent)
    return min(plain, f"{digits}e{exponent}", key=len)


@lru_cache(maxsize=4096)
def _string(value: bytes) -> str:
    """Saved scripts hold raw tabs and newlines, so those alone of the control bytes may be raw."""
    text = value.decode("latin-1")
    quote = min("\"'", key=text.count)

    def escape(match: re.Match[str]) -> str:
        byte = match[0]
        before_digit = value[match.end() : match.end() + 1].isdigit()
        return "\\" + _LETTER_OF.get(byte, str(ord(byte)).zfill(3 if before_digit else 1))

    quoted = quote + re.sub(rf"[^ -~\t]|[\\{quote}]", escape, text) + quote
    if not re.fullmatch(r"[ -~\t\n]+", text):
        return quoted
    level = ""
    while f"]{level}]" in text + "]":
        level += "="
    first = "\n" if text[0] == "\n" else ""  # Lua drops a newline that follows the bracket
    return min(quoted, f"[{level}[{first}{text}]{level}]", key=len)
