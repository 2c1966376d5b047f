"""Draw docs/flight.png: the default script flown at each kind of target.

pip install -e ".[docs]"
python benchmarks/picture.py
"""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from PIL import Image

from stormgen.jobs.sim import prepare
from stormgen.sim.engine.settings import Scenario

PICTURE = Path(__file__).parents[1] / "docs" / "flight.png"
SKY, GRID, INK = "#0e1a2b", "#22374f", "#9fb4cc"

# For each motion: its colour, the target's bearing, distance, altitude and course.
SHOTS = {
    "still": ("#56b4e9", -42, 1250, 260, 0),
    "straight": ("#2fd6a2", -22, 1300, 610, 60),
    "weaving": ("#f08fc4", 2, 2200, 350, 205),
    "turning": ("#ffb627", 30, 1500, 200, 250),
}
EYE, LOOK_AT = np.array([3300.0, 1350, -500]), np.array([0.0, 200, 950])


def fly(motion: str, bearing: float, distance: float, altitude: float, course: float):
    scenario = Scenario(
        motions=(motion,),
        heading=0,
        elevation=62,
        altitude=20,
        origin_distance=0,
        target_bearing=bearing,
        target_distance=distance,
        target_altitude=altitude,
        target_course=course,
        target_speed=70,
        target_acceleration=20,
        weave_period=7,
    )
    return prepare("guidance", scenario=scenario, airframe="canards", seed=1).trace()[0]


def seen(points):
    """Where points of the world (east, up, north) fall in a picture taken from EYE."""
    ahead = (LOOK_AT - EYE) / np.linalg.norm(LOOK_AT - EYE)
    right = np.cross([0, 1, 0], ahead)
    right /= np.linalg.norm(right)
    gap = np.asarray(points, float) - EYE
    return gap @ right / (gap @ ahead), gap @ np.cross(ahead, right) / (gap @ ahead)


def main() -> None:
    figure = plt.figure(figsize=(8, 3.2), dpi=200, facecolor=SKY)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(-0.31, 0.43), ylim=(-0.136, 0.16))
    axes.set_axis_off()
    for step in range(-4000, 6001, 250):
        axes.plot(*seen([(-1500, 0, step), (1500, 0, step)]), color=GRID, lw=0.4)
        if abs(step) <= 1500:
            axes.plot(*seen([(step, 0, -1500), (step, 0, 6000)]), color=GRID, lw=0.4)

    for motion, (colour, *aim) in SHOTS.items():
        flight = fly(motion, *aim)
        assert flight.hit
        path, end = flight.position, flight.position[-1]
        axes.plot(*seen(path * (1, 0, 1)), color=colour, lw=0.8, alpha=0.25)
        axes.plot(*seen([end, end * (1, 0, 1)]), color=colour, lw=0.5, alpha=0.35)
        axes.plot(*seen(flight.target), color=colour, lw=1.2, ls=(0, (1, 1.6)))
        axes.plot(*seen(path), color=colour, lw=1.8, solid_capstyle="round")
        axes.scatter(*seen([end] * 3), s=[260, 90, 18], c=colour, alpha=[0.12, 0.3, 1], lw=0)
        axes.annotate(motion, seen(end), (7, 10), textcoords="offset points", color=colour, size=9)
    axes.scatter(*seen(path[:1]), s=14, c="white", zorder=3)
    caption = "The default script on a simulated rocket. Targets are dotted; a square is 250 m."
    figure.text(0.985, 0.035, caption, color=INK, size=7.5, ha="right", backgroundcolor=SKY)

    figure.canvas.draw()
    image = Image.fromarray(np.asarray(figure.canvas.buffer_rgba())).convert("RGB")
    image.quantize(256, Image.Quantize.MAXCOVERAGE).save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
