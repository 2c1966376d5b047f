"""What a script can steer. Each module or folder here is one plant.

It lists its `Plant` classes in `MODELS`. Most have one; where there are more, the first is the
default, and an airframe's keys say which of them it is for.
"""

from importlib import import_module
from pkgutil import iter_modules

from stormgen.sim.engine.plant import Plant

Models = tuple[type[Plant], ...]


def plants() -> dict[str, Models]:
    """Every plant, by the name that a script's `plant` gives."""
    found = (import_module(f"{__name__}.{each.name}").MODELS for each in iter_modules(__path__))
    return {models[0].name: models for models in found}
