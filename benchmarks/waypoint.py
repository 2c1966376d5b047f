"""How often the untuned `waypoint` arrives, and what it costs, each beside its target.

    python benchmarks/waypoint.py [--wide]

It exits with 1 if a target is missed. `--wide` adds other boats and routes, which have no target.
"""

import argparse
import sys
import tempfile
from pathlib import Path
from typing import Any

from meter import STORMGEN, measure, print_table

from stormgen.jobs.sim import fly_script

VOYAGES, ARRIVALS = 500, 0.99
CHARACTERS, SECONDS, MEGABYTES = 1200, 1.0, 100

ROUTE = [[0, 0], [400, 100], [450, 100], [100, 500], [100, -200]]
WIDE: dict[str, dict[str, Any]] = {
    "`speedboat`": {"airframe": "speedboat"},
    "`ship`": {"airframe": "ship"},
    "Waypoints 30-150 m away": {"scenario": "harbour"},
    "A route with sharp corners": {"overrides": {"route": ROUTE}},
    "Turn rate as speed squared, no prop wash": {"airframe": {"rudder_power": 2, "prop_wash": 0}},
    "20-30 ticks of delay": {"airframe": {"delay": (20, 30)}},
    "A current of 1-2 m/s": {"scenario": {"current": (1, 2)}},
    "A `coast_time` of 20-30 s": {"airframe": {"coast_time": (20, 30)}},
}
WIDE_VOYAGES = 200


def sail(label: str, shots: int, **choices: Any) -> tuple[float, list[str]]:
    results = fly_script("waypoint", shots=shots, **choices)
    figures = results.summary()
    miss, time = f"{figures['median_miss']:.1f} m", f"{figures['median_time']:.0f} s"
    return results.hit_rate, [label, str(shots), f"{results.hit_rate:.1%}", miss, time]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wide", action="store_true")
    wide = WIDE if parser.parse_args().wide else {}

    with tempfile.TemporaryDirectory() as folder:
        build = measure([*STORMGEN, "build", "waypoint", "-o", "-"], cwd=Path(folder))
    rate, row = sail("`boats`, the default", VOYAGES)
    others = [sail(label, WIDE_VOYAGES, **choices)[1] for label, choices in wide.items()]
    print_table(("Boats", "Voyages", "Arrived", "Median miss", "Median time"), [row, *others])

    size = len(build.stdout)
    figures = [
        ("Arrivals", f"{rate:.1%}", f"{ARRIVALS:.0%} or more", rate >= ARRIVALS),
        ("Characters", size, f"under {CHARACTERS}", size < CHARACTERS),
        (
            "Build, with no cache",
            f"{build.seconds:.2f} s ({build.cpu:.2f} s of CPU)",
            f"under {SECONDS:g} s",
            build.seconds < SECONDS,
        ),
        (
            "Its memory",
            f"{build.megabytes:.0f} MB",
            f"under {MEGABYTES} MB",
            build.megabytes < MEGABYTES,
        ),
    ]
    rows = [(*cells, "met" if met else "MISSED") for *cells, met in figures]
    print_table(("", "Measured", "Target", ""), rows)
    return 0 if all(met for *_, met in figures) else 1


if __name__ == "__main__":
    sys.exit(main())
