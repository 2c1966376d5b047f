"""Where the built-in templates and their Lua library are, and a project's copies of them."""

import re
from pathlib import Path

from stormgen.linker.text import read_source

_PACKAGE = Path(__file__).resolve().parent.parent
_IN_WHEEL = _PACKAGE / "templates"
BUILT_IN = _IN_WHEEL if _IN_WHEEL.is_dir() else _PACKAGE.parent / "templates"
LIBRARY = BUILT_IN / "lib"

OWN_LIBRARY = "templates/lib"  # of a project
EDITOR_FOLDER = ".stormgen"  # what `init` writes for an editor; no build reads it


def stands_in_for(own: Path, built_in: Path) -> bool:
    """Whether a project's file sets the same global as a module of the library.

    One program cannot hold both, so the library's other modules must then use the project's.
    """
    name = built_in.stem.capitalize().encode()
    return bool(re.search(rb"(?m)^[ \t]*%b\s*=" % name, read_source(own).text))
