"""One Lua file: reading it, telling its code from its strings and comments, and placeholders."""

import codecs
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from stormgen.base.errors import Place, StormgenError, nearest
from stormgen.base.files import read_bytes, shown
from stormgen.base.source import SOURCE_LIMIT, Source
from stormgen.lua.literals import literal

# For text that the lexer would refuse: simulator-only sections need not be valid Lua.
STRING_OR_COMMENT = re.compile(
    rb"""--\[(=*)\[.*?(?:\]\1\]|\Z)|--[^\n]*|\[(=*)\[.*?(?:\]\2\]|\Z)"""
    rb"""|"(?:[^"\\\n]++|\\z\s*+|\\.)*+"?|'(?:[^'\\\n]++|\\z\s*+|\\.)*+'?""",
    re.DOTALL,
)
_PLACEHOLDER = rb"""(?:["']|\[=*\[)\$\$([A-Za-z_]\w*)(?:["']|\]=*\])"""


def read_source(path: Path) -> Source:
    """One file, as `source_of` gives it."""
    return source_of(read_bytes(path, SOURCE_LIMIT), shown(path))._replace(files=(path,))


@lru_cache(maxsize=256)  # the scripts of a project share their modules
def source_of(content: bytes, file: str) -> Source:
    """The text as it stands, without a BOM and with LF line ends. Other bytes are not decoded."""
    text = content.removeprefix(codecs.BOM_UTF8)
    place = Place(file)
    if len(text) > SOURCE_LIMIT:
        raise StormgenError(f"this text is over the limit of {SOURCE_LIMIT:,} bytes", place)
    if text.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        hint = "save it as UTF-8 (in Notepad: Save As, then Encoding)"
        raise StormgenError("this file is saved as UTF-16, which Lua cannot read", place, hint)
    if text.startswith(b"<?xml"):
        hint = "`stormgen extract` gives the scripts of a saved microcontroller or vehicle"
        raise StormgenError("this file is XML, not Lua", place, hint)
    if b"\0" in text:
        hint = "check that it is a Lua file, saved as UTF-8 and not as UTF-16"
        raise StormgenError("this file is not text: it holds zero bytes", place, hint)
    return Source.of(text.replace(b"\r\n", b"\n").replace(b"\r", b"\n"), file)


def as_lua(value: Any) -> str:
    """A parameter's value, on one line.

    Text has all but its plainest bytes escaped, so that it is text wherever it lands: it can close
    no comment, and holds no placeholder, section mark or require.
    """
    if isinstance(value, list | tuple):
        return f"{{{', '.join(map(as_lua, value))}}}"
    if not isinstance(value, str):
        return literal(value)
    quote = min("\"'", key=value.count)
    text = value.encode("utf-8", "surrogateescape").decode("latin-1")
    escaped = re.sub(rf"(?a)[^\w .,:/%+\"']|{quote}", lambda byte: f"\\{ord(byte[0]):03}", text)
    return quote + escaped + quote


def fill_placeholders(source: Source, params: Mapping[str, Any]) -> Source:
    """Replace each string that is exactly `"$$name"` with the value of that parameter."""

    def filled(found: re.Match[bytes]) -> bytes:
        placeholder = re.fullmatch(_PLACEHOLDER, found[0])
        if not placeholder:
            return found[0]
        name = placeholder[1].decode()
        if name not in params:
            close = nearest(name, params)
            raise StormgenError(
                f'the placeholder "$${name}" has no value',
                source.place(source.text.count(b"\n", 0, found.start()) + 1),
                (f"did you mean '{close}'? Otherwise " if close else "")
                + f"give it one with --set {name}=VALUE or in the script's params; "
                + f'for the text itself, write "$".."${name}"',
            )
        value = as_lua(params[name]).encode()
        return value if isinstance(params[name], str) else b"(" + value + b")"

    if b"$$" not in source.text:
        return source
    return source._replace(text=STRING_OR_COMMENT.sub(filled, source.text))


def placeholder_names(files: Iterable[Path]) -> set[str]:
    """The names of the placeholders in these files."""
    return {
        placeholder[1].decode()
        for path in files
        for found in STRING_OR_COMMENT.finditer(read_source(path).text)
        if (placeholder := re.fullmatch(_PLACEHOLDER, found[0]))
    }
