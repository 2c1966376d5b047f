"""The Lua blocks of a saved microcontroller or vehicle: finding, choosing and replacing them."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from stormgen.base.errors import Place, StormgenError
from stormgen.base.files import read_bytes, shown
from stormgen.saves.format import LUA, PROPERTY_LABELS
from stormgen.saves.markup import Tag, attribute_spans, attributes, quote, unquote, walk

SAVE_LIMIT = 250_000_000  # bytes; a large vehicle has 4 million

_CONTROLLERS = (b"microprocessor", b"microprocessor_definition")
_LIST_LIMIT = 60  # blocks shown in an error


class LuaBlock(NamedTuple):
    """One Lua block in a saved file."""

    number: int  # its place among the file's Lua blocks, from 1
    controller: str  # the name of its microcontroller
    id: str  # the game's id for it, unique within that microcontroller
    script: bytes
    spans: list[tuple[int, int]]  # each copy's quoted value; an empty span where it has none yet
    properties: dict[str, str]  # its microcontroller's, by label; with the value of a text

    @property
    def name(self) -> str:
        """What selects this block, and the same block in other copies of its microcontroller."""
        return f"{self.controller}#{self.id}"


class SavedFile(NamedTuple):
    """A microcontroller or vehicle that was read to its end and found whole."""

    path: Path
    content: bytes
    blocks: list[LuaBlock]

    def choose(self, selector: str | None, *, several: bool = False) -> list[LuaBlock]:
        """The blocks named by a list number, a microcontroller's name or NAME#ID; None names all.

        Raises, listing the candidates, if there is none, or more than one without `several`.
        """
        place = Place(shown(self.path))
        if not self.blocks:
            raise StormgenError(
                "this file has no Lua block", place, "add one in the game and save the file again"
            )
        found = self.blocks
        if selector is not None:
            wanted = selector.strip().casefold()
            found = [block for block in found if str(block.number) == wanted] or [
                block
                for block in found
                if wanted in (block.name.strip().casefold(), block.controller.strip().casefold())
            ]
        if len(found) == 1 or (found and several):
            return found
        if selector is None:
            problem = f"this file has {len(found)} Lua blocks"
        else:
            problem = f"'{selector}' names {len(found) or 'none'} of this file's Lua blocks"
        candidates = found or self.blocks
        rows = listing(candidates[:_LIST_LIMIT])
        if len(candidates) > _LIST_LIMIT:
            rows += "\n  ... `stormgen extract` lists them all"
        raise StormgenError(
            f"{problem}:\n{rows}", place, "name one with --block NUMBER or --block NAME#ID"
        )

    def with_script(self, blocks: Iterable[LuaBlock], script: bytes) -> bytes:
        """The file's content with every copy of these blocks' scripts replaced."""
        value = quote(script)
        whole = memoryview(self.content)
        pieces: list[bytes | memoryview] = []
        done = 0
        for start, end in sorted(span for block in blocks for span in block.spans):
            pieces += whole[done:start], b" script=" if start == end else b"", value
            done = end
        return b"".join((*pieces, whole[done:]))


def read_saved(file: str | os.PathLike[str]) -> SavedFile:
    """Read a saved microcontroller or vehicle. A damaged or unfamiliar file is an error."""
    path = Path(file)
    content = read_bytes(path, SAVE_LIMIT)
    return SavedFile(path, content, find_blocks(content, shown(path)))


def find_blocks(content: bytes, file: str) -> list[LuaBlock]:
    """Every Lua block, in the file's order."""
    blocks: list[LuaBlock] = []
    controller = kind = ""
    holder = None
    labels: dict[str, str] = {}
    by_id: dict[tuple[int, str], LuaBlock] = {}  # keyed also by where the block's group starts
    states: list[tuple[tuple[int, str], tuple[int, int]]] = []

    for tag, around in walk(content, file, (b"microprocessor", b"vehicle")):
        name = tag["name"]
        if name in _CONTROLLERS:
            controller, labels = attributes(tag).get("name", ""), {}
        elif len(around) < 3:
            continue
        elif name == b"object" and around[-2]["name"] == b"components":
            if holder is not around[-1]:  # read once, however many objects it holds
                holder, kind = around[-1], attributes(around[-1]).get("type", "")
            if kind in PROPERTY_LABELS:
                settings = attributes(tag)
                labels[settings.get(*PROPERTY_LABELS[kind])] = settings.get("v", "")
            elif kind == LUA:
                key = around[-3].end(), attributes(tag).get("id", "")
                if key in by_id:
                    raise StormgenError(
                        f"two Lua blocks of '{controller}' have the id {key[1]}",
                        Place(file, content.count(b"\n", 0, tag.start("name")) + 1),
                        "save the file again from the game",
                    )
                start, end = span = _script_span(tag)
                script = unquote(content[start:end])
                by_id[key] = LuaBlock(len(blocks) + 1, controller, key[1], script, [span], labels)
                blocks.append(by_id[key])
        elif around[-1]["name"] == b"component_states":
            states.append(((around[-2].end(), attributes(tag).get("id", "")), _script_span(tag)))

    for key, span in states:
        if key in by_id:
            by_id[key].spans.append(span)
    return blocks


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
