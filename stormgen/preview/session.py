"""The running script: it takes the pages' commands, and posts what it does on each tick."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import takewhile
from typing import Any

from stormgen.base.errors import StormgenError
from stormgen.jobs.run.ports import Port, Value, as_json, parse_value
from stormgen.jobs.run.rig import Rig
from stormgen.jobs.run.subject import Subject, rig_for
from stormgen.monitor import touch as touchscreen
from stormgen.monitor.picture import Picture
from stormgen.monitor.render import render
from stormgen.monitor.screens import DEFAULT_SCREEN, SCREENS, Screen, parse_screen
from stormgen.preview import commands
from stormgen.preview.board import Board
from stormgen.preview.errors import describe_error

_LOG_LINES_A_TICK, _LONGEST_LOG_LINE = 100, 1000  # more than that could not be read anyway


class Session:
    """Belongs to one thread. What the player has set outlasts a respawn and a new script.

    `is_outdated` says that a new script is coming, so that a slow frame need not be finished.
    """

    def __init__(
        self,
        board: Board,
        screens: list[Screen],
        is_outdated: Callable[[], bool] = lambda: False,
    ) -> None:
        self.paused = False
        self.brighten = True
        self.pictures: dict[Screen, Picture] = {}  # the last of each monitor
        self._board = board
        self._is_outdated = is_outdated
        self._screens = screens  # as chosen; with none, the script's own is shown
        self._own_screen = DEFAULT_SCREEN
        self._rig: Rig | None = None
        self._error: StormgenError | None = None
        self._is_respawn_due = False
        self._inputs: dict[touchscreen.Channel, float] = {}
        self._nodes: dict[Port, Value] = {}  # a microcontroller's inputs
        self._properties: dict[str, tuple[Port, Value]] = {}  # by label, what a page has set
        self._defaults: Mapping[str, Value] = {}
        self._touched: Screen | None = None  # the monitor that was touched last
        self._unseen: set[touchscreen.Touch] = set()  # pressed since the last tick
        self._ending: set[touchscreen.Touch] = set()  # of those, the ones that were let go again

    @property
    def state(self) -> str:
        return "stopped" if self._error or not self._rig else "paused" if self.paused else "running"

    @property
    def shown(self) -> list[Screen]:
        return self._screens or [self._own_screen]

    def load(self, script: Subject | StormgenError) -> None:
        """Start a new version of the script, or show why there is none."""
        if isinstance(script, StormgenError):
            self._rig = None
            self._stop(script)
            return
        self._rig, self._is_respawn_due = rig_for(script, watch=True), True
        for label, _ in self._rig.defaults.items() - self._defaults.items():
            self._properties.pop(label, None)  # a new default wins over the page's value
        self._defaults = self._rig.defaults
        self._own_screen = self._rig.screen
        self._respawn_if_due()

    def obey(self, *batch: commands.Command) -> None:
        """Carry out commands in order. However many ask for a respawn, there is one."""
        for command in batch:
            with suppress(StormgenError):  # no page of ours sends such a command
                self._obey(command)
        self._respawn_if_due()

    def _obey(self, command: commands.Command) -> None:
        match command:
            case commands.Pause(on):
                self.paused = on
            case commands.Step():
                self.paused = True
                self._respawn_if_due()
                self.tick()
            case commands.Respawn():
                self._is_respawn_due = True
            case commands.Show(name, alone):
                chosen, others = {parse_screen(name)}, () if alone else self.shown
                self._screens = sorted(chosen ^ {*others} or chosen, key=SCREENS.index)
                self._post_screens()
                self._guarded(self._draw)
            case commands.Brighten(on):
                self.brighten = on
                self._post_screens()
                for picture in self.pictures.values():
                    self._board.post_frame(picture, on)
            case commands.Set(kind, channel, name, value, node):
                self._set(Port(name, kind, channel, node=node), value)
            case commands.Press():
                self._touch(command)

    def tick(self, *, draw: bool = True) -> None:
        """Run `onTick`, and `onDraw` for each monitor. Without `draw`, no picture is made."""
        self._guarded(lambda rig: self._tick(rig, draw))

    def _guarded(self, action: Callable[[Rig], object]) -> None:
        """Act on a script that is running, and post what comes of it."""
        if not self._rig or self._error:
            return
        try:
            action(self._rig)
        except StormgenError as error:
            self._stop(error)
        self._post_progress(self._rig)

    def _stop(self, error: StormgenError) -> None:
        self._error = error
        self._board.post(error=describe_error(error))
        self._post_screens()

    def _respawn_if_due(self) -> None:
        """A first tick follows even in a pause, so that there is something to see."""
        if not (self._rig and self._is_respawn_due):
            return
        self._error, self._is_respawn_due = None, False
        self._guarded(self._start)
        if not self._error:
            self._board.post(error=None)

    def _start(self, rig: Rig) -> None:
        for port, value in (*self._properties.values(), *self._nodes.items()):
            rig.set(port, value)
        self._post_screens()
        rig.spawn()
        self._tick(rig, draw=True)

    def _tick(self, rig: Rig, draw: bool) -> None:
        inputs = rig.at_channels(self._inputs)
        if self._touched or rig.reads_a_touch():
            screen = self._touched if self._touched in self.shown else None
            sizes = rig.size_inputs(screen or self.shown[0])
            inputs = {port: sizes[port] for port in sizes.keys() - self._nodes} | inputs
        for port, value in inputs.items():
            rig.set(port, value)
        for touch in self._ending:
            self._inputs |= touchscreen.release(touch)
        self._unseen.clear()
        self._ending.clear()

        rig.tick()
        frame = rig.frame()
        sample: dict[str, Any] = {"tick": rig.ticks, "number": {}, "boolean": {}}
        for port in rig.outputs_in_use():
            group, key = ("nodes", port.name) if port.node else (port.kind, port.channel)
            sample.setdefault(group, {})[key] = as_json(rig.output(port, frame))
        self._board.append("samples", [sample])
        self._draw(rig, record=draw)

    def _draw(self, rig: Rig, record: bool = True) -> None:
        for screen in self.shown:
            calls = rig.draw(screen, record=record)
            if record:
                picture = render(takewhile(lambda _: not self._is_outdated(), calls), screen)
                if not self._is_outdated():
                    self.pictures[screen] = picture
                    self._board.post_frame(picture, self.brighten)

    def _set(self, port: Port, given: Value) -> None:
        value = parse_value(port, str(given))
        if port.is_property:
            self._properties[port.name] = port, value
            self._is_respawn_due = True
        elif port.kind == "number" or port.kind == "boolean":
            if port.node:
                self._nodes[port] = value
            if not port.node or (self._rig and port in self._rig.at_channels(self._inputs)):
                self._inputs[port.kind, port.channel] = float(value)
            if self._rig:
                self._rig.set(port, value)
                self._post_progress(self._rig)

    def _touch(self, press: commands.Press) -> None:
        """A click lasts for one tick at least, however quick it is, and also in a pause."""
        if self._rig and not self._takes_touches(self._rig):
            return
        if press.down:
            self._touched = parse_screen(press.screen)
            self._inputs |= touchscreen.press(self._touched, press.touch, press.x, press.y)
            self._unseen.add(press.touch)
            self._ending.discard(press.touch)
        elif press.touch in self._unseen:
            self._ending.add(press.touch)
        else:
            self._inputs |= touchscreen.release(press.touch)

    def _takes_touches(self, rig: Rig) -> bool:
        """A microcontroller may have no input for them, or several. The log then says so."""
        try:
            rig.at_channels(touchscreen.release(1))
        except StormgenError as error:
            text = f"{error.message}; {error.hint}"
            self._board.append("log", [{"tick": rig.ticks, "text": text}])
            return False
        return True

    def _post_screens(self) -> None:
        screens = [
            {"name": str(each), **each._asdict(), "shown": each in self.shown} for each in SCREENS
        ]
        self._board.post(screens={"screens": screens, "brighten": self.brighten})

    def _post_progress(self, rig: Rig) -> None:
        def controls(ports: list[Port]) -> list[dict[str, Any]]:
            return [{**_described(port), "value": as_json(rig.value(port))} for port in ports]

        self._board.post(
            script={"name": rig.name, "file": rig.file},
            draws=rig.draws or not rig.ticks,  # a failure at the top level may come before onDraw
            tick=rig.ticks,
            inputs=controls(rig.inputs_read()),
            properties=controls(rig.properties_read()),
            outputs=[*map(_described, rig.outputs_in_use())],
        )
        if lines := rig.take_log()[-_LOG_LINES_A_TICK:]:
            entries = [{"tick": tick, "text": text[:_LONGEST_LOG_LINE]} for tick, text in lines]
            self._board.append("log", entries)


def _described(port: Port) -> dict[str, Any]:
    """A dropdown's items reach the page as its help."""
    return {key: value for key, value in port._asdict().items() if key != "choices"}
