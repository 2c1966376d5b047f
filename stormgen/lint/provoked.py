"""What random inputs provoke, each cut down to the inputs that matter."""

from collections.abc import Callable, Collection, Iterator
from typing import Any

from stormgen.base.game import CHANNELS
from stormgen.lint.at_rest import AT_REST
from stormgen.lint.explain import Explainer
from stormgen.lint.finding import Finding
from stormgen.lint.trial import Draw, Event, Input, Mishap, Reply, Tick, Trial
from stormgen.lua.literals import literal
from stormgen.sandbox.runtime import Properties, from_lua, to_text
from stormgen.verify.exploration import Exploration

_EVENTS_TO_SPEND = 20_000  # on cutting down all of one script's runs
_SPAWN_COST = 100  # in events
_STEPS_A_TRIAL = 1_000_000  # instructions; a slower run is reported whole
_PROPERTIES_SHOWN = 4


class RandomRuns:
    """Steered runs of a script. They start at once, in a thread."""

    def __init__(self, explainer: Explainer) -> None:
        self._explainer = explainer
        self._properties = explainer.properties
        self._left_to_spend = _EVENTS_TO_SPEND
        self._exploration = Exploration(explainer.source, self._properties, 1, 0, realistic=True)
        self._exploration.run_ahead()

    def findings(self, is_new: Callable[[Finding], bool]) -> Iterator[Finding]:
        """Those that `is_new` lets through. It is asked before the work of cutting down."""
        seen: set[tuple[object, int]] = set()
        for run in self._exploration.steered_runs():
            if run[b"runaway"]:
                return  # at rest, where it has been found already
            if not run[b"at_rest"] and not seen.issuperset(signs := self._signs(run)):
                seen.update(signs)
                yield from self._replayed(run, is_new)

    def _replayed(self, run: Any, is_new: Callable[[Finding], bool]) -> Iterator[Finding]:
        explainer = self._explainer
        guesses = () if self._properties else run[b"properties"][b"guessed"].values()
        invented = {from_lua(guess[b"label"]): from_lua(guess[b"value"]) for guess in guesses}
        trial = Trial(explainer.source, {**invented, **self._properties}, run[b"seed"])
        whole = self._events(run)
        for found in trial.play(whole):
            if self._counts(found, invented) and is_new(explainer.explain(found)):
                mishap, events = self._cut_down(trial, whole, found)
                terms = _inputs_in_words(_ticks(events)) + _properties_in_words(invented)
                finding = explainer.explain(mishap, "warning", terms)
                yield explainer.with_cause(finding, mishap, trial, events)

    def _signs(self, run: Any) -> list[tuple[object, int]]:
        """What tells one run's troubles from another's. One run that was cut short is retried."""
        signs = [(fault[b"kind"], fault[b"line"]) for fault in run[b"faults"].values()]
        signs = [sign for sign in signs if self._properties or sign[0] != b"property"]
        if run[b"failure"]:
            signs.append(("error", run[b"failure"][b"line"]))
        return [*signs, ("cut short", 0)] if run[b"cut"] else signs

    def _counts(self, mishap: Mishap, invented: Properties) -> bool:
        """Whether a mishap says more about the script than about what was made up for it."""
        if mishap.kind == "property":
            return bool(self._properties)
        if mishap.kind == "infinity" or not mishap.event:
            return False  # huge inputs overflow any script; the top level has no inputs
        if mishap.kind in ("channel", "runaway"):
            return all(isinstance(value, bool) for value in invented.values())
        return not any(isinstance(value, str) for value in invented.values())

    def _events(self, run: Any) -> list[Event]:
        """The run after its top level, without the inputs that the script never reads."""
        bits_read = self._exploration.bits_read
        events: list[Event] = []
        for event in [*(run[at] for at in range(2, len(run) + 1)), *filter(None, [run[b"cut"]])]:
            a, b = event[b"a"], event[b"b"]
            if event[b"callback"] == b"onTick":
                inputs: dict[Input, float] = {("number", n): x for n, x in a.items() if x}
                on = (bit + 1 for bit in range(CHANNELS) if (b & bits_read) >> bit & 1)
                events.append(Tick(inputs | {("boolean", channel): 1 for channel in on}))
            elif event[b"callback"] == b"onDraw":
                events.append(Draw(a, b))
            elif event[b"callback"] == b"httpReply":
                events.append(Reply(a, to_text(b), event[b"c"]))
        return events

    def _cut_down(
        self, trial: Trial, events: list[Event], mishap: Mishap
    ) -> tuple[Mishap, list[Event]]:
        """The same mishap on inputs that never change if it can be, and on as few as it needs."""

        def attempt(changed: list[Event]) -> bool:
            nonlocal events, mishap
            self._left_to_spend -= len(changed) + _SPAWN_COST
            if self._left_to_spend < 0 or mishap.kind == "runaway":
                return False
            for again in trial.play(changed, _STEPS_A_TRIAL):
                if again.key == mishap.key:
                    events, mishap = changed[: again.played], again
                    return True
            return False

        def drop(inputs: list[Input]) -> None:
            if not attempt(_without(events, inputs)) and len(inputs) > 1:
                drop(inputs[: len(inputs) // 2])
                drop(inputs[len(inputs) // 2 :])

        events = events[: mishap.played]
        last = _ticks(events)[-1:] or [Tick({})]
        attempt([last[0] if isinstance(event, Tick) else event for event in events])
        if used := sorted({each for tick in _ticks(events) for each in tick.inputs}):
            drop(used)
        return mishap, events


def _ticks(events: list[Event]) -> list[Tick]:
    return [event for event in events if isinstance(event, Tick)]


def _without(events: list[Event], inputs: Collection[Input]) -> list[Event]:
    return [
        Tick({each: x for each, x in event.inputs.items() if each not in inputs})
        if isinstance(event, Tick)
        else event
        for event in events
    ]


def _inputs_in_words(ticks: list[Tick]) -> str:
    """The inputs of the last tick, and those that were different before it."""

    def in_order(inputs: Collection[Input]) -> list[Input]:
        return sorted(inputs, key=lambda each: (each[0] != "number", each[1]))

    last = ticks[-1].inputs if ticks else {}
    values = [
        f"{kind} {channel} " + ("on" if kind == "boolean" else f"= {last[kind, channel]:.9g}")
        for kind, channel in in_order(last)
    ]
    terms = f"with input {', '.join(values)}" if values else AT_REST
    changed = {each for tick in ticks for each, _ in tick.inputs.items() ^ last.items()}
    if changed:
        names = ", ".join(f"{kind} {channel}" for kind, channel in in_order(changed))
        terms += f", after changes of {names}"
    return terms


def _properties_in_words(invented: Properties) -> str:
    if len(invented) > _PROPERTIES_SHOWN:
        return f", and made-up values for its {len(invented)} properties"
    values = (
        f"{label!r} = {value:.9g}" if isinstance(value, float) else f"{label!r} = {literal(value)}"
        for label, value in invented.items()
    )
    return f", and the made-up properties {', '.join(values)}" if invented else ""
