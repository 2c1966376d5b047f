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

from stormgen.saves.format import (
    CONSTANT,
    GAINS,
    NUMBER,
    PID,
    TEXT,
    TOGGLE,
    PropertyValue,
    number_in,
    read_property,
)
from stormgen.saves.markup import Element

LABEL = "stormgen (do not edit)"


class Changes(NamedTuple):
    """What a player has done to an export."""

    properties: dict[str, PropertyValue]  # by label
    gains: dict[str, dict[str, float]]  # by the signal that the PID block drives
    rewired: bool  # blocks or wires were added, removed or changed


def make_record(root: Element, pid_ids: Mapping[str, int]) -> str:
    """The record of a new microcontroller, given the id of the PID block for each signal."""
    pids = _gains(root)
    record = {
        "wiring": _checksum(root),
        "defaults": {label: _recorded(value) for label, value in _properties(root).items()},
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


def _recorded(value: PropertyValue) -> PropertyValue:
    """A text can be as long as the block allows, so the record holds only its checksum."""
    return f"{crc32(value.encode()):08x}" if isinstance(value, str) else value


def _differs(value: PropertyValue, default: Any) -> bool:
    if isinstance(value, float) and isinstance(default, float):
        # The game may have rounded the default to a float32 with six decimals.
        rounded = math.isclose(value, round(default, 6), rel_tol=1e-7)
        return not (rounded or math.isclose(value, default, rel_tol=1e-7))
    return bool(_recorded(value) != default)


def _blocks(root: Element, group: str = "components") -> list[tuple[str, Element]]:
    return [
        (block.attributes.get("type", "0"), body)
        for block in root.find("group", group, "c")
        for body in block.find("object")
    ]


def _properties(root: Element) -> dict[str, PropertyValue]:
    """The values of the kinds of property block that an export makes."""
    kinds = NUMBER, TOGGLE, TEXT
    return dict(read_property(kind, body) for kind, body in _blocks(root) if kind in kinds)


def _gains(root: Element) -> dict[str, dict[str, float]]:
    return {
        body.attributes.get("id", ""): {gain: number_in(body, gain) for gain in GAINS}
        for kind, body in _blocks(root)
        if kind == PID
    }


def _checksum(root: Element) -> str:
    """Of the blocks, their channels and their wires: not of places, properties or cached state."""
    facts = []
    for kind, body in _blocks(root) + _blocks(root, "components_bridge"):
        if body.attributes.get("n") != LABEL:
            settings = [body.attributes.get(key, "0") for key in ("id", "i", "count", "offset")]
            if kind == CONSTANT:
                settings.append(f"{number_in(body, 'n'):.5g}")
            wires = sorted(
                (pin.name, source, pin.attributes.get("node_index", "0"))
                for pin in body.children
                if (source := pin.attributes.get("component_id", "0")) != "0"
            )
            facts.append((kind, settings, wires))
    return f"{crc32(json.dumps(sorted(facts)).encode()):08x}"
