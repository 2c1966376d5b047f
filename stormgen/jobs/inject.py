"""Replacing scripts in a saved microcontroller or vehicle, and nothing else in it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from stormgen.base.errors import Place, StormgenError, nearest
from stormgen.base.files import shown
from stormgen.base.game import MAIN_CALLBACKS, SCRIPT_LIMIT
from stormgen.base.source import Source
from stormgen.base.wiring import Wiring
from stormgen.circuit import record
from stormgen.circuit.assemble import assemble
from stormgen.lua.lexer import tokenize
from stormgen.project.binding import Binding
from stormgen.saves.backup import rewrite
from stormgen.saves.markup import element_at
from stormgen.saves.scripts import LuaBlock, SavedFile, parse_saved, printable

_VIDEO = "1"  # a Lua block's second output, as a wire names it


class Placement(NamedTuple):
    """A built script, and the Lua blocks that are to hold it."""

    text: str
    selector: str | None = None  # None for a file's only block
    several: bool = False  # the selector may name several copies of one script
    wiring: Wiring = Wiring()
    unedited: bytes | None = None  # its source file; a block that holds this is left as it is
    binding: Binding | None = None  # where the selector is from, if that is stormgen.toml


class Replaced(NamedTuple):
    """A block as it was before, and what went into it."""

    block: LuaBlock
    placement: Placement


class Injected(NamedTuple):
    """What an injection did."""

    path: Path
    replaced: list[Replaced]  # also the blocks that held their script already
    changed: bool  # False if all of them did
    backup: Path | None
    digest: bytes  # of the file as stormgen last wrote it; empty if it has not

    def cautions(self) -> list[str]:
        """What the scripts need that their microcontrollers do not seem to have."""
        return [*dict.fromkeys(caution for each in self.replaced for caution in _cautions(each))]


def inject(
    placements: Sequence[Placement], path: Path, earlier: Injected | None = None
) -> Injected:
    """Put scripts into their blocks, in one write and after one backup; or, on any doubt, none.

    A watcher passes its last result as `earlier`: a file that only it has changed since then is not
    backed up again, and a number that has come to mean another block is refused.
    """
    for placement in placements:
        if len(placement.text) > SCRIPT_LIMIT or not placement.text.isascii():
            raise StormgenError(
                f"the game takes only ASCII scripts of at most {SCRIPT_LIMIT} characters",
                hint="inject the result of a build",
            )
    replaced: list[Replaced] = []

    def change(content: bytes) -> bytes:
        saved = parse_saved(path, content)
        replaced[:] = _choose(saved, placements)
        if earlier:
            _require_same_blocks(earlier, replaced)
        scripts = {block.number: placement.text.encode() for block, placement in replaced}
        return saved.with_scripts(scripts)

    written = rewrite(path, change, earlier.digest if earlier else b"")
    return Injected(path, replaced, *written)


def _choose(saved: SavedFile, placements: Sequence[Placement]) -> list[Replaced]:
    chosen: dict[int, Replaced] = {}
    for placement in placements:
        for block in _blocks_for(saved, placement):
            _, first = chosen.setdefault(block.number, Replaced(block, placement))
            if first.text != placement.text:
                hint = "take it out of `into` for one of them, in stormgen.toml"
                raise saved.error("two scripts are bound to one block", [block], hint)
    in_order = (chosen[number] for number in sorted(chosen))
    return [each for each in in_order if each.block.script != each.placement.unedited]


def _blocks_for(saved: SavedFile, placement: Placement) -> list[LuaBlock]:
    """The blocks that a placement names. Several must be copies of one script."""
    try:
        blocks = saved.choose(placement.selector, several=placement.several)
        others = {block.script for block in blocks} - {placement.text.encode()}
        if len(others) > 1:
            raise saved.error(
                f"'{placement.selector}' names {len(others)} different scripts, "
                "and not copies of one",
                blocks,
                "name one block, by its NAME#ID or by its number in this list",
            )
    except StormgenError as error:
        if not placement.binding:
            raise
        hint = f"name the right blocks in `into`, at {placement.binding.place}"
        raise StormgenError(error.message, error.place, hint) from None
    return blocks


def _require_same_blocks(earlier: Injected, now: Sequence[Replaced]) -> None:
    before = {(placement.selector, block.name) for block, placement in earlier.replaced}
    names = dict(before)
    for block, placement in now:
        if placement.selector in names and (placement.selector, block.name) not in before:
            raise StormgenError(
                f"the chosen block was '{names[placement.selector]}' and is now '{block.name}'",
                Place(shown(earlier.path)),
                "start again, and choose the block with --block NAME#ID",
            )


def require_callback(text: str, source: Source) -> None:
    """Raise StormgenError if a built script would do nothing, and so must not replace another."""
    names = {token.text for token in tokenize(text.encode()) if token.kind == "<name>"}
    if names.intersection(MAIN_CALLBACKS) or "_ENV" in names:  # which can define any name
        return
    place, hint = source.place(0), "give it a global function onTick or onDraw"
    for found in re.finditer(rb"\bfunction\s+(on\w+)", source.text, re.IGNORECASE):
        name = found[1].decode()
        if name not in MAIN_CALLBACKS and (meant := nearest(name, MAIN_CALLBACKS)):
            place = source.place(source.text.count(b"\n", 0, found.start()) + 1)
            hint = f"did you mean '{meant}' for '{name}'?"
    message = "this script would do nothing in the game, so it was not put into a saved file"
    raise StormgenError(message, place, hint)


def _has_video_wire(block: LuaBlock) -> bool:
    root = element_at(block.controller.tag)
    return any(
        (pin.attributes.get("component_id"), pin.attributes.get("node_index")) == (block.id, _VIDEO)
        for group in ("components", "components_bridge")
        for taker in root.find("group", group, "c", "object")
        for pin in taker.children
    )


def _cautions(replaced: Replaced) -> Iterator[str]:
    (block, placement), wiring = replaced, replaced.placement.wiring
    name, properties = printable(block.controller.name), block.controller.properties
    for needed in wiring.properties:
        if needed.label not in properties:
            yield f"add a property block labelled '{needed.label}' to '{name}' in the game"
    is_new_drawing = "onDraw" in placement.text and b"onDraw" not in block.script
    if is_new_drawing and not _has_video_wire(block):
        yield (
            f"the script draws, but the video output of '{printable(block.name)}' is wired to "
            "nothing: wire it in the game, or check that this is the right block"
        )
    if record.LABEL in properties and (wiring.inputs or wiring.outputs):
        from stormgen.jobs.unnamed import fully_wired

        with suppress(StormgenError):  # a script that cannot be exported is wired by its author
            wanted = assemble(placement.text, fully_wired(placement.text, wiring)).circuit
            if not record.has_wiring(str(properties[record.LABEL]), wanted.element("", "")):
                yield f"'{name}' was exported with other wiring than this script's: export it again"
