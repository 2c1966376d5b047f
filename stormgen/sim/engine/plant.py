"""What a plant must offer: its model, and its settings, labels, plots and diagnoses."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar, NamedTuple

import numpy as np
from msgspec import structs

from stormgen.base.errors import StormgenError
from stormgen.project.script import Script
from stormgen.sim.engine.draws import Draws
from stormgen.sim.engine.lockstep import Array, Lockstep
from stormgen.sim.engine.referee import Score
from stormgen.sim.engine.results import Results
from stormgen.sim.engine.settings import AirframeSettings, Scenario, ScenarioSettings, Table
from stormgen.sim.engine.unfed import unfed_notes

Signals = Mapping[str, Array]
Gains = tuple[float, float, float]  # of a PID block: P, I and D
Mounting = tuple[str, ...]  # what the steering outputs do, by channel: ("-pitch", "yaw")

COMMON = 0.1  # share of all shots that must show a fault for it to be named

_LEAST_SECONDS = 1
_SHORT_SECONDS = 4


class Diagnosis(NamedTuple):
    kind: str  # one word, as in the manual's table
    message: str
    fix: str

    def __str__(self) -> str:
        return f"{self.kind}: {self.message}\n  fix: {self.fix}"


class Figure(NamedTuple):
    """The least and the most of a quantity, over what the shots draw."""

    name: str
    low: float
    high: float
    unit: str


class Misreading(NamedTuple):
    """A wrong way to read some inputs, and the change in them that suits such a script."""

    signals: tuple[str, ...]
    change: Callable[[Array], Array]  # of their values, a row for each
    diagnosis: Diagnosis

    def applied(self, readings: Signals, shots: Array) -> Signals:
        """The readings, changed for the shots in a mask."""
        true = {name: readings[name] for name in self.signals if name in readings}
        values = np.array([*true.values()])
        changed = np.where(shots, self.change(values), values)
        return {**readings, **dict(zip(true, changed, strict=True))}


class Path(NamedTuple):
    """One shot to plot: a row for each point, and plotly's styles for it and for its target."""

    time: Array
    own: Array
    target: Array
    style: dict[str, Any]
    target_style: dict[str, Any]


class Plant(Lockstep, ABC):
    """The class describes one kind of plant. An instance is some shots of it, stepped together."""

    name: ClassVar[str]
    inputs: ClassVar[tuple[str, ...]]
    steering: ClassVar[tuple[str, ...]]  # the controls that it cannot do without
    extras: ClassVar[tuple[str, ...]] = ()

    airframe_type: ClassVar[type[AirframeSettings]]
    scenario_type: ClassVar[type[ScenarioSettings]]
    airframes: ClassVar[Mapping[str, Table]]  # the built-in ones; the first is the default
    scenarios: ClassVar[Mapping[str, Table]]  # likewise
    mark: ClassVar[str] = ""  # the airframe key that chooses this among a plant's models
    short_scenario: ClassVar[Scenario] = Scenario()  # shows all that it does in a few seconds
    shots_a_worker: ClassVar[int] = 500  # fewer take less time than a process takes to start

    origin: ClassVar[str] = "invented"  # as in "invented airframe"
    caveat: ClassVar[str] = "The airframe is invented: the game will differ."
    unit: ClassVar[str] = "m"  # of a miss
    shown: ClassVar[tuple[str, ...]]  # the keys that best tell one shot from another
    rate_names: ClassVar[tuple[str, ...]]  # of the rows of a trace's `rates`, `steering` first
    control_label: ClassVar[str]  # of the plots' axes
    rate_label: ClassVar[str]

    misreadings: ClassVar[tuple[Misreading, ...]] = ()
    nan_advice: ClassVar[str] = ""  # for a script that passes on a NaN from its sensors
    # Changes to a scenario after which its `heading` turns the whole scene; none if it has none.
    turnable: ClassVar[Scenario] = Scenario()
    frames_advice: ClassVar[str] = ""  # for a script that flies differently when it is turned

    score: Score
    rates: Array  # how fast it answers each of `steering`, as a share of the fastest
    effort: Array  # each of `steering` as commanded, as a share of its limit

    @abstractmethod
    def __init__(self, draws: Draws, wanted: Collection[str]) -> None:
        """`wanted` names the inputs and controls that are connected."""

    @abstractmethod
    def read(self, tick: int) -> Signals:
        """The inputs by name. A signal of several channels has a row for each."""

    @abstractmethod
    def step(self, tick: int, controls: Signals) -> None:
        """Advance one tick."""

    @abstractmethod
    def trace(self) -> Signals:
        """The true `position`, `target` and `rates`, for plots."""

    def over(self, tick: int) -> Array:
        """Which shots need no more ticks."""
        return np.asarray(self.score.ending != 0)

    def figures(self) -> Signals:
        """Those fields of `Results` that only some plants have."""
        return {}

    @staticmethod
    @abstractmethod
    def draw_paths(figure: Any, paths: Sequence[Path]) -> None:
        """Add some shots and their targets to a plotly figure."""

    @classmethod
    def wired(cls, script: Script, pid: Gains | bool | None) -> Script:
        """The script with whatever wiring the plant assumes. `pid` is `--pid` or `--no-pid`."""
        if pid is not None:
            raise StormgenError(
                "--pid and --no-pid are for a player's own rocket script",
                hint=f"`stormgen templates {script.template.name}` lists the gains to --set"
                if script.template
                else "declare its pid_blocks in stormgen.toml",
            )
        if script.template:
            return script
        return replace(script, notes=(*script.notes, *unfed_notes(script)))

    @classmethod
    def defaults(cls, script: Script) -> Table:
        """Keys that hold for this script in any airframe or scenario that does not give them."""
        return {}

    @classmethod
    def mountings(cls, draws: Draws) -> Sequence[Mounting | None]:
        """Each shot's, or None where it is as the script's wiring says."""
        return [None] * draws.count

    @classmethod
    def breakdowns(cls, results: Results) -> dict[str, dict[str, Results]]:
        """The ways in which the tables split the shots."""
        return {}

    @classmethod
    def drawn(cls, draws: Draws) -> dict[str, tuple[float | str, str]]:
        """The main values that the first shot drew, with their units."""
        limits = draws.airframe.limits() | draws.scenario.limits()
        return {
            name: (float((draws.whole(name) if unit == "ticks" else draws[name])[0]), unit)
            for name, unit in ((name, limits[name].unit) for name in cls.shown)
        }

    @staticmethod
    def specifications(conditions: "Conditions") -> list[Figure]:
        """What can be said of the vehicle before it flies."""
        return []

    @staticmethod
    def vehicle_faults(
        conditions: "Conditions", results: Results, refly: "Refly"
    ) -> list[Diagnosis]:
        """Those that no script could make up for."""
        return []

    @staticmethod
    def handling_faults(
        conditions: "Conditions", results: Results, refly: "Refly"
    ) -> list[Diagnosis]:
        """Those of a script that is wired correctly, beyond oscillation and saturation."""
        return []

    @staticmethod
    def for_experiments(conditions: "Conditions") -> "Conditions":
        """Those in which a shot that is steered well arrives, and one that is not ends soon."""
        return conditions

    @classmethod
    def short_conditions(cls) -> "Conditions":
        """Those of the few seconds that a build records."""
        airframe = cls.airframe_type(**next(iter(cls.airframes.values())))
        scenario = cls.scenario_type(**{**next(iter(cls.scenarios.values())), **cls.short_scenario})
        return Conditions(cls, scenario, airframe).cut_short(_SHORT_SECONDS)


class Conditions(NamedTuple):
    """Everything that decides a shot, but for the controller and the shot's number."""

    plant: type[Plant]
    scenario: ScenarioSettings
    airframe: AirframeSettings
    seed: int = 0
    scenario_name: str = "custom"
    airframe_name: str = "custom"

    def draws(self, shots: Sequence[int]) -> Draws:
        return Draws(self.scenario, self.airframe, self.seed, shots)

    def cut_short(self, seconds: float) -> "Conditions":
        limit = min(self.scenario.time_limit, max(seconds, _LEAST_SECONDS))
        return self._replace(scenario=structs.replace(self.scenario, time_limit=limit))


Refly = Callable[[Conditions, Sequence[int]], Results]  # flies the same script on these shots
