"""Numbered copies of a saved file, made before it is replaced and never removed."""

import glob
from pathlib import Path

from stormgen.base.files import read_bytes, write_atomically
from stormgen.saves.scripts import SAVE_LIMIT


def back_up(path: Path, content: bytes) -> Path:
    """Keep `content` beside `path`, as Boat.xml.1.bak and so on: names that the game won't list."""
    earlier = {
        int(number): backup
        for backup in path.parent.glob(f"{glob.escape(path.name)}.*.bak")
        if (number := backup.name[len(path.name) + 1 : -len(".bak")]).isdecimal()
    }
    last = max(earlier, default=0)
    if last and read_bytes(earlier[last], SAVE_LIMIT) == content:
        return earlier[last]
    # Where letter case is ignored, the name can be taken although the pattern did not find it.
    while (backup := path.with_name(f"{path.name}.{last + 1}.bak")).exists():
        last += 1
    write_atomically(backup, content)
    return backup
