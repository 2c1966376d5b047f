"""The game's radar on an invented rolling deck, for a script that must say where a target is.

The miss is the script's root-mean-square error, as a percentage of that of the radar's new samples.
"""

from collections.abc import Collection, Sequence
from typing import Annotated, Any

import numpy as np
from msgspec import Meta

from stormgen.sim.engine import targets
from stormgen.sim.engine.draws import Draws
from stormgen.sim.engine.lockstep import TURN, Array, clamp, dot, level
from stormgen.sim.engine.plant import COMMON, Conditions, Diagnosis, Path, Plant, Refly, Signals
from stormgen.sim.engine.referee import Ending, Score
from stormgen.sim.engine.results import Results
from stormgen.sim.engine.settings import Airframe, Scenario, Span, Within
from stormgen.sim.plants.pivot.deck import NAN_ADVICE, Deck, DeckAirframe, DeckScenario
from stormgen.sim.plants.rocket.radar import Radar
from stormgen.sim.plants.rocket.sensors import READINGS, read_sensors, xyz

_SETTLED = 0.2  # share of the time limit after which the track is judged
_WATCH = Scenario(motions=("straight", "turning"), hit_radius=50, time_limit=20)


class LookoutAirframe(DeckAirframe, frozen=True, kw_only=True):
    delay: Annotated[Span, Within(0, 30, "ticks")] = 0  # it would count as the track's error
    radar_range: Annotated[Span, Within(1, 100_000, "m")] = (7000, 24_000)
    radar_fov: Annotated[Span, Within(0.01, 1, "turns")] = 1  # as if kept turned to the target


class LookoutScenario(DeckScenario, frozen=True, kw_only=True):
    target_acceleration: targets.Acceleration = (5, 25)
    other_targets: Annotated[int, Meta(ge=0, le=7)] = 0
    other_offset: Annotated[Span, Within(0, 10_000, "m")] = (300, 800)
    other_after: Annotated[Span, Within(0, 600, "s")] = (2, 3)


class Lookout(Plant):
    name = "lookout"
    inputs = (*READINGS, "radar", "radar_found")
    steering = rate_names = xyz("target")
    airframe_type, airframes = LookoutAirframe, {"mast": Airframe()}
    scenario_type = LookoutScenario
    scenarios = {  # noqa: RUF012 (read only)
        "watch": _WATCH,
        "busy-watch": Scenario(_WATCH, other_targets=3, dropout=(0.2, 0.6), dropout_period=(3, 6)),
    }
    short_scenario = Scenario(
        time_limit=2, other_targets=1, other_after=0.5, dropout=0.2, dropout_period=1
    )
    caveat = "The deck is invented, and the radar follows the game's published laws."
    unit = "%"
    shown = ("heading", "target_distance", "target_speed", "deck_speed", "radar_range")
    control_label, rate_label = "error (share of the radar's)", "error (m)"
    nan_advice = NAN_ADVICE

    @staticmethod
    def draw_paths(figure: Any, paths: Sequence[Path]) -> None:
        for path in paths:
            track = path.own[path.own.any(axis=1)]  # all zeros is no track
            dotted = path.target_style | {"line_dash": "dot"}
            for points, style in ((track, path.style), (path.target, dotted)):
                east, _, north = (points - path.target[0]).T
                figure.add_scatter(x=east, y=north, **style)
        figure.update_layout(xaxis_title="east (m)", yaxis_title="north (m)", yaxis_scaleanchor="x")

    @classmethod
    def breakdowns(cls, results: Results) -> dict[str, dict[str, Results]]:
        return {"motion": results.by_motion()}

    @staticmethod
    def vehicle_faults(conditions: Conditions, results: Results, refly: Refly) -> list[Diagnosis]:
        """This stands in for the search for swapped or reversed fins, which a track has none of."""
        poor = results[~results.hit]
        if len(poor) < COMMON * len(results):
            return []
        message = (
            f"in {len(poor)} of {len(results)} shots the track's error was over "
            f"{results.hit_radius:g}% of the radar's, and about {poor.miss_percentile(50):,.0f}%"
        )
        fix = (
            "thousands mean a lost or a wrong target: check the radar's range and view, and the "
            "script's gate. Less means a filter that lags, or smooths too little"
        )
        return [Diagnosis("track", message, fix)]

    def __init__(self, draws: Draws, wanted: Collection[str]) -> None:
        start, target = targets.place(draws)
        self._wanted = frozenset(wanted)
        self._deck = Deck(draws, start)
        self._targets = targets.Targets(draws, target)
        self._radar = Radar(draws)
        self._heading = draws["heading"] % 360
        self.score = Score(draws, np.zeros(draws.count))
        self._settled = self.score.launch + _SETTLED * draws.ticks("time_limit")
        self._squares = np.zeros((2, draws.count))  # summed errors: the script's, and the radar's
        self._counts = np.zeros((2, draws.count))
        self.rates = np.zeros((3, draws.count))  # a track does not turn

    def read(self, tick: int) -> Signals:
        self._target = self._targets.at(tick)
        radar, found = self._radar.read(tick, self._deck, self._target)
        self._slots, self._found = radar.reshape(len(found), 4, -1), found
        return read_sensors(self._deck, self._wanted) | {"radar": radar, "radar_found": found}

    def step(self, tick: int, controls: Signals) -> None:
        self._track = np.array([controls[name] for name in self.steering], float)
        error, raw, score = self._track - self._target, self._raw_square(), self.score
        judged = (tick >= self._settled) & (score.ending == 0)
        counted = np.array([judged, judged & np.isfinite(raw)])
        self._squares = self._squares + np.where(counted, [dot(error, error), raw], 0)
        self._counts = self._counts + counted
        own, radar = np.sqrt(self._squares / np.maximum(self._counts, 1))
        radar = np.where(radar > 0, radar, 1.0)  # a metre stands in until there is a sample
        score.miss, self.effort = 100 * own / radar, clamp(error / radar) * judged
        score.end(tick, tick >= score.deadline, Ending.OUT_OF_TIME)
        self._deck.step(tick)

    def _raw_square(self) -> Array:
        """The squared error of the new sample nearest to the target; infinite if there is none."""
        distance, azimuth, elevation, age = self._slots.swapaxes(0, 1)
        direction = level(azimuth * TURN) * np.cos(elevation * TURN)
        direction[1] = np.sin(elevation * TURN)
        true = self._deck.to_local(self._target - self._deck.position)
        error = direction * distance - true[:, None]
        return np.asarray(np.where(self._found & (age == 0), dot(error, error), np.inf).min(axis=0))

    def trace(self) -> Signals:
        error = np.where(self._track.any(axis=0), self._track - self._target, 0)
        return {"position": self._track, "target": self._target, "rates": error}

    def figures(self) -> Signals:
        return {"motion": self._targets.motion, "heading": self._heading}


MODELS = (Lookout,)
