"""A script on the test bench: all that `run` and `preview` set, step and watch."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from stormgen.base.errors import StormgenError, suggest
from stormgen.base.game import Composite, float32
from stormgen.jobs.run_ports import Kind, Port, Ports, Value, parse_channel, parse_value
from stormgen.monitor.arguments import to_text
from stormgen.monitor.screens import DEFAULT_SCREEN, Screen
from stormgen.monitor.touch import Channel, size_channels
from stormgen.project.script import Script
from stormgen.sandbox import Call, Sandbox
from stormgen.sandbox.controller import constant_inputs
from stormgen.sandbox.records import Fault
from stormgen.sandbox.text import to_bytes

_READERS: dict[str, Kind] = {
    "property.getNumber": "number",
    "property.getBool": "boolean",
    "property.getText": "text",
}
_MOST_LABELS = 500  # that are noted; a script can make up new ones for ever
_AT_REST: dict[Kind, Value] = {"number": 0.0, "boolean": False, "text": ""}


class LogLine(NamedTuple):
    """What a script gave to `debug.log`, or asked of `async.httpGet`."""

    tick: int
    text: str


class Rig:
    """Runs a script's source, so that errors name its lines. What is set outlasts a `spawn`."""

    def __init__(self, script: Script, seed: int = 0) -> None:
        self.script = script
        self.screen = script.screen or DEFAULT_SCREEN
        self.inputs, self.outputs = Ports(script.wiring.inputs), Ports(script.wiring.outputs)
        self.properties = {
            block.label: Port(block.label, _kind_of(block.default), 0, block.unit, block.help)
            for block in script.wiring.properties
        }
        self._numbers: dict[int, float] = {}
        self._booleans: dict[int, bool] = {}
        self._reader = _PropertyReader()
        self._log: list[LogLine] = []
        # It starts empty, so that it is still there to be asked after a failure at the top level.
        self._sandbox = Sandbox("", script.properties, seed, hooks=self._reader.hooks, watch=True)
        self._sandbox.source = script.source
        for port, value in self.at_channels(constant_inputs(script.wiring)).items():
            self.set(port, value)

    # What can be set

    def find_input(self, key: str, example: str) -> list[Port]:
        """The ports that a name, a channel or a property's label stands for.

        `example` is a value for it, which tells a boolean channel from a number.
        """
        named = {label: [port] for label, port in self.properties.items()} | self.inputs.by_name
        if ports := named.get(key) or {n.casefold(): p for n, p in named.items()}.get(
            key.casefold()
        ):
            return ports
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
        """What a touchscreen of this size sends while nobody touches it."""
        return self.at_channels(size_channels(screen, self.script.wiring.inputs))

    def at_channels(self, values: Mapping[Channel, float]) -> dict[Port, Value]:
        return {self.inputs.at(channel): value for channel, value in values.items()}

    def set(self, port: Port, value: Value) -> None:
        """The script finds the value the next time that it reads the port."""
        if port.kind == "any":
            self._reader.untyped[port.name] = str(value)
        elif not port.channel:
            self._sandbox.set_property(port.name, value)
        elif port.kind == "number":
            self._numbers[port.channel] = float(value)
        else:
            self._booleans[port.channel] = bool(value)

    def value(self, port: Port) -> Value:
        """What an input or a property is set to."""
        if port.channel:
            held = self._numbers if port.kind == "number" else self._booleans
            return held.get(port.channel, _AT_REST[port.kind])
        value = self._sandbox.properties.get(port.name)
        return value if value is not None and _kind_of(value) == port.kind else _AT_REST[port.kind]

    # Running. Each of these raises ScriptError once, and the script then stands still.

    def spawn(self) -> None:
        """Start the script afresh."""
        self._keep_log()
        self._sandbox.reset()

    def tick(self) -> Composite:
        self._keep_log()
        return self._sandbox.tick(self._numbers, self._booleans)

    def draw(self, screen: Screen, *, record: bool = True) -> list[Call]:
        """Run `onDraw`. Without `record` its drawing is dropped, which is much quicker."""
        return self._sandbox.draw(*screen, record=record)

    # What the script has done

    @property
    def ticks(self) -> int:
        return self._sandbox.ticks

    @property
    def draws(self) -> bool:
        return self._sandbox.variable("onDraw") is not None

    @property
    def faults(self) -> list[Fault]:
        return self._sandbox.faults

    def channels_read(self) -> list[Channel]:
        used = self._sandbox.used
        return _channels(used.numbers_read, used.booleans_read)

    def properties_read(self) -> list[Port]:
        """Each has the kind that the script reads it as."""
        read = self._reader.kinds.items()
        return [self.find_property(label)._replace(kind=kind) for label, kind in read]

    def outputs_in_use(self) -> list[Port]:
        """Those that are declared, and those that the script has set."""
        used = self._sandbox.used
        written = _channels(used.numbers_written, used.booleans_written)
        return self.outputs.in_order({*self.outputs.declared, *written})

    def take_log(self) -> list[LogLine]:
        """The lines since the last call."""
        self._keep_log()
        lines, self._log = self._log, []
        return lines

    def _keep_log(self) -> None:
        """Empty the sandbox's list of calls, which would grow for ever, into the log."""
        sandbox = self._sandbox
        for name, args in sandbox.calls:
            if name == "debug.log":
                self._log.append(LogLine(sandbox.ticks, _as_logged(args[0])))
            elif name == "async.httpGet":
                request = " ".join(map(_as_logged, args))
                self._log.append(LogLine(sandbox.ticks, f"httpGet {request} (not sent)"))
        sandbox.calls.clear()
        sandbox.call_lines.clear()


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


def output_value(outputs: Composite, port: Port) -> float | bool:
    return (outputs.numbers if port.kind == "number" else outputs.booleans)[port.channel - 1]


def _kind_of(value: Value) -> Kind:
    return "boolean" if isinstance(value, bool) else "text" if isinstance(value, str) else "number"


def _channels(numbers: tuple[int, ...], booleans: tuple[int, ...]) -> list[Channel]:
    return [*(("number", n) for n in numbers), *(("boolean", n) for n in booleans)]


def _as_logged(value: object) -> str:
    """As `tostring` has it. A byte that is not UTF-8 shows as an escape."""
    if value is None or isinstance(value, bool):
        return {None: "nil", True: "true", False: "false"}[value]
    text = value if isinstance(value, str) else to_text(value)
    return to_bytes(text).decode("utf-8", "backslashreplace")
