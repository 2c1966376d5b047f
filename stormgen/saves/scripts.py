"""The Lua blocks of a saved microcontroller or vehicle: finding, choosing and replacing them."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from stormgen.base.errors import Place, StormgenError
from stormgen.base.files import read_bytes, shown
from stormgen.saves.format import LUA, PROPERTY_LABELS, PropertyValue, read_property
from stormgen.saves.markup import Tag, attribute_spans, attributes, element_at, quote, unquote, walk

SAVE_LIMIT = 250_000_000  # bytes; a large vehicle has 4 million

_MOST_ELEMENTS = 250_000  # in one microcontroller; one of 300 blocks has 3,000
_CONTROLLERS = (b"microprocessor", b"microprocessor_definition")
_LIST_LIMIT = 60  # blocks shown in an error


@dataclass(eq=False)
class Microcontroller:
    """A microcontroller in a saved file."""

    name: str
    tag: Tag  # that opens it
    end: int = 0  # of its last opening tag
    position: str = "0,0,0"  # on its vehicle, in blocks
    property_tags: list[tuple[str, Tag]] = field(default_factory=list)  # each with its block type

    @cached_property
    def properties(self) -> dict[str, PropertyValue]:
        """The saved value of each property block, by label."""
        return dict(read_property(kind, element_at(tag)) for kind, tag in self.property_tags)

    @property
    def content(self) -> bytes:
        """The same for copies of one microcontroller that have the same properties."""
        return self.tag.string[self.tag.start("name") : self.end]


class LuaBlock(NamedTuple):
    """One Lua block in a saved file."""

    number: int  # its place among the file's Lua blocks, from 1
    controller: Microcontroller
    id: str  # the game's id for it, unique within that microcontroller
    script: bytes
    spans: list[tuple[int, int]]  # each copy's quoted value; an empty span where it has none yet

    @property
    def name(self) -> str:
        """What selects this block, and the same block in other copies of its microcontroller."""
        return f"{self.controller.name}#{self.id}"

    @property
    def placed_name(self) -> str:
        """What selects it in this copy alone, for as long as that is not moved."""
        return f"{self.name}@{self.controller.position}"


class SavedFile(NamedTuple):
    """A microcontroller or vehicle that was read to its end and found whole."""

    path: Path
    content: bytes
    controllers: list[Microcontroller]
    blocks: list[LuaBlock]

    def named(self, selector: str) -> list[LuaBlock]:
        """The blocks named by a list number, a microcontroller's NAME, NAME#ID or NAME#ID@X,Y,Z."""
        wanted = selector.strip().casefold()

        def names(block: LuaBlock) -> set[str]:
            spellings = block.controller.name, block.name, block.placed_name
            return {name.strip().casefold() for name in spellings}

        numbered = [block for block in self.blocks if str(block.number) == wanted]
        return numbered or [block for block in self.blocks if wanted in names(block)]

    def choose(self, selector: str | None, *, several: bool = False) -> list[LuaBlock]:
        """The blocks that are `named`; None names all.

        Raises, listing the candidates, if there is none, or more than one without `several`.
        """
        if not self.blocks:
            hint = "add one in the game and save the file again"
            raise StormgenError("this file has no Lua block", Place(shown(self.path)), hint)
        found = self.blocks if selector is None else self.named(selector)
        if len(found) == 1 or (found and several):
            return found
        if selector is None:
            problem = f"this file has {len(found)} Lua blocks"
        else:
            problem = f"'{selector}' names {len(found) or 'none'} of this file's Lua blocks"
        hint = "name one with --block NUMBER or --block NAME#ID"
        if len({block.name.casefold() for block in found}) == 1:
            hint = (
                f"name one by its number in this list, as in --block {found[0].number}; "
                f"to inject into every copy, give --block '{printable(found[0].name)}' --all"
            )
        raise self.error(problem, found or self.blocks, hint)

    def error(self, problem: str, blocks: Sequence[LuaBlock], hint: str) -> StormgenError:
        """An error that lists these blocks."""
        rows = listing(blocks[:_LIST_LIMIT])
        if len(blocks) > _LIST_LIMIT:
            rows += "\n  ... `stormgen extract` lists them all"
        return StormgenError(f"{problem}:\n{rows}", Place(shown(self.path)), hint)

    def with_scripts(self, scripts: Mapping[int, bytes]) -> bytes:
        """The file's content with new scripts, by block number, in every copy of those blocks."""
        values = {
            span: quote(script)
            for number, script in scripts.items()
            for span in self.blocks[number - 1].spans
        }
        whole = memoryview(self.content)
        pieces: list[bytes | memoryview] = []
        done = 0
        for (start, end), value in sorted(values.items()):
            pieces += whole[done:start], b" script=" if start == end else b"", value
            done = end
        return b"".join((*pieces, whole[done:]))


def read_saved(file: str | os.PathLike[str]) -> SavedFile:
    """Read a saved microcontroller or vehicle. A damaged or unfamiliar file is an error."""
    path = Path(file)
    return parse_saved(path, read_bytes(path, SAVE_LIMIT))


def parse_saved(path: Path, content: bytes) -> SavedFile:
    """As `read_saved`, for content that has been read already."""
    return SavedFile(path, content, *_scan(content, shown(path)))


def _scan(content: bytes, file: str) -> tuple[list[Microcontroller], list[LuaBlock]]:
    """Every microcontroller and every Lua block, in the file's order."""
    controllers: list[Microcontroller] = []
    blocks: list[LuaBlock] = []
    depth = elements = 0  # of the last microcontroller
    part = None  # the element that holds that microcontroller, and then its position
    holder, kind = None, ""
    by_id: dict[tuple[int, str], LuaBlock] = {}  # keyed also by where the block's group starts
    states: list[tuple[tuple[int, str], tuple[int, int]]] = []

    for tag, around in walk(content, file, (b"microprocessor", b"vehicle")):
        name = tag["name"]
        if name in _CONTROLLERS:
            controller = Microcontroller(attributes(tag).get("name", ""), tag, tag.end())
            controllers.append(controller)
            part, depth, elements = around[-1] if around else None, len(around), 0
        if not controllers:
            continue
        if len(around) <= depth or around[depth] is not controller.tag:
            if name == b"vp" and around[-1] is part:
                controller.position = ",".join(attributes(tag).get(axis, "0") for axis in "xyz")
            continue
        controller.end, elements = tag.end(), elements + 1
        if elements > _MOST_ELEMENTS:
            problem = f"'{printable(controller.name[:60])}' has over {_MOST_ELEMENTS:,} elements"
            raise StormgenError(problem, Place(file), "split it into several microcontrollers")
        if len(around) < 3:
            continue
        if name == b"object" and around[-2]["name"] == b"components":
            if holder is not around[-1]:  # read once, however many objects it holds
                holder, kind = around[-1], attributes(around[-1]).get("type", "")
            if kind in PROPERTY_LABELS:
                controller.property_tags.append((kind, tag))
            elif kind == LUA:
                key = around[-3].end(), attributes(tag).get("id", "")
                if key in by_id:
                    raise StormgenError(
                        f"two Lua blocks of '{controller.name}' have the id {key[1]}",
                        Place(file, content.count(b"\n", 0, tag.start("name")) + 1),
                        "save the file again from the game",
                    )
                start, end = span = _script_span(tag)
                script = unquote(content[start:end])
                by_id[key] = LuaBlock(len(blocks) + 1, controller, key[1], script, [span])
                blocks.append(by_id[key])
        elif around[-1]["name"] == b"component_states":
            states.append(((around[-2].end(), attributes(tag).get("id", "")), _script_span(tag)))

    for key, span in states:
        if key in by_id:
            by_id[key].spans.append(span)
    return controllers, blocks


def _script_span(tag: Tag) -> tuple[int, int]:
    """Where the script stands. The game leaves out an empty one, which would come last."""
    end = tag.end("attributes")
    return attribute_spans(tag).get(b"script", (end, end))


def printable(text: str) -> str:
    """Text from a saved file, made safe for one line of a terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


def listing(blocks: Sequence[LuaBlock]) -> str:
    """A table of blocks: number, name, size and how the script starts."""
    width = min(60, max(len(block.name) for block in blocks))
    rows = []
    for block in blocks:
        opening = " ".join(block.script[:200].decode(errors="replace").split())[:40]
        row = f"{block.number:>3}  {block.name:<{width}}  {len(block.script):>5} chars  {opening}"
        rows.append(printable(row).rstrip())
    return "\n".join(rows)
