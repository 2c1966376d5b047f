"""Rockets' paths in three dimensions."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from stormgen.sim.engine.chase import from_launch
from stormgen.sim.engine.plant import Path


def draw_paths(figure: Any, paths: Sequence[Path]) -> None:
    for path in paths:
        east, up, north = from_launch(path.own, path)
        figure.add_scatter3d(x=east, y=north, z=up, line_width=6, **path.style)
        shadow = path.style | {"showlegend": False, "opacity": 0.2, "hoverinfo": "skip"}
        figure.add_scatter3d(x=east, y=north, z=0 * up, line_width=3, **shadow)
        east, up, north = from_launch(path.target, path)
        figure.add_scatter3d(x=east, y=north, z=up, line_width=4, **path.target_style)
    _frame_scene(figure)


def _frame_scene(figure: Any) -> None:
    """One scale on all three axes, and a view that holds the whole box."""
    ends = {axis: np.concatenate([trace[axis] for trace in figure.data]) for axis in "xyz"}
    lows, highs = (np.array([end(values) for values in ends.values()]) for end in (np.min, np.max))
    longest = max((highs - lows).max(), 1)
    sizes = np.maximum(highs - lows, longest / 4) + longest / 20
    lows[:2] = (lows + highs - sizes)[:2] / 2
    titles = ("east (m)", "north (m)", "altitude (m)")
    for axis, title, low, size in zip("xyz", titles, lows, sizes, strict=True):
        ticks = 3 + round(5 * size / longest)
        settings = {"title": title, "range": (low, low + size), "nticks": ticks}
        figure.update_scenes({f"{axis}axis": settings})
    east, north = (0.8, -1.95) if sizes[0] >= sizes[1] else (1.95, -0.8)  # faces the longer side
    figure.update_scenes(
        aspectmode="manual",
        aspectratio=dict(zip("xyz", 2.25 * sizes / np.linalg.norm(sizes), strict=True)),
        camera={"eye": {"x": east, "y": north, "z": 0.95}, "center": {"z": -0.25}},
    )
