"""Lua's bytes as Python's text, and a program's lines as the user's."""

from stormgen.base.errors import Place
from stormgen.base.source import Source

_LONGEST_SHOWN = 200  # characters of a line


def as_source(script: Source | str | bytes) -> Source:
    """A script in any of the forms that the sandbox takes."""
    if isinstance(script, Source):
        return script
    return Source.of(to_bytes(script) if isinstance(script, str) else script)


def to_bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def to_text(data: bytes) -> str:
    return data.decode("utf-8", "backslashreplace")


def place_of(source: Source, line: int) -> Place:
    """The place in the user's file behind a line of the program, with the line's text."""
    lines = source.text.split(b"\n")
    text = to_text(lines[line - 1]).rstrip() if 1 <= line <= len(lines) else ""
    return source.place(line)._replace(text=text if len(text) <= _LONGEST_SHOWN else "")
