"""Playing a list of events to a newly spawned script, and noting what goes wrong."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from stormgen.base.errors import Place
from stormgen.base.game import CHANNELS, Composite
from stormgen.base.source import Source
from stormgen.base.wiring import Surroundings
from stormgen.sandbox.events import Draw, Event, Reply, Tick, moment
from stormgen.sandbox.hooks import Hooks
from stormgen.sandbox.packing import pack_composite, unpack_composite
from stormgen.sandbox.records import read_fault
from stormgen.sandbox.runtime import Properties, RunawayError, Runtime, script_error

_CALLBACKS = {Tick: "onTick", Draw: "onDraw", Reply: "httpReply"}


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
    suspects: tuple[Place, ...] = ()  # as in a RunawayError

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


class Played(NamedTuple):
    """What came of a list of events."""

    mishaps: list[Mishap]  # in order
    outputs: Composite  # at the end


class Player:
    """A script in a Lua state of its own, to be spawned any number of times."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.runtime = runtime = Runtime()
        self.program = runtime.compile(source)
        for name in ("hooks", "replay", "playback"):
            self.host = runtime.module(name)


class Playback(NamedTuple):
    """Everything about a run but its events."""

    player: Player
    properties: Properties
    seed: int = 0
    hooks: Hooks | None = None
    surroundings: Surroundings | None = None  # they set the inputs at rest, and the fixed ones

    def play(
        self, events: Sequence[Event], most_steps: float = math.inf, counted_from: int = 0
    ) -> Played:
        """Spawn the script and play the events, until it fails or has run `most_steps`.

        The steps of the first `counted_from` events do not count.
        """
        source, runtime = self.player.source, self.player.runtime
        options = runtime.to_lua(
            {
                "seed": self.seed,
                "hooks": dict(self.hooks or {}),
                "most_steps": most_steps,
                "counted_from": counted_from,
            }
        )
        options[b"properties"] = runtime.properties(self.properties)
        distinct = {id(event): event for event in events}
        encoded = {
            key: runtime.to_lua(_encoded(event, self.surroundings))
            for key, event in distinct.items()
        }
        listed = runtime.list_of([encoded[id(event)] for event in events])
        faults, failure, outputs = self.player.host(self.player.program, listed, options)

        def when(noted: Any) -> tuple[Event | None, int, int]:
            played = noted[b"played"]
            return events[played - 1] if played else None, played, noted[b"tick"]

        mishaps = []
        for noted in (faults[index + 1] for index in range(len(faults))):
            kind, message, place, subject, _ = read_fault(source, noted, 0)
            mishaps.append(Mishap(kind, message, place, subject, "", *when(noted)))
        if failure:
            event, played, tick = when(failure)
            error = script_error(source, failure, _CALLBACKS[type(event)] if event else "", tick)
            what = error.message, error.place or source.place(0), "", error.hint
            if isinstance(error, RunawayError):
                mishaps.append(Mishap("runaway", *what, event, played, tick, error.suspects))
            else:
                mishaps.append(Mishap("error", *what, event, played, tick))
        return Played(mishaps, unpack_composite(outputs))


def _encoded(event: Event, surroundings: Surroundings | None) -> bytes | dict[str, Any]:
    """An event as host/playback.lua takes it."""
    if not isinstance(event, Tick):
        return {"callback": _CALLBACKS[type(event)], **event._asdict()}
    numbers, booleans = [0.0] * CHANNELS, [False] * CHANNELS
    inputs: dict[Any, float] = dict(event.inputs)
    if surroundings:
        fixed = () if event.is_wired else surroundings.fixed
        inputs = surroundings.settled | {at: x for at, x in inputs.items() if at not in fixed}
    for (kind, channel), value in inputs.items():
        if kind == "number":
            numbers[int(channel) - 1] = value
        else:
            booleans[channel - 1] = bool(value)
    return pack_composite(numbers, booleans)
