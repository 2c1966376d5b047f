"""The scripts of a saved vehicle or microcontroller, to check as they are or to take in."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from stormgen.base.errors import Place, StormgenError
from stormgen.base.files import shown
from stormgen.base.wiring import Choice, Surroundings
from stormgen.circuit import record
from stormgen.lint.finding import Finding
from stormgen.project.project import PROJECT_FILE
from stormgen.project.script import Script
from stormgen.saves.format import PropertyValue
from stormgen.saves.scripts import LuaBlock, Microcontroller, SavedFile, printable, read_saved

_HEADING = "# Edit a script in src/. Then `stormgen inject` puts it back into its blocks.\n\n"


def scripts_of(path: Path) -> list[Script]:
    """Each script of a saved file with its saved properties, named as in Boat.xml[Radar#12].

    Copies that have the same properties count once.
    """
    saved = read_saved(path)
    return _scripts(saved, ((block, None) for block in _filled(saved)))


def wired_up(path: Path) -> tuple[list[Script], dict[str, list[Finding]]]:
    """As `scripts_of`, with their surroundings; and the other blocks' findings, by their owner.

    A damaged microcontroller is a finding, and its scripts are then given without their wiring.
    """
    from stormgen.circuit.read import circuit_of, distinct
    from stormgen.jobs.incremental import remembered
    from stormgen.lint.microcontroller import CircuitLint

    saved = read_saved(path)
    lints: dict[Microcontroller, CircuitLint | None] = dict.fromkeys(distinct(saved.controllers))
    findings: defaultdict[str, dict[Finding, None]] = defaultdict(dict)
    for controller in lints:
        try:
            lints[controller] = lint = CircuitLint(circuit_of(saved, controller))
            found = [*lint.findings()]
        except StormgenError as error:
            found = [Finding.of("source", error)]
        for finding in found:
            findings[printable(f"{shown(path)}[{controller.name}]")][finding] = None
    blocks = (block for block in saved.blocks if block.controller in lints and block.script.strip())

    def surroundings(block: LuaBlock) -> Surroundings | None:
        """Kept in the cache, as they take a run of the whole microcontroller."""
        if not (own := lints[block.controller]):
            return None
        compute = partial(own.surroundings, int(block.id or 0))
        return remembered(Surroundings, compute, block.controller.content, block.id)

    surrounded = [(block, surroundings(block)) for block in blocks]
    return _scripts(saved, surrounded), {name: [*each] for name, each in findings.items()}


def _scripts(
    saved: SavedFile, blocks: Iterable[tuple[LuaBlock, Surroundings | None]]
) -> list[Script]:
    scripts: dict[tuple[bytes, str], Script] = {}
    taken: set[str] = set()
    for block, surroundings in blocks:
        properties = _properties(block)
        if (key := (block.script, repr((properties, surroundings)))) not in scripts:
            selectors = _selector(saved, block), block.placed_name, str(block.number)
            taken.add(selector := next(each for each in selectors if each not in taken))
            script = Script.of(
                block.script, f"{shown(saved.path)}[{printable(selector)}]", properties
            )
            scripts[key] = replace(script, surroundings=surroundings)
    return [*scripts.values()]


def project_files(path: Path, folder: Path) -> dict[str, bytes]:
    """A project for `folder`, by file name: a source for each distinct script, bound to its blocks.

    Where copies of a script have different properties, the first copy's are declared.
    """
    import tomli_w

    saved = read_saved(path)
    copies: defaultdict[bytes, list[LuaBlock]] = defaultdict(list)
    for block in _filled(saved):
        copies[block.script].append(block)

    files: dict[str, bytes] = {}
    tables: dict[str, dict[str, Any]] = {}
    for script, blocks in copies.items():
        taken = {name.casefold() for name in tables}
        name = next(each for each in _names_for(blocks[0]) if each.casefold() not in taken)
        files[f"src/{name}.lua"] = script
        selectors = [*dict.fromkeys(_selector(saved, block) for block in blocks)]
        tables[name] = {
            "source": f"src/{name}.lua",
            "into": {"file": _as_typed(path, folder), "blocks": selectors},
        }
        shared = {
            label: _as_read(script, label, value)
            for label, value in _properties(blocks[0]).items()
            if all(label in block.controller.properties for block in blocks)
        }
        if shared:
            tables[name]["properties"] = shared
    return files | {PROJECT_FILE: (_HEADING + tomli_w.dumps({"scripts": tables})).encode()}


def _filled(saved: SavedFile) -> list[LuaBlock]:
    """The blocks that hold a script. There is at least one."""
    blocks = [block for block in saved.choose(None, several=True) if block.script.strip()]
    if not blocks:
        hint = "write a script in the game and save the file again"
        raise StormgenError("this file's Lua blocks are all empty", Place(shown(saved.path)), hint)
    return blocks


def _properties(block: LuaBlock) -> dict[str, PropertyValue]:
    """Those of its microcontroller, unless the script reads none at all."""
    properties = block.controller.properties if b"property" in block.script else {}
    return {label: value for label, value in properties.items() if label != record.LABEL}


def _as_read(script: bytes, label: str, value: PropertyValue) -> PropertyValue:
    """A dropdown has both a number and a text, and a project declares the one that is read."""
    as_text = rb"""getText\s*\(?\s*["']%b["']""" % re.escape(label.encode())
    return value.text if isinstance(value, Choice) and re.search(as_text, script) else value


def _selector(saved: SavedFile, block: LuaBlock) -> str:
    """What names the block and no other script, chosen to outlast edits of the vehicle."""
    for selector in (block.name, block.placed_name):
        if all(other.script == block.script for other in saved.named(selector)):
            return selector
    return str(block.number)


def _names_for(block: LuaBlock) -> Iterator[str]:
    """Names for its script, best first. With the id at its end, none is a device's on Windows."""
    words = re.findall(r"\w+", block.controller.name[:40]) or ["script"]
    name = "-".join((*words, re.sub(r"\D", "", block.id)[:10] or "0"))
    yield name
    yield from (f"{name}-{number}" for number in count(2))


def _as_typed(path: Path, folder: Path) -> str:
    """The saved file's path: relative if it is in the project or beside it, so both can move."""
    path, folder = Path(os.path.abspath(path)), Path(os.path.abspath(folder))
    is_near = path.is_relative_to(folder) or path.parent == folder.parent
    return Path(os.path.relpath(path, folder) if is_near else path).as_posix()
