"""A yaw and a pitch pivot on a rolling deck."""

from stormgen.sim.plants.pivot.plant import Pivot

MODELS = (Pivot,)
