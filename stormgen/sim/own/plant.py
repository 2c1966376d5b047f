"""A player's class as one of the simulator's plants."""

import math
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Annotated, Any, ClassVar

import numpy as np
from msgspec import field

from stormgen.base.connections import Signal
from stormgen.base.conversion import convert
from stormgen.base.errors import StormgenError
from stormgen.project.script import Script
from stormgen.sim.engine.draws import Draws
from stormgen.sim.engine.lockstep import Array
from stormgen.sim.engine.plant import Signals
from stormgen.sim.engine.referee import Ending
from stormgen.sim.engine.settings import (
    AirframeSettings,
    ScenarioSettings,
    Span,
    Table,
    TimeLimit,
    Wait,
    Within,
)
from stormgen.sim.engine.settling import Holder, Settling
from stormgen.sim.engine.signal_path import controls_of
from stormgen.sim.own.code import PlantCode, PlantFile
from stormgen.sim.own.instances import Instances

_LOST = 1e9  # an error from which a shot does not come back
_SEEDS = 2**32  # that a shot may have
_MOST_TICKS = 10**6  # between two shots' seeds, since each tick takes the next


class OwnAirframe(AirframeSettings, frozen=True, kw_only=True):
    ADVICE: ClassVar[str] = "a value of your own plant is written params.NAME; or "

    params: dict[str, Span] = field(default_factory=dict)

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, span in self.params.items():
            low, high = _ends(span)
            if not (math.isfinite(high - low) and low <= high):
                raise ValueError(f"params has a '{name}' that is not finite, or not low to high")


class OwnScenario(ScenarioSettings, frozen=True, kw_only=True):
    wait: Wait = 0
    hit_radius: Annotated[float, Within(1e-9, 1e6)] = 1
    time_limit: TimeLimit = 30


class OwnPlant(Holder):
    """`own_plant` makes a subclass for each script. It holds only data, so it can go to workers."""

    airframe_type, scenario_type = OwnAirframe, OwnScenario
    shots_a_worker = 100
    origin = "own"
    caveat = "The plant is your own model: the game will differ."
    shown = ("delay",)
    control_label = "output"

    file: ClassVar[PlantFile]
    fed: ClassVar[tuple[Signal, ...]]  # the script's inputs, but for its constants
    controls: ClassVar[Mapping[str, Signal]]

    @classmethod
    def defaults(cls, script: Script) -> Table:
        return {**next(iter(cls.airframes.values())), **next(iter(cls.scenarios.values()))}

    @classmethod
    def drawn(cls, draws: Draws) -> dict[str, tuple[float | str, str]]:
        own = {name: (value, "") for name, value in _params(draws)[0].items()}
        return {**own, **super().drawn(draws)}

    def __init__(self, draws: Draws, wanted: Collection[str]) -> None:
        seeds = (draws.share("own_seed") * _SEEDS).astype(np.int64) * _MOST_TICKS
        code = PlantCode(self.file, self.controls)
        self._instances = Instances(code, self.fed, _params(draws), seeds)
        self.score = Settling(draws)
        self._tick(dict.fromkeys(self.controls, np.zeros(draws.count)))  # for the first readings

    def read(self, tick: int) -> Signals:
        readings, row = {}, 0
        for signal in self.fed:
            rows = self._instances.readings[row : row + signal.count]
            readings[signal.name] = rows != 0 if signal.kind == "boolean" else rows
            row += signal.count
        return readings

    def step(self, tick: int, controls: Signals) -> None:
        self._tick(controls)
        score, error = self.score, self._instances.error
        self.effort = np.array([controls[name] for name in self.steering])
        self.rates = score.as_rates(error)
        lost = ~(abs(error) < _LOST)  # NaN too
        if (ended := (lost | self._instances.done) & (score.ending == 0)).any():
            score.miss = np.where(ended, np.where(lost, _LOST, abs(error)), score.miss)
            score.end(tick, lost, Ending.LOST)
            score.end(tick, ended, Ending.STOPPED)
        score.watch(tick, error)

    def _tick(self, controls: Signals) -> None:
        shots = np.flatnonzero(self.score.ending == 0)
        columns = [_as_given(row[shots], self.controls[name]) for name, row in controls.items()]
        outputs: list[dict[str, Any]] = [{} for _ in range(len(shots))]
        for name, column in zip(controls, columns, strict=True):  # thrice as fast as dict(zip())
            for given, value in zip(outputs, column, strict=True):
                given[name] = value
        self._instances.tick(shots, outputs)

    def trace(self) -> Signals:
        error = self._instances.error[None].copy()
        unknown = np.full((len(self.steering), error.size), np.nan)
        return {"position": error, "target": np.zeros_like(error), "rates": np.r_[unknown, error]}


def _as_given(values: Array, signal: Signal) -> Any:
    """As the player's class gets them. A number has had its inversion undone already."""
    return ((values != 0) != signal.inverted if signal.kind == "boolean" else values).tolist()


def _ends(span: Span) -> tuple[float, float]:
    return span if isinstance(span, tuple) else (span, span)


def _params(draws: Draws) -> list[dict[str, float]]:
    """Each shot's own values."""
    shots: list[dict[str, float]] = [{} for _ in range(draws.count)]
    for name, span in draws.airframe.params.items():
        low, high = _ends(span)
        for values, share in zip(shots, draws.share(f"params.{name}").tolist(), strict=True):
            values[name] = low + (high - low) * share
    return shots


def own_plant(script: Script, path: Path) -> type[OwnPlant]:
    """The plant in a script's `plant_file`. It runs the file, and checks the class."""
    outputs = _controls(script)
    source = PlantFile.of(script, path)
    code = PlantCode(source, outputs)
    for method, job in (
        ("tick(self, outputs)", "advances 1/60 s and returns the script's inputs by name"),
        ("error(self)", "returns how far it is from its goal"),
    ):
        if not callable(getattr(code.kind, name := method.partition("(")[0], None)):
            message = f"the plant {source.class_name} has no method {name}"
            raise StormgenError(message, code.place(), f"add {method}, which {job}")

    def setting(kind: type[Any], *keys: str) -> Table:
        given = {key: getattr(code.kind, key) for key in keys if hasattr(code.kind, key)}
        typed = convert(given, kind, code.place, source.class_name)
        return {key: getattr(typed, key) for key in keys}

    airframe = setting(OwnAirframe, "params")
    scenario = setting(OwnScenario, "hit_radius", "time_limit")
    error_unit = str(getattr(code.kind, "unit", ""))
    blocks = script.wiring.pid_blocks
    for_blocks = {name for block in blocks for name in (block.setpoint, block.process)}

    class Own(OwnPlant):
        name, file, unit = str(script.plant), source, error_unit
        fed = tuple(signal for signal in script.wiring.inputs if signal.value is None)
        inputs = tuple(signal.name for signal in fed)
        controls = outputs
        steering = tuple(name for name in outputs if name not in for_blocks)
        extras = tuple(name for name in outputs if name in for_blocks)
        rate_names = (*steering, "error")
        airframes, scenarios = {source.class_name: airframe}, {"default": scenario}
        value_label = rate_label = f"error ({error_unit})" if error_unit else "error"

    return Own


def _controls(script: Script) -> dict[str, Signal]:
    controls = controls_of(script.wiring)
    if not controls:
        raise StormgenError(
            f"{script.name} names no outputs, so nothing would reach its plant",
            script.plant_place,
            "name its channels, as in inputs = { altitude = 1 } and outputs = { collective = 1 }",
        )
    for name in (name for name, signal in controls.items() if signal.count > 1):
        message = f"the output '{name}' has several channels, and a plant takes one for each name"
        raise StormgenError(message, script.plant_place, "give each channel a name of its own")
    return controls
