"""Finding the named sections that a program does not use.

As in LifeBoatAPI, a section goes unless code outside it mentions its name. That matters for size,
since LifeBoatAPI's classes copy every method with `pairs` and its library alone is over the game's
limit. It also matters for behaviour, since a section may hold statements. But a section stays if
the script can reach what it defines without the name.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property, lru_cache

from stormgen.base.errors import StormgenError
from stormgen.base.game import API, CALLBACKS, GLOBALS, STANDARD
from stormgen.base.source import Source
from stormgen.linker.lookups import Lookups, name_of, trace_lookups
from stormgen.linker.sections import Section, find_sections, without
from stormgen.linker.text import STRING_OR_COMMENT
from stormgen.lua.lexer import LuaSyntaxError
from stormgen.lua.literals import literal
from stormgen.lua.nodes import Assign, Call, Function, Local
from stormgen.lua.parser import parse
from stormgen.lua.walk import subexpressions
from stormgen.sandbox import Sandbox, check_syntax

_WORD = re.compile(rb"\w+")
# A word that is called, indexed or calculated with, so that nil there is an error. Group 1 is not.
_NEVER_NIL = re.compile(
    rb"""(\bfunction\s[\w\s.:]*+) | \b\w++(?=\s*[-+*/%^.:({\["]) | (?<=[-+*/%^\#])\s*+\w++""",
    re.VERBOSE,
)
_KNOWN_TO_THE_GAME = frozenset(name.encode() for name in (*CALLBACKS, *GLOBALS))
_DEFINED_BY_THE_GAME = frozenset(_WORD.findall(" ".join((*API, *STANDARD)).encode()))


def remove_unused_sections(source: Source) -> Source:
    """A whole program without its unused sections."""
    return without(source, unused_sections(source))


def unused_sections(source: Source) -> list[Section]:
    """The outermost sections that can go, in order."""
    sections = find_sections(source) if b"@section" in source.text else []
    sections = [each for each in sections if each.end and each.name]
    if not sections:
        return []
    usage = _Usage(source, sections)
    usage.keep_what_is_mentioned()
    while needed := usage.needed_by_other_names() or usage.reached_by_key():
        usage.keep(needed)
    return _removable(source, [], [part.section for part in usage.unused()])


class _Part:
    """The code of a section without that of the sections inside it, or the code outside all."""

    def __init__(self, section: Section, parent: "_Part | None", text: bytes) -> None:
        self.section = section
        self.parent = parent
        self.children: list[_Part] = []
        self.code = bytearray()  # without comments, and with every string empty
        self.quoted: set[bytes] = set()  # the words in its strings
        self.mentions: Counter[_Part] = Counter()  # how often it names each other section
        self._text = text

    def add(self, text: bytes) -> None:
        """Take in a stretch of its text."""

        def blanked(found: re.Match[bytes]) -> bytes:
            if found[0].startswith(b"--"):
                return b" "
            self.quoted.update(_WORD.findall(found[0]))
            return b'""'

        self.code += STRING_OR_COMMENT.sub(blanked, text) + b"\n"

    @cached_property
    def words(self) -> Counter[bytes]:
        return Counter(_WORD.findall(self.code))

    def words_that_may_be_nil(self) -> set[bytes]:
        """Those that it somewhere assigns, tests or passes on."""
        return set(_WORD.findall(_NEVER_NIL.sub(rb" \1", self.code)))

    @property
    def definitions(self) -> dict[bytes, bool]:
        """What the whole section defines, as `_definitions` gives it."""
        return _definitions(self._text[self.section.start : self.section.end])

    def is_inside(self, other: "_Part") -> bool:
        return other.section.start <= self.section.start < other.section.end


class _Usage:
    """Which parts of a program are kept. That starts as none, and grows."""

    def __init__(self, source: Source, sections: list[Section]) -> None:
        self._source = source
        self._outside, *self._parts = _parts_of(source, sections)
        self._kept: set[_Part] = set()
        self._support: Counter[_Part] = Counter()  # mentions by kept code
        self._words: set[bytes] = set()  # of kept code
        self._may_be_nil = set(_DEFINED_BY_THE_GAME)
        _count_mentions(self._outside, self._parts)

    def unused(self) -> list[_Part]:
        """The outermost parts that are not kept."""
        return [p for p in self._parts if p not in self._kept and p.parent in self._kept]

    def keep(self, parts: Iterable[_Part]) -> None:
        """Keep these, the sections round them, and whatever is then mentioned often enough."""
        pending = list(parts)
        while pending:
            part = pending.pop()
            if part in self._kept:
                continue
            self._kept.add(part)
            self._support.update(part.mentions)
            self._words.update(part.words)
            self._may_be_nil |= part.words_that_may_be_nil()
            pending += [part.parent] if part.parent else []
            pending += (
                other
                for other in (*part.mentions, *part.children)
                if other.parent in self._kept and self._support[other] >= other.section.count
            )

    def keep_what_is_mentioned(self) -> None:
        """LifeBoatAPI's rule. It also keeps sections that mention only one another.

        Here those go if they merely define their own names, which changes nothing but the size.
        """
        self.keep([self._outside])
        left = set(self._parts) - self._kept
        support = self._support.copy()
        for part in left:
            support.update(part.mentions)
        going = [part for part in left if support[part] < part.section.count]
        while going:
            part = going.pop()
            if part in left:
                left.remove(part)
                support.subtract(part.mentions)
                going += part.children
                going += (other for other in part.mentions if support[other] < other.section.count)
        for part in (part for part in self._parts if part in left):
            if part.parent in self._kept and [*part.definitions] != [part.section.name]:
                self.keep([part])

    def needed_by_other_names(self) -> list[_Part]:
        """Sections of mere definitions without which kept code would fail on a nil.

        One that also sets a variable which kept code tests or sets is a switch, and goes.
        """
        needed = self._words - self._may_be_nil
        return [
            part
            for part in self.unused()
            if not needed.isdisjoint(part.words)
            and not needed.isdisjoint(part.definitions)
            and all(
                is_function or name not in self._may_be_nil
                for name, is_function in part.definitions.items()
            )
        ]

    def reached_by_key(self) -> list[_Part]:
        """Sections with something that kept code can get at through a computed key or `pairs`."""
        if not self.unused():
            return []
        part_at: dict[int, _Part] = {}  # by line: the innermost section, unless that is kept
        for each in (part for part in self._parts if part not in self._kept):
            lines = range(each.section.line + 1, each.section.last_line + 1)
            part_at.update(dict.fromkeys(lines, each))
        looked_up, called, counted = self._lookups.outside(part_at)
        reached = []
        for value in called | looked_up | counted:
            if part := part_at.get(value.line):
                is_namesake = value.name == part.section.name
                if value.is_function:
                    # No kept code has the name of a namesake, so any call of it is through a key.
                    is_used = value in called and (is_namesake or value in looked_up)
                else:
                    is_used = is_namesake and value in looked_up
                if is_used or (is_namesake and value in counted):
                    reached.append(part)
        return reached

    @cached_property
    def _lookups(self) -> Lookups:
        names = {part.section.name for part in self._parts if part not in self._kept}
        try:
            return trace_lookups(parse(self._source.text), names)
        except LuaSyntaxError:  # the sandbox reports it, unless it is in a section that goes
            return Lookups({}, {}, {})


def _parts_of(source: Source, sections: list[Section]) -> list[_Part]:
    """The code outside every section, then each section in order."""
    text = source.text
    part = _Part(Section(start=-1, end=len(text)), None, text)
    parts, position = [part], 0
    for section in (*sections, Section(start=len(text))):
        while part.parent and part.section.end <= section.start:
            part.add(text[position : part.section.end])
            part, position = part.parent, part.section.end
        part.add(text[position : section.start])
        position = section.start
        if section.end:
            parts.append(_Part(section, part, text))
            part.children.append(parts[-1])
            part = parts[-1]
    return parts


def _count_mentions(outside: _Part, sections: list[_Part]) -> None:
    """Fill in each part's `mentions`.

    A section that defines its own name is also mentioned by a string, and by the game's use of it.
    """
    named: defaultdict[bytes, list[_Part]] = defaultdict(list)
    for part in sections:
        if not part.section.is_pattern:
            named[part.section.name].append(part)
    outside.quoted |= _KNOWN_TO_THE_GAME
    parts = [outside, *sections]
    for part in parts:
        for name in named.keys() & (part.words.keys() | part.quoted):
            for other in named[name]:
                if not part.is_inside(other):
                    is_quoted = name in part.quoted and name in other.definitions
                    part.mentions[other] += part.words[name] + is_quoted
    for other in (other for other in sections if other.section.is_pattern):
        for part, count in zip(parts, _matches(other.section.name, parts), strict=True):
            part.mentions[other] += 0 if part.is_inside(other) else count


def _matches(pattern: bytes, parts: list[_Part]) -> list[int]:
    """How often a Lua pattern matches in each part's code. A faulty pattern matches everywhere."""
    codes = ",".join(literal(bytes(part.code)) for part in parts)
    script = f"""
        counts = ""
        for _, code in ipairs {{ {codes} }} do
            local _, count = code:gsub({literal(pattern)}, "")
            counts = counts .. " " .. count
        end"""
    try:
        return [int(count) for count in Sandbox(script).variable("counts").split()]
    except StormgenError:
        return [1] * len(parts)


@lru_cache(maxsize=1024)
def _definitions(text: bytes) -> dict[bytes, bool]:
    """Each name that these statements, or these fields of a table, define; True for a function.

    There are none if the text does anything else, such as a call.
    """
    try:
        fields = parse(b"return {%s\n}" % text).body[0].exprs[0].args
        targets, values = fields[::2], fields[1::2]
    except LuaSyntaxError:
        try:
            body = parse(text).body
        except LuaSyntaxError:
            return {}
        if not all(isinstance(s, Assign | Local) and len(s.targets) == len(s.exprs) for s in body):
            return {}
        targets = [target for stmt in body for target in stmt.targets]
        values = [value for stmt in body for value in stmt.exprs]
    names = [name for name in map(name_of, targets) if name]
    if len(names) < len(targets) or any(isinstance(node, Call) for node in subexpressions(values)):
        return {}
    return {name: isinstance(value, Function) for name, value in zip(names, values, strict=True)}


def _removable(source: Source, going: list[Section], sections: list[Section]) -> list[Section]:
    """`going`, and those of the later `sections` without which the text is still Lua."""
    if not sections or _compiles(without(source, going + sections)):
        return going + sections
    if len(sections) == 1 or not _compiles(source):
        return going
    half = len(sections) // 2
    return _removable(source, _removable(source, going, sections[:half]), sections[half:])


def _compiles(source: Source) -> bool:
    try:
        check_syntax(source)
    except StormgenError:
        return False
    return True
