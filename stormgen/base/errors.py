"""A fault that the user can fix: its message, its place and the next step."""

from collections.abc import Iterable
from typing import NamedTuple


class Place(NamedTuple):
    """Somewhere in a file that the user wrote. Lines and columns count from 1; 0 is unknown."""

    file: str
    line: int = 0
    column: int = 0
    text: str = ""  # the line itself, to show above a caret

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


class StormgenError(Exception):
    """A fault in a script, a project or a saved file. Commands print it and exit with 1."""

    def __init__(self, message: str, place: Place | None = None, hint: str = "") -> None:
        super().__init__(message, place, hint)
        self.message = message
        self.place = place
        self.hint = hint

    def __str__(self) -> str:
        place = self.place
        lines = [f"{place}: {self.message}" if place else self.message]
        if place and place.text:
            lines.append("    " + place.text.replace("\t", " "))
            if place.column:
                lines.append(" " * (3 + place.column) + "^")
        if self.hint:
            lines.append(f"  fix: {self.hint}")
        return "\n".join(lines)


def counted(count: int, noun: str) -> str:
    """As in "1 tick" and "2,000 ticks"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known name that `word` most likely misspells, whatever its letter case."""
    from difflib import get_close_matches

    by_folded = {name.casefold(): name for name in known}
    found = get_close_matches(word.casefold(), by_folded, n=1)
    return by_folded[found[0]] if found else None


def suggest(word: str, known: Iterable[str]) -> str:
    """A hint for an unknown name: the nearest known one, or else all of them."""
    names = sorted(known)
    match = nearest(word, names)
    return f"did you mean '{match}'?" if match else f"choose from: {', '.join(names) or '(none)'}"
