"""What a script can steer. Each module or folder here is one plant, and names its class `PLANT`."""

from importlib import import_module
from pkgutil import iter_modules

from stormgen.sim.engine.plant import Plant


def plants() -> dict[str, type[Plant]]:
    """Every plant, by the name that a script's `plant` gives."""
    found = (import_module(f"{__name__}.{each.name}").PLANT for each in iter_modules(__path__))
    return {plant.name: plant for plant in found}
