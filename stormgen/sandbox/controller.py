"""A script in the sandbox, driven by the names of its signals, with a monitor to see and touch."""

from collections.abc import Mapping
from typing import Any

from stormgen.base.game import Composite
from stormgen.base.signals import read_signals, write_signals
from stormgen.base.wiring import Wiring
from stormgen.monitor import touch as touchscreen
from stormgen.monitor.attached import WithMonitor
from stormgen.monitor.screens import DEFAULT_SCREEN, Screen
from stormgen.sandbox import Call, Sandbox


def constant_inputs(wiring: Wiring) -> dict[touchscreen.Channel, float]:
    """The channels that the project feeds with a `value`."""
    return {
        (signal.kind, channel): signal.value
        for signal in wiring.inputs
        if signal.value is not None
        for channel in signal.channels
    }


class Controller(WithMonitor):
    """`spawn` makes one. For channels by number, replies and logs, use its `sandbox`."""

    def __init__(self, sandbox: Sandbox, wiring: Wiring, screen: Screen | None = None) -> None:
        super().__init__(screen or DEFAULT_SCREEN, wiring.inputs)
        self.sandbox = sandbox
        self.wiring = wiring
        self._hold(constant_inputs(wiring))

    def tick(self, times: int = 1, /, **inputs: Any) -> dict[str, Any]:
        """Set some inputs, run `onTick` and give every output. Inputs hold until they are changed.

        Values are those on the wire: an inverted signal is not turned back.
        """
        given = write_signals(self.wiring.inputs, inputs, Composite())
        changed: dict[str, dict[int, Any]] = {"number": {}, "boolean": {}}
        for signal in self.wiring.inputs:
            if signal.name in inputs:
                values = given.booleans if signal.kind == "boolean" else given.numbers
                changed[signal.kind] |= {
                    channel: values[channel - 1] for channel in signal.channels
                }
        outputs = self.sandbox.tick(changed["number"], changed["boolean"], times=times)
        return read_signals(self.wiring.outputs, outputs)

    def draw(self, width: int | None = None, height: int | None = None) -> list[Call]:
        """Run `onDraw` for its monitor, or for one of that many pixels, and give its calls."""
        return self.sandbox.draw(
            self.screen.width if width is None else width,
            self.screen.height if height is None else height,
        )

    def _hold(self, channels: Mapping[touchscreen.Channel, float]) -> None:
        numbers = {n: value for (kind, n), value in channels.items() if kind == "number"}
        booleans = {n: bool(value) for (kind, n), value in channels.items() if kind == "boolean"}
        self.sandbox.tick(numbers, booleans, times=0)
