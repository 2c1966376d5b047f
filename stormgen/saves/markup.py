"""The game's dialect of XML, as bytes.

Standard parsers won't do: they turn the raw newlines of a script into spaces, and refuse attribute
names such as `01`. Here nothing is decoded or normalised until it is asked for.
"""

import re
from collections.abc import Generator, Iterable, Iterator, Mapping
from typing import NamedTuple

from stormgen.base.errors import Place, StormgenError

Tag = re.Match[bytes]  # an opening tag, with the groups `name` and `attributes`

_MAX_DEPTH = 100  # the game's files nest about 15 deep

# Every quantifier is possessive, so that no input makes a match backtrack.
_NAME = rb"[\w.:-]++"
_VALUE = rb"""(?:"[^"]*+"|'[^']*+')"""
_FILLER = rb"\s*+(?:(?:<!--(?>.*?-->)|<\?(?>.*?\?>))\s*+)*+"
_TAG = re.compile(
    rb"%b<(?:/(?P<closes>%b)\s*+|(?P<name>%b)(?P<attributes>(?:\s*+%b\s*+=\s*+%b)*+)\s*+(?P<empty>/)?)>"
    % (_FILLER, _NAME, _NAME, _NAME, _VALUE),
    re.DOTALL,
)
_SKIP = re.compile(_FILLER, re.DOTALL)
_ATTRIBUTE = re.compile(rb"(%b)\s*=\s*(%b)" % (_NAME, _VALUE))
_ENTITY = re.compile(rb"&(?:(amp|lt|gt|apos|quot)|#(\d{1,5})|#x([\da-fA-F]{1,4}));")
_CHARACTERS = {b"amp": b"&", b"lt": b"<", b"gt": b">", b"apos": b"'", b"quot": b'"'}
_BOM = b"\xef\xbb\xbf"


def walk(content: bytes, file: str, roots: tuple[bytes, ...]) -> Iterator[tuple[Tag, list[Tag]]]:
    """Each element's opening tag, with those of the elements around it (a list that is reused).

    Raises, as late as at the very end, unless `content` is one whole element named in `roots`.
    """
    start = len(_BOM) if content.startswith(_BOM) else 0
    tag = _TAG.match(content, start)
    if not tag or tag["name"] not in roots:
        kinds = " or ".join(f"<{root.decode()}>" for root in roots)
        raise StormgenError(
            f"this is not a saved file of the game: it does not start with {kinds}",
            Place(file),
            "choose an .xml file from the game's data/microprocessors or data/vehicles",
        )
    end = yield from _walk_element(tag, file)
    if end < len(content):
        raise _damaged(content, end, file, "something follows its last tag")


def _walk_element(first: Tag, file: str) -> Generator[tuple[Tag, list[Tag]], None, int]:
    """As `walk`, for the element that this tag opens. Returns where the next thing starts."""
    content = first.string
    tag: Tag | None = first
    around: list[Tag] = []
    match = _TAG.match
    while tag:
        position = tag.end()
        if closes := tag["closes"]:
            if closes != (opened := around.pop()["name"]):
                problem = f"</{closes[:40].decode()}> closes <{opened[:40].decode()}>"
                raise _damaged(content, position, file, problem)
        else:
            yield tag, around
            if not tag["empty"]:
                around.append(tag)
                if len(around) > _MAX_DEPTH:
                    raise _damaged(content, position, file, "its elements nest too deeply")
        if not around:
            break
        tag = match(content, position)

    filler = _SKIP.match(content, position)
    position = filler.end() if filler else position
    if around:
        is_whole = content.find(b"</%b>" % around[0]["name"], position) >= 0
        problem = "a tag cannot be read" if is_whole else "it is cut short"
        raise _damaged(content, position, file, problem)
    return position


def _damaged(content: bytes, position: int, file: str, problem: str) -> StormgenError:
    return StormgenError(
        f"this file is damaged at byte {position:,}: {problem}",
        Place(file, content.count(b"\n", 0, position) + 1),
        "save it again from the game, or take a copy from the game's data/backups",
    )


def attribute_spans(tag: Tag) -> dict[bytes, tuple[int, int]]:
    """Where each attribute's value lies in the file, quotes included. The first of a name wins."""
    spans: dict[bytes, tuple[int, int]] = {}
    for found in _ATTRIBUTE.finditer(tag.string, *tag.span("attributes")):
        spans.setdefault(found[1], found.span(2))
    return spans


def attributes(tag: Tag) -> dict[str, str]:
    """A tag's attributes as text."""
    return {
        name.decode(): unquote(tag.string[start:end]).decode(errors="replace")
        for name, (start, end) in attribute_spans(tag).items()
    }


def unquote(quoted: bytes) -> bytes:
    """The value that a quoted attribute stands for. CRLF comes from git or an editor."""

    def character(entity: re.Match[bytes]) -> bytes:
        name, decimal, hexadecimal = entity.groups()
        if name:
            return _CHARACTERS[name]
        return chr(int(decimal) if decimal else int(hexadecimal, 16)).encode(errors="replace")

    return _ENTITY.sub(character, quoted[1:-1].replace(b"\r\n", b"\n"))


def quote(value: bytes) -> bytes:
    """A value as the game writes it: newlines raw, and single quotes around any double ones."""
    escaped = value.replace(b"&", b"&amp;").replace(b"<", b"&lt;").replace(b">", b"&gt;")
    if b'"' in escaped:
        return b"'%b'" % escaped.replace(b"'", b"&apos;")
    return b'"%b"' % escaped


class Element(NamedTuple):
    """An element and all that it holds. For microcontrollers; a vehicle is only walked."""

    name: str
    attributes: Mapping[str, str]
    children: list["Element"]

    def find(self, *path: str) -> list["Element"]:
        """The elements reached by following these names down."""
        found = [self]
        for name in path:
            found = [child for parent in found for child in parent.children if child.name == name]
        return found


def parse(content: bytes, file: str) -> Element:
    """A saved microcontroller as a tree."""
    return _tree(walk(content, file, (b"microprocessor",)))


def element_at(tag: Tag) -> Element:
    """The element that a tag opens, in a file that has been walked to its end."""
    return _tree(_walk_element(tag, ""))


def _tree(tags: Iterable[tuple[Tag, list[Tag]]]) -> Element:
    path: list[Element] = []
    for tag, around in tags:
        element = Element(tag["name"].decode(), attributes(tag), [])
        del path[len(around) :]
        if path:
            path[-1].children.append(element)
        path.append(element)
    return path[0]


def dump(root: Element) -> bytes:
    """A file laid out as the game saves a microcontroller."""

    def lines(element: Element, indent: bytes) -> Iterator[bytes]:
        name = element.name.encode()
        values = b"".join(
            b" %b=%b" % (key.encode(), quote(value.encode()))
            for key, value in element.attributes.items()
        )
        yield b"%b<%b%b%b>" % (indent, name, values, b"" if element.children else b"/")
        for child in element.children:
            yield from lines(child, indent + b"\t")
        if element.children:
            yield b"%b</%b>" % (indent, name)

    return b"\n".join((b'<?xml version="1.0" encoding="UTF-8"?>', *lines(root, b""), b"\n"))
