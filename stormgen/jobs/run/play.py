"""Running for some ticks on chosen inputs, and keeping the outputs and the picture."""

from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from heapq import merge
from operator import attrgetter
from pathlib import Path

from stormgen.base.errors import StormgenError, suggest
from stormgen.base.files import write_atomically
from stormgen.base.game import TICKS_PER_SECOND
from stormgen.jobs.run.changes import (
    Change,
    Press,
    Setting,
    input_changes,
    property_change,
    touch_changes,
)
from stormgen.jobs.run.ports import Port, parse_value
from stormgen.jobs.run.rig import Caution, Frame, LogLine
from stormgen.jobs.run.subject import Hooked, Subject, rig_for
from stormgen.jobs.run.table import InputTable
from stormgen.monitor.images import TICKS_A_GIF_FRAME, Gif
from stormgen.monitor.picture import DEFAULT_SCALE
from stormgen.monitor.render import render
from stormgen.monitor.screens import Screen
from stormgen.sandbox import Call, ScriptError

DEFAULT_TICKS = TICKS_PER_SECOND
_LONGEST_GIF = 5 * 60 * TICKS_PER_SECOND  # ticks
_MOST_TRACED = 50_000_000  # values; a composite has 64 on each tick

_by_tick = attrgetter("tick")


@dataclass(frozen=True)
class RunPlan:
    """What `run`'s options ask for."""

    ticks: int | None = None  # by default a second, or up to the last change
    inputs: Sequence[Setting] = ()
    properties: Sequence[Setting] = ()
    table: Path | None = None
    touches: Sequence[Press] = ()
    second_touches: Sequence[Press] = ()
    screen: Screen | None = None  # by default the script's
    picture: Path | None = None  # a PNG or a GIF
    scale: int = DEFAULT_SCALE
    brighten: bool = True
    seed: int = 0


class Run:
    """A plan that has been checked against its subject. `play` carries it out."""

    def __init__(self, subject: Subject, plan: RunPlan) -> None:
        self.rig = rig = rig_for(subject, plan.seed)
        self.screen = plan.screen or rig.screen
        self._plan = plan
        self._history: list[Frame] = []

        # Of two values for one port and tick, the later in this order counts.
        self._touches = [
            *touch_changes(rig, self.screen, 1, plan.touches),
            *touch_changes(rig, self.screen, 2, plan.second_touches),
        ]
        if self._touches:
            self._touches += [Change(1, *each) for each in rig.size_inputs(self.screen).items()]
        self._table = InputTable(plan.table, rig) if plan.table else None
        self._settings = [change for each in plan.inputs for change in input_changes(rig, each)]
        self._settings += [property_change(rig, each) for each in plan.properties]

        least = self._table.last_tick if self._table else DEFAULT_TICKS
        self.ticks = plan.ticks or max([least, *map(_by_tick, self._touches + self._settings)])
        is_gif = plan.picture and plan.picture.suffix.lower() == ".gif"
        self._gif = Gif(plan.scale) if is_gif else None
        if is_gif and self.ticks > _LONGEST_GIF:
            message = f"a GIF shows at most {_LONGEST_GIF:,} ticks, and this run has {self.ticks:,}"
            raise StormgenError(message, hint="give fewer --ticks, or make a PNG")
        is_tracing = isinstance(subject, Hooked) and subject.hookup.traces
        if is_tracing and self.ticks * len(rig.frame()) > _MOST_TRACED:
            message = f"this trace would keep more than {_MOST_TRACED:,} values"
            raise StormgenError(message, hint="give fewer --ticks, or trace fewer blocks")

    def play(self, log: Callable[[LogLine], object], *, keep_history: bool = False) -> None:
        """Run `onTick` and then `onDraw` for each tick, and write the picture.

        If the script stops, this raises StormgenError with the log and the history so far kept.
        """
        try:
            calls = self._run_ticks(log, keep_history)
        except ScriptError as error:
            self._require_sound_properties(is_finished=False)
            when = f"in {error.callback} on tick {error.tick}" if error.callback else "as it starts"
            hint = error.hint or self.rig.remedy(error)
            raise StormgenError(f"{error.message}, {when}", error.place, hint) from None
        finally:
            for line in self.rig.take_log():
                log(line)
        self._require_sound_properties(is_finished=True)
        plan = self._plan
        if plan.picture and self._gif:
            write_atomically(plan.picture, self._gif.content())
        elif plan.picture:
            render(calls, self.screen).save(plan.picture, plan.scale, brighten=plan.brighten)

    def _run_ticks(self, log: Callable[[LogLine], object], keep_history: bool) -> list[Call]:
        """Gives the calls of the last frame."""
        rig, calls = self.rig, []
        changes = self._changes()
        change = next(changes, None)
        for tick in range(1, self.ticks + 1):
            while change and change.tick == tick:
                rig.set(change.port, change.value)
                change = next(changes, None)
            if tick == 1:
                rig.spawn()  # only now, as the top level reads the properties
            rig.tick()
            if keep_history:
                self._history.append(array("f", rig.frame()))
            is_filmed = self._gif is not None and (self.ticks - tick) % TICKS_A_GIF_FRAME == 0
            calls = rig.draw(self.screen, record=is_filmed or tick == self.ticks)
            if self._gif and is_filmed:
                self._gif.add(render(calls, self.screen).image(brighten=self._plan.brighten))
            for line in rig.take_log():
                log(line)
        return calls

    def _changes(self) -> Iterator[Change]:
        touches, settings = (sorted(each, key=_by_tick) for each in (self._touches, self._settings))
        return iter(merge(touches, self._table or (), settings, key=_by_tick))

    def _require_sound_properties(self, is_finished: bool) -> None:
        """Only the run shows whether an undeclared property has the right label and kind."""
        read = {port.name: port for port in self.rig.properties_read()}
        given = [change.port for change in self._settings] + (
            self._table.ports if self._table else []
        )
        if all(port.kind != "any" for port in given):
            return
        for _, port, value in self._changes():
            if port.kind != "any":
                continue
            if port.name in read:
                parse_value(read[port.name], str(value))
            elif is_finished and not self.rig.mentions(port.name):
                known = {*read, *self.rig.properties}
                hint = "it reads none; a template's parameter is changed with --set"
                message = f"{self.rig.name} reads no property '{port.name}'"
                raise StormgenError(message, hint=suggest(port.name, known) if known else hint)

    def outputs(self) -> list[tuple[Port, float | bool]]:
        """Each output channel that is in use, after the last tick."""
        frame = self.rig.frame()
        return [(port, self.rig.output(port, frame)) for port in self.rig.outputs_in_use()]

    def history(self, ports: Sequence[Port]) -> Iterable[list[float | bool]]:
        """The values of these outputs after each tick."""
        for frame in self._history:
            yield [self.rig.output(port, frame) for port in ports]

    def cautions(self) -> Iterator[Caution]:
        """The faults that the game passes over in silence, and what was asked for in vain."""
        rig = self.rig
        given = (change.port for change in self._settings if not change.port.is_property)
        yield from rig.cautions(dict.fromkeys(given))
        presses = (*self._plan.touches, *self._plan.second_touches)
        last = max([0, *map(_by_tick, self._settings), *(press.first for press in presses)])
        if last > self.ticks:
            message = f"the run ends on tick {self.ticks:,}, before the change on tick {last:,}"
            yield Caution(message, hint="give more --ticks, or leave that option out")
        if self._plan.picture and not rig.draws and rig.ticks == self.ticks:
            yield Caution(f"{rig.no_picture}, so the picture is black")
