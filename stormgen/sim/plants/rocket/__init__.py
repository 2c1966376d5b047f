"""A guided rocket: a rigid body with fins, a physics sensor and a radar, in two models."""

from stormgen.sim.plants.rocket.invented import InventedRocket
from stormgen.sim.plants.rocket.parts.plant import PartsRocket

MODELS = (PartsRocket, InventedRocket)
