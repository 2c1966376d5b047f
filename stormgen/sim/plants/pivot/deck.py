"""An invented deck that steams in a circle while it rolls, pitches and heaves."""

from typing import Annotated

import numpy as np

from stormgen.sim.engine import targets
from stormgen.sim.engine.draws import Draws
from stormgen.sim.engine.lockstep import DT, TURN, Array, level
from stormgen.sim.engine.settings import AirframeSettings, Span, Within
from stormgen.sim.plants.rocket.body import Body, attitude

NAN_ADVICE = "due east or west, the angle about y is NaN: the library's Sensor.angles corrects it"

_UP = np.array([[0.0], [1.0], [0.0]])
_WAVE_RATES = np.array([[1.0], [1.37], [1.19]])  # roll, pitch and heave never fall into step


class DeckAirframe(AirframeSettings, frozen=True, kw_only=True):
    deck_speed: Annotated[Span, Within(0, 500, "m/s")] = (0, 25)
    deck_turn_rate: Annotated[Span, Within(-90, 90, "deg/s")] = (-5, 5)
    deck_roll: Annotated[Span, Within(0, 180, "deg")] = (4, 14)  # to each side
    deck_pitch: Annotated[Span, Within(0, 80, "deg")] = (1, 4)
    deck_heave: Annotated[Span, Within(0, 20, "m")] = (0.2, 1.5)
    wave_period: Annotated[Span, Within(0.5, 60, "s")] = (6, 10)


class DeckScenario(targets.TargetScenario, frozen=True, kw_only=True):
    altitude: Annotated[Span, Within(0, 50_000, "m")] = (2, 10)
    target_altitude: Annotated[Span, Within(0, 50_000, "m")] = (100, 500)
    target_bearing: targets.Bearing = (-180, 180)


class Deck(Body):
    """It takes no commands: its motion is given by the time alone."""

    def __init__(self, draws: Draws, start: Array) -> None:
        self._heading = draws.radians("heading")
        super().__init__(draws, start, attitude(self._heading, 0 * start[1], 0 * start[1]))
        self.speed = draws["deck_speed"]
        self._turn_rate = draws.radians("deck_turn_rate")
        self._sizes = np.array(
            [draws.radians("deck_roll"), draws.radians("deck_pitch"), draws["deck_heave"]]
        )
        self._wave_rates = _WAVE_RATES * TURN / draws["wave_period"]
        self._phases = TURN * draws.shares("wave_phases", 3)
        self._move_to(0)

    def step(self, tick: int, commands: Array | None = None) -> None:
        self.position = self.position + self.velocity * DT
        self._move_to((tick + 1) * DT)

    def _move_to(self, time: float) -> None:
        waves = self._wave_rates * time + self._phases
        roll, pitch, _ = self._sizes * np.sin(waves)
        roll_rate, pitch_rate, climb = self._sizes * self._wave_rates * np.cos(waves)
        heading = self._heading + self._turn_rate * time
        self.axes = attitude(heading, pitch, roll)
        self.velocity = level(heading) * self.speed + _UP * climb
        abeam = level(heading + TURN / 4)
        spin = _UP * self._turn_rate - abeam * pitch_rate + self.axes[2] * roll_rate
        self.rates = self.to_local(spin)
