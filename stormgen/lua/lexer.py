"""Bytes to tokens. Lua source has no encoding, so comments and strings may hold any bytes."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from stormgen.lua.grammar import KEYWORDS
from stormgen.lua.literals import read_number, read_string
from stormgen.lua.nodes import Constant


class LuaSyntaxError(Exception):
    """Text that is not Lua 5.3. Lines and columns count from 1."""

    def __init__(self, message: str, line: int, column: int) -> None:
        super().__init__(message, line, column)
        self.message = message
        self.line = line
        self.column = column

    @classmethod
    def at(cls, message: str, text: bytes, offset: int) -> "LuaSyntaxError":
        """The error for a byte offset into `text`."""
        return cls(message, text.count(b"\n", 0, offset) + 1, offset - text.rfind(b"\n", 0, offset))


class Token(NamedTuple):
    """`kind` is <name>, <number>, <string>, <comment>, <eof>, or the keyword or symbol itself."""

    kind: str
    text: str  # as written, one character a byte
    value: Constant  # of a number or a string
    line: int
    start: int  # offset of its first byte


_TOKEN = re.compile(
    r"""\s*(?:
      (?P<name>[A-Za-z_]\w*)
    | (?P<comment>--(?:\[(?P<c>=*)\[.*?\](?P=c)\]|(?!\[=*\[)[^\r\n]*))
    | (?P<number>\.?0[xX](?:[pP][-+]?|[\da-fA-F.])*+|\.?\d(?:[eE][-+]?|[\da-fA-F.])*+)
    | (?P<string>"(?:[^"\\\r\n]|\\(?:z\s*|\r\n|\n\r|.))*+"|'(?:[^'\\\r\n]|\\(?:z\s*|\r\n|\n\r|.))*+'
        |\[(?P<s>=*)\[.*?\](?P=s)\])
    | (?P<open>["']|(?:--)?\[=*\[|\[=)
    | (?P<symbol>\.\.\.?|[=~<>]=|<<|>>|//|::|[-+*/%^\#&~|<>=(){}\[\];:,.])
    | (?P<eof>\Z)
    | (?P<stray>.))""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)


@lru_cache(1)  # the linker, the optimizer and the lint read the same text in turn
def tokenize(text: bytes, comments: bool = False) -> Sequence[Token]:
    """Every token of `text`, ending with <eof>. Comments are left out unless asked for."""
    source = text.decode("latin-1")
    tokens = []
    line, counted = 1, 0
    for match in _TOKEN.finditer(source):
        group = match.lastgroup or ""
        start = match.start(group)
        word = match[group]
        line += source.count("\n", counted, start)
        counted = start
        value: Constant = None
        if group == "symbol" or (group == "name" and word in KEYWORDS):
            kind = word
        elif group == "name":
            kind = "<name>"
        else:
            kind = f"<{group}>"
            try:
                if group == "number":
                    value = read_number(word)
                elif group == "string":
                    value = read_string(word)
                elif group == "open":
                    raise ValueError("unfinished string or long comment")
                elif group == "stray":
                    raise ValueError(f"unexpected character {word!a}")
            except ValueError as error:
                raise LuaSyntaxError.at(str(error), text, start) from None
            if group == "comment" and not comments:
                continue
        tokens.append(Token(kind, word, value, line, start))
        if group == "eof":
            break
    return tuple(tokens)
