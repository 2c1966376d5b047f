"""Lua's complaint about a script that does not compile, as an error with a caret."""

import re
from collections.abc import Callable

from lupa.lua53 import LuaRuntime

from stormgen.base.errors import StormgenError
from stormgen.base.source import Source
from stormgen.sandbox.text import as_source, place_of, to_text

_TOO_LONG = "control structure too long"
_HINTS = {
    _TOO_LONG: "split it into functions",
    "C levels": "move the innermost part into a function or a variable of its own",
    "local variables": "keep related values in a table, or make some of them global",
    "unfinished string": "close the string on the line where it starts",
    "near '!'": "Lua writes 'not equal' as ~=, and 'not' as a word",
    "near '<\\": "outside strings and comments, use only ASCII; look for a full-width space",
}
_CONTEXT = 60  # characters to show on each side of the caret


def check_syntax(source: Source | str | bytes) -> None:
    """Raise StormgenError, with the file, the line and a caret, unless Lua compiles the script."""
    source = as_source(source)
    judge = LuaRuntime(encoding=None).eval("function(s) return (select(2, load(s, '=', 't'))) end")
    if complaint := judge(source.text):
        raise _syntax_error(source, complaint, judge)


def _syntax_error(
    source: Source, complaint: bytes, judge: Callable[[bytes], bytes | None]
) -> StormgenError:
    """The error for `complaint`, which is what `judge` says of the whole text."""
    found = re.match(rb":(\d+): (.*)", complaint, re.DOTALL)
    if not found:
        return StormgenError("this is not Lua source text", source.place(0))
    line, message = int(found[1]), to_text(found[2]).partition("\n")[0]
    lines = source.text.split(b"\n")
    if message.endswith("<eof>"):
        line = min(line, source.text.rstrip().count(b"\n") + 1)
    hint = next((hint for clue, hint in _HINTS.items() if clue in message), "")
    if "C levels" in message:
        message = "nested too deeply: Lua allows about 200 levels of blocks and expressions"

    def user_line(number: re.Match[str]) -> str:
        place = source.place(int(number[1]))
        same_file = place.file == source.place(line).file
        return f"at line {place.line}" if same_file else f"at {place}"

    message = re.sub(r"at line (\d+)", user_line, message)[:200]
    place = place_of(source, line)
    if line <= len(lines) and _TOO_LONG not in message:  # no token is at fault, and Lua is slow
        text = lines[line - 1]
        offset = _offset(b"\n".join([*lines[: line - 1], b""]), text, complaint, judge)
        before, after = to_text(text[:offset])[-_CONTEXT:], to_text(text[offset:])[:_CONTEXT]
        place = place._replace(text=(before + after).rstrip(), column=len(before) + 1)
    return StormgenError(message, place, hint)


def _offset(
    above: bytes, line: bytes, complaint: bytes, judge: Callable[[bytes], bytes | None]
) -> int:
    """Where the offending token starts: it ends the shortest text that gets the same complaint."""
    if complaint.endswith(b"<eof>"):
        return len(line.rstrip())
    low, high = 0, len(line)
    while low < high:
        middle = (low + high) // 2
        if judge(above + line[:middle] + b"\n") == complaint:
            high = middle
        else:
            low = middle + 1
    token = re.search(rb"near '(.*)'$", complaint)
    if token and line[:low].endswith(token[1]):
        return low - len(token[1])
    return max(low - 1, 0)
