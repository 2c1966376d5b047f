"""A saved microcontroller in a player's tests."""

from collections.abc import Mapping
from typing import Any

from stormgen.base.errors import StormgenError
from stormgen.base.game import CHANNELS, Composite
from stormgen.jobs.run.circuit_rig import CircuitRig
from stormgen.jobs.run.nodes import Tap, port_of, taps_of
from stormgen.jobs.run.ports import Port, parse_value
from stormgen.monitor import touch as touchscreen
from stormgen.monitor.attached import WithMonitor
from stormgen.monitor.screens import Screen
from stormgen.sandbox import Call


class Microcontroller(WithMonitor):
    """`spawn` makes one of an .xml file. It is driven by the labels of its nodes."""

    def __init__(self, rig: CircuitRig, properties: Mapping[str, Any], screen: Screen) -> None:
        super().__init__(screen)
        self._rig = rig
        self._traces: list[tuple[Tap, list[Any]]] = []
        self._logs: list[str] = []
        for label, value in properties.items():
            self.set_property(label, value)
        rig.spawn()

    def tick(self, times: int = 1, /, **inputs: Any) -> dict[str, Any]:
        """Set some inputs, run so many ticks and give every output. Inputs hold until changed.

        A composite input takes a Composite, its first numbers, or a mapping such as {"b1": True}.
        A composite output is a Composite.
        """
        for key, value in inputs.items():
            self._set(key, value)
        rig = self._rig
        for _ in range(times):
            rig.tick()
            for tap, values in self._traces:
                values.append(rig.live.value(*tap))
        return rig.outputs_by_name()

    def _set(self, key: str, value: Any) -> None:
        ports = self._rig.find_input(key, str(value) if isinstance(value, bool) else "")
        if len(ports) == 1:
            self._set_port(ports[0], value)
        elif isinstance(value, Mapping):
            for channel, item in value.items():
                self._set(f"{ports[0].node}.{channel}", item)
        elif isinstance(value, Composite):
            self._set(key, value.numbers)
            for channel, on in enumerate(value.booleans[:CHANNELS], 1):
                self._set_port(port_of(ports[0].node, "boolean", channel), on)
        elif isinstance(value, str) or not hasattr(value, "__len__") or len(value) > CHANNELS:
            hint = f'give up to {CHANNELS} numbers, or channels as in {{"n3": 2.5, "b1": True}}'
            raise StormgenError(f"{key} is a composite, and cannot be {value!r:.40}", hint=hint)
        else:
            for port, item in zip(ports, value, strict=False):
                self._set_port(port, item)

    def _set_port(self, port: Port, value: Any) -> None:
        is_ready = port.kind == "number" and type(value) in (int, float)
        self._rig.set(port, float(value) if is_ready else parse_value(port, str(value)))

    def set_property(self, label: str, value: float | bool | str) -> None:
        """Change a property block. A dropdown takes an item's text or its number."""
        self._set_port(self._rig.find_property(label), value)

    def value(self, block: int, output: int = 1) -> Any:
        """What the block with this id gives now, on its first output or its second."""
        return self._rig.live.value(*self._tap(block, output))

    def trace(self, block: int, output: int = 1) -> list[Any]:
        """A list that gets the block's `value` after each tick from now on."""
        self._traces.append((self._tap(block, output), []))
        return self._traces[-1][1]

    def _tap(self, block: int, output: int) -> Tap:
        taps = [*taps_of(self._rig.circuit, [block]).values()]
        if not 1 <= output <= len(taps):
            raise StormgenError(f"block {block} has no output {output} with a value")
        return taps[output - 1]

    @property
    def logs(self) -> list[str]:
        """What its scripts have given to `debug.log` so far."""
        self._logs += (line.text for line in self._rig.take_log())
        return self._logs

    def draw(self, width: int | None = None, height: int | None = None) -> list[Call]:
        """Run each `onDraw` on the way to the video output, and give their calls."""
        return self._rig.draw(Screen(width or self.screen.width, height or self.screen.height))

    def _hold(self, channels: Mapping[touchscreen.Channel, float]) -> None:
        for port, value in self._rig.at_channels(channels).items():
            self._rig.set(port, value)
