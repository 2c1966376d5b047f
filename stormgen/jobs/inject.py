"""Replacing a script in a saved microcontroller or vehicle, and nothing else in it."""

from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from stormgen.base.errors import Place, StormgenError
from stormgen.base.files import shown, write_atomically
from stormgen.base.game import SCRIPT_LIMIT
from stormgen.base.wiring import Wiring
from stormgen.circuit import record
from stormgen.circuit.assemble import assemble
from stormgen.saves.backup import back_up
from stormgen.saves.scripts import LuaBlock, read_saved


class Injected(NamedTuple):
    """What an injection did."""

    path: Path
    blocks: list[LuaBlock]  # as they were before
    size: int  # characters in the new script
    changed: bool  # False if the file already held the script
    backup: Path | None
    digest: bytes  # of the file as stormgen last wrote it; empty if it has not


def inject(
    text: str,
    path: Path,
    selector: str | None = None,
    *,
    several: bool = False,
    earlier: Injected | None = None,
) -> Injected:
    """Put `text` into the Lua block that `selector` names, after making a backup.

    With `several`, into every block that it names. A watcher passes its last result as `earlier`:
    a file that only it has changed since then is not backed up again, and a number that has come
    to mean another block is refused.
    """
    if len(text) > SCRIPT_LIMIT or not text.isascii():
        raise StormgenError(
            f"the game takes only ASCII scripts of at most {SCRIPT_LIMIT} characters",
            hint="inject the result of a build",
        )
    saved = read_saved(path)
    blocks = saved.choose(selector, several=several)
    if earlier and {block.name for block in blocks} != {block.name for block in earlier.blocks}:
        raise StormgenError(
            f"the chosen block was '{earlier.blocks[0].name}' and is now '{blocks[0].name}'",
            Place(shown(path)),
            "start again, and choose the block with --block NAME#ID",
        )

    content = saved.with_script(blocks, text.encode())
    digest = earlier.digest if earlier else b""
    if content == saved.content:
        return Injected(path, blocks, len(text), False, None, digest)
    is_ours = bool(digest) and sha256(saved.content).digest() == digest
    backup = None if is_ours else back_up(path, saved.content)
    write_atomically(path, content)
    return Injected(path, blocks, len(text), True, backup, sha256(content).digest())


def cautions(injected: Injected, text: str, wiring: Wiring) -> list[str]:
    """What a script needs that the microcontrollers which now hold it do not seem to have."""
    found = [block.properties for block in injected.blocks]
    messages = [
        f"add a property block labelled '{needed.label}' in the game"
        for needed in wiring.properties
        if any(needed.label not in labels for labels in found)
    ]
    records = [labels[record.LABEL] for labels in found if record.LABEL in labels]
    if records and (wiring.inputs or wiring.outputs):
        with suppress(StormgenError):  # a script that cannot be exported is wired by its author
            wanted = assemble(text, wiring).circuit.element("", "")
            if not all(record.has_wiring(each, wanted) for each in records):
                messages.append(
                    "this microcontroller was exported with other wiring than the script needs: "
                    "export it again"
                )
    return messages
