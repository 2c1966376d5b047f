"""The channels that a script uses although its `inputs` and `outputs` do not name them."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from random import Random
from typing import NamedTuple

from stormgen.base.errors import StormgenError
from stormgen.base.game import CHANNELS
from stormgen.base.source import Source
from stormgen.base.wiring import Signal, Wiring
from stormgen.circuit.assemble import Connector, input_connectors, output_connectors
from stormgen.jobs.run.rig import channels_of
from stormgen.monitor.touch import TOUCHSCREEN, Channel, reads_a_touch
from stormgen.sandbox import Sandbox

_TRIAL_TICKS = 8


class Trial(NamedTuple):
    """What a script did in a few ticks."""

    reads: set[Channel]
    writes: set[Channel]
    missing_properties: list[str]  # labels that it read, and that have no value


def try_out(script: Source | str, wiring: Wiring) -> Trial:
    """Run a script at rest, and then on made-up inputs, until it stops or the trial is over."""
    sandbox = Sandbox("", {each.label: each.default for each in wiring.properties}, watch=True)
    chance = Random(0)
    with suppress(StormgenError):
        sandbox.load(script)
        sandbox.tick()
        for tick in range(1, _TRIAL_TICKS):
            sandbox.tick([chance.randint(1, 9) for _ in range(CHANNELS)], [tick % 2 > 0] * CHANNELS)
    used = sandbox.used
    missing = dict.fromkeys(each.subject for each in sandbox.faults if each.kind == "property")
    return Trial({*channels_of(*used[:2])}, {*channels_of(*used[2:])}, [*missing])


def unnamed(used: Iterable[Channel], signals: Iterable[Signal]) -> list[Channel]:
    """Those of the channels that no signal covers: numbers first, and in order."""
    named = {(signal.kind, channel) for signal in signals for channel in signal.channels}
    return sorted({*used} - named, key=lambda each: (each[0] != "number", each[1]))


def singled_out(used: Collection[Channel]) -> list[Channel]:
    """Without the kinds of which every channel is used: such a loop is content with spare zeros."""
    counts = Counter(kind for kind, _ in used)
    return [each for each in used if counts[each[0]] < CHANNELS]


def fully_wired(text: str, wiring: Wiring) -> Wiring:
    """`wiring` with a signal for each channel that the script would otherwise use in vain.

    A side with no signals stays so, as it gets the whole composite.
    """
    if not (wiring.inputs or wiring.outputs):
        return wiring
    from stormgen.lint.channels import channels_it_surely_uses

    trial = try_out(text, wiring)
    sure_reads, sure_writes = channels_it_surely_uses(text.encode())
    inputs, outputs = wiring.inputs, wiring.outputs
    if inputs:
        read, nodes = trial.reads | sure_reads, input_connectors(wiring)
        touch = unnamed(read & TOUCHSCREEN, inputs)
        if "onDraw" in text and reads_a_touch(touch):
            inputs += _signals("touch", touch, _free_label("Touch", nodes))
        rest = unnamed(singled_out(read), inputs)
        inputs += _signals("unnamed", rest, _home(nodes, wiring.inputs, "Input"))
    if outputs:
        writes = unnamed(singled_out(trial.writes | sure_writes), outputs)
        outputs += _signals("unnamed", writes, _home(output_connectors(wiring), outputs, "Output"))
    return replace(wiring, inputs=inputs, outputs=outputs)


def _signals(name: str, channels: Iterable[Channel], node: str) -> tuple[Signal, ...]:
    return tuple(Signal(name, at, kind, node=node, node_channel=at) for kind, at in channels)


def _home(nodes: Sequence[Connector], signals: Collection[Signal], label: str) -> str:
    """A composite node that has its channels where the script has them, or else a new node."""
    for node in nodes:
        is_straight = all(
            signal.node and signal in signals and own == on_node
            for signal, own, on_node in node.channels()
        )
        if is_straight:
            return node.label
    return _free_label(label, nodes)


def _free_label(label: str, nodes: Sequence[Connector]) -> str:
    taken = {node.label for node in nodes}
    labels = (f"{label} {number}" if number > 1 else label for number in count(1))
    return next(each for each in labels if each not in taken)
