"""The closed loop: some shots flown in lock step, in this process."""

from collections.abc import Iterator, Sequence

import numpy as np

from stormgen.base.errors import StormgenError
from stormgen.sandbox import RunawayError, ScriptError
from stormgen.sim.engine.controllers import Stopped
from stormgen.sim.engine.lockstep import DT, Array, Lockstep
from stormgen.sim.engine.plant import Conditions, Plant
from stormgen.sim.engine.results import Flight, Results
from stormgen.sim.engine.signal_path import Entry, SignalPath, controls_of

_SWING = 0.1  # share of the full turn rate that a swing must reach on each side to count
_AT_LIMIT = 0.999  # share of a control's limit
_WASTE = 0.2  # share of the shots in the arrays that may have ended before they are dropped


class _Activity(Lockstep):
    """Counts what the diagnoses look at: ticks at the limit, and swings of the turn rate."""

    def __init__(self, axes: int, count: int) -> None:
        self.ticks = np.zeros(count)
        self.moved = np.zeros((axes, count), bool)
        self.saturated = np.zeros((axes, count))
        self.swings = np.zeros((axes, count))
        self._side = np.ones((axes, count))

    def watch(self, plant: Plant) -> None:
        scoring = plant.score.ending == 0
        self.ticks += scoring
        effort = abs(plant.effort)
        self.moved |= effort > 0
        self.saturated += (effort >= _AT_LIMIT) & scoring
        swung = (plant.rates * self._side < -_SWING) & scoring
        self.swings += swung
        self._side = np.where(swung, -self._side, self._side)


class _Loop(Lockstep):
    """The shots still in the arrays. Some of them may have ended since the last sweep."""

    def __init__(
        self, entries: Sequence[Entry], conditions: Conditions, shots: Sequence[int]
    ) -> None:
        kind = conditions.plant
        wiring = entries[0].wiring
        controls = controls_of(wiring)
        if missing := [name for name in kind.steering if name not in controls]:
            raise StormgenError(
                f"the script has no output named '{missing[0]}', so it cannot be flown",
                hint=f"the plant '{kind.name}' needs it: give its channel in outputs, or with "
                f"--set outputs.{missing[0]}=CHANNEL. For another vehicle, set the script's plant, "
                'as in plant = "plant.py:MyClass"',
            )
        draws = conditions.draws(list(shots) * len(entries))
        self.plant = kind(draws, [*(signal.name for signal in wiring.inputs), *controls])
        self.path = SignalPath(entries, draws, kind)
        self.activity = _Activity(len(kind.steering), draws.count)
        self.index = np.arange(draws.count)
        self.running = np.ones(draws.count, bool)
        self.results = Results.blank(draws, kind.unit)

    def ticks(self) -> Iterator[int]:
        """Advance every shot, a tick at a time, until all have ended."""
        plant, tick = self.plant, 0
        with np.errstate(all="ignore"):  # a script may well drive a PID block to infinity
            while self.running.any():
                plant.step(tick, self.path.tick(tick, plant.read(tick), self.running))
                self.activity.watch(plant)
                if (ended := plant.over(tick) & self.running).any():
                    self.running &= ~ended
                    self._file(tick, ended)
                yield tick
                tick += 1

    def _file(self, tick: int, ended: Array) -> None:
        """Put the figures of the shots that have just ended into the results."""
        score, activity = self.plant.score, self.activity
        ticks = np.maximum(activity.ticks, 1)
        figures = {
            "miss": score.miss,
            "ending": score.ending,
            "time": score.time,
            "ticks": np.full(len(ended), tick + 1),
            "saturation": activity.saturated.max(axis=0) / ticks,
            "reversals": activity.swings.max(axis=0) / (ticks * DT),
            "steered": activity.moved.any(axis=0),
            "bad_tick": self.path.bad_tick,
            "bad_row": self.path.bad_row,
            **self.plant.figures(),
        }
        for name, values in figures.items():
            getattr(self.results, name)[self.index[ended]] = values[ended]


def fly_together(
    entries: Sequence[Entry], conditions: Conditions, shots: Sequence[int]
) -> list[Results]:
    """Fly the same shots with each entry."""
    try:
        loop = _Loop(entries, conditions, shots)
        for _ in loop.ticks():
            if np.count_nonzero(loop.running) < len(loop.running) * (1 - _WASTE):
                loop.keep(loop.running)
    except Stopped as stopped:
        error, (entry, shot) = stopped.error, divmod(stopped.place, len(shots))
    else:
        starts = range(0, len(loop.results), len(shots))
        return [loop.results[start : start + len(shots)] for start in starts]

    _raise_alone(entries[entry], conditions, shots[shot])
    crowded = len(entries) * len(shots) > 1
    if not (isinstance(error, RunawayError) and error.runaway == "memory" and crowded):
        raise error
    # The shot flies well alone, so it was the memory of all the instances that ran out.
    if len(entries) > 1:
        return [fly_together([each], conditions, shots)[0] for each in entries]
    halves = shots[: len(shots) // 2], shots[len(shots) // 2 :]
    flown = [fly_together(entries, conditions, half) for half in halves]
    return [Results.join(parts) for parts in zip(*flown, strict=True)]


def _raise_alone(entry: Entry, conditions: Conditions, shot: int) -> None:
    """Fly one shot from its source, so that an error in it names the player's own line."""
    try:
        fly_traced(entry._replace(controller=entry.source or entry.controller), conditions, [shot])
    except ScriptError as error:
        if error.tick:
            error.message += f", on tick {error.tick} of shot {shot}"
        raise


def fly_traced(entry: Entry, conditions: Conditions, shots: Sequence[int]) -> list[Flight]:
    """Fly a few shots and keep every tick of them."""
    ticks: list[dict[str, Array]] = []
    try:
        loop = _Loop([entry], conditions, shots)
        for _ in loop.ticks():
            signals = {"seen": loop.path.seen, "written": loop.path.written}
            ticks.append({**loop.plant.trace(), "fins": loop.plant.effort, **signals})
    except Stopped as stopped:
        raise stopped.error from None
    history = {name: np.array([tick[name] for tick in ticks]) for name in ticks[0]}
    return [
        Flight(
            result=loop.results[index : index + 1],
            time=(np.arange(1, count + 1) - loop.plant.score.launch[index]) * DT,
            wiring=entry.wiring,
            **{name: values[:count, :, index] for name, values in history.items()},
        )
        for index, count in enumerate(loop.results.ticks)
    ]
