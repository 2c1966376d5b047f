"""How an export is known again, and what the player has changed in it since.

The game drops comments and unknown attributes when it saves a file, so the record stands in a
property text block. It holds a checksum of the wiring and the default of each setting: only
against the old default can a player's change be told from a default that has itself changed.
"""

import json
import math
from collections.abc import Mapping
from typing import Any, NamedTuple
from zlib import crc32

from stormgen.saves.format import GAINS, NUMBER, PID, PROPERTY_LABELS, TEXT, TOGGLE, read_number
from stormgen.saves.markup import Element

LABEL = "stormgen (do not edit)"

Value = float | bool | str


class Changes(NamedTuple):
    """What a player has done to an export."""

    properties: dict[str, Value]  # by label
    gains: dict[str, dict[str, float]]  # by the signal that the PID block drives
    rewired: bool  # blocks or wires were added, removed or changed


def make_record(root: Element, pid_ids: Mapping[str, int]) -> str:
    """The record of a new microcontroller, given the id of the PID block for each signal."""
    pids = _gains(root)
    record = {
        "wiring": _checksum(root),
        "defaults": {label: _brief(value) for label, value in _properties(root).items()},
        "pid": {name: {"id": id, **pids[str(id)]} for name, id in pid_ids.items()},
    }
    return json.dumps(record, separators=(",", ":"))


def has_wiring(record: str, root: Element) -> bool:
    """Whether a record is of an export that was wired like `root`."""
    return f'"wiring":"{_checksum(root)}"' in record


def find_changes(root: Element) -> Changes | None:
    """Compare a microcontroller with its own record. None if it has no readable one."""
    texts = (body.attributes for _, body in _blocks(root) if body.attributes.get("n") == LABEL)
    text = next(texts, {}).get("v", "")
    values, pids = _properties(root), _gains(root)
    try:
        record = json.loads(text)
        properties = {
            label: values[label]
            for label, default in record["defaults"].items()
            if label in values and _differs(values[label], default)
        }
        gains = {
            name: {
                gain: value
                for gain, value in pids.get(str(defaults["id"]), {}).items()
                if _differs(value, defaults[gain])
            }
            for name, defaults in record["pid"].items()
        }
        return Changes(properties, gains, record["wiring"] != _checksum(root))
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError):
        return None  # a player can type anything into the block


def _brief(value: Value) -> Value:
    """A text can be as long as the block allows, so the record holds only its checksum."""
    return f"{crc32(value.encode()):08x}" if isinstance(value, str) else value


def _differs(value: Value, default: Any) -> bool:
    if isinstance(value, float) and isinstance(default, float):
        # The game may have rounded the default to a float32 with six decimals.
        rounded = math.isclose(value, round(default, 6), rel_tol=1e-7)
        return not (rounded or math.isclose(value, default, rel_tol=1e-7))
    return bool(_brief(value) != default)


def _blocks(root: Element, group: str = "components") -> list[tuple[str, Element]]:
    return [
        (block.attributes.get("type", "0"), body)
        for block in root.find("group", group, "c")
        for body in block.find("object")
    ]


def _number(body: Element, name: str) -> float:
    return next(map(read_number, body.find(name)), 0.0)


def _properties(root: Element) -> dict[str, Value]:
    values: dict[str, Value] = {}
    for kind, body in _blocks(root):
        if kind in (NUMBER, TOGGLE, TEXT):
            label, text = body.attributes.get(*PROPERTY_LABELS[kind]), body.attributes.get("v", "")
            by_kind: dict[str, Value] = {NUMBER: _number(body, "v"), TOGGLE: text == "true"}
            values[label] = by_kind.get(kind, text)
    return values


def _gains(root: Element) -> dict[str, dict[str, float]]:
    return {
        body.attributes.get("id", ""): {gain: _number(body, gain) for gain in GAINS}
        for kind, body in _blocks(root)
        if kind == PID
    }


def _checksum(root: Element) -> str:
    """Of the blocks, their channels and their wires: not of places, values or cached state."""
    facts = []
    for kind, body in _blocks(root) + _blocks(root, "components_bridge"):
        if body.attributes.get("n") != LABEL:
            settings = [body.attributes.get(key, "0") for key in ("id", "i", "count", "offset")]
            wires = sorted(
                (pin.name, source, pin.attributes.get("node_index", "0"))
                for pin in body.children
                if (source := pin.attributes.get("component_id", "0")) != "0"
            )
            facts.append((kind, settings, wires))
    return f"{crc32(json.dumps(sorted(facts)).encode()):08x}"
