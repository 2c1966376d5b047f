"""Keeping what a command writes inside out/, and away from what it reads."""

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from stormgen.base.errors import Place, StormgenError
from stormgen.base.files import shown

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

    def identity(path: Path) -> str:
        return os.path.realpath(path).casefold()  # as Windows and macOS compare names

    taken = dict.fromkeys(map(identity, sources), "a source")
    for path in outputs:
        if identity(path) in taken:
            raise StormgenError(
                f"the result would overwrite {taken[identity(path)]}",
                Place(shown(path)),
                "name another file with -o, and keep sources outside out/",
            )
        taken[identity(path)] = "that of another script with the same name"
