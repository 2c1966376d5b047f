"""Changing a saved file with nothing lost: no earlier version, and no save made meanwhile."""

import glob
import os
import tempfile
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from stormgen.base.errors import Place, StormgenError
from stormgen.base.files import (
    read_bytes,
    replace_if_unchanged,
    shown,
    writable_target,
    write_atomically,
)
from stormgen.saves.scripts import SAVE_LIMIT

_ATTEMPTS = 5  # to change a file that another program keeps saving


class Rewritten(NamedTuple):
    """What `rewrite` did."""

    changed: bool
    backup: Path | None
    digest: bytes  # of the file as stormgen last wrote it; empty if it has not


def rewrite(path: Path, change: Callable[[bytes], bytes], own_digest: bytes = b"") -> Rewritten:
    """Replace the file's content with what `change` makes of it, after making a backup.

    Other stormgen processes wait for their turn. If the game saves the file meanwhile, `change` is
    called again on that save. Content with `own_digest`, a watcher's last result, gets no backup.
    """
    from filelock import FileLock

    identity = sha256(os.fsencode(os.path.normcase(os.path.realpath(path)))).hexdigest()
    with FileLock(Path(tempfile.gettempdir(), f"stormgen-{identity[:16]}.lock")):
        for _ in range(_ATTEMPTS):
            old = read_bytes(path, SAVE_LIMIT)
            new = change(old)
            if new == old:
                return Rewritten(False, None, own_digest)
            writable_target(path)  # a file that is refused needs no backup
            is_own = bool(own_digest) and sha256(old).digest() == own_digest
            backup = None if is_own else _back_up(path, old)
            if replace_if_unchanged(path, old, new):
                return Rewritten(True, backup, sha256(new).digest())
    raise StormgenError(
        "another program keeps saving this file, so it was left as it is",
        Place(shown(path)),
        "try again when the game has finished saving",
    )


def _back_up(path: Path, content: bytes) -> Path:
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
