"""How well `aim` points and `radar-tracker` tracks, and what both cost, each beside its target.

    python benchmarks/pointing.py [--poses physics-sensor.jsonl] [--seed N]

The poses are physics sensor readings from saved worlds, one JSON object a line, each with its
body's true attitude. They are not part of the project. Exits with 1 if a target is missed.
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from meter import STORMGEN, measure, print_table
from scipy.spatial.transform import Rotation

from stormgen import build_script, fly_script, load_script, spawn

SHOTS = 100
SIGHTS = 20  # targets for each pose
METRES_PER_HELD_TICK = 2000


class Figure(NamedTuple):
    label: str
    value: float
    most: float | None = None


def saved_poses(path: Path) -> Iterator[Figure]:
    """The built script, fed each reading by the sensor's own channels."""
    aim, chance = spawn("aim"), np.random.default_rng(0)
    errors: dict[bool, list[float]] = {False: [], True: []}
    for line in path.read_text("utf-8").splitlines():
        pose = json.loads(line)
        channels = [*map(float, pose["channels"])]
        wired = (signal for signal in aim.wiring.inputs if signal.node == "Physics sensor")
        inputs = {signal.name: channels[signal.node_channel - 1] for signal in wired}
        mounting = np.array(pose["sensor_r"].split(","), float).reshape(3, 3).T
        axes = Rotation.from_quat(pose["body_quat_xyzw"]).as_matrix() @ mounting
        worst = 0.0
        for yaw, pitch in chance.uniform((-0.5, -0.2), (0.5, 0.2), (SIGHTS, 2)):
            turn = Rotation.from_euler("YX", np.array([yaw, -pitch]) * 2 * np.pi)
            target = channels[:3] + axes @ turn.apply((0, 0, 500))
            outputs = aim.tick(**inputs, target_x=target[0], target_y=target[1], target_z=target[2])
            off = np.array([outputs["yaw"] - yaw, outputs["pitch"] - pitch])
            worst = np.max([worst, *abs((off + 0.5) % 1 - 0.5)])
        errors[bool(np.isnan(channels[4]))].append(worst)
    for is_nan, label in ((False, "saved poses"), (True, "saved poses with NaN")):
        count = len(errors[is_nan])
        yield Figure(f"`aim`, {count} {label}: worst error, turns", np.max(errors[is_nan]), 0.001)


def rolling_deck(seed: int) -> Iterator[Figure]:
    wild = {"deck_roll": 180, "deck_pitch": 80, "deck_turn_rate": 30, "pivot_speed": 100}
    for label, settings, airframe, most in (
        ("tumbling, no delay", {}, {"delay": 0, **wild}, 0.001),
        ("rolling, 4 ticks late", {}, {"delay": 4}, None),
        ("the same with `lead=4`", {"lead": 4}, {"delay": 4}, 0.001),
        ("the same with `drive=speed`", {"lead": 4, "drive": "speed"}, {"delay": 4}, 0.001),
    ):
        script = load_script("aim", settings)
        flown = fly_script(script, airframe=airframe, shots=SHOTS, seed=seed)
        yield Figure(f"`aim`, {label}: worst error, turns", flown.miss.max() / 360, most)


def tracks(seed: int) -> Iterator[Figure]:
    # A radar that takes a sample on every tick sees under 3 km.
    near = {"base": "watch", "target_distance": (600, 1200), "target_speed": (20, 60)}
    for hold, scenario in (
        (1, near),
        (4, "watch"),
        (10, "watch"),
        (30, "watch"),
        (6, "busy-watch"),
    ):
        airframe = {"radar_range": (hold + 0.45) * METRES_PER_HELD_TICK}
        choices = {"scenario": scenario, "airframe": airframe, "seed": seed}
        flown = fly_script("radar-tracker", shots=SHOTS, **choices).by_motion()
        company = ", with gaps and others" * (scenario == "busy-watch")
        for motion, most in (("straight", 1 / 3), ("turning", 1 / 2)):
            label = f"`radar-tracker`, {motion}, a sample every {hold}{company}"
            shares = flown[motion].miss / 100
            mean = float(np.sqrt(np.mean(shares**2)))
            yield Figure(
                f"{label}: share of the radar's error (worst {shares.max():.2f})", mean, most
            )


def costs() -> Iterator[Figure]:
    for name in ("aim", "radar-tracker"):
        yield Figure(f"`{name}`: characters", len(build_script(load_script(name)).text), 1199)
        with tempfile.TemporaryDirectory() as folder:
            built = measure([*STORMGEN, "build", name], cwd=Path(folder))
        yield Figure(f"`{name}`: seconds to build (CPU {built.cpu:.2f})", built.seconds, 1)
        yield Figure(f"`{name}`: MB to build", built.megabytes, 100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--poses", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    figures = [*saved_poses(options.poses)] if options.poses else []
    figures += [*rolling_deck(options.seed), *tracks(options.seed), *costs()]
    missed = [each for each in figures if each.most and not each.value <= each.most]
    rows = [
        (each.label, f"{each.value:.4g}", f"{each.most:.4g}" if each.most else "")
        for each in figures
    ]
    print_table(("Figure", "Measured", "At most"), rows)
    if missed:
        sys.exit("\n".join(f"missed: {each.label}" for each in missed))


if __name__ == "__main__":
    main()
