"""Telling the scripts among a player's Lua files from their modules, tests and addons."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from stormgen.base.errors import StormgenError
from stormgen.base.source import Source
from stormgen.linker.sections import remove_simulator_sections
from stormgen.linker.text import STRING_OR_COMMENT, read_source

# These three are for lower-case code, so that `ontick` is reported and not passed over.
_CALLBACK = re.compile(rb"(?:ontick|ondraw|httpreply)\b")
_BEFORE_A_GLOBAL = re.compile(rb"(?:[^\w.:]|\b_env\.)\Z")
_ASSIGNED = re.compile(rb"""(?:["']\])?(?:\s*,\s*\w+)*\s*=(?!=)""")
_CONTEXT = 40  # bytes before a name that say how it is used

_CALLS_CALLBACK = re.compile(rb"\bon(?:Tick|Draw)\s*\(")
_ADDON_API = re.compile(rb"\bserver\.\w+\s*\(|\bg_savedata\b|\bfunction\s+onTick\s*\(\s*game_ticks")
_VEHICLE_API = re.compile(rb"input\.get|output\.set|screen\.draw")


class _Candidate(NamedTuple):
    has_callback: bool  # of its own
    has_require: bool


def names_a_callback(text: bytes) -> bool:
    """Whether onTick or onDraw stands anywhere in this Lua but in a comment."""
    code = without_comments(text)
    return b"onTick" in code or b"onDraw" in code


def defines_a_callback(text: bytes) -> bool:
    """Whether this Lua gives the game something to call."""
    return _defines_a_callback(without_comments(text))


def scripts_among(files: Iterable[Path], link: Callable[[Path], Source]) -> list[Path]:
    """Those that have a callback, their own or a module's, and that no other script requires.

    `link` gives a file's whole program. A file that cannot be read counts as a script, so that its
    fault is reported.
    """
    candidates = {file: found for file in files if (found := _candidate(file))}
    real = {file: file.resolve() for file in candidates}
    modules: dict[Path, set[Path]] = {}  # those of each script
    required: set[Path] = set()
    # Files with a callback of their own come first, which spares linking their modules.
    for file in sorted(candidates, key=lambda file: not candidates[file].has_callback):
        is_script, has_require = candidates[file]
        own = set()
        if has_require and (is_script or real[file] not in required):
            with suppress(StormgenError):
                program = link(file)
                is_script = is_script or defines_a_callback(program.text)
                own = {*program.files[1:]}
        if is_script:
            modules[file] = own
            required |= own

    def is_module(file: Path) -> bool:
        """Two files that require each other are both scripts."""
        requirers = (other for other, theirs in modules.items() if real[file] in theirs)
        return real[file] in required and any(real[each] not in modules[file] for each in requirers)

    return [file for file in candidates if file in modules and not is_module(file)]


def _candidate(file: Path) -> _Candidate | None:
    """None for a file that is no script, whatever it requires."""
    try:
        code = without_comments(remove_simulator_sections(read_source(file)).text)
    except StormgenError:
        return _Candidate(has_callback=True, has_require=False)
    if not _VEHICLE_API.search(code) and _ADDON_API.search(code):
        return None
    found = _Candidate(_defines_a_callback(code), b"require" in code)
    # One that calls a callback and defines none is a test of the script that it requires.
    return (
        found
        if found.has_callback or (found.has_require and not _CALLS_CALLBACK.search(code))
        else None
    )


def _defines_a_callback(code: bytes) -> bool:
    """A field or a longer name, such as `Button.onTick` or `touch_onTick`, is no callback."""
    code = b" " + code.lower()
    for name in _CALLBACK.finditer(code):
        before = code[max(0, name.start() - _CONTEXT) : name.start()]
        if not _BEFORE_A_GLOBAL.search(before):
            continue
        if before.removesuffix(b"_env.").rstrip().endswith(b"function"):
            return True
        if _ASSIGNED.match(code, name.end()):
            in_table = code.count(b"{", 0, name.start()) > code.count(b"}", 0, name.start())
            if not (in_table and before.rstrip().endswith((b"{", b","))):
                return True
    return False


def without_comments(text: bytes) -> bytes:
    """Lua with a space for each comment. It need not be valid."""
    return STRING_OR_COMMENT.sub(lambda piece: b" " if piece[0][:2] == b"--" else piece[0], text)
