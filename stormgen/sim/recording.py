"""Inputs from a few short closed-loop flights, on which a build compares its scripts."""

from stormgen.base.game import Composite
from stormgen.base.wiring import Wiring
from stormgen.sim.catalog import find_plant
from stormgen.sim.engine.controllers import Controller
from stormgen.sim.engine.flight import fly_traced
from stormgen.sim.engine.signal_path import Entry

_SHOTS = 4  # one for each way that a target moves


def record_inputs(script: Controller, wiring: Wiring, plant: str) -> list[list[Composite]]:
    """What the script read on each tick of each flight. An error in the script is raised."""
    flights = fly_traced(
        Entry(script, wiring), find_plant(plant)[0].short_conditions(), range(_SHOTS)
    )
    return [list(flight.inputs) for flight in flights]
