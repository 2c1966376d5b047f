"""Comparing a template's script with its Python reference, tick by tick."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from stormgen.base.errors import Place, StormgenError
from stormgen.base.files import shown
from stormgen.base.game import Composite
from stormgen.base.signals import read_signals
from stormgen.base.toml_file import spelt
from stormgen.project.script import Script
from stormgen.sandbox import Sandbox
from stormgen.verify.model import Model, load_model

if TYPE_CHECKING:
    from stormgen.templating.manifest import Template


class MismatchError(StormgenError):
    """A script's output is not finite, or is not what its reference gives."""


class Agreement(NamedTuple):
    """How closely a script followed its reference."""

    ticks: int
    worst: float  # the largest |script - reference| / (1 + |reference|)
    tolerance: float


def compare_with_reference(
    script: Script, runs: Mapping[str, Sequence[Composite]], text: str | None = None
) -> Agreement | None:
    """Raise MismatchError at the first output of a template that is wrong or not finite.

    Each run starts from a fresh spawn, of the minified `text` if given. The result is None where
    there is no reference.
    """
    template = script.template
    if template is None:
        return None
    reference = load_model(template) if template.reference else None
    worst, ticks = 0.0, 0
    for variant, setting in _variants(script, template):
        for label, run in runs.items():
            sandbox = Sandbox(text or script.source, properties=variant.properties)
            model = Model(variant, template, reference) if reference else None
            for tick, inputs in enumerate(run, 1):
                actual = sandbox.tick(*inputs)
                expected = model.tick(inputs) if model else actual
                error, fault = _compare(actual, expected, template.tolerance)
                if fault:
                    raise _mismatch(script, f"tick {tick} of {label}{setting}", inputs, *fault)
                worst = max(worst, error)
            ticks += len(run)
    return Agreement(ticks, worst, template.tolerance) if reference else None


def _variants(script: Script, template: Template) -> Iterator[tuple[Script, str]]:
    """The script, and then with its tunable parameters changed as a player might in the game.

    At the defaults alone, a term whose gain is 0 would pass unseen.
    """
    from stormgen.templating.params import resolve_params

    yield script, ""
    params, changed = script.params, []
    for name in (label for label in script.properties if label in template.params):
        for value in _other_values(params[name]):
            with suppress(StormgenError):  # out of its range, or against a rule
                params = resolve_params(template, None, {**params, name: value}, lambda *_: None)
                changed.append(name)
                break
    if changed:
        blocks = tuple(
            replace(block, default=params[block.label]) if block.label in changed else block
            for block in script.wiring.properties
        )
        setting = ", ".join(f"{name} = {_number(params[name])}" for name in changed)
        wiring = replace(script.wiring, properties=blocks)
        yield replace(script, params=params, wiring=wiring), f", with {setting}"


def _other_values(value: float | str) -> tuple[float | str, ...]:
    if isinstance(value, str):
        return (f"{value}?",)
    if isinstance(value, bool):
        return (not value,)
    if isinstance(value, int):
        return value + 1, value - 1
    return (value * 1.13, value * 0.87) if value else (0.113, -0.113, 0.00113)


def _compare(
    actual: Composite, expected: Composite, tolerance: float
) -> tuple[float, tuple[str, int, Any, Any] | None]:
    """The largest error, and the first fault as its kind, its channel and both values."""
    worst = 0.0
    for channel, (got, want) in enumerate(zip(actual.numbers, expected.numbers, strict=True), 1):
        if got or want:
            error = abs(got - want) / (1 + abs(want))
            if not error <= tolerance:  # also if either is NaN or infinite
                return worst, ("number", channel, got, want)
            worst = max(worst, error)
    if actual.booleans != expected.booleans:
        for channel, pair in enumerate(zip(actual.booleans, expected.booleans, strict=True), 1):
            if pair[0] != pair[1]:
                return worst, ("boolean", channel, *pair)
    return worst, None


def _mismatch(
    script: Script, when: str, inputs: Composite, kind: str, channel: int, got: Any, want: Any
) -> MismatchError:
    covers = (s for s in script.wiring.outputs if 0 <= channel - s.channel < s.count)
    signal = next((s for s in covers if s.kind == kind), None)
    output = f"{kind} channel {channel} ({signal.name if signal else 'no signal is declared here'})"
    if not math.isfinite(got):
        message = f"{script.name} outputs {got} on {output}, on {when}"
        hint = "guard each division, root and logarithm, so that finite inputs give finite outputs"
    else:
        message = (
            f"{script.name} differs from its reference on {when}: on {output} "
            f"the script gives {_number(got)} and the reference {_number(want)}"
        )
        hint = "make the Lua and the reference agree"
        if signal and signal.inverted:
            hint = f"{signal.name} is inverted: the Lua must apply ${{outputs.{signal.name}.sign}}"
    values = read_signals(script.wiring.inputs, inputs).items()
    listed = ", ".join(f"{name}={_number(value)}" for name, value in values)
    place = Place(shown(script.source.files[0]))
    return MismatchError(message + (f"\n    inputs: {listed}" if listed else ""), place, hint)


def _number(value: Any) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(_number, value))})"
    return spelt(value) if isinstance(value, bool | str) else f"{value:.9g}"
