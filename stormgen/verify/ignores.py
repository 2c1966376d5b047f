"""The comments with which an author accepts a finding: `-- stormgen: ignore[RULE]`."""

import re
from collections.abc import Iterable

from stormgen.base.errors import Place
from stormgen.base.source import Source
from stormgen.linker.text import STRING_OR_COMMENT

_IGNORE = rb"(?i)stormgen:[ \t]*ignore\b(?:[ \t]*\[([^\]\n]*)\])?"
_EVERY_RULE = "*"


class Ignores:
    """The rules that a program's comments silence, by file and line."""

    def __init__(self, source: Source) -> None:
        self._rules: dict[tuple[str, int], set[str]] = {}
        has_any = b"stormgen:" in source.text.lower()
        line, counted = 1, 0
        for piece in STRING_OR_COMMENT.finditer(source.text) if has_any else ():
            if piece[0].startswith(b"--") and (match := re.search(_IGNORE, piece[0])):
                line += source.text.count(b"\n", counted, piece.start())
                counted = piece.start()
                rules = (match[1] or b"").decode("latin-1").lower().replace(",", " ").split()
                self._rules.setdefault(source.place(line)[:2], set()).update(rules or _EVERY_RULE)

    def silencing(self, rule: str, places: Iterable[Place | None]) -> Place | None:
        """The first of these places on whose line the rule is silenced."""
        for place in places:
            if place and not self._rules.get(place[:2], set()).isdisjoint((_EVERY_RULE, rule)):
                return place
        return None
