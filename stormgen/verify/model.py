"""A template's Python reference: loading it, and running it wired as the script is.

A reference knows signals by name. Channels and inverted parts are applied here.
"""

from __future__ import annotations

import ast
import os
import sys
import traceback
from array import array
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from copy import deepcopy
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from stormgen.base.connections import Signal
from stormgen.base.errors import Place, StormgenError, nearest, suggest
from stormgen.base.files import read_bytes, shown
from stormgen.base.game import Composite
from stormgen.base.signals import read_signals, write_signals
from stormgen.project.script import Script
from stormgen.verify.user_code import LARGEST_FILE, LoopCounter

if TYPE_CHECKING:
    from stormgen.templating.manifest import Template

_MODULE = "stormgen_reference"


class Reference(NamedTuple):
    """A reference's class, and the counter of its file's loops."""

    kind: Any
    loops: LoopCounter


def reference_file(template: Template) -> Path | None:
    """The template's own Python file, if its reference is in one."""
    module = (template.reference or "").rpartition(":")[0]
    return template.folder / module.replace("\\", "/") if module.endswith(".py") else None


class Model:
    """One instance of a reference, wired as the script is."""

    def __init__(self, script: Script, template: Template, reference: Reference) -> None:
        self._loops = reference.loops
        self._template = template
        self._file = reference_file(template)
        self._wiring = script.wiring
        self._unused = template.outputs.keys() - {signal.name for signal in script.wiring.outputs}
        self._outputs = Composite()
        params = deepcopy(dict(script.params))  # the reference may use up a list
        for label, value in script.properties.items():
            if label in params and isinstance(value, float):
                params[label] = array("f", [value])[0]  # as a property block holds it
        self._loops.rounds = 0
        with _blaming(template, self._file):
            self._model = reference.kind(params)

    def tick(self, inputs: Composite) -> Composite:
        """The outputs that the script should have after this tick."""
        ins, outs = self._wiring.inputs, self._wiring.outputs
        self._loops.rounds = 0
        with _blaming(self._template, self._file):
            values = self._model.tick(_invert(ins, read_signals(ins, inputs)))
            if not isinstance(values, Mapping):
                raise TypeError(f"tick returned {values!r}, not a dict of outputs by name")
            used = {name: value for name, value in values.items() if name not in self._unused}
            self._outputs = write_signals(outs, _invert(outs, used), self._outputs)
        return self._outputs


def _invert(signals: Sequence[Signal], values: dict[str, Any]) -> dict[str, Any]:
    inverted = (each for each in signals if each.inverted and each.name in values)
    return values | {each.name: _negated(values[each.name], each.kind) for each in inverted}


def _negated(value: Any, kind: str) -> Any:
    if isinstance(value, tuple | list):
        return tuple(_negated(item, kind) for item in value)
    return not value if kind == "boolean" else -value


def load_model(template: Template) -> Reference:
    """A project's file is run afresh, and leaves no bytecode behind."""
    module, colon, name = (template.reference or "").rpartition(":")
    file = reference_file(template)
    lacks_suffix = os.path.isfile(template.folder / f"{module}.py")
    if not colon or lacks_suffix or (file and not os.path.isfile(file)):
        raise StormgenError(
            f"cannot find the reference '{template.reference}'",
            template.file.place("reference"),
            'name a file beside template.toml and a class in it: "reference.py:AltitudeHold"',
        )
    loops = LoopCounter()
    with _blaming(template, file):
        if file:
            tree = ast.parse(read_bytes(file, LARGEST_FILE), str(file))
            names = loops.run(tree, file, _MODULE, counts_for=True)
        else:
            names = vars(import_module(module))
    if name not in names:
        hint = suggest(name, (key for key, value in names.items() if isinstance(value, type)))
        raise StormgenError(f"{module} has no class {name}", template.file.place("reference"), hint)
    return Reference(names[name], loops)


@contextmanager
def _blaming(template: Template, file: Path | None) -> Iterator[None]:
    """A reference is a user's code, so whatever it raises is a fault at its file and line."""
    try:
        with redirect_stdout(sys.stderr):  # its prints must not end up in a script or in JSON
            yield
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(file)]
        if isinstance(error, SyntaxError) and error.filename == str(file):
            lines.append(error.lineno)
        if file:
            place = Place(shown(file), (lines[-1] if lines else 0) or 0)
        else:
            place = template.file.place("reference")
        if isinstance(error, StormgenError):
            message = f"the reference failed: {error.message}"
            raise StormgenError(message, place, error.hint) from None
        hint = "it must take every finite input, all zeros included, and return a dict of outputs"
        if isinstance(error, ImportError):
            hint = "a reference is one file, and can import only installed packages"
        elif isinstance(error, KeyError) and error.args:
            hint = _missing_key_hint(template, str(error.args[0])) or hint
        message = f"the reference failed: {type(error).__name__}: {error}".removesuffix(": ")
        raise StormgenError(message, place, hint) from error


def _missing_key_hint(template: Template, key: str) -> str:
    if key in template.inputs and template.inputs[key].when:
        return f"the input '{key}' is given only when {template.inputs[key].when}"
    known = {*template.inputs, *template.params}
    return suggest(key, known) if key not in known and nearest(key, known) else ""
