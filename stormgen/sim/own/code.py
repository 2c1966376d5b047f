"""Running a player's plant file, with whatever goes wrong placed in that file."""

import ast
import os
import sys
import traceback
from collections.abc import Collection, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any, NamedTuple

from stormgen.base.errors import Place, StormgenError, suggest
from stormgen.base.files import read_bytes, shown
from stormgen.project.script import Script
from stormgen.verify.user_code import LARGEST_FILE, LoopCounter

_MODULE = "stormgen_plant"
_EXAMPLE = 'name a Python file and a class in it: plant = "plant.py:Helicopter"'


class PlantFile(NamedTuple):
    """The file as it was when the command began, so that every worker runs the same code."""

    path: Path
    text: bytes
    class_name: str
    named_at: Place | None

    @classmethod
    def of(cls, script: Script, path: Path) -> "PlantFile":
        _, colon, name = (script.plant or "").rpartition(":")
        if not os.path.isfile(path):
            raise StormgenError(f"there is no file {shown(path)}", script.plant_place, _EXAMPLE)
        if not (colon and name.strip().isidentifier()):
            raise StormgenError("the plant names no class", script.plant_place, _EXAMPLE)
        return cls(path, read_bytes(path, LARGEST_FILE), name.strip(), script.plant_place)


class PlantCode:
    """The file, run afresh. `kind` is the player's class."""

    def __init__(self, file: PlantFile, outputs: Collection[str]) -> None:
        self._file = file
        self._outputs = outputs
        self.loops = LoopCounter()
        with self.blamed():
            self._tree = ast.parse(file.text, str(file.path))
            # Its `for` loops run in every tick of every shot, where counting would cost.
            names = self.loops.run(self._tree, file.path, _MODULE, counts_for=False)
        self.imports_random = any(map(_imports_random, ast.walk(self._tree)))

        classes = {name: value for name, value in names.items() if isinstance(value, type)}
        if file.class_name not in classes:
            message = f"{shown(file.path)} has no class {file.class_name}"
            raise StormgenError(message, file.named_at, suggest(file.class_name, classes))
        self.kind: Any = classes[file.class_name]

    def place(self, member: object = "", *_: object) -> Place:
        """The line of a method or a setting of the class, or else that of the class."""
        line = 0
        for node in ast.walk(self._tree):
            if isinstance(node, ast.ClassDef) and node.name == self._file.class_name:
                line = next((each for each in node.body if _defines(each) == member), node).lineno
        return Place(shown(self._file.path), line)

    @contextmanager
    def blamed(self, member: str = "") -> Iterator[None]:
        """Turns whatever the player's code raises into a fault at its line, or at `member`'s."""
        try:
            with redirect_stdout(sys.stderr):  # its prints must not end up in a script or in JSON
                yield
        except (Exception, SystemExit) as error:
            raise self._fault(error, member) from None

    def _fault(self, error: BaseException, member: str) -> StormgenError:
        path = self._file.path
        frames = traceback.walk_tb(error.__traceback__)
        lines = [line for frame, line in frames if frame.f_code.co_filename == str(path)]
        cause, hint = f"{type(error).__name__}: {error}".removesuffix(": "), "correct this line"
        match error:
            case StormgenError():
                cause, hint = error.message, error.hint
            case SyntaxError(msg=text, lineno=line) if not lines:
                cause, lines = f"{type(error).__name__}: {text}", [line or 0]
                if b"\0" in self._file.text or "decode" in text or "Non-UTF-8" in text:
                    hint = "save the file as UTF-8"
            case ImportError():
                hint = "a plant is one file, and can import only installed packages"
            case KeyError() if member == "tick":
                hint = f"the script's outputs are: {', '.join(self._outputs)}"
            case KeyError() if member == "__init__":
                hint = "`params` has only the names that the class lists in params = { ... }"
            case _ if not lines:
                hint = "a plant has __init__(self, params), tick(self, outputs) and error(self)"
        place = Place(shown(path), lines[-1]) if lines else self.place(member)
        return StormgenError(f"the plant failed: {cause}", place, hint)


def _imports_random(node: ast.AST) -> bool:
    match node:
        case ast.Import(names):
            return any(each.name == "random" for each in names)
        case ast.ImportFrom("random"):
            return True
    return False


def _defines(statement: ast.stmt) -> str | None:
    match statement:
        case ast.FunctionDef(name) | ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
            return name
    return None
