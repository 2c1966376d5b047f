"""Fly players' public guidance scripts, unchanged, on a rocket made of parts.

    python benchmarks/players.py CLONES [--shots N]

CLONES holds MumenR/Stormworks-Microcontrollers and DWTwilight/StormworksScript, cloned from GitHub.
Their authors' vehicles are not published, so the rocket and the gains here are our own choice.
Exits with 1 if a script cannot be flown, or hits under half of its targets in calm air.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from meter import print_table

from stormgen import Project, fly_script

MUMENR = "MumenR/Stormworks-Microcontrollers/src/weapons"
DWTWILIGHT = "DWTwilight/StormworksScript/WeaponSystem/weapons"
LEAST_HITS = 0.5


def channels(first: int, names: str) -> dict[str, int]:
    return {name: channel for channel, name in enumerate(names.split(), first)}


def constant(channel: int, value: float) -> dict[str, float]:
    return {"channel": channel, "value": value}


def boolean(channel: int) -> dict[str, object]:
    return {"channel": channel, "kind": "boolean"}


POSE = "position_x position_y position_z euler_x euler_y euler_z"
MOTION = "position_x position_y position_z velocity_x velocity_y velocity_z euler_x euler_y euler_z"
TARGET = "target_x target_z target_y target_step_x target_step_z target_step_y"

SM_1 = channels(1, f"{TARGET} {POSE} speed") | {
    "mode": constant(14, 1),
    "gain": constant(15, 10),
    "target_found": boolean(1),
    "launch": boolean(2),
}
SM_3 = {name: 4 * slot for name, slot in channels(1, TARGET).items()} | {
    "mode": constant(25, 1),
    **channels(26, f"{POSE} speed"),
    "launch": boolean(9),
    "target_found": boolean(10),
}
SM_3_PROPERTIES = {"P": 10, "Type": 2, "Time to self-destruct (s)": 60}

DATA_LINK = {
    "track": constant(1, 7),
    "ticks_between_fixes": constant(5, 1),
    **channels(6, "target_x target_y target_z"),
    "selected": constant(18, 1),
    "order": constant(19, 7),
    **channels(20, MOTION),
}
DWT_PROPERTIES = {
    "Id on Vehicle": 1,
    "Tick per Sec": 60,
    "Lauch Control Delay(tick)": 20,
    "Target Delay Compensation": 4,
    "Self Delay Compensation": 4,
    "Yaw Sensitivity": 40,
    "Pitch Sensitivity": 40,
    "Yaw Limit": 4,
    "Pitch Limit": 4,
    "Time To Live": 60,
    "Chase Distance(km)": 9,
    "Strike Distance(m)": 9000,
    "Strike Distance": 9000,
}

ROCKET = {"base": "canards", "fins": ["yaw", "-pitch"]}  # both raise the nose by a positive value
FIRE = {"order": -999}
# Each script's inputs and properties, and the constants that change at its launch.
SCRIPTS = {
    f"{MUMENR}/SM Type 1/missilecontroller.lua": (SM_1, {}, {}),
    f"{MUMENR}/SM Type 2/missilecontroller.lua": (SM_1, {}, {}),
    f"{MUMENR}/SM Type 3/SM3.lua": (SM_3, SM_3_PROPERTIES, {}),
    f"{DWTWILIGHT}/PL-15/PL_15_Control.lua": (DATA_LINK | {"launch": 30}, DWT_PROPERTIES, {}),
    f"{DWTWILIGHT}/PL-10/PL_10_Control.lua": (DATA_LINK, DWT_PROPERTIES, FIRE),
    f"{DWTWILIGHT}/KD-88/KD_88_Control.lua": (DATA_LINK, DWT_PROPERTIES, FIRE),
    f"{DWTWILIGHT}/KD-98/KD_98_Control.lua": (DATA_LINK, DWT_PROPERTIES, FIRE),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--shots", type=int, default=200)
    arguments = parser.parse_args()
    rows, failed = [], False
    for name, (inputs, properties, at_launch) in SCRIPTS.items():
        overrides = {f"inputs.{key}": value for key, value in inputs.items()}
        overrides |= {f"properties.{key}": value for key, value in properties.items()}
        with tempfile.TemporaryDirectory() as empty:
            calm, windy = (
                fly_script(
                    arguments.clones / name,
                    project=Project(Path(empty)),
                    overrides=overrides,
                    airframe=ROCKET,
                    scenario={"at_launch": at_launch, "wind": wind},
                    pid=False,
                    shots=arguments.shots,
                )
                for wind in (0, (0, 20))
            )
        scores = (
            f"{each.hit_rate:.0%}, {each.miss_percentile(50):.1f} m" for each in (calm, windy)
        )
        rows.append((name.partition("weapons/")[2], *scores))
        failed |= calm.hit_rate < LEAST_HITS
    print_table(("Script", "Hits and median miss, calm", "In wind"), rows)
    sys.exit(failed)


if __name__ == "__main__":
    main()
