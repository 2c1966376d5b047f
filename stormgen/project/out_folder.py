"""Built scripts as they stand in out/, and whether they are what a build would write now."""

import codecs
import os
from itertools import takewhile
from pathlib import Path

from stormgen.base.errors import Place, StormgenError
from stormgen.base.files import read_bytes, shown
from stormgen.base.source import SOURCE_LIMIT
from stormgen.project.patterns import lua_files

_LIFEBOAT_FOLDERS = ("_intermediate/", "release/")  # where LifeBoatAPI builds, within out/


def read_output(path: Path) -> bytes:
    """A built script, without git's CRLF conversion."""
    return read_bytes(path, SOURCE_LIMIT).replace(b"\r\n", b"\n")


def holds(path: Path, content: bytes) -> bool:
    """Whether writing this content would change nothing."""
    try:
        return path.is_file() and path.read_bytes() == content
    except OSError:
        return False


def outputs_in(folder: Path) -> dict[str, Path]:
    """The Lua files in and below out/, by the name of the script that would build each."""
    found = {
        path.relative_to(folder).with_suffix("").as_posix(): path for path in lua_files(folder)
    }
    if (folder / _LIFEBOAT_FOLDERS[0]).is_dir():
        return {
            name: path for name, path in found.items() if not name.startswith(_LIFEBOAT_FOLDERS)
        }
    return found


def require_up_to_date(path: Path, text: str) -> None:
    """Raise StormgenError, at the first line that differs, unless the file holds this text."""
    hint = "run `stormgen build`, and commit out/"
    if not os.path.lexists(path):
        raise StormgenError("this script has not been built", Place(shown(path)), hint)
    found, built = read_output(path), text.encode("ascii")
    if found == built:
        return
    same = takewhile(lambda pair: pair[0] == pair[1], zip(found, built, strict=False))
    line = 1 + sum(byte == ord("\n") for byte, _ in same)
    message = f"stale: it has {len(found):,} characters, and a fresh build has {len(built):,}"
    if len(found) == len(built):
        message = "stale: it differs from a fresh build of the same size"
    elif found.removeprefix(codecs.BOM_UTF8).rstrip() == built:
        message = "stale: an editor has added a final newline or a byte order mark to it"
    raise StormgenError(message, Place(shown(path), line), hint)
