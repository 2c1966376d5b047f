"""Leaving a script alone for a while, as on a vehicle that has just spawned."""

from collections.abc import Iterator

from stormgen.base.source import Source
from stormgen.lint.explain import Explainer
from stormgen.lint.finding import Finding
from stormgen.lint.trial import Draw, Event, Mishap, Tick, Trial

AT_REST = "with every input at rest"

_STEPS_A_TICK = 10_000  # instructions, on average; a slower script gets fewer ticks
_DRAWN_TICKS = 4  # the first ones are each followed by a draw
_DRAW_EVERY = 37  # ticks; a prime, so that it does not fall in step with a blinking display
_MONITOR, _SMALLEST_MONITOR = Draw(96, 96), Draw(32, 32)

# Stands in for properties that were not declared, on the script's first line. The nth label that
# is read gets a number of its own, so that a range such as `high - low` is not empty.
_OTHER_PROPERTIES = (
    b"do local given, n = {}, 0.0 "
    b"function property.getNumber(label) label = label or '' "
    b"if not given[label] then n = n + 1 given[label] = %s end return given[label] end "
    b"function property.getBool() return %s end "
    b"function property.getText() return '1' end end;"
)
_OTHER_VALUES = ((b"n", b"false"), (b"n / 64", b"false"), (b"1.0", b"true"), (b"64 - n", b"false"))


def findings_at_rest(explainer: Explainer, ticks: int) -> Iterator[Finding]:
    """Each mishap is an error, unless another monitor or setting undeclared properties cures it."""
    trial, most_steps = Trial(explainer.source, explainer.properties), ticks * _STEPS_A_TICK
    events = _rest(ticks, _MONITOR)
    mishaps = trial.play(events, most_steps)
    unset = [] if trial.properties else [each for each in mishaps if each.kind == "property"]
    mishaps = [each for each in mishaps if trial.properties or each.kind != "property"]
    if not mishaps:
        return

    reruns = [mishaps]
    if unset or any(isinstance(each.event, Draw) for each in mishaps):
        longer = _rest(mishaps[-1].tick * 2 + 10, _SMALLEST_MONITOR)
        others = _with_other_properties(trial.source) if unset else [trial.source]
        if mishaps[-1].kind == "runaway":
            others = others[:1]  # each may take as long
        reruns = [trial._replace(source=other).play(longer, 2 * most_steps) for other in others]
    # No invented text is likely to be in the form that the script parses.
    reads_text = any(each.message.startswith("property.getText") for each in unset)

    for mishap in mishaps:
        if _persists(mishap, reruns) and not (reads_text and mishap.is_fatal):
            finding = explainer.explain(mishap, "error", AT_REST)
        elif unset:
            finding = explainer.explain(mishap, "warning", f"{AT_REST} and no property set")
            hint = f"give the script's `properties` in stormgen.toml, or {finding.hint}"
            finding = finding._replace(hint=hint)
        else:
            finding = explainer.explain(mishap, "warning", f"{AT_REST}, on some monitors")
        yield explainer.with_cause(finding, mishap, trial, events)


def _rest(ticks: int, monitor: Draw) -> list[Event]:
    events: list[Event] = []
    at_rest = Tick({})
    for tick in range(1, ticks + 1):
        is_drawn = tick <= _DRAWN_TICKS or tick % _DRAW_EVERY == 0 or tick == ticks
        events += (at_rest, monitor) if is_drawn else (at_rest,)
    return events


def _with_other_properties(source: Source) -> list[Source]:
    """Copies of the script that find other values in their properties than 0, off and ""."""
    preludes = (_OTHER_PROPERTIES % values for values in _OTHER_VALUES)
    return [source._replace(text=prelude + source.text) for prelude in preludes]


def _persists(mishap: Mishap, reruns: list[list[Mishap]]) -> bool:
    """Whether other runs had it too. One that something else stopped sooner says nothing."""
    verdicts = []
    for rerun in reruns:
        if any(each.key == mishap.key for each in rerun):
            verdicts.append(True)
        elif not any(each.is_fatal and each.tick <= mishap.tick for each in rerun):
            verdicts.append(False)
    return bool(verdicts) and all(verdicts)
