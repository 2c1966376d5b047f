"""LifeBoatAPI's `---@section NAME [COUNT] [LABEL]` ... `---@endsection [LABEL]` comments."""

import re
from collections import Counter
from collections.abc import Iterable

from stormgen.base.errors import StormgenError
from stormgen.base.source import Source
from stormgen.linker.text import STRING_OR_COMMENT, place_at

SIMULATOR_ONLY = b"__LB_SIMULATOR_ONLY__"


class Section:
    """The text from `start` up to `end`, markers included. `end` is 0 if nothing ends it."""

    __slots__ = ("end", "label", "name", "start")

    def __init__(self, start: int, words: list[bytes]) -> None:
        name, *rest = (words[1:] if words[:1] == [b"EXACT"] else words) or [b""]
        self.start = start
        self.end = 0
        self.name = name
        self.label = next((word for word in rest if not word.isdigit()), b"")


def find_sections(text: bytes) -> list[Section]:
    """Every section, in the order of their starts. Any arrangement of markers is accepted.

    A section ends at the end that bears its label, or else at the one that balances it. If that
    leaves a simulator-only section open, it ends at the first end, as it does in LifeBoatAPI.
    """
    sections: list[Section] = []
    opened: list[Section] = []
    open_labels: Counter[bytes] = Counter()
    awaiting_an_end: list[Section] = []
    for found in STRING_OR_COMMENT.finditer(text):
        marker = re.match(rb"---*[ \t]*@(end)?section\b(.*)", found[0])
        if marker and not marker[1]:
            section = Section(found.start(), marker[2].split())
            sections.append(section)
            opened.append(section)
            open_labels[section.label] += 1
            if section.name == SIMULATOR_ONLY:
                awaiting_an_end.append(section)
        elif marker:
            while awaiting_an_end:
                awaiting_an_end.pop().end = found.end()
            label = b"".join(marker[2].split()[:1])
            if not (label and open_labels[label]):
                if not opened or opened[-1].label:
                    continue
                label = b""
            while (section := opened.pop()).label != label:
                open_labels[section.label] -= 1
            open_labels[label] -= 1
            section.end = found.end()
    return sections


def without(source: Source, sections: Iterable[Section]) -> Source:
    """The source with these sections, given in order, emptied. Lines keep their numbers."""
    text = source.text
    kept: list[bytes] = []
    position = 0
    for section in sections:
        if section.start >= position:
            kept.append(text[position : section.start])
            kept.append(b"\n" * text.count(b"\n", section.start, section.end))
            position = section.end
    return source._replace(text=b"".join(kept) + text[position:])


def remove_simulator_sections(source: Source) -> Source:
    """One file, without the code that is for LifeBoatAPI's simulator."""
    if SIMULATOR_ONLY not in source.text:
        return source
    sections = [each for each in find_sections(source.text) if each.name == SIMULATOR_ONLY]
    for section in sections:
        if not section.end:
            raise StormgenError(
                "this simulator-only section never ends",
                place_at(source, section.start),
                "put ---@endsection after the simulator's code",
            )
    return without(source, sections)
