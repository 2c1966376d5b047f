"""Minify scripts that are mostly tables or drawing, with and without the passes for them.

    python benchmarks/packing.py                 every kind of script
    python benchmarks/packing.py image --show    those with this in their names, and the results
    python benchmarks/packing.py --scale 20      with twenty times as much data

The scripts come from tests/programs/data_scripts.py. Times are of the CPU. A frame is a tick and
a draw, with the mocked API. Exits 1 if a result differs from its source.
"""

import argparse
import sys
import time
import timeit
from collections.abc import Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from meter import print_table

from stormgen.optimize import optimize
from stormgen.optimize.passes.data import DATA_PASSES
from stormgen.sandbox import Sandbox
from tests.programs.data_scripts import SCRIPTS
from tests.programs.strict_game import difference

HEADERS = ["Script", "Source", "Unpacked", "Packed", "Share", "Minify, ms", "Load, ms"]
HEADERS += ["Frame unpacked, ms", "Frame packed, ms"]
REPEATS = 5


def least_seconds(action: Callable[[], object]) -> float:
    return min(timeit.repeat(action, timer=time.process_time, repeat=REPEATS, number=1))


def seconds_to_load(text: str) -> float:
    """Less those that an empty script takes, which are the sandbox's own."""
    return max(least_seconds(Sandbox(text).reset) - least_seconds(Sandbox("").reset), 0)


def seconds_for_a_frame(text: str) -> float:
    sandbox = Sandbox(text)
    return least_seconds(lambda: (sandbox.tick([1]), sandbox.draw(record=False)))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("only", nargs="?", default="", help="part of the scripts' names")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--scale", type=float, default=1, help="how much data, as a multiple")
    parser.add_argument("--show", action="store_true", help="print each result")
    options = parser.parse_args()
    rows, broken = [], 0
    for name in (each for each in SCRIPTS if options.only in each):
        source = SCRIPTS[name](options.seed, options.scale)
        unpacked = optimize(source.encode(), frozenset(each.__name__ for each in DATA_PASSES)).text
        start = time.process_time()
        packed = optimize(source.encode()).text
        seconds = [time.process_time() - start, seconds_to_load(packed)]
        if options.show:
            print(f"-- {name}", packed.replace("\n", " "), sep="\n", end="\n\n")
        if fault := difference(source, packed):
            broken += 1
            print(f"broken: {name}: {fault}")
        seconds += map(seconds_for_a_frame, (unpacked, packed))
        sizes = [f"{len(text):,}" for text in (source, unpacked, packed)]
        share = f"{len(packed) / len(unpacked):.2f}"
        rows.append([name, *sizes, share, *(f"{each * 1000:.2f}" for each in seconds)])
    print_table(HEADERS, rows)
    sys.exit(bool(broken))


if __name__ == "__main__":
    main()
