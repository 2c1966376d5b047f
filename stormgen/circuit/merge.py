"""Gathering values into one composite signal, in the fewest ticks and all in step.

Every block takes a tick. One composite, the base, can run through the write blocks with its
channels where they are; any other channel has to be read first. A write block clears the unwired
channels in its span, so those of the base that lie inside one are read and written back. That
makes one write for numbers and one for booleans enough, and more writes are never faster.

Values that would arrive early are held back. A target's position that is a tick newer than the
rocket's own is wrong by as much as a warhead's radius, and a radar's "found" must not come before
its distance.
"""

from collections.abc import Iterator, Mapping
from itertools import permutations
from typing import NamedTuple

from stormgen.base.wiring import Slot
from stormgen.circuit.model import Circuit, Port
from stormgen.saves.format import ADD, OR, READ

_PASS_ON = {"number": ADD, "boolean": OR}  # with one input wired, these only take a tick


class Feed(NamedTuple):
    """Where a value comes from."""

    port: Port
    channel: int = 0  # its channel, if the port is a composite

    @property
    def tick(self) -> int:
        """How old the value is once it stands alone."""
        return self.port.tick + bool(self.channel)


class _Plan(NamedTuple):
    tick: int  # the age of the result
    base: Port | None
    writes: list[tuple[str, dict[int, Feed]]]  # in the order that the signal passes them


def merge(circuit: Circuit, feeds: Mapping[Slot, Feed]) -> Port:
    """Add the blocks that put each feed in its slot, and return the resulting composite."""
    plan = min(_plans(feeds), key=lambda p: (p.tick, sum(len(values) for _, values in p.writes)))
    tick = plan.tick - len(plan.writes)  # the age of what enters the next write
    signal = plan.base
    while signal and signal.tick < tick:
        kind, values = plan.writes[0]
        signal = circuit.write(kind, signal, {min(values): None})  # a channel written again later
    for kind, values in plan.writes:
        ports: dict[int, Port | None] = {
            channel: single(circuit, kind, values[channel], tick) for channel in sorted(values)
        }
        signal = circuit.write(kind, signal, ports)
        tick += 1
    assert signal, "there is at least one feed"
    return signal


def single(circuit: Circuit, kind: str, feed: Feed, tick: int = 0) -> Port:
    """A feed as a lone number or boolean, held back until it is `tick` ticks old."""
    port = feed.port
    if feed.channel:
        port = circuit.add(READ[kind], {"in1": port}, i=feed.channel - 1)
    while port.tick < tick and not port.is_constant:
        port = circuit.add(_PASS_ON[kind], {"in1": port}, pins=2)
    return port


def _plans(feeds: Mapping[Slot, Feed]) -> Iterator[_Plan]:
    """A plan for each choice of base and each order of the writes."""
    bases = dict.fromkeys(feed.port for feed in feeds.values() if feed.channel)
    for base in (None, *bases):
        writes = []
        for kind in READ:
            values = {channel: feed for (of, channel), feed in feeds.items() if of == kind}
            if moved := [channel for channel, feed in values.items() if feed != (base, channel)]:
                span = range(min(moved), max(moved) + 1)
                writes.append((kind, {at: values[at] for at in span if at in values}))
        for order in permutations(writes):
            tick = base.tick if base else 0
            for _, values in order:
                tick = 1 + max(tick, *(feed.tick for feed in values.values()))
            yield _Plan(tick, base, list(order))
