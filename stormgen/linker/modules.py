"""Following requires from file to file, to find every module of a program."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from stormgen.base.errors import Place, StormgenError
from stormgen.base.files import shown
from stormgen.base.game import LIBRARIES
from stormgen.base.source import SOURCE_LIMIT, Source
from stormgen.linker.scan import Scan, scan
from stormgen.linker.search import ModuleSearch, spellings
from stormgen.sandbox import check_syntax

DEPTH_LIMIT = 100  # files that require one another in a chain

_Chain = tuple[tuple[Path, Place, str], ...]  # requires: the file, the place and the module's name


class Module(NamedTuple):
    """One file of the program."""

    source: Source
    scan: Scan
    name: str  # as it was first required
    variable: str  # the global that holds its value
    modules: list[list[Path]]  # the files that each of its requires names


class Modules:
    """Every file of a program, each read and checked once."""

    def __init__(self, search: ModuleSearch, read: Callable[[Path], Source]) -> None:
        self.read: dict[Path, Module] = {}
        self.uses: dict[Path, int] = {}
        self._search = search
        self._find = cache(search.find)
        self._read = read
        self._size = 0

    def add(self, path: Path, source: Source, chain: _Chain) -> None:
        """Take in a file and all that it requires. `chain` is the requires that led to it."""
        self._size += len(source.text)
        if self._size > SOURCE_LIMIT:
            message = f"with this module the program is over the limit of {SOURCE_LIMIT:,} bytes"
            raise _chain_error(message, chain, "require only what the script uses")
        check_syntax(source)  # alone, or a missing `end` would be blamed on another file
        name = chain[-1][2] if chain else ""
        variable = f"__{re.sub(r'[^A-Za-z0-9]', '_', name)}_{len(self.read)}"
        file = self.read[path] = Module(source, scan(source.text), name, variable, [])
        for call in file.scan.requires:
            place = source.place(call.line)
            if not call.names:
                hint = 'the game has no require, so stormgen joins the files: write require("a.b")'
                message = "require needs the module's name as a plain string"
                raise StormgenError(message, place, hint)
            if len(call.names) > 1 and not call.is_statement:
                message = "only one module can give a value"
                raise StormgenError(message, place, "require each in turn")
            file.modules.append([self._require((*chain, (path, place, n))) for n in call.names])

    def _require(self, chain: _Chain) -> Path:
        requirer, _, name = chain[-1]
        path = self._find(name, requirer)
        if path is None and name in LIBRARIES:  # as in Lua, require("math") gives the library
            path = Path(name)
            if path not in self.read:
                text = f"return {name}".encode()
                self.add(path, Source(text, (chain[-1][1][:2],)), chain)
        if path is None:
            folders = dict.fromkeys(shown(folder) for folder in self._search.folders(requirer))
            raise _chain_error(
                f"cannot find the module '{name}'",
                chain,
                f"none of {', '.join(spellings(name))} is in {', '.join(folders)}; "
                "check the name, or add its folder to library_paths in stormgen.toml",
            )
        if any(path == link[0] for link in chain):
            hint = "remove one of these requires, or move what the files share to another file"
            raise _chain_error(f"{shown(path)} requires itself in a cycle", chain, hint)
        if len(chain) > DEPTH_LIMIT:
            message = f"modules require one another more than {DEPTH_LIMIT} deep"
            raise _chain_error(message, chain[-1:], "require them from the main file instead")
        self.uses[path] = self.uses.get(path, 0) + 1
        if path not in self.read:
            self.add(path, self._read(path), chain)
        return path


def _chain_error(message: str, chain: _Chain, hint: str) -> StormgenError:
    steps = "".join(f"\n    {place} requires '{name}'" for _, place, name in chain)
    return StormgenError(message + (steps if len(chain) > 1 else ""), chain[-1][1], hint)
