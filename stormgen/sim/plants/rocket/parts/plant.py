"""The plant of rockets made of parts."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from stormgen.project.script import Script
from stormgen.sim.engine.draws import Draws
from stormgen.sim.engine.plant import Gains, Signals
from stormgen.sim.engine.settings import Scenario
from stormgen.sim.engine.signal_path import controls_of
from stormgen.sim.plants.rocket.parts import faults, survey
from stormgen.sim.plants.rocket.parts.body import PartsBody
from stormgen.sim.plants.rocket.parts.settings import (
    AIRFRAMES,
    SCENARIOS,
    PartsAirframe,
    PartsScenario,
)
from stormgen.sim.plants.rocket.parts.shots import layouts_of
from stormgen.sim.plants.rocket.rocket import Rocket


class PartsRocket(Rocket):
    extras = ("detonate",)  # rocket fins cannot roll it
    airframe_type, airframes = PartsAirframe, AIRFRAMES
    scenario_type, scenarios = PartsScenario, SCENARIOS
    mark = origin = "parts"
    caveat = "Its forces follow the game's published laws, but it was not tested in the game."
    body_type = PartsBody
    block_gains = (0.4, 0.17, 1.5)
    shown = (*Rocket.shown, "wind", "burn_rate", "fin_angle", "delay")
    turnable = Scenario(Rocket.turnable, wind=0)
    control_label = "share of full fin"

    specifications = staticmethod(survey.figures)
    vehicle_faults = staticmethod(faults.layout_faults)
    handling_faults = staticmethod(faults.stall_faults)
    for_experiments = staticmethod(faults.with_endless_fuel)

    body: PartsBody

    @classmethod
    def wired(cls, script: Script, pid: Gains | bool | None) -> Script:
        script = super().wired(script, pid)
        if "roll" in controls_of(script.wiring):
            note = "the output 'roll' does nothing here: only invented airframes can be rolled"
            script = replace(script, notes=(*script.notes, note))
        return script

    @classmethod
    def drawn(cls, draws: Draws) -> dict[str, tuple[float | str, str]]:
        return {**super().drawn(draws), "parts": (str(layouts_of(draws)[0]), "")}

    def __init__(self, draws: Draws, wanted: Collection[str]) -> None:
        super().__init__(draws, wanted)
        self._stalled_ticks = np.zeros(draws.count)
        self._scored_ticks = np.zeros(draws.count)

    def step(self, tick: int, controls: Signals) -> None:
        super().step(tick, controls)
        scoring = (self.score.ending == 0) & (tick < self.body.burnout)
        self._stalled_ticks += self.body.stalled & scoring
        self._scored_ticks += scoring

    def figures(self) -> Signals:
        stalled = self._stalled_ticks / np.maximum(self._scored_ticks, 1)
        return {**super().figures(), "stalled": stalled}
