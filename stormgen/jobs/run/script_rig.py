"""A script alone on the test bench."""

from collections.abc import Collection, Iterator, Mapping
from functools import partial
from typing import Any

from stormgen.base.errors import StormgenError, suggest
from stormgen.base.game import MAIN_CALLBACKS, float32
from stormgen.base.names import lookup
from stormgen.base.signals import read_signals
from stormgen.jobs.run.ports import Kind, Port, Ports, Value, kind_of, parse_channel, parse_value
from stormgen.jobs.run.rig import Caution, Frame, Rig
from stormgen.monitor.screens import DEFAULT_SCREEN, Screen
from stormgen.monitor.touch import Channel, reads_a_touch, size_channels
from stormgen.project.script import Script
from stormgen.sandbox import Call, Sandbox
from stormgen.sandbox.controller import constant_inputs
from stormgen.sandbox.text import to_bytes
from stormgen.sandbox.trial import channels_of

_READERS: dict[str, Kind] = {
    "property.getNumber": "number",
    "property.getBool": "boolean",
    "property.getText": "text",
}
_MOST_LABELS = 500  # that are noted; a script can make up new ones for ever
_AT_REST: dict[Kind, Value] = {"number": 0.0, "boolean": False, "text": ""}


class ScriptRig(Rig):
    """Runs a script's source, so that errors name its lines."""

    no_picture = "the script has no onDraw"

    def __init__(self, script: Script, seed: int = 0) -> None:
        super().__init__()
        self.script = script
        self.name, self.file = script.name, script.source.place(0).file
        self.defaults = script.properties
        self.screen = script.screen or DEFAULT_SCREEN
        self.inputs, self.outputs = Ports(script.wiring.inputs), Ports(script.wiring.outputs)
        self.properties = {
            block.label: Port(block.label, kind_of(block.default), 0, block.unit, block.help)
            for block in script.wiring.properties
        }
        self._numbers: dict[int, float] = {}
        self._booleans: dict[int, bool] = {}
        self._is_fed = False  # the sandbox has those values
        self._reader = _PropertyReader()
        # It starts empty, so that it is still there to be asked after a failure at the top level.
        self._sandbox = Sandbox("", script.properties, seed, hooks=self._reader.hooks, watch=True)
        self._sandbox.source = script.source
        for port, value in self.at_channels(constant_inputs(script.wiring)).items():
            self.set(port, value)

    def find_input(self, key: str, example: str) -> list[Port]:
        named = dict(self.inputs.by_name)  # first, as an input wins over a property of its name
        for label, port in self.properties.items():
            named.setdefault(label, [port])
        if found := lookup(key, named):
            return found[1]
        if channel := parse_channel(key, example):
            return [self.inputs.at(channel)]
        if self.mentions(key):
            return [self.find_property(key)]
        hint = "give a channel: n3 is number 3, and b1 is boolean 1"
        message = f"{self.script.name} has no input '{key}'"
        raise StormgenError(message, hint=suggest(key, named) if named else hint)

    def find_property(self, label: str) -> Port:
        return self.properties.get(label) or Port(label, "any")

    def mentions(self, label: str) -> bool:
        """Whether the source has this text as a string of its own."""
        return any(to_bytes(f"{q}{label}{q}") in self.script.source.text for q in "\"'")

    def size_inputs(self, screen: Screen) -> dict[Port, Value]:
        return self.at_channels(size_channels(screen, self.script.wiring.inputs))

    def at_channels(self, values: Mapping[Channel, float]) -> dict[Port, Value]:
        return {self.inputs.at(channel): value for channel, value in values.items()}

    def set(self, port: Port, value: Value) -> None:
        self._is_fed = False
        if port.kind == "any":
            self._reader.untyped[port.name] = str(value)
        elif not port.channel:
            self._sandbox.set_property(port.name, value)
        elif port.kind == "number":
            self._numbers[port.channel] = float(value)
        else:
            self._booleans[port.channel] = bool(value)

    def value(self, port: Port) -> Value:
        if port.channel:
            held = self._numbers if port.kind == "number" else self._booleans
            return held.get(port.channel, _AT_REST[port.kind])
        value = self._sandbox.properties.get(port.name)
        return value if value is not None and kind_of(value) == port.kind else _AT_REST[port.kind]

    def spawn(self) -> None:
        self._keep_log()
        self._is_fed = False
        self._sandbox.reset()

    def tick(self) -> None:
        self._keep_log()
        inputs = () if self._is_fed else (self._numbers, self._booleans)
        self._is_fed = True
        self._sandbox.tick(*inputs)

    def draw(self, screen: Screen, *, record: bool = True) -> list[Call]:
        return self._sandbox.draw(*screen, record=record)

    @property
    def ticks(self) -> int:
        return self._sandbox.ticks

    @property
    def draws(self) -> bool:
        return self._sandbox.variable("onDraw") is not None

    @property
    def sandboxes(self) -> Collection[Sandbox]:
        return (self._sandbox,)

    def cautions(self, given: Collection[Port]) -> Iterator[Caution]:
        for fault in self._sandbox.faults:
            hint = f'give it with --property "{fault.subject}=VALUE"'
            place = fault.place._replace(text="")
            yield Caution(fault.message, place, hint if fault.kind == "property" else "")
        yield from self._missing_callbacks()
        read = self.inputs_read()
        if unread := [port.name for port in given if port not in read]:
            yield Caution(f"the script never read the input {', '.join(unread)}")

    def _missing_callbacks(self) -> Iterator[Caution]:
        source, sandbox = self.script.source, self._sandbox
        if sandbox.error or not sandbox.ticks:
            return
        missing = [name for name in MAIN_CALLBACKS if sandbox.variable(name) is None]
        misnamed = []
        # Reading a script takes longer than a short run, so it needs a reason.
        if any(name.lower().encode() in source.text.lower().replace(b"_", b"") for name in missing):
            from stormgen.lint import read_for_faults

            misnamed = [each for each in read_for_faults(source) if each.rule == "unused-callback"]
        yield from (Caution(each.message, each.place, each.hint) for each in misnamed)
        if not misnamed and len(missing) == len(MAIN_CALLBACKS):
            message = "the script has neither onTick nor onDraw, so it does nothing in the game"
            yield Caution(message, hint="write `function onTick()` ... `end`, and save the file")

    def _channels_read(self) -> list[Channel]:
        used = self._sandbox.used
        return channels_of(used.numbers_read, used.booleans_read)

    def inputs_read(self) -> list[Port]:
        return self.inputs.in_order(self._channels_read())

    def reads_a_touch(self) -> bool:
        return reads_a_touch(self._channels_read())

    def properties_read(self) -> list[Port]:
        read = self._reader.kinds.items()
        return [self.find_property(label)._replace(kind=kind) for label, kind in read]

    def outputs_in_use(self) -> list[Port]:
        """Those that are declared, and those that the script has set."""
        used = self._sandbox.used
        written = channels_of(used.numbers_written, used.booleans_written)
        return self.outputs.in_order({*self.outputs.declared, *written})

    def outputs_by_name(self) -> dict[str, Any]:
        declared, frame = self.outputs.declared.values(), self.frame()
        unnamed = (port for port in self.outputs_in_use() if port not in declared)
        named = read_signals(self.script.wiring.outputs, self._sandbox.outputs)
        return named | {port.name: self.output(port, frame) for port in unnamed}

    def frame(self) -> Frame:
        return self._sandbox.outputs.numbers + self._sandbox.outputs.booleans

    def _position(self, port: Port) -> int:
        return port.offset


class _PropertyReader:
    """Notes the kind that each property is read as, and gives an untyped one that kind."""

    def __init__(self) -> None:
        self.untyped: dict[str, str] = {}  # by label, the text that was typed
        self.kinds: dict[str, Kind] = {}
        self.hooks = {name: partial(self._value, kind) for name, kind in _READERS.items()}

    def _value(self, kind: Kind, label: object = None, *surplus: object) -> object:
        """What stands in for the sandbox's own answer, if anything."""
        if not isinstance(label, bytes) or surplus:
            return None
        name = label.decode("utf-8", "surrogateescape")
        if name in self.untyped or len(self.kinds) < _MOST_LABELS:
            self.kinds.setdefault(name, kind)
        if name not in self.untyped:
            return None
        try:
            value = parse_value(Port(name, kind), self.untyped[name])
        except StormgenError:
            return None  # an exception cannot pass through the script
        if isinstance(value, str):
            return to_bytes(value)
        return value if isinstance(value, bool) else float32(value)
