"""Playing a list of events to a freshly spawned script, and noting what goes wrong."""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from stormgen.base.errors import Place
from stormgen.base.game import CHANNELS
from stormgen.base.source import Source
from stormgen.sandbox import RunawayError, Sandbox, ScriptError
from stormgen.sandbox.events import Draw, Event, Input, Tick, moment
from stormgen.sandbox.runtime import Properties
from stormgen.sandbox.single import Hooks

_ALWAYS_TICKS = 10  # that a script gets, however slow it is


class Mishap(NamedTuple):
    """An error, a runaway, or a fault that the game passes over in silence."""

    kind: str  # "error", "runaway", or the kind of a sandbox Fault
    message: str
    place: Place
    subject: str  # as in a Fault
    hint: str = ""
    event: Event | None = None  # None for the top level
    played: int = 0  # how many events had begun
    tick: int = 0  # and how many of them were ticks

    @property
    def key(self) -> tuple[str, str, int]:
        """Equal for the same mishap in another run."""
        return self.kind, self.place.file, self.place.line

    @property
    def is_fatal(self) -> bool:
        return self.kind in ("error", "runaway")

    @property
    def when(self) -> str:
        return moment(self.event, self.tick) if self.event else "as the script starts"


class Playback(NamedTuple):
    """Everything about a run but its events."""

    source: Source
    properties: Properties
    seed: int = 0
    hooks: Hooks | None = None

    def play(self, events: Iterable[Event], most_steps: float = math.inf) -> list[Mishap]:
        """All that goes wrong, in order. A script that has run `most_steps` is left there."""
        sandbox = Sandbox("", self.properties, self.seed, hooks=self.hooks)
        sandbox.source = self.source  # only now, or a failing start would lose the sandbox
        mishaps: list[Mishap] = []
        event: Event | None = None
        held: Mapping[Input, float] = {}
        played = 0

        def note_faults() -> None:
            for fault in sandbox.faults[len(mishaps) :]:
                what = fault.kind, fault.message, fault.place, fault.subject
                mishaps.append(Mishap(*what, "", event, played, sandbox.ticks))

        try:
            sandbox.reset()
            note_faults()
            for event in events:
                played += 1
                if isinstance(event, Tick):
                    sandbox.tick(*() if event.inputs == held else _channels(event.inputs))
                    held = event.inputs
                elif isinstance(event, Draw):
                    sandbox.draw(*event)
                else:
                    sandbox.reply(*event)
                note_faults()
                sandbox.calls.clear()
                if sandbox.steps > most_steps and sandbox.ticks > _ALWAYS_TICKS:
                    break
        except ScriptError as error:
            note_faults()
            kind = "runaway" if isinstance(error, RunawayError) else "error"
            place = error.place or self.source.place(0)
            mishaps.append(
                Mishap(kind, error.message, place, "", error.hint, event, played, error.tick)
            )
        return mishaps


def _channels(inputs: Mapping[Input, float]) -> tuple[list[float], list[bool]]:
    channels = range(1, CHANNELS + 1)
    numbers = [inputs.get(("number", channel), 0.0) for channel in channels]
    return numbers, [("boolean", channel) in inputs for channel in channels]
