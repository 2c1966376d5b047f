"""A guided rocket: a rigid body with fins, a physics sensor and a radar."""

from stormgen.sim.plants.rocket.invented import InventedRocket

PLANT = InventedRocket
