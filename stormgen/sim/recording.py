"""Inputs from a few short closed-loop flights, on which a build compares its scripts."""

from stormgen.base.game import Composite
from stormgen.project.script import Script
from stormgen.sim.catalog import find_plant
from stormgen.sim.engine.flight import fly_traced
from stormgen.sim.engine.signal_path import Entry

_SHOTS = 4  # one for each way that a target moves


def record_inputs(script: Script) -> list[list[Composite]]:
    """What the script read on each tick of each flight. An error in the script is raised."""
    conditions = find_plant(script)[0].short_conditions()
    flights = fly_traced(Entry(script.source, script.wiring), conditions, range(_SHOTS))
    return [list(flight.inputs) for flight in flights]
