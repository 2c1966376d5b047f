"""Dropping the sections that define a name which the program never mentions.

LifeBoatAPI's classes copy their methods with `pairs`, so no exact analysis can find a method
unused, and its library alone is over the game's limit. A section is the author's word that it may
go. It is taken only for a section that does nothing but define its own name.
"""

import re
from collections import defaultdict

from stormgen.base.game import CALLBACKS, GLOBALS
from stormgen.base.source import Source
from stormgen.linker.sections import Section, find_sections, without
from stormgen.linker.text import STRING_OR_COMMENT
from stormgen.lua.lexer import LuaSyntaxError
from stormgen.lua.nodes import Assign, Call, Local
from stormgen.lua.parser import parse
from stormgen.lua.walk import subexpressions

_DEEPEST = 8  # sections inside one another; each level is parsed again
_HEAD = re.compile(rb"\s*(?:local\s+)?(?:function\s+)?(?:\w+\s*[.:]\s*)*(\w+)\s*[=(]")
_JOINED_STRING = re.compile(rb"""["'](\w+)["']\s*\.\.|\.\.\s*["'](\w+)["']""")


def remove_unused_sections(source: Source) -> Source:
    """The whole program without its unused definitions. The caller must verify the result."""
    text = STRING_OR_COMMENT.sub(
        lambda found: b" " * len(found[0]) if found[0].startswith(b"--") else found[0], source.text
    )
    pieces = tuple({before or after for before, after in _JOINED_STRING.findall(text)})
    candidates = [
        section
        for section in find_sections(source.text)
        if (head := _HEAD.match(text, section.start, section.end))
        and head[1] == section.name
        and section.name.decode() not in (*CALLBACKS, *GLOBALS)
        and not (section.name.startswith(pieces) or section.name.endswith(pieces))
    ]
    children = _nested(candidates)
    mentioned: set[bytes] = set()
    waiting: defaultdict[bytes, list[Section]] = defaultdict(list)  # not mentioned so far
    used: list[Section | None] = [None]  # None is the program outside every section
    while used:
        section = used.pop()
        position, end = (section.start, section.end) if section else (0, len(text))
        words = set()
        for child in children[section]:
            words.update(re.findall(rb"\w+", text[position : child.start]))
            position = child.end
            if child.name in mentioned or not _only_defines(source, child):
                used.append(child)
            else:
                waiting[child.name].append(child)
        words.update(re.findall(rb"\w+", text[position:end]))
        mentioned |= words
        for word in words:
            used += waiting.pop(word, ())
    unused = [section for group in waiting.values() for section in group]
    return without(source, sorted(unused, key=lambda section: section.start))


def _nested(sections: list[Section]) -> defaultdict[Section | None, list[Section]]:
    """The sections directly inside each."""
    children: defaultdict[Section | None, list[Section]] = defaultdict(list)
    around: list[Section] = []
    for section in sections:
        while around and around[-1].end <= section.start:
            around.pop()
        if len(around) < _DEEPEST:
            children[around[-1] if around else None].append(section)
            around.append(section)
    return children


def _only_defines(source: Source, section: Section) -> bool:
    """Whether the section is one assignment, or one field of a table, that calls nothing."""
    text = source.text[section.start : section.end]
    for chunk, parts in ((b"_ = {%s\n}" % text, 2), (text, None)):
        try:
            body = parse(chunk).body
        except LuaSyntaxError:
            continue
        return (
            len(body) == 1
            and isinstance(body[0], Assign | Local)
            and parts in (None, len(body[0].exprs[0].args))  # a key and its value
            and not any(isinstance(node, Call) for node in subexpressions(body[0].exprs))
        )
    return False
