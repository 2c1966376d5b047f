"""Flying Lua text, with no project around it."""

from pathlib import Path

from stormgen.project.project import Project
from stormgen.project.script import Script
from stormgen.sim.catalog import conditions_of
from stormgen.sim.engine.batch import fly_entries, workers_for
from stormgen.sim.engine.flight import fly_traced
from stormgen.sim.engine.signal_path import Entry

_EMPTY = Project(Path(__file__).parent)


def conditions_for(plant="airframe", scenario=None, airframe=None, seed=0):
    """From built-in names or tables. None stands for the plant's default."""
    script = Script("test", source=None, plant=plant)
    return conditions_of(_EMPTY, script, scenario, airframe, seed)


def fly(controller, wiring, *, shots=200, workers=1, **choices):
    """The results of shots 0 to `shots` - 1. `choices` are those of `conditions_for`."""
    entries, conditions = [Entry(controller, wiring)], conditions_for(**choices)
    with workers_for(conditions, shots, workers) as pool:
        return fly_entries(entries, conditions, range(shots), pool)[0]


def trace(controller, wiring, shots=(0,), **choices):
    """The shots with these numbers, exactly as `fly` flies them, with every tick kept."""
    return fly_traced(Entry(controller, wiring), conditions_for(**choices), shots)
