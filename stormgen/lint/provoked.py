"""What random inputs provoke, each cut down to the inputs that matter."""

from collections.abc import Callable, Collection, Iterator

from stormgen.lint.explain import Explainer
from stormgen.lint.finding import Finding
from stormgen.sandbox.events import Event, Input, Tick, inputs_in_words
from stormgen.sandbox.playback import Mishap, Playback
from stormgen.sandbox.replay import RecordedRun
from stormgen.sandbox.runtime import Properties
from stormgen.verify.exploration import Exploration

_EVENTS_TO_SPEND = 20_000  # on cutting down all of one script's runs
_SPAWN_COST = 100  # in events
_STEPS_A_PLAYBACK = 1_000_000  # instructions; a slower run is reported whole

_Sign = tuple[str, object]  # a mishap's kind, and something that tells its place from another


class RandomRuns:
    """Steered runs of a script. They start at once, in a thread."""

    def __init__(self, explainer: Explainer) -> None:
        self._explainer = explainer
        self._is_stuck_at_rest = False  # then the loop has been found already
        self._left_to_spend = _EVENTS_TO_SPEND
        self._exploration = Exploration(
            explainer.source, explainer.properties, 1, 0, realistic=True
        )
        self._exploration.run_ahead()

    def findings(self, is_new: Callable[[Finding], bool]) -> Iterator[Finding]:
        """Those that `is_new` lets through. It is asked before the work of cutting down."""
        seen: set[_Sign] = set()
        for run in self._exploration.steered_runs():
            self._is_stuck_at_rest |= run.is_at_rest and run.is_endless
            signs = {} if run.is_at_rest else self._signs(run)
            if new := signs.keys() - seen:
                seen |= new
                yield from self._replayed(run, max(signs[sign] for sign in new), is_new)

    def _replayed(
        self, run: RecordedRun, length: int, is_new: Callable[[Finding], bool]
    ) -> Iterator[Finding]:
        """The findings of a run's first `length` events."""
        explainer, invented = self._explainer, self._invented(run)
        playback = explainer.playback(invented, run.seed)
        whole = run.events()[:length]
        for found in playback.play(whole).mishaps:
            counts = self._counts(found.kind, found.played, invented)
            if counts and is_new(explainer.explain(found)):
                mishap, events = self._cut_down(playback, whole, found)
                terms = inputs_in_words(_ticks_in(events), invented)
                finding = explainer.explain(mishap, "warning", terms)
                yield explainer.with_cause(finding, mishap, playback, events)

    def _invented(self, run: RecordedRun) -> Properties:
        return {} if self._explainer.knows_properties else run.invented

    def _signs(self, run: RecordedRun) -> dict[_Sign, int]:
        """The troubles of a run that count, each with the number of events that led to it.

        All runs that were cut short have the same sign, so that only one is played to the limit.
        """
        signs: dict[_Sign, int] = {(kind, at): played for kind, at, played in run.faults}
        if run.is_cut_short:
            signs |= {} if self._is_stuck_at_rest else {("runaway", None): run.length}
        elif error := run.error():
            signs["error", error.place] = run.length
        invented = self._invented(run) if signs else {}
        return {sign: at for sign, at in signs.items() if self._counts(sign[0], at, invented)}

    def _counts(self, kind: str, played: int, invented: Properties) -> bool:
        """Whether a mishap says more about the script than about what was made up for it."""
        if kind == "property":
            return self._explainer.knows_properties
        if kind == "infinity" or not played:
            return False  # huge inputs overflow any script; the top level has no inputs
        if kind in ("channel", "runaway"):
            return all(isinstance(value, bool) for value in invented.values())
        return not any(isinstance(value, str) for value in invented.values())

    def _cut_down(
        self, playback: Playback, events: list[Event], mishap: Mishap
    ) -> tuple[Mishap, list[Event]]:
        """The same mishap on inputs that never change if it can be, and on as few as it needs."""

        def attempt(changed: list[Event]) -> bool:
            nonlocal events, mishap
            self._left_to_spend -= len(changed) + _SPAWN_COST
            if self._left_to_spend < 0 or mishap.kind == "runaway":
                return False
            for again in playback.play(changed, _STEPS_A_PLAYBACK).mishaps:
                if again.key == mishap.key:
                    events, mishap = changed[: again.played], again
                    return True
            return False

        def drop(inputs: list[Input]) -> None:
            if not attempt(_without(events, inputs)) and len(inputs) > 1:
                drop(inputs[: len(inputs) // 2])
                drop(inputs[len(inputs) // 2 :])

        events = events[: mishap.played]
        last = _ticks_in(events)[-1:] or [Tick({})]
        attempt([last[0] if isinstance(event, Tick) else event for event in events])
        if used := sorted({each for tick in _ticks_in(events) for each in tick.inputs}):
            drop(used)
        return mishap, events


def _ticks_in(events: list[Event]) -> list[Tick]:
    return [event for event in events if isinstance(event, Tick)]


def _without(events: list[Event], inputs: Collection[Input]) -> list[Event]:
    return [
        Tick({each: x for each, x in event.inputs.items() if each not in inputs})
        if isinstance(event, Tick)
        else event
        for event in events
    ]
