"""Writing a script as a complete, wired microcontroller."""

import os
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from stormgen.base.connections import Property
from stormgen.base.errors import Place, StormgenError
from stormgen.base.files import shown, write_atomically
from stormgen.base.wiring import Wiring
from stormgen.circuit import record
from stormgen.circuit.assemble import add_property, assemble, plain
from stormgen.circuit.model import Node
from stormgen.circuit.read import circuit_of
from stormgen.jobs.unnamed import fully_wired
from stormgen.saves.backup import rewrite
from stormgen.saves.format import PropertyValue
from stormgen.saves.markup import dump, parse
from stormgen.saves.scripts import parse_saved
from stormgen.verify.export import require_agreement

_DESCRIPTION = "Made by stormgen"
_EXPORT_LIMIT = 2_000_000  # bytes; a larger file is no earlier export, and is not parsed as one

Kept = dict[str, tuple[PropertyValue, PropertyValue]]  # by label: the player's, and the default


class Exported(NamedTuple):
    """What an export wrote."""

    path: Path
    size: tuple[int, int]  # width and length, in the game's blocks
    nodes: list[Node]
    delays: dict[str, int]  # ticks from the input nodes to each output node, by its label
    kept: Kept
    backup: Path | None


def export(
    name: str, text: str, wiring: Wiring, path: Path, *, force: bool = False, reset: bool = False
) -> Exported:
    """Write the script `text` to `path` as the microcontroller `name`.

    Over an earlier export, the player's changed properties and PID gains are kept, unless `reset`.
    Any other .xml file, and an export that was rewired in the game, is replaced only with `force`.
    Whatever is replaced is backed up first. Nothing is written that has not been read back and run
    beside the script.
    """
    wiring = fully_wired(text, wiring)
    if not os.path.exists(path):
        content, exported = _exported(name, text, wiring, path, None)
        write_atomically(path, content)
        return exported
    results: list[Exported] = []

    def over(old: bytes) -> bytes:
        changes = _changes(old)
        if not changes and path.suffix.lower() != ".xml":
            message = "this file is of another kind than a saved microcontroller"
            raise StormgenError(message, Place(shown(path)), "give -o a name that ends in .xml")
        if not force:
            _require_untouched(changes, path)
        new, exported = _exported(name, text, wiring, path, None if reset else changes)
        results.append(exported)
        return new

    backup = rewrite(path, over).backup
    return results[-1]._replace(backup=backup)


def _exported(
    name: str, text: str, wiring: Wiring, path: Path, changes: record.Changes | None
) -> tuple[bytes, Exported]:
    """The file's content and its description, with the player's changes to an earlier export."""
    assembly = assemble(text, wiring)
    defaults = record.make_record(assembly.circuit.element(name, ""), assembly.pids)
    kept: Kept = {}
    if changes:
        wiring, kept = _with_changes(wiring, changes)
        assembly = assemble(text, wiring)
    circuit = assembly.circuit
    add_property(circuit, Property(record.LABEL, defaults))
    content = dump(circuit.element(plain(name) or "Microcontroller", _DESCRIPTION))
    saved = parse_saved(path, content)
    require_agreement(circuit_of(saved, saved.controllers[0]), text, wiring, assembly)
    return content, Exported(path, circuit.size(), circuit.nodes, assembly.delays, kept, None)


def _changes(content: bytes) -> record.Changes | None:
    try:
        return record.find_changes(parse(content, "")) if len(content) <= _EXPORT_LIMIT else None
    except StormgenError:
        return None


def _require_untouched(changes: record.Changes | None, path: Path) -> None:
    if not changes:
        raise StormgenError(
            "this file exists and is not an earlier export",
            Place(shown(path)),
            "choose another name with -o, or replace it with --force (a backup is kept)",
        )
    if changes.rewired:
        raise StormgenError(
            "this export's blocks or wires have been changed since, and would be lost",
            Place(shown(path)),
            "replace only its script with `stormgen inject`, or all of it with --force "
            "(a backup is kept)",
        )


def _with_changes(wiring: Wiring, changes: record.Changes) -> tuple[Wiring, Kept]:
    """`wiring` with the player's values in place of its defaults, and a list of them."""
    kept: Kept = {}
    properties = []
    for block in wiring.properties:
        value = changes.properties.get(block.label, block.default)
        same_kind = all(isinstance(value, k) == isinstance(block.default, k) for k in (bool, str))
        if same_kind and value != block.default:
            kept[block.label] = value, block.default
        properties.append(replace(block, default=value) if same_kind else block)
    pids = []
    for pid in wiring.pid_blocks:
        gains = changes.gains.get(pid.drives.name, {})
        for gain, value in gains.items():
            kept[f"{pid.drives.name} PID {gain}"] = value, getattr(pid, gain)
        kp, ki, kd = gains.get("kp", pid.kp), gains.get("ki", pid.ki), gains.get("kd", pid.kd)
        pids.append(replace(pid, kp=kp, ki=ki, kd=kd))
    return replace(wiring, properties=tuple(properties), pid_blocks=tuple(pids)), kept
