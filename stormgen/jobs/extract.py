"""Writing the scripts of a saved microcontroller or vehicle to Lua files."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from stormgen.base.errors import Place, StormgenError
from stormgen.base.files import read_bytes, shown, write_together
from stormgen.saves.scripts import SAVE_LIMIT, LuaBlock


def file_name(block: LuaBlock) -> str:
    """A name that is safe on every system. The number keeps it unique, and never a device's."""
    words = re.findall(r"\w+", block.controller.name[:60])
    return "-".join((f"{block.number:02}", *words)) + ".lua"


def extract(blocks: Sequence[LuaBlock], output: Path, *, force: bool = False) -> list[Path]:
    """Write each script into the folder `output`, or a lone one to a file named *.lua.

    If that would replace a file with other content, nothing is written without `force`.
    """
    to_file = is_lua_file(output)
    scripts = {output if to_file else output / file_name(block): block.script for block in blocks}
    for path, script in scripts.items():
        if not force and os.path.exists(path) and read_bytes(path, SAVE_LIMIT) != script:
            raise StormgenError(
                "this file exists and holds something else",
                Place(shown(path)),
                "extract to another place, or replace it with --force",
            )
    write_together(scripts)
    return list(scripts)


def is_lua_file(output: Path) -> bool:
    """Whether an output names one file and not a folder."""
    return output.suffix.lower() == ".lua"
