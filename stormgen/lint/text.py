"""The rule for text that the game cannot show."""

from collections.abc import Collection

from stormgen.linker.text import STRING_OR_COMMENT
from stormgen.lint.analysis import Analysis
from stormgen.lua.lexer import tokenize
from stormgen.lua.queries import string_of


def find_non_ascii(analysis: Analysis, filled_in: Collection[bytes]) -> None:
    """Report strings with non-ASCII characters. Comments and unused strings are not built.

    Bytes that are written as escapes are data, and were meant, unless they were `filled_in`.
    """
    typed = _typed_strings(analysis.source.text)
    filled_in = {text for text in filled_in if not text.isascii()}
    if not typed and not filled_in:
        return
    index = analysis.index
    strings = [(string_of(node), node.line, node) for node in index.branch_of]
    strings += [(string_of(key), key.line, value) for key, value in index.named_keys]
    for text, line, node in strings:
        if not text or not (text in filled_in or (line, text) in typed):
            continue
        if analysis.reach.is_read(node) and analysis.reach.status(node) == "live":
            character = next(each for each in text.decode(errors="replace") if not each.isascii())
            named = "" if character == "\ufffd" else f" {character!r} (U+{ord(character):04X})"
            subject = "a parameter puts here" if text in filled_in else "this string has"
            message = f"{subject} the non-ASCII character{named or ' of another encoding'}"
            hint = "the game supports only ASCII: spell it out, or draw it with lines"
            analysis.report(node, "non-ascii", message, hint)


def _typed_strings(text: bytes) -> set[tuple[int, object]]:
    """The line and value of each string that has non-ASCII characters as it is written."""
    pieces = () if text.isascii() else STRING_OR_COMMENT.finditer(text)
    if all(piece[0].isascii() or piece[0].startswith(b"--") for piece in pieces):
        return set()
    return {(token.line, token.value) for token in tokenize(text) if not token.text.isascii()}
