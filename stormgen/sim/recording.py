"""Inputs from a few short closed-loop flights, on which a build compares its scripts."""

from msgspec.structs import replace

from stormgen.base.game import Composite
from stormgen.base.wiring import Wiring
from stormgen.sim.batch import make_trial
from stormgen.sim.flight import fly_traced
from stormgen.sim.logic import Entry
from stormgen.sim.pilots import Controller
from stormgen.sim.results import Flight
from stormgen.sim.settings import Scenario

_SHOTS = 4  # one for each way that a target moves
_SECONDS = 4

# Near enough for a launch, a turn and a pass in that time, through every kind of bad reading.
_SHORT = Scenario(
    elevation=(15, 45),
    altitude=(100, 200),
    target_bearing=(-25, 25),
    target_distance=(450, 700),
    target_altitude=(250, 450),
    fix_interval=(1, 3),
    fix_noise=(0, 0.5),
    dropout=(0, 0.3),
    dropout_period=(1.5, 2.5),
    other_targets=2,
    other_offset=(50, 150),
    other_after=(1, 2),
    time_limit=_SECONDS,
)


def record_flights(
    script: Controller, wiring: Wiring, plant: str, seed: int = 0, shots: int = _SHOTS
) -> list[Flight]:
    trial = make_trial(plant, None, None, seed)
    if plant == "airframe":
        scenario = _SHORT
    else:
        scenario = replace(trial.scenario, target_distance=(50, 90), time_limit=_SECONDS)
    return fly_traced(Entry(script, wiring), trial._replace(scenario=scenario), range(shots))


def record_inputs(
    script: Controller, wiring: Wiring, plant: str, *, seed: int = 0
) -> list[list[Composite]]:
    """What the script read on each tick of each flight. An error in the script is raised."""
    return [list(flight.inputs) for flight in record_flights(script, wiring, plant, seed)]
