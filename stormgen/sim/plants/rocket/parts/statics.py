"""What follows from a layout without flying it: its speed, its range and its stability."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from stormgen.sim.engine.lockstep import DT, Array
from stormgen.sim.plants.rocket.parts import laws
from stormgen.sim.plants.rocket.parts.layout import Layout

_FASTEST = 2000  # m/s, past the top speed of any layout
_SPEED_STEPS = 400
_SLIP = 0.1  # the sine of the angle of attack at which stability is judged: about 6 degrees


class Performance(NamedTuple):
    """In straight and level flight at sea level, with no wind."""

    top_speed: float  # m/s
    burn_time: float  # s
    range: float  # m from the launch to the burnout, after which it stops within seconds


@lru_cache
def performance(layout: Layout, burn_rate: float, speed_damping: float) -> Performance:
    burnt = float(laws.fuel_a_tick(layout.parts[0].width, burn_rate))
    burn_time = layout.fuel / burnt * DT

    def acceleration(speed: Array) -> Array:
        drag = laws.skin_drag(speed) * (4 * layout.side_area + 2 * layout.front_area)
        drag += laws.hull_pressure(speed, np.ones(1)) * layout.front_area
        damping = speed * -np.log1p(-speed_damping)
        return np.asarray((laws.THRUST_A_FUEL * burnt - drag) / layout.mass - damping)

    speeds = np.linspace(0, _FASTEST, _FASTEST // 2)
    top_speed = float(np.interp(0, -acceleration(speeds), speeds))
    # Gaining speed costs time: each step of it is flown that much slower than the top speed.
    speeds = (np.arange(_SPEED_STEPS) + 0.5) * top_speed / _SPEED_STEPS
    times = top_speed / _SPEED_STEPS / np.maximum(acceleration(speeds), 1e-9)
    lost = ((top_speed - speeds) * times)[np.cumsum(times) < burn_time].sum()
    return Performance(top_speed, burn_time, top_speed * burn_time - float(lost))


def stability(layout: Layout, speed: float) -> float:
    """The static margin: how many blocks behind the centre of mass a side force acts.

    At or below 0 the rocket tumbles. The fins alone decide it at low speed, and the hull counts
    for more and more up to `speed`. This is the worse of the two.
    """
    airspeed = np.array(speed)
    stiffness = sum(fin.stiffness for fin in layout.fins)
    fin_arm = sum(fin.stiffness * fin.arm for fin in layout.fins) / stiffness
    fins = stiffness * laws.excess(airspeed) * speed * _SLIP
    hull = laws.hull_pressure(airspeed, np.array(_SLIP)) + 4 * laws.skin_drag(airspeed) * _SLIP
    hull_share = hull * layout.side_area / (hull * layout.side_area + fins + 1e-9)
    return -max(fin_arm, fin_arm + (layout.hull_arm - fin_arm) * float(hull_share)) / laws.BLOCK
