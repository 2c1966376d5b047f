"""Time batches and `tune` as whole processes, start-up and minifying included.

    python benchmarks/sim.py [batches] [tune]

Exits with 1 if a target is missed. Keep the machine otherwise idle: `tune` goes by the clock.
"""

import json
import sys
import tempfile
from pathlib import Path

from meter import STORMGEN, measure, print_table

BATCHES = (
    "guidance --shots 4000",
    "guidance --shots 1000 --scenario rough",
    "guidance --shots 1000 --scenario radar --set seeker=radar",
    "guidance --shots 1000 --airframe mixed",
    "true-pn --shots 1000",
    "planar-pn --shots 1000",
    "pid --shots 1000",
)
TUNINGS = ("guidance", "true-pn --airframe canards", "true-pn --airframe heavy", "pid")

LEAST_SPEED = 700  # times real time, for each core; the goal is 1,000
MOST_MEGABYTES = 200
MOST_TUNING_SECONDS = 60


def run(line: str, folder: Path):
    measured = measure([*STORMGEN, *line.split(), "--format=json"], cwd=folder, repeats=1)
    return measured, json.loads(measured.stdout)


def batches(folder: Path) -> list[str]:
    rows, missed = [], []
    for line in BATCHES:
        measured, result = run(f"sim {line}", folder)
        speed = result["simulated_seconds"] / measured.cpu
        rows.append(
            (f"`{line}`", f"{measured.seconds:.1f} s", f"{speed:,.0f}", f"{measured.megabytes:.0f}")
        )
        if speed < LEAST_SPEED or measured.megabytes > MOST_MEGABYTES:
            missed.append(f"sim {line}")
    print_table(("`stormgen sim`", "Time", "Times real time, a core", "Peak MB a process"), rows)

    alone, shared = (run(f"sim guidance --shots 400 --workers {n}", folder)[1] for n in (1, 3))
    return missed + ["the same results for any number of workers"] * (alone != shared)


def tunings(folder: Path) -> list[str]:
    rows, missed = [], []
    for line in TUNINGS:
        measured, result = run(f"tune {line} --workers 2", folder)
        scores = (
            f"{each['hit_rate']:.1%}, {each['p90_miss']:.2f} {result['unit']}"
            for each in (result["before"], result["after"])
        )
        times = f"{measured.seconds:.0f} s", f"{measured.cpu:.0f} s"
        rows.append((f"`{line}`", *times, result["generations"], *scores))
        if measured.seconds > MOST_TUNING_SECONDS:
            missed.append(f"tune {line}")
    print_table(("`stormgen tune`", "Time", "CPU", "Generations", "Before", "After"), rows)
    return missed


def main() -> None:
    parts = {"batches": batches, "tune": tunings}
    if not set(sys.argv[1:]) <= parts.keys():
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        run("sim guidance --shots 100", folder)  # compiles the bytecode, as an install does
        missed = [target for name in sys.argv[1:] or parts for target in parts[name](folder)]
    if missed:
        sys.exit(f"targets missed: {'; '.join(missed)}")


if __name__ == "__main__":
    main()
