"""TOML that users type: reading it, and finding a key's line for an error."""

import json
import re
import tomllib
from bisect import bisect_left
from contextlib import suppress
from functools import cached_property
from itertools import chain, pairwise, starmap
from pathlib import Path
from typing import Any

from stormgen.base.errors import Place, StormgenError
from stormgen.base.files import read_bytes, shown

TOML_LIMIT = 200_000  # bytes

_DEPTH_LIMIT = 30  # tables and lists inside one another
_KEY_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_LONG_KEY = re.compile(rf"(?:\.{_KEY_PART}){{{_DEPTH_LIMIT}}}")
_LONGEST_VALUE = 100  # lines; inside a longer one, an error's line is only near
_ENTRY = re.compile(r"\s*(\[|[^#\s].*=)")  # a line that may start a table or set a key

# What a line that TOML refuses most likely meant, by the first pattern that it matches.
_SYNTAX_HINTS = (
    (r'"[^"]*\\', "write paths with / instead of \\"),
    (r"[\u2018\u2019\u201c\u201d]", 'use straight quotes: "'),
    (r"^[^#]*[\u3000\uff01-\uff5e\xa0]", "use plain ASCII spaces and signs, not wide ones"),
    (r"^\s*```", "delete this line: it is the edge of a Markdown code block"),
    (r"^\s*(--|//|;)", "start a comment with #"),
    (r"=\s*(True|False|TRUE|FALSE)\b", "write true and false in lower case"),
    (r"=\s*-?(\.\d|\d+\.(?!\d)|\d+,\d|[\d.]+\s*%)", "write numbers like 2500 or 0.5"),
    (r"=\s*(?!true|false)[^\W\d]", 'put text in quotes: key = "text"'),
    (r"\{[^}]*$|,\s*\}", "keep { } on one line, with no comma before the }"),
)


class _TooDeepError(ValueError):
    """Its argument is the line, or 0."""


def parse(text: str) -> dict[str, Any]:
    """Raises ValueError on wrong TOML, and on nesting that would exhaust memory or the stack."""
    if key := _LONG_KEY.search(text):  # the parser's memory grows as the square of a key's length
        raise _TooDeepError(text.count("\n", 0, key.start()) + 1)
    try:
        data = tomllib.loads(text)
    except RecursionError:
        raise _TooDeepError(0) from None
    level: list[Any] = [data]
    for _ in range(_DEPTH_LIMIT):
        parts = (each.values() if isinstance(each, dict) else each for each in level)
        level = [part for part in chain(*parts) if isinstance(part, dict | list)]
    if level:
        raise _TooDeepError(0)
    return data


class TomlFile:
    """A parsed file, in `data`, that can say on which line a key stands."""

    def __init__(self, path: Path) -> None:
        self.path = path
        content = read_bytes(path, TOML_LIMIT)
        # Replacing keeps comments harmless, whatever code page they were saved in.
        text = content.decode(json.detect_encoding(content), "replace")
        if "\0" in text:
            raise StormgenError("this is not a text file", Place(shown(path)), "save it as UTF-8")
        self._lines = re.split(r"\r\n|\r|\n", text)
        try:
            self.data = parse("\n".join(self._lines))
        except _TooDeepError as error:
            raise StormgenError(
                f"keys, tables or lists are nested over {_DEPTH_LIMIT} deep",
                Place(shown(path), error.args[0]),
                "no setting is that deep: check that this is the file you meant",
            ) from None
        except ValueError as error:
            raise self._syntax_error(str(error)) from None

    def __repr__(self) -> str:
        return f"TomlFile({self.path!r}, {self._lines!r})"

    def depth(self, *keys: str | int) -> int:
        """How many of the keys lead somewhere."""
        return _depth(self.data, keys)

    def place(self, *keys: str | int) -> Place:
        """Where the key is set, or else the innermost table on the way to it."""
        keys = keys[: self.depth(*keys)]
        if not keys:
            return Place(shown(self.path))
        # An index counts tables over the whole file. Any other key is found in its own section.
        sections = () if any(isinstance(key, int) for key in keys) else self._sections
        holding = (lines for lines, data in sections if _depth(data, keys) == len(keys))
        lines = next(holding, range(len(self._lines)))
        starts = [index for index in lines if _ENTRY.match(self._lines[index])]

        def reaches(entry: int) -> bool:
            """Whether the key is set by the end of this entry. The parser itself is the judge."""
            for end in starts[entry + 1 : entry + _LONGEST_VALUE]:
                with suppress(tomllib.TOMLDecodeError):  # the line is inside a longer value
                    return _depth(self._parsed(range(lines.start, end)), keys) == len(keys)
            return True

        entry = bisect_left(range(len(starts)), True, key=reaches)
        return Place(shown(self.path), starts[entry] + 1)

    @cached_property
    def _sections(self) -> list[tuple[range, dict[str, Any]]]:
        """The lines from each [header] to the next, with what they set; none if that is unclear."""
        headers = (index for index, line in enumerate(self._lines) if line.startswith("["))
        ranges = starmap(range, pairwise([0, *headers, len(self._lines)]))
        try:
            return [(lines, self._parsed(lines)) for lines in ranges]
        except tomllib.TOMLDecodeError:  # such a line is inside a longer value
            return []

    def _parsed(self, lines: range) -> dict[str, Any]:
        return tomllib.loads("\n".join(self._lines[lines.start : lines.stop]))

    def _syntax_error(self, message: str) -> StormgenError:
        cause, _, position = message.partition(" (at ")
        line, column = map(int, re.findall(r"\d+", position) or (len(self._lines), 0))
        text = self._lines[line - 1]
        if re.match("Cannot (overwrite|declare|mutate|redefine)|Duplicate", cause):
            hint = "each key and table may be set only once: merge the two"
        else:
            hints = (hint for pattern, hint in _SYNTAX_HINTS if re.search(pattern, text))
            hint = next(hints, "write [table] or key = value, and close every quote and bracket")
        excerpt = text if len(text) <= 200 and text.expandtabs().isprintable() else ""
        return StormgenError(
            f"this is not valid TOML: {cause}", Place(shown(self.path), line, column, excerpt), hint
        )


def _depth(data: Any, keys: tuple[str | int, ...]) -> int:
    for depth, key in enumerate(keys):
        try:
            data = data[key]
        except (LookupError, TypeError):
            return depth
    return len(keys)


def spelt(value: Any) -> str:
    """A value as it is typed in stormgen.toml."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list):
        return f"[{', '.join(map(spelt, value))}]"
    return f'"{value}"' if isinstance(value, str) else str(value).removesuffix(".0")
