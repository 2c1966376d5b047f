"""Remove each guard of the optimizer's passes in turn, and list those that no test misses.

    python benchmarks/guards.py                  every pass, and the helpers that they share
    python benchmarks/guards.py split_tables     only the modules with this in their names

conditions.py finds the guards, and the tests are the tables in tests/optimize/passes/. No file is
changed. A condition that cannot change any result is listed in harmless_guards.txt, and that claim
is checked on random programs. Exits 1 if any other can be removed unnoticed.

It needs Linux or macOS, for its timer.
"""

import argparse
import ast
import importlib
import pkgutil
import signal
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import zip_longest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from conditions import Function, Guard, functions_in

from stormgen.lua import walk
from stormgen.optimize.passes import data
from tests.optimize.passes.rows import Row
from tests.programs.checking import Verdict, verdict
from tests.programs.generator import generate

PACKAGES = tuple(f"stormgen.optimize.{name}" for name in ("passes", "passes.data", "rewrite"))
TABLES = Path(__file__).resolve().parents[1] / "tests" / "optimize" / "passes"
HARMLESS = Path(__file__).with_name("harmless_guards.txt")
PATIENCE = 2.0  # seconds of CPU for a row, which takes milliseconds unless a pass loops for ever
DEEPEST = 2000  # calls; a pass that recurses for ever must stop before the C stack is full

Rows = list[tuple[str, Row]]  # each with the name of its pass


def load_rows() -> Rows:
    return [
        (path.stem.removeprefix("test_"), row)
        for path in sorted(TABLES.glob("test_*.py"))
        for row in importlib.import_module(f"tests.optimize.passes.{path.stem}").ROWS
    ]


def load_functions(only: list[str]) -> list[Function]:
    names = [
        f"{package}.{module.name}"
        for package in PACKAGES
        for module in pkgutil.iter_modules(importlib.import_module(package).__path__)
        if not only or any(part in module.name for part in only)
    ]
    return functions_in([importlib.import_module(name) for name in names])


def load_harmless() -> Counter[str]:
    lines = HARMLESS.read_text(encoding="utf-8").splitlines()
    return Counter(line for line in lines if line and not line.startswith("#"))


def rows_by_outcome(functions: list[Function], rows: Rows) -> dict[tuple[ast.expr, bool], Rows]:
    """For each guard's node and each truth, the rows in which it has it. Only those need be run."""
    nodes = list(dict.fromkeys(guard.node for function in functions for guard in function.guards))
    found, seen = defaultdict(list), set()

    def watch(number, value):
        seen.add((number, bool(value)))
        return value

    def watching(number):
        return lambda node: ast.Call(
            ast.Name("_watch", ast.Load()), [ast.Constant(number), node], []
        )

    changes = {node: watching(number) for number, node in enumerate(nodes)}
    with ExitStack() as stack:
        for function in functions:
            function.module._watch = watch
            stack.enter_context(function.changed(changes))
        for table, row in rows:
            seen.clear()
            row.check()
            for number, truth in seen:
                found[nodes[number], truth].append((table, row))
    return found


def fails(row: Row) -> bool:
    signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE)
    try:
        try:
            row.check()
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)  # the timer may go off even now
    except Exception:
        return True
    return False


def give_up(*_):
    raise TimeoutError


def is_missed(function: Function, guard: Guard, rows: Rows) -> bool:
    """Whether a row fails without the guard. The pass's own are tried first, shortest first."""
    in_order = sorted(rows, key=lambda each: (each[0] != function.home, len(each[1].source)))
    with function.without(guard):
        return any(fails(row) for _, row in in_order)


def verdicts_without(
    harmless: dict[Function, list[Guard]], programs: list[str]
) -> Iterator[tuple[int, Verdict]]:
    """Each program's seed and verdict with one guard gone from each function, until all have."""
    for guards in zip_longest(*harmless.values()):
        with ExitStack() as stack:
            for function, guard in zip(harmless, guards, strict=True):
                if guard:
                    stack.enter_context(function.without(guard))
            yield from enumerate(map(verdict, programs))


def results_changed_by(harmless: dict[Function, list[Guard]], count: int) -> list[int]:
    """The seeds whose programs come out otherwise. A data pass may choose another right result."""
    programs = [generate(seed) for seed in range(count)]
    expected = list(map(verdict, programs))
    of_data = {f: each for f, each in harmless.items() if f.module.__package__ == data.__name__}
    others = {f: each for f, each in harmless.items() if f not in of_data}
    seeds = {seed for seed, found in verdicts_without(others, programs) if found != expected[seed]}
    seeds |= {seed for seed, found in verdicts_without(of_data, programs) if found.fault}
    return sorted(seeds)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("only", nargs="*", help="parts of modules' names")
    parser.add_argument("--programs", type=int, default=200, help="to check the harmless ones on")
    options = parser.parse_args()
    rows, functions, listed = load_rows(), load_functions(options.only), load_harmless()
    if not functions:
        parser.error("no pass or helper has such a name")
    signal.signal(signal.SIGVTALRM, give_up)
    walk._RECURSION_LIMIT = DEEPEST
    reaching = rows_by_outcome(functions, rows)
    missed, unnoticed, harmless = 0, 0, defaultdict(list)
    for function in functions:
        for guard in function.guards:
            name = f"{function.name}: {guard.text}"
            if is_missed(function, guard, reaching[guard.node, guard.decides]):
                missed += 1
            elif listed[name]:
                listed[name] -= 1
                harmless[function].append(guard)
            else:
                unnoticed += 1
                print(f"unnoticed, on line {guard.node.lineno}: {name}", flush=True)
    homes = {function.home for function in functions}
    stale = [name for name in +listed if not options.only or name.partition(".")[0] in homes]
    for name in stale:
        print(f"take out of {HARMLESS.name}: {name}")
    changed = results_changed_by(harmless, options.programs)
    print(f"{sum(len(each.guards) for each in functions):>6,} guards, and {len(rows):,} rows")
    print(f"{missed:>6,} make a row fail when they are removed")
    print(f"{sum(map(len, harmless.values())):>6,} are listed as harmless")
    print(f"{len(changed):>6,} of {options.programs:,} programs change without those", *changed)
    print(f"{unnoticed:>6,} others can be removed unnoticed")
    print(f"{time.process_time():>6.0f} seconds of CPU")
    sys.exit(bool(unnoticed or stale or changed))


if __name__ == "__main__":
    main()
