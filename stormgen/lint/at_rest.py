"""Leaving a script alone for a while, as on a vehicle that has just spawned."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from stormgen.base.errors import counted
from stormgen.lint.explain import Explainer
from stormgen.lint.finding import Finding
from stormgen.lint.ordinary import lasting_nans
from stormgen.sandbox.events import AT_REST, Draw, Event, Tick
from stormgen.sandbox.hooks import Hooks
from stormgen.sandbox.playback import Mishap

_STEPS_A_TICK = 10_000  # instructions, on average; a slower script gets fewer ticks
_AFTER_THE_START = 600  # ticks, in which a NaN from the first ones must go
_DRAWN_TICKS = 4  # the first ones are each followed by a draw
_DRAW_EVERY = 37  # ticks; a prime, so that it does not fall in step with a blinking display
_MONITOR, _SMALLEST_MONITOR = Draw(96, 96), Draw(32, 32)

# Values to try for properties that were not declared: a number for the nth label that is read, and
# every toggle. Most give each label its own, so that a range such as `high - low` is not empty.
_STAND_INS: tuple[tuple[Callable[[float], float], bool], ...] = (
    (lambda n: n, False),
    (lambda n: n / 64, False),
    (lambda n: 1.0, True),
    (lambda n: 64 - n, False),
)


def findings_at_rest(explainer: Explainer, ticks: int) -> Iterator[Finding]:
    """A finding for each mishap of a script that is left alone for so many ticks.

    It is only a warning if the script may well work in the game: if another monitor cures it, or
    setting properties that were not declared, or for a NaN, ordinary inputs.
    """
    playback, most_steps = explainer.playback(), ticks * _STEPS_A_TICK
    moving = explainer.surroundings.moving if explainer.surroundings else []
    events = _rest(ticks, _MONITOR, moving)
    mishaps = playback.play(events, most_steps).mishaps
    is_known = explainer.knows_properties
    unset = [] if is_known else [each for each in mishaps if each.kind == "property"]
    mishaps = [each for each in mishaps if is_known or each.kind != "property"]
    if not mishaps:
        return

    others = [playback._replace(hooks=_property_hooks(*each)) for each in _STAND_INS]
    others = others if unset else [playback]
    reruns = [mishaps]
    if unset or any(isinstance(each.event, Draw) for each in mishaps):
        longer = _rest(mishaps[-1].tick * 2 + 10, _SMALLEST_MONITOR, moving)
        tried = others[:1] if mishaps[-1].kind == "runaway" else others  # each may take as long
        reruns = [other.play(longer, 2 * most_steps).mishaps for other in tried]
    # No invented text is likely to be in the form that the script parses.
    reads_text = any(each.message.startswith("property.getText") for each in unset)
    nans = [each for each in mishaps if each.kind == "nan" and _persists(each, reruns)]
    until_nans = events[: nans[-1].played] if nans else []
    lasting = lasting_nans({int(each.subject) for each in nans}, until_nans, others)

    for mishap in mishaps:
        if mishap in nans and int(mishap.subject) not in lasting:
            finding = explainer.explain(mishap, "warning", AT_REST)
        elif mishap in nans:
            finding = explainer.explain(mishap, "error", f"{AT_REST}, and stays on ordinary inputs")
        elif _persists(mishap, reruns) and not (reads_text and mishap.is_fatal):
            finding = explainer.explain(mishap, "error", AT_REST)
        elif unset:
            finding = explainer.explain(mishap, "warning", f"{AT_REST} and no property set")
            hint = f"give the script's `properties` in stormgen.toml, or {finding.hint}"
            finding = finding._replace(hint=hint)
        else:
            finding = explainer.explain(mishap, "warning", f"{AT_REST}, on some monitors")
        yield explainer.with_cause(finding, mishap, playback, events)


def findings_at_start(explainer: Explainer) -> Iterator[Finding]:
    """The lasting harm of the first ticks, in which the blocks before a script still give 0.

    These are warnings, as it is not certain that constants and properties start at 0.
    """
    if not (explainer.surroundings and any(explainer.surroundings.filling)):
        return
    _, filling, moving, *_ = explainer.surroundings
    playback, ticks = explainer.playback(), len(filling) + _AFTER_THE_START
    events = _rest(ticks, _MONITOR, filling + moving)
    mishaps, outputs = playback.play(events, ticks * _STEPS_A_TICK)
    for mishap in mishaps:
        lasts = mishap.kind == "nan" and math.isnan(outputs.numbers[int(mishap.subject) - 1])
        if lasts or mishap.kind == "error":
            terms = f"as its inputs are 0 for the first {counted(len(filling), 'tick')}"
            finding = explainer.explain(mishap, "warning", terms)
            yield explainer.with_cause(finding, mishap, playback, events)


def _rest(ticks: int, monitor: Draw, moving: Sequence[Mapping[Any, float]]) -> list[Event]:
    """`moving` are the inputs that the script's microcontroller changes by itself, by tick."""
    events: list[Event] = []
    at_rest = Tick({})
    for tick in range(1, ticks + 1):
        is_drawn = tick <= _DRAWN_TICKS or tick % _DRAW_EVERY == 0 or tick == ticks
        inputs = Tick(moving[tick - 1], is_wired=True) if tick <= len(moving) else at_rest
        events += (inputs, monitor) if is_drawn else (inputs,)
    return events


def _property_hooks(nth_number: Callable[[float], float], toggle: bool) -> Hooks:
    """Hooks by which a script finds other values in its properties than 0, off and ""."""
    numbers: dict[object, float] = {}

    def number(label: object = None, *_: object) -> float:
        return numbers.setdefault(label, nth_number(len(numbers) + 1.0))

    return {
        "property.getNumber": number,
        "property.getBool": lambda *_: toggle,
        "property.getText": lambda *_: b"1",
    }


def _persists(mishap: Mishap, reruns: list[list[Mishap]]) -> bool:
    """Whether other runs had it too. One that something else stopped sooner says nothing."""
    with_it = [rerun for rerun in reruns if any(each.key == mishap.key for each in rerun)]
    others = (rerun for rerun in reruns if rerun not in with_it)
    stopped = (any(e.is_fatal and e.tick <= mishap.tick for e in rerun) for rerun in others)
    return bool(with_it) and all(stopped)
