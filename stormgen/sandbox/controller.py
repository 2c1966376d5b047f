"""A script in the sandbox, driven by the names of its signals."""

from typing import Any

from stormgen.base.game import Composite
from stormgen.base.signals import read_signals, write_signals
from stormgen.base.wiring import Wiring
from stormgen.sandbox import Call, Sandbox


class Controller:
    """`spawn` makes one. For channels by number, replies and logs, use its `sandbox`."""

    def __init__(self, sandbox: Sandbox, wiring: Wiring) -> None:
        self.sandbox = sandbox
        self.wiring = wiring

    def tick(self, times: int = 1, /, **inputs: Any) -> dict[str, Any]:
        """Set some inputs, run `onTick` and give every output. Inputs hold until they are changed.

        Values are those on the wire: an inverted signal is not turned back.
        """
        given = write_signals(self.wiring.inputs, inputs, Composite())
        changed: dict[str, dict[int, Any]] = {"number": {}, "boolean": {}}
        for signal in self.wiring.inputs:
            if signal.name in inputs:
                values = given.booleans if signal.kind == "boolean" else given.numbers
                channels = range(signal.channel, signal.channel + signal.count)
                changed[signal.kind] |= {channel: values[channel - 1] for channel in channels}
        outputs = self.sandbox.tick(changed["number"], changed["boolean"], times=times)
        return read_signals(self.wiring.outputs, outputs)

    def draw(self, width: int = 96, height: int = 96) -> list[Call]:
        """Run `onDraw` for a monitor of that many pixels (32 a block), and give its calls."""
        return self.sandbox.draw(width, height)
