"""The closed loop: some shots flown in lock step, in this process."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from stormgen.base.errors import StormgenError
from stormgen.sandbox import RunawayError, ScriptError
from stormgen.sim.lockstep import DT, Array, Draws, Lockstep
from stormgen.sim.logic import Entry, Logic, controls_of
from stormgen.sim.pilots import Stopped
from stormgen.sim.plants import Plant, Rocket, plant_named
from stormgen.sim.results import Flight, Results
from stormgen.sim.settings import Airframe, Scenario

Progress = Callable[[int], object]

_SWING = 0.1  # share of the full turn rate that a swing must reach on each side to count
_WASTE = 0.2  # share of the shots in the arrays that may have ended before they are dropped


class Trial(NamedTuple):
    """Everything that decides a shot, but for the controller and the shot's number."""

    plant: str
    scenario: Scenario
    airframe: Airframe
    seed: int


class _Habits(Lockstep):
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
        self.saturated += (effort >= 0.999) & scoring
        swung = (plant.rates * self._side < -_SWING) & scoring
        self.swings += swung
        self._side = np.where(swung, -self._side, self._side)


class _Loop(Lockstep):
    """The shots still in the arrays. Some of them may have ended since the last sweep."""

    def __init__(self, entries: Sequence[Entry], trial: Trial, shots: Sequence[int]) -> None:
        kind = plant_named(trial.plant)
        wiring = entries[0].wiring
        controls = controls_of(wiring)
        if missing := [name for name in kind.steering if name not in controls]:
            raise StormgenError(
                f"the script has no output named '{missing[0]}', so it cannot be flown",
                hint=f"give its channel in outputs, or with --set outputs.{missing[0]}=CHANNEL",
            )
        draws = Draws(trial.scenario, trial.airframe, trial.seed, list(shots) * len(entries))
        self.plant = kind(draws, [*(signal.name for signal in wiring.inputs), *controls])
        backward = [entry.misreading.backward for entry in entries]
        if isinstance(self.plant, Rocket) and any(backward):
            self.plant.backward = np.repeat(backward, len(shots))
        self.logic = Logic(entries, draws, kind)
        self.habits = _Habits(len(kind.steering), draws.count)
        self.index = np.arange(draws.count)
        self.running = np.ones(draws.count, bool)
        self.results = Results.blank(draws, kind.unit)

    def tick(self, tick: int) -> int:
        """Advance every shot, and say how many ended."""
        plant = self.plant
        plant.step(tick, self.logic.tick(tick, plant.read(tick), self.running))
        self.habits.watch(plant)
        ended = plant.over(tick) & self.running
        if count := np.count_nonzero(ended):
            self.running &= ~ended
            self._file(tick, ended)
        return int(count)

    def _file(self, tick: int, ended: Array) -> None:
        score, results = self.plant.score, self.results
        ticks = np.maximum(self.habits.ticks, 1)
        pairs: tuple[tuple[Array, Any], ...] = (
            (results.miss, score.miss),
            (results.ending, score.ending),
            (results.time, score.time),
            (results.saturation, self.habits.saturated.max(axis=0) / ticks),
            (results.reversals, self.habits.swings.max(axis=0) / (ticks * DT)),
            (results.steered, self.habits.moved.any(axis=0)),
            (results.bad_tick, self.logic.bad_tick),
            (results.bad_row, self.logic.bad_row),
            (results.burst_time, self.plant.burst[0]),
            (results.burst_range, self.plant.burst[1]),
        )
        for column, values in pairs:
            column[self.index[ended]] = values[ended]
        results.ticks[self.index[ended]] = tick + 1


def fly_together(
    entries: Sequence[Entry], trial: Trial, shots: Sequence[int], progress: Progress
) -> list[Results]:
    """Fly the same shots with each entry. `progress` is told how many more flights have ended."""
    try:
        results = _fly(entries, trial, shots, progress)
    except Stopped as stopped:
        error, (entry, shot) = stopped.error, divmod(stopped.place, len(shots))
    else:
        return [results[at : at + len(shots)] for at in range(0, len(results), len(shots))]

    _raise_alone(entries[entry], trial, shots[shot])
    crowded = len(entries) * len(shots) > 1
    if not (isinstance(error, RunawayError) and error.runaway == "memory" and crowded):
        raise error
    # The shot flies well alone, so it was the memory of all the instances that ran out.
    if len(entries) > 1:
        return [fly_together([each], trial, shots, progress)[0] for each in entries]
    halves = shots[: len(shots) // 2], shots[len(shots) // 2 :]
    flown = [fly_together(entries, trial, half, progress) for half in halves]
    return [Results.join(parts) for parts in zip(*flown, strict=True)]


def _fly(
    entries: Sequence[Entry], trial: Trial, shots: Sequence[int], progress: Progress
) -> Results:
    loop = _Loop(entries, trial, shots)
    tick = 0
    with np.errstate(all="ignore"):  # a script may well drive a PID block to infinity
        while flying := np.count_nonzero(loop.running):
            if flying < len(loop.running) * (1 - _WASTE):
                loop.keep(loop.running)
            if ended := loop.tick(tick):
                progress(ended)
            tick += 1
    return loop.results


def _raise_alone(entry: Entry, trial: Trial, shot: int) -> None:
    """Fly one shot from its source, so that an error in it names the player's own line."""
    try:
        fly_traced(entry._replace(controller=entry.source or entry.controller), trial, [shot])
    except ScriptError as error:
        if error.tick:
            error.message += f", on tick {error.tick} of shot {shot}"
        raise


def fly_traced(entry: Entry, trial: Trial, shots: Sequence[int]) -> list[Flight]:
    """Fly a few shots and keep every tick of them."""
    ticks: list[dict[str, Array]] = []
    try:
        loop = _Loop([entry], trial, shots)
        with np.errstate(all="ignore"):
            while loop.running.any():
                loop.tick(len(ticks))
                signals = {"seen": loop.logic.seen, "written": loop.logic.written}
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
