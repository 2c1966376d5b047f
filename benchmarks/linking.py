"""Link random programs of several files, and compare each with a judge other than the linker.

    python benchmarks/linking.py 0 10000    seeds 0 to 9,999 of each kind of program

The judges are Lua's own `require`, a plain paste, and LifeBoatAPI's rule for sections. The first
failing program of each kind is printed. Exits 1 if there is one.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tests.linker.programs import KINDS, fault_in


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("first", type=int)
    parser.add_argument("stop", type=int)
    arguments = parser.parse_args()
    seeds = range(arguments.first, arguments.stop)
    failed = False
    for kind in KINDS:
        start = time.process_time()
        with tempfile.TemporaryDirectory() as folder:
            faults = [fault for seed in seeds if (fault := fault_in(kind, seed, Path(folder)))]
        seconds = time.process_time() - start
        print(f"{kind.__name__}: {len(faults):,} of {len(seeds):,} differ ({seconds:.0f} s of CPU)")
        if faults:
            print(faults[0])
            failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
