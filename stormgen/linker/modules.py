"""Following requires from file to file, to find every module of a program."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from stormgen.base.errors import Place, StormgenError
from stormgen.base.files import shown
from stormgen.base.game import LIBRARIES
from stormgen.base.source import SOURCE_LIMIT, Source
from stormgen.linker.scan import Require, Scan, scan
from stormgen.linker.search import ModuleSearch
from stormgen.sandbox import check_syntax

DEPTH_LIMIT = 100  # files that require one another in a chain


class _Step(NamedTuple):
    """One require on the way from the main file to a module."""

    requirer: Path
    place: Place
    name: str


class Module(NamedTuple):
    """One file of the program."""

    source: Source
    scan: Scan
    name: str  # as it was first required
    variable: str  # the global that holds its value
    requires: list[tuple[Require, list[Path]]]  # each with the files that it brings in


class Modules:
    """Every file of the program that starts in `main`, each read and checked once.

    A module that cannot be found is noted in `missing`: its require may yet go with a section.
    """

    def __init__(self, main: Path, search: ModuleSearch, read: Callable[[Path], Source]) -> None:
        self.main = main
        self.files: dict[Path, Module] = {}
        self.uses: Counter[Path] = Counter()  # how many requires name each file
        self.valued: set[Path] = set()  # the files that some expression requires
        self.missing: list[StormgenError] = []
        self._search = search
        self._read = read
        self._size = 0
        self._add(main, read(main), ())

    def pasted_with(self, roots: Iterable[Path], *, in_functions: bool) -> set[Path]:
        """These files and all that they require by statements, inside their functions or not."""
        found = set(roots)
        pending = list(found)
        while pending:
            for call, paths in self.files[pending.pop()].requires:
                if call.is_statement and (in_functions or not call.in_function):
                    pending += (path for path in paths if path not in found)
                    found.update(paths)
        return found

    def _add(self, path: Path, source: Source, chain: tuple[_Step, ...]) -> None:
        """Take in a file and all that it requires. `chain` is the requires that led to it."""
        self._size += len(source.text)
        if self._size > SOURCE_LIMIT:
            message = f"with this module the program is over the limit of {SOURCE_LIMIT:,} bytes"
            raise _chain_error(message, chain, "require only what the script uses")
        check_syntax(source)  # alone, or a missing `end` would be blamed on another file
        name = chain[-1].name if chain else ""
        variable = f"__{re.sub(r'[^A-Za-z0-9]', '_', name)}_{len(self.files)}"
        file = self.files[path] = Module(source, scan(source.text), name, variable, [])
        for call in file.scan.requires:
            place = source.place(call.line)
            if not call.names:
                hint = 'the game has no require, so stormgen joins the files: write require("a.b")'
                message = "require needs the module's name as a plain string"
                raise StormgenError(message, place, hint)
            if len(call.names) > 1 and not call.is_statement:
                message = "only one module can give a value"
                raise StormgenError(message, place, "require each in turn")
            steps = (_Step(path, place, name) for name in call.names)
            found = (self._require((*chain, step), call.is_statement) for step in steps)
            file.requires.append((call, [each for each in found if each]))

    def _require(self, chain: tuple[_Step, ...], is_statement: bool) -> Path | None:
        """The file that the chain's last step brings in; None if it is missing or ends a cycle."""
        requirer, _, name = chain[-1]
        path = self._search.find(name, requirer)
        if path is None and name in LIBRARIES:  # as in Lua, require("math") gives the library
            path = Path(name)
            if path not in self.files:
                self._add(path, Source.of(f"return {name}".encode(), f"the game's {name}"), chain)
        if path is None:
            hint = self._search.advice(name, requirer)
            self.missing.append(_chain_error(f"cannot find the module '{name}'", chain, hint))
            return None
        if any(path == step.requirer for step in chain):
            # A script that requires its own name meant a library of that name.
            if is_statement and not path == requirer == self.main:
                return None
            hint = "remove one of these requires, or move what the files share to another file"
            raise _chain_error(f"{shown(path)} requires itself in a cycle", chain, hint)
        if len(chain) > DEPTH_LIMIT:
            message = f"modules require one another more than {DEPTH_LIMIT} deep"
            raise _chain_error(message, chain[-1:], "require them from the main file instead")
        self.uses[path] += 1
        if not is_statement:
            self.valued.add(path)
        if path not in self.files:
            self._add(path, self._read(path), chain)
        return path


def _chain_error(message: str, chain: tuple[_Step, ...], hint: str) -> StormgenError:
    steps = "".join(f"\n    {step.place} requires '{step.name}'" for step in chain)
    return StormgenError(message + (steps if len(chain) > 1 else ""), chain[-1].place, hint)
