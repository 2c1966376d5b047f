"""What the game does to a running script, and how messages say it."""

from collections.abc import Collection, Mapping, Sequence
from typing import Literal, NamedTuple

from stormgen.lua.literals import literal
from stormgen.sandbox.runtime import Properties

AT_REST = "with every input at rest"
_PROPERTIES_SHOWN = 4

Input = tuple[Literal["number", "boolean"], int]  # with its channel


class Tick(NamedTuple):
    inputs: Mapping[Input, float]  # those that are not at rest
    is_wired: bool = False  # the blocks around the script gave these, so none is made up


class Draw(NamedTuple):
    width: int
    height: int


class Reply(NamedTuple):
    port: int
    request: str
    reply: bytes


Event = Tick | Draw | Reply


def moment(event: Event, tick: int) -> str:
    """When an event happened, as in "on tick 3". `tick` is how many ticks had begun."""
    after = f"after tick {tick}" if tick else "before the first tick"
    if isinstance(event, Draw):
        return f"in onDraw ({event.width}x{event.height}) {after}"
    if isinstance(event, Reply):
        return f"in httpReply of {event.reply.decode(errors='replace')!r:.60} {after}"
    return f"on tick {tick}"


def inputs_in_words(ticks: Sequence[Tick], invented: Properties) -> str:
    """The inputs of the last tick, those that were different before it, and made-up properties."""

    def in_order(inputs: Collection[Input]) -> list[Input]:
        return sorted(inputs, key=lambda each: (each[0] != "number", each[1]))

    last = ticks[-1].inputs if ticks else {}
    values = [
        f"{kind} {channel} " + ("on" if kind == "boolean" else f"= {last[kind, channel]:.9g}")
        for kind, channel in in_order(last)
    ]
    terms = f"with input {', '.join(values)}" if values else AT_REST
    if changed := {each for tick in ticks for each, _ in tick.inputs.items() ^ last.items()}:
        names = ", ".join(f"{kind} {channel}" for kind, channel in in_order(changed))
        terms += f", after changes of {names}"
    if len(invented) > _PROPERTIES_SHOWN:
        return f"{terms}, and made-up values for its {len(invented)} properties"
    values = [
        f"{label!r} = {value:.9g}" if isinstance(value, float) else f"{label!r} = {literal(value)}"
        for label, value in invented.items()
    ]
    return f"{terms}, and the made-up properties {', '.join(values)}" if invented else terms
