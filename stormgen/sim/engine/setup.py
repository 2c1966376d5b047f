"""A script with everything that it is flown with."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from stormgen.base.workers import Workers
from stormgen.circuit.model import Circuit
from stormgen.project.script import Script
from stormgen.sim.engine.batch import Progress, fly_entries, workers_for
from stormgen.sim.engine.flight import fly_traced
from stormgen.sim.engine.plant import Conditions, Figure
from stormgen.sim.engine.results import Flight, Results
from stormgen.sim.engine.signal_path import Entry
from stormgen.verify.minify import minify_source

SHOTS = 200

_WORTH_MINIFYING = 50  # shots; the pasted form runs faster, but takes a moment to make


@dataclass(frozen=True)
class Setup:
    """`jobs.sim.prepare` makes one."""

    script: Script  # with the wiring that it is flown with, and notes of what was assumed
    conditions: Conditions
    pasted: str | None = None  # the minified script, if it has been made already
    circuit: Circuit | None = None  # a microcontroller to fly; `script` then only stands in for it

    @cached_property
    def text(self) -> str:
        """The script as it is pasted, which behaves like the source."""
        script = self.script
        return (
            self.pasted
            or minify_source(
                script.source, properties=script.properties, severities=script.severities
            ).text
        )

    @cached_property
    def specifications(self) -> list[Figure]:
        """What can be said of the vehicle before it flies."""
        return self.conditions.plant.specifications(self.conditions)

    def entry(self) -> Entry:
        """The pasted script or the microcontroller, with its wiring."""
        if self.circuit:
            return self._unbuilt()
        return Entry(self.text, self.script.wiring, source=self.script.source)

    def _unbuilt(self) -> Entry:
        return Entry(self.circuit or self.script.source, self.script.wiring)

    def fly(
        self, shots: int = SHOTS, workers: int | None = None, progress: Progress | None = None
    ) -> Results:
        """Fly shots 0 to `shots` - 1. An error in the script is raised, with its source line."""
        with workers_for(self.conditions, shots, workers) as pool:
            return self.fly_on(pool, range(shots), progress)

    def fly_on(self, pool: Workers, shots: range, progress: Progress | None = None) -> Results:
        """Fly some shots on workers that are kept for more."""
        few = len(shots) < _WORTH_MINIFYING and not self.pasted
        entry = self._unbuilt() if few else self.entry()
        return fly_entries([entry], self.conditions, shots, pool, progress)[0]

    def refly(self, conditions: Conditions, shots: Sequence[int]) -> Results:
        """Fly a few shots in other conditions, as an experiment."""
        return fly_entries([self.entry()], conditions, shots, Workers(1))[0]

    def trace(self, shots: Sequence[int] = (0,)) -> list[Flight]:
        """The shots with these numbers, exactly as `fly` flies them, with every tick kept."""
        return fly_traced(self._unbuilt(), self.conditions, shots)
