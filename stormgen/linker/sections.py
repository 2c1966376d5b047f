"""LifeBoatAPI's `---@section [MODE] NAME [COUNT] [LABEL]` and `---@endsection [LABEL]`."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from stormgen.base.errors import StormgenError
from stormgen.base.source import Source
from stormgen.linker.text import STRING_OR_COMMENT

_SIMULATOR_ONLY = b"__LB_SIMULATOR_ONLY__"
_MARKER = re.compile(rb"---*[ \t]*@(end)?section\b(.*)")


class _Marker(NamedTuple):
    is_end: bool
    words: list[bytes]
    start: int
    end: int
    line: int


@dataclass
class Section:
    """The text from `start` up to `end`, markers included. `end` is 0 if nothing ends it."""

    start: int
    end: int = 0
    line: int = 0  # of its first marker
    last_line: int = 0  # of its second
    name: bytes = b""
    is_pattern: bool = False  # the name is a Lua pattern
    count: int = 1  # how many mentions of the name keep it
    label: bytes = b""

    @classmethod
    def opened_by(cls, marker: _Marker) -> "Section":
        mode = marker.words[0] if marker.words[:1] in ([b"EXACT"], [b"PATTERN"]) else None
        name, *rest = marker.words[1 if mode else 0 :] or [b""]
        section = cls(marker.start, line=marker.line, name=name, is_pattern=mode == b"PATTERN")
        if rest and rest[0].isdigit():
            section.count = int(rest.pop(0)[:9])
        section.label = rest[0] if rest else b""
        return section

    def close(self, marker: _Marker) -> None:
        self.end, self.last_line = marker.end, marker.line

    def holds(self, line: int) -> bool:
        """Whether the code on this line is inside it. A marker comes after the code of its line."""
        return self.line < line <= self.last_line


def find_sections(source: Source) -> list[Section]:
    """Every section, in the order of their starts. One never ends in another file."""
    by_file: defaultdict[str, list[_Marker]] = defaultdict(list)
    line, counted = 1, 0
    for found in STRING_OR_COMMENT.finditer(source.text):
        if marker := _MARKER.match(found[0]):
            line += source.text.count(b"\n", counted, found.start())
            counted = found.start()
            markers = by_file[source.place(line).file]
            markers.append(_Marker(bool(marker[1]), marker[2].split(), *found.span(), line))
    sections = (section for markers in by_file.values() for section in _paired(markers))
    return sorted(sections, key=lambda section: section.start)


def _paired(markers: list[_Marker]) -> Iterator[Section]:
    """The sections of one file. Any arrangement of markers is accepted.

    A section ends at the end that bears its label, or else at the one that balances it. If that
    leaves a simulator-only section open, it ends at the first end, as it does in LifeBoatAPI.
    """
    opened: list[Section] = []
    open_labels: Counter[bytes] = Counter()
    awaiting_an_end: list[Section] = []
    for marker in markers:
        if not marker.is_end:
            section = Section.opened_by(marker)
            opened.append(section)
            open_labels[section.label] += 1
            if section.name == _SIMULATOR_ONLY:
                awaiting_an_end.append(section)
            yield section
            continue
        while awaiting_an_end:
            awaiting_an_end.pop().close(marker)
        label = b"".join(marker.words[:1])
        if not (label and open_labels[label]):
            if not opened or opened[-1].label:
                continue
            label = b""
        while (section := opened.pop()).label != label:
            open_labels[section.label] -= 1
        open_labels[label] -= 1
        section.close(marker)


def without(source: Source, sections: Iterable[Section]) -> Source:
    """The source with these sections, given in order, emptied. Lines keep their numbers."""
    text = source.text
    kept: list[bytes] = []
    position = 0
    for section in sections:
        if section.start >= position:
            kept += text[position : section.start], b"\n" * (section.last_line - section.line)
            position = section.end
    return source._replace(text=b"".join(kept) + text[position:])


def remove_simulator_sections(source: Source) -> Source:
    """One file, without the code that is for LifeBoatAPI's simulator."""
    if _SIMULATOR_ONLY not in source.text:
        return source
    sections = [each for each in find_sections(source) if each.name == _SIMULATOR_ONLY]
    for section in sections:
        if not section.end:
            raise StormgenError(
                "this simulator-only section never ends",
                source.place(section.line),
                "put ---@endsection after the simulator's code",
            )
    return without(source, sections)
