"""Keeping what a command writes inside out/, and away from what it reads."""

import os
import re
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from pathlib import Path

from stormgen.base.errors import Place, StormgenError
from stormgen.base.files import folded, shown

_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\..*)?", re.I)
_NAME_LIMIT = 200  # bytes; file systems stop at 255


def require_file_name(name: str, where: Callable[[], Place | None]) -> None:
    """Raise StormgenError unless out/NAME.lua is a plain file in out/, on every system."""
    if fault := _name_fault(name):
        message = f"{name!r} cannot name a script, and so a file in out/: {fault}"
        raise StormgenError(message, where(), "rename it, with letters, digits, - and _")


def _name_fault(name: str) -> str:
    if banned := re.search(r'[<>:"/\\|?*\x00-\x1f]', name):
        return f"it holds {banned[0]!r}"
    if "\ufffd" in name:
        return "the file is not saved as UTF-8"
    if not name or name != name.strip(". "):
        return "it is empty, or starts or ends with a dot or a space"
    if _DEVICE.fullmatch(name):
        return "Windows keeps this name for a device"
    return "it is too long" if len(name.encode()) > _NAME_LIMIT else ""


def require_separate(outputs: Iterable[Path], sources: Iterable[Path]) -> None:
    """Raise StormgenError if an output would replace a source, or another output."""
    taken = {key: "a source" for path in sources for key in _identities(path)}
    for path in outputs:
        keys = _identities(path)
        if replaced := next(filter(None, map(taken.get, keys)), None):
            raise StormgenError(
                f"the result would overwrite {replaced}",
                Place(shown(path)),
                "name another file with -o, and keep sources outside out/",
            )
        taken |= dict.fromkeys(keys, "that of another script with the same name")


def _identities(path: Path) -> list[Hashable]:
    """Two paths that share one of these lead to the same file.

    A folder can have two real paths, as through a network share, so its number counts too.
    """
    real = Path(os.path.realpath(path))
    identities: list[Hashable] = [folded(real)]
    with suppress(OSError):
        if (folder := real.parent.stat()).st_ino:  # some network drives number nothing
            identities.append((folder.st_dev, folder.st_ino, folded(real).name))
    return identities
