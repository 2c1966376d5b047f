"""Put random programs through the optimizer, and compare each with its source.

    python benchmarks/fuzz.py 0 100000            seeds 0 to 99,999, on every core
    python benchmarks/fuzz.py 4711 4712 --show    one program and its result
    python benchmarks/fuzz.py 0 100000 --parser   the parser and printer against Lua itself

Odd seeds get a plan that overrules choices at random, as `--effort max` might.
Failing programs are shrunk and printed. Exits 1 if there are any.
"""

import argparse
import os
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from stormgen import optimize
from tests.programs.checking import culprits, plan_for, shrink, still_fails, verdict
from tests.programs.generator import generate
from tests.programs.syntax import fault_in, text_for

BATCH, PROGRESS = 200, 2000  # programs for a worker at a time, and between two reports


class Outcome(NamedTuple):
    seed: int
    fault: str | None
    used: tuple[str, ...]
    seconds: float


def optimize_seeds(seeds: range) -> list[Outcome]:
    outcomes = []
    for seed in seeds:
        start = time.process_time()
        result = verdict(generate(seed), plan=plan_for(seed))
        outcomes.append(Outcome(seed, result.fault, result.used, time.process_time() - start))
    return outcomes


def report(seed: int, seen: set[str]) -> None:
    """Print the seed's failure at its smallest, unless that has been printed already."""
    plan = plan_for(seed)
    program = shrink(generate(seed), partial(still_fails, plan=plan))
    result = verdict(program, plan=plan)
    if program not in seen:
        seen.add(program)
        print(f"\n-- seed {seed}: {result.fault}")
        print(f"-- passes without one of which it is right: {', '.join(culprits(program, plan))}")
        print(program, "\n-- became\n" + " ".join(result.text.split("\n")), flush=True)


def fuzz_optimizer(seeds: range, jobs: int, shown: int) -> int:
    batches = [seeds[start : start + BATCH] for start in range(0, len(seeds), BATCH)]
    fired: Counter[str] = Counter()
    failed, seconds, seen = [], 0.0, set()
    with ProcessPoolExecutor(jobs) as pool:
        mapped = pool.map(optimize_seeds, batches) if jobs > 1 else map(optimize_seeds, batches)
        for count, outcome in enumerate(chain.from_iterable(mapped), 1):
            fired.update(outcome.used)
            seconds += outcome.seconds
            if outcome.fault:
                failed.append(outcome.seed)
                if len(failed) <= shown:
                    report(outcome.seed, seen)
            if count % PROGRESS == 0:
                print(f"{count:,} programs so far, {len(failed):,} failed", file=sys.stderr)
    print(f"\n{'pass':<32}{'programs changed':>16}")
    for name in optimize.PASS_NAMES:
        print(f"{name:<32}{fired[name]:>16,}")
    print(f"\n{len(seeds):,} programs, {1000 * seconds / len(seeds):.1f} ms of CPU each")
    print(f"{len(failed):,} failed", *failed[:40])
    return len(failed)


def fuzz_parser(seeds: range) -> int:
    failed = 0
    for seed in seeds:
        if fault := fault_in(text_for(seed)):
            failed += 1
            print(f"seed {seed}: {text_for(seed)!r}\n  {fault}")
    print(f"{len(seeds):,} texts, {failed:,} failed")
    return failed


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("start", type=int, help="the first seed")
    parser.add_argument("stop", type=int, help="the seed after the last")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="worker processes")
    parser.add_argument("--shrink", type=int, default=5, help="how many failures to shrink")
    parser.add_argument("--show", action="store_true", help="print every program and its result")
    parser.add_argument("--parser", action="store_true", help="fuzz the parser and printer instead")
    options = parser.parse_args()
    seeds = range(options.start, options.stop)
    if not seeds:
        parser.error("stop must be greater than start")
    for seed in seeds if options.show else ():
        result = verdict(generate(seed), plan=plan_for(seed))
        print(f"-- seed {seed}\n{generate(seed)}\n-- became\n{result.text}\n")
    if options.parser:
        sys.exit(bool(fuzz_parser(seeds)))
    sys.exit(bool(fuzz_optimizer(seeds, options.jobs, options.shrink)))


if __name__ == "__main__":
    main()
