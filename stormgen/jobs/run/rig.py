"""The test bench: all that `run` and `preview` set, step and watch, whatever is on it."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from stormgen.base.errors import Place
from stormgen.jobs.run.ports import Port, Value
from stormgen.lua.literals import literal
from stormgen.monitor.arguments import to_text
from stormgen.monitor.screens import Screen
from stormgen.monitor.touch import Channel
from stormgen.sandbox import Call, Sandbox, ScriptError
from stormgen.sandbox.text import to_bytes

Frame = Sequence[float]  # every output after one tick; `Rig.output` finds a port's value in it


class LogLine(NamedTuple):
    """What a script gave to `debug.log`, or asked of `async.httpGet`."""

    tick: int
    text: str


class Caution(NamedTuple):
    """Something that did not stop the run, and was probably not meant."""

    message: str
    place: Place | None = None
    hint: str = ""


class Rig(ABC):
    """What is set on it outlasts a `spawn`."""

    name: str
    file: str
    screen: Screen
    properties: dict[str, Port]  # those that are declared, by label
    defaults: Mapping[str, Value]  # and their values
    no_picture: str  # why nothing is drawn, where `draws` is false

    def __init__(self) -> None:
        self._log: list[LogLine] = []

    # What can be set

    @abstractmethod
    def find_input(self, key: str, example: str) -> list[Port]:
        """The ports that a name, a channel or a property's label stands for.

        `example` is a value for it, which tells a boolean channel from a number.
        """

    @abstractmethod
    def find_property(self, label: str) -> Port:
        """One of the kind "any" if only a run can show whether there is such a property."""

    def mentions(self, label: str) -> bool:
        """Whether a property that is not declared might have this label."""
        return False

    @abstractmethod
    def size_inputs(self, screen: Screen) -> dict[Port, Value]:
        """What a touchscreen of this size sends while nobody touches it."""

    @abstractmethod
    def at_channels(self, values: Mapping[Channel, float]) -> dict[Port, Value]:
        """The values by port, for channels of the composite that a touchscreen would feed."""

    @abstractmethod
    def set(self, port: Port, value: Value) -> None:
        """The value holds from the next tick on."""

    @abstractmethod
    def value(self, port: Port) -> Value:
        """What an input or a property is set to."""

    # Running. Each of these raises a script's ScriptError once, and that script then stands still.

    @abstractmethod
    def spawn(self) -> None:
        """Start afresh."""

    @abstractmethod
    def tick(self) -> None: ...

    @abstractmethod
    def draw(self, screen: Screen, *, record: bool = True) -> list[Call]:
        """Run `onDraw`. Without `record` its drawing is dropped, which is much quicker."""

    # What has come of it

    @property
    @abstractmethod
    def ticks(self) -> int: ...

    @property
    @abstractmethod
    def draws(self) -> bool: ...

    @property
    @abstractmethod
    def sandboxes(self) -> Collection[Sandbox]: ...

    @abstractmethod
    def cautions(self, given: Collection[Port]) -> Iterator[Caution]:
        """The faults that the game passes over in silence. `given` are the inputs that were set."""

    def remedy(self, error: ScriptError) -> str:
        """A hint for an error that has stopped one of its scripts."""
        from stormgen.lint import remedy_for

        stopped = (sandbox.source for sandbox in self.sandboxes if sandbox.error is error)
        return next((remedy_for(source, error) for source in stopped), "")

    @abstractmethod
    def inputs_read(self) -> list[Port]: ...

    @abstractmethod
    def reads_a_touch(self) -> bool: ...

    @abstractmethod
    def properties_read(self) -> list[Port]:
        """Each has the kind that it is read as."""

    @abstractmethod
    def outputs_in_use(self) -> list[Port]: ...

    def is_traced(self, port: Port) -> bool:
        """Whether one of those is a block inside a microcontroller."""
        return False

    @abstractmethod
    def outputs_by_name(self) -> dict[str, Any]:
        """The outputs now, with the channels of a signal or of a node together."""

    @abstractmethod
    def frame(self) -> Frame: ...

    @abstractmethod
    def _position(self, port: Port) -> int:
        """Where a frame has an output."""

    def output(self, port: Port, frame: Frame) -> float | bool:
        value = frame[self._position(port)]
        return bool(value) if port.kind == "boolean" else value

    def take_log(self) -> list[LogLine]:
        """The lines since the last call."""
        self._keep_log()
        lines, self._log = self._log, []
        return lines

    def _keep_log(self) -> None:
        """Empty the sandboxes' lists of calls, which would grow for ever, into the log."""
        for sandbox in self.sandboxes:
            for name, args in sandbox.calls:
                if name == "debug.log":
                    self._log.append(LogLine(sandbox.ticks, _as_logged(args[0])))
                elif name == "async.httpGet":
                    request = " ".join(map(_as_logged, args))
                    self._log.append(LogLine(sandbox.ticks, f"httpGet {request} (not sent)"))
            sandbox.calls.clear()
            sandbox.call_lines.clear()


def _as_logged(value: object) -> str:
    """As `tostring` has it. A byte that is not UTF-8 shows as an escape."""
    if value is None or isinstance(value, bool):
        return literal(value)
    text = value if isinstance(value, str) else to_text(value)
    return to_bytes(text).decode("utf-8", "backslashreplace")
