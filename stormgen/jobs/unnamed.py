"""The channels that a script uses although its `inputs` and `outputs` do not name them."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import count

from stormgen.base.connections import Signal
from stormgen.base.wiring import Wiring
from stormgen.circuit.assemble import Connector, input_connectors, output_connectors
from stormgen.lint.channels import channels_it_surely_uses
from stormgen.monitor.touch import TOUCHSCREEN, Channel, reads_a_touch
from stormgen.sandbox.trial import singled_out, try_out, unnamed


def fully_wired(text: str, wiring: Wiring) -> Wiring:
    """`wiring` with a signal for each channel that the script would otherwise use in vain.

    A side with no signals stays so, as it gets the whole composite.
    """
    if not (wiring.inputs or wiring.outputs):
        return wiring
    trial = try_out(text, wiring)
    sure_reads, sure_writes = channels_it_surely_uses(text.encode())
    inputs, outputs = wiring.inputs, wiring.outputs
    if inputs:
        read, nodes = {*trial.reads, *sure_reads}, input_connectors(wiring)
        touch = unnamed(read & TOUCHSCREEN, inputs)
        if "onDraw" in text and reads_a_touch(touch):
            inputs += _signals("touch", touch, _free_label("Touch", nodes))
        rest = unnamed(singled_out(read), inputs)
        inputs += _signals("unnamed", rest, _home(nodes, wiring.inputs, "Input"))
    if outputs:
        writes = unnamed(singled_out({*trial.writes, *sure_writes}), outputs)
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
