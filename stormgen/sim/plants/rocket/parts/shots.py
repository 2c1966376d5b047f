"""The rocket that each shot flies: the airframe's own, or one drawn from the mixed set."""

from functools import cache

import numpy as np

from stormgen.sim.engine.draws import Draws
from stormgen.sim.engine.lockstep import Array
from stormgen.sim.engine.settings import ANY
from stormgen.sim.plants.rocket.parts.layout import Layout, parse_layout
from stormgen.sim.plants.rocket.parts.settings import ELECTRONICS, LEAST_SPEED_DAMPING
from stormgen.sim.plants.rocket.parts.statics import performance, stability

_MIXED_LENGTHS = range(11, 25)  # blocks
_MOST_TAIL_FINS = 3


def straight_flights(draws: Draws) -> Array:
    """The fields of `Performance` in rows, with a column for each shot."""
    drawn = zip(layouts_of(draws), draws["burn_rate"], draws["speed_damping"], strict=True)
    return np.array([performance(*shot) for shot in drawn]).T


def layouts_of(draws: Draws) -> list[Layout]:
    """Each shot's rocket."""
    if draws.airframe.parts != ANY:
        return [parse_layout(tuple(draws.airframe.parts))] * draws.count
    layouts = []
    for length, tail, ahead in draws.shares("parts", 3).T.tolist():
        blocks = _MIXED_LENGTHS[int(length * len(_MIXED_LENGTHS))]
        tail_fins = 1 + int(tail * _MOST_TAIL_FINS)
        layouts.append(_mixed_layout(blocks, tail_fins, int(ahead * (tail_fins + 1))))
    return layouts


@cache
def _mixed_layout(blocks: int, tail_fins: int, reversed_fins: int) -> Layout:
    """With fewer fins than were drawn where they do not fit, or would leave it unstable."""
    bare = parse_layout(
        (
            "booster",
            f"fins*{tail_fins}",
            *ELECTRONICS.split(),
            f"reversed-fins*{reversed_fins}",
            "warhead",
        )
    )
    layout = bare.inserted(1 + tail_fins, ["fuel"] * (blocks - bare.length))
    fastest = performance(layout, 1, LEAST_SPEED_DAMPING).top_speed
    if layout.length == blocks and stability(layout, fastest) > 0:
        return layout
    if reversed_fins:
        return _mixed_layout(blocks, tail_fins, reversed_fins - 1)
    return _mixed_layout(blocks, tail_fins - 1, 0)
