"""Notes of what a player's script reads, and will never be given in a flight."""

import json
from collections.abc import Iterable, Iterator

from stormgen.base.errors import nearest
from stormgen.project.script import Script
from stormgen.sandbox.trial import singled_out, try_out, unnamed


def unfed_notes(script: Script) -> Iterator[str]:
    usage = try_out(script.source, script.wiring)
    if channels := unnamed(singled_out(usage.reads), script.wiring.inputs):
        listed = ", ".join(f"{kind} {number}" for kind, number in channels)
        yield f"the script reads {listed}, which nothing feeds; name each channel in its `inputs`"
    yield from property_notes(usage.missing_properties, script.properties)


def property_notes(missing: Iterable[str], declared: Iterable[str]) -> Iterator[str]:
    for label in missing:
        setting = json.dumps(f"properties.{label}=VALUE", ensure_ascii=False)
        match = nearest(label, declared)
        guess = f". Is '{match}' meant to be it?" if match else ""
        yield f"the property '{label}' has no value; give it one with --set {setting}{guess}"
