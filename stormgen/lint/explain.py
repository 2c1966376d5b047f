"""From a mishap of a run to a finding: its rule and its fix."""

from functools import cached_property

from stormgen.base.source import Source
from stormgen.base.wiring import Surroundings
from stormgen.lint.finding import Finding, Severity
from stormgen.lint.game_calls import CHANNEL_HINT, COUNT_HINT, MOVE_HINTS, label_hint
from stormgen.lint.nan import NanTracer
from stormgen.sandbox.events import Event
from stormgen.sandbox.playback import Mishap, Playback, Player
from stormgen.sandbox.runtime import Properties
from stormgen.verify.ignores import Ignores

_GUARD = "guard the division, root or logarithm, as in `x / math.max(speed, 0.01)`"
_RULES = {
    "error": ("runtime-error", "check the values on this line first: an error stops the script"),
    "runaway": ("runaway", ""),
    "channel": ("channel-range", CHANNEL_HINT),
    "arguments": ("argument-count", COUNT_HINT),
    "property": ("unknown-property", ""),
    "nan": ("nan-output", _GUARD),
    "infinity": ("infinite-output", _GUARD),
}
_HINTS_BY_CLUE = {
    "nil": "give it a value before this line runs, or test it first with `if value then`",
    "integer representation": "round it with math.floor, or format it with %.0f in place of %d",
    "'n//0'": "test for 0 before dividing",
    "'n%0'": "test for 0 before dividing",
    "boolean value": "turn a boolean into a number with `flag and 1 or 0`",
}


def clued_hint(message: str) -> str:
    """The usual remedy for one of Lua's error messages, if there is one."""
    return next((hint for clue, hint in _HINTS_BY_CLUE.items() if clue in message), "")


class Explainer:
    """Makes the findings of one script, whose declared `properties` may be none.

    With `surroundings` they are those of its microcontroller, and so are known to be all.
    """

    def __init__(
        self, source: Source, properties: Properties, surroundings: Surroundings | None = None
    ) -> None:
        self.source = source
        self.properties = properties
        self.surroundings = surroundings
        self.knows_properties = bool(properties or surroundings)
        self.player = Player(source)

    def playback(self, invented: Properties | None = None, seed: int = 0) -> Playback:
        properties = {**(invented or {}), **self.properties}
        return Playback(self.player, properties, seed, surroundings=self.surroundings)

    def explain(self, mishap: Mishap, severity: Severity = "warning", terms: str = "") -> Finding:
        """`terms` say on which inputs it happened."""
        rule, hint = _RULES[mishap.kind]
        if mishap.kind == "property" and mishap.subject in self.properties:
            return _wrong_kind(mishap, self.properties[mishap.subject], bool(self.surroundings))
        if mishap.kind == "property":
            hint = label_hint(mishap.subject, self.properties, bool(self.surroundings))
        elif mishap.kind == "infinity" or (
            mishap.subject.startswith("input.") and rule == "channel-range"
        ):
            severity = "warning"
        elif mishap.kind == "error":
            hint = clued_hint(mishap.message) or hint
            for library, move in MOVE_HINTS.items():
                if f"use {library} function outside" in mishap.message:
                    rule, hint, severity = "wrong-callback", move, "error"  # whatever led there
        message = f"{mishap.message}, {mishap.when}, {terms}"
        # Any of the loops that were running may be the endless one, so each takes the comment.
        silenced_at = (
            Ignores(self.source).silencing(rule, mishap.suspects) if mishap.suspects else None
        )
        return Finding(rule, severity, message, mishap.place, mishap.hint or hint, silenced_at)

    def with_cause(
        self, finding: Finding, mishap: Mishap, playback: Playback, events: list[Event]
    ) -> Finding:
        """For a NaN, the finding with where it was made. `events` are those of its run."""
        if mishap.kind != "nan":
            return finding
        return self._tracer.traced(finding, mishap.subject, playback, events[: mishap.played])

    @cached_property
    def _tracer(self) -> NanTracer:
        return NanTracer(self.source)


def _wrong_kind(mishap: Mishap, value: float | bool | str, is_saved: bool) -> Finding:
    kinds = {bool: ("a toggle", "getBool"), str: ("text", "getText")}
    kind, reader = kinds.get(type(value), ("a number", "getNumber"))
    message = f"the property {mishap.subject!r} is declared as {kind}, and read as another kind"
    other = (
        "use another kind of property block" if is_saved else "change its value in stormgen.toml"
    )
    hint = f"read it with property.{reader}, or {other}"
    return Finding("property-kind", "warning", message, mishap.place, hint)
