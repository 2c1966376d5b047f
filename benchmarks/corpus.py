"""Minify other people's scripts, and compare with the best that other tools make of each.

    python benchmarks/corpus.py CLONES --sizes    sizes only, unverified: the quickest
    python benchmarks/corpus.py CLONES            also a deep comparison, and time per tick
    python benchmarks/corpus.py CLONES --peers    also tumfl and luamin, as whole processes
    python benchmarks/corpus.py CLONES --effort max    with the deeper search: some minutes

CLONES holds a git clone of each repository in the list, as OWNER/NAME. The scripts are read at
the list's commits, and are never copied into this project. --peers needs `tumfl` and `luamin` on
the PATH, and a Unix system to measure memory.

Exits 1 if a result is broken, needed a pass left out, or is larger than its script's best.
"""

import argparse
import csv
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

from meter import STORMGEN, Measured, measure, print_table
from timing import seconds_per_tick

from stormgen.base.effort import EFFORTS
from stormgen.base.source import Source
from stormgen.linker.require import load_source
from stormgen.optimize import optimize
from stormgen.verify.minify import minify_source
from stormgen.verify.side_by_side import compare

HERE = Path(__file__).parent
LOGS = {"default": "corpus.log", "max": "corpus-max.log"}
DEEP_EFFORT = 20  # times the comparison that a build makes, and from another seed


class Entry(NamedTuple):
    name: str
    source: Source
    best: int


def read_corpus(listing: Path, clones: Path, only: str, scratch: Path) -> list[Entry]:
    with listing.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    entries = []
    for row in rows:
        name, clone = f"{row['repo']}/{row['path']}", clones / row["repo"]
        if only.casefold() not in name.casefold():
            continue
        git = subprocess.run(
            ["git", "-C", clone, "show", f"{row['commit']}:{row['path']}"], capture_output=True
        )
        if git.returncode:
            sys.exit(f"{name}: {git.stderr.decode(errors='replace').strip()}")
        (scratch / "script.lua").write_bytes(git.stdout)
        folders = [(clone / row["path"]).parent]
        source = load_source(scratch / "script.lua", root=clone, first_paths=folders)
        entries.append(Entry(name, source, int(row["best"])))
    return entries


def report_sizes(entries: list[Entry], results: list[str], seconds: list[float]) -> int:
    pairs = list(zip(entries, map(len, results), strict=True))
    total, best = sum(size for _, size in pairs), sum(entry.best for entry in entries)
    larger = [(entry, size) for entry, size in pairs if size > entry.best]
    for entry, size in larger:
        print(f"larger than its best: {entry.name} ({size:,} against {entry.best:,})")
    ratios = [size / entry.best for entry, size in pairs]
    print(f"{len(entries)} scripts: {total:,} characters, {total / best:.3f} of the best {best:,}")
    print(f"  by script: {min(ratios):.2f} to {max(ratios):.2f}, median {median(ratios):.2f}")
    print(f"  time: median {median(seconds) * 1000:.0f} ms, most {max(seconds) * 1000:.0f} ms")
    return len(larger)


def report_behaviour(entries: list[Entry], results: list[str]) -> int:
    broken, reached, ticks, timed = 0, [], 0, []
    for entry, text in zip(entries, results, strict=True):
        comparison = compare(entry.source, text, effort=DEEP_EFFORT, seed=1)
        reached.append(comparison.reached)
        ticks += comparison.ticks
        if comparison.difference:
            broken += 1
            print(f"broken: {entry.name}: {comparison.difference}")
        timed.append(seconds_per_tick(entry.source, [text]))
    print(f"{broken} broken in {ticks:,} ticks, median {median(reached):.0%} of lines reached")
    before, after = map(sum, zip(*timed, strict=True))
    typical = median(result / source for source, result in timed if source)
    print(f"time per tick: {after / before:.2f} of the sources' in all, median {typical:.2f}")
    return broken


def marked_for_tumfl(text: bytes) -> bytes:
    """tumfl removes the game's callbacks as unused, unless a comment says to keep each."""
    callback = rb"(?:onTick|onDraw|httpReply)\b"
    definition = rb"(?m)^([^\n-]*?)\b(function\s+%s|%s\s*=)" % (callback, callback)
    return re.sub(definition, rb"\1\n--preserve\n\2", text)


def report_peers(entries: list[Entry], scratch: Path) -> None:
    script, output = scratch / "script.lua", scratch / "result.lua"
    if missing := [tool for tool in ("tumfl", "luamin") if not shutil.which(tool)]:
        sys.exit(f"--peers needs {' and '.join(missing)} on the PATH")
    commands = {
        "stormgen": [*STORMGEN, "minify", script],
        "tumfl": ["tumfl", "-m", script, "-d", output],
        "luamin": ["luamin", "-c"],
    }
    runs: dict[str, list[Measured]] = {tool: [] for tool in commands}
    for entry in entries:
        for tool, command in commands.items():
            text = entry.source.text
            script.write_bytes(marked_for_tumfl(text) if tool == "tumfl" else text)
            run = measure(command, stdin=text, check=False)
            if tool == "tumfl" and not run.status:
                run = run._replace(stdout=output.read_bytes().removeprefix(b"--tumfl"))
            runs[tool].append(run)

    rows = []
    for tool, processes in runs.items():
        pairs = zip(entries, processes, strict=True)
        made = [(entry, run.stdout.strip()) for entry, run in pairs if not run.status]
        sound = [pair for pair in made if not compare(pair[0].source, pair[1]).difference]
        size, best = sum(len(text) for _, text in sound), sum(entry.best for entry, _ in sound)
        rows.append(
            (
                *(tool, len(entries) - len(made), len(made) - len(sound)),
                f"{size / max(best, 1):.2f}",
                f"{median(run.seconds for run in processes) * 1000:.0f}",
                f"{median(run.cpu for run in processes) * 1000:.0f}",
                f"{max(run.megabytes for run in processes):.0f}",
            )
        )
    print()
    headers = ("Tool", "Failed", "Broken", "Size, of the best", "Median ms", "CPU ms", "Most MB")
    print_table(headers, rows)
    both = list(zip(runs["stormgen"], runs["tumfl"], strict=True))
    print(
        f"On the median script stormgen takes {median(a.seconds / b.seconds for a, b in both):.2f} "
        f"of tumfl's time, and {median(a.cpu / b.cpu for a, b in both):.2f} of its CPU time"
    )


def write_log(path: Path, entries: list[Entry], results: list[str]) -> None:
    rows = [
        (len(text), entry.best, entry.name) for entry, text in zip(entries, results, strict=True)
    ]
    rows.append((sum(row[0] for row in rows), sum(row[1] for row in rows), "total"))
    lines = [f"{size:>7}{best:>8}{size / best:>7.3f}  {name}\n" for size, best, name in rows]
    path.write_bytes("".join(["   size    best  ratio  script\n", *lines]).encode())


def corpus_parser(description: str) -> argparse.ArgumentParser:
    """A command line that chooses scripts."""
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("clones", type=Path, help="the folder of clones")
    parser.add_argument("--list", type=Path, default=HERE / "corpus.tsv", help="the scripts")
    parser.add_argument("--only", default="", help="only scripts with this in their names")
    return parser


def main() -> None:
    parser = corpus_parser(__doc__)
    parser.add_argument("--sizes", action="store_true", help="optimize, and verify nothing")
    parser.add_argument("--peers", action="store_true", help="run tumfl and luamin too")
    parser.add_argument("--effort", choices=EFFORTS, default="default")
    parser.add_argument("--keep", type=Path, help="a folder for each source and result, to read")
    parser.add_argument(
        "--log", type=Path, help="where sizes go; a whole run of the default list writes its log"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        entries = read_corpus(options.list, options.clones, options.only, Path(scratch))
        if not entries:
            parser.error("no script matches")
        results, seconds, faults = [], [], 0
        for entry in entries:
            start = time.perf_counter()
            if options.sizes:
                results.append(optimize(entry.source.text, effort=options.effort).text)
            else:
                minified = minify_source(entry.source, effort=options.effort)
                results.append(minified.text)
                if minified.left_out:
                    faults += 1
                    print(
                        f"{entry.name}: left out {', '.join(minified.left_out)}: {minified.fault}"
                    )
            seconds.append(time.perf_counter() - start)
            if options.keep:
                options.keep.mkdir(parents=True, exist_ok=True)
                stem = f"{len(results):02}-{Path(entry.name).stem}"
                (options.keep / f"{stem}.lua").write_bytes(entry.source.text)
                (options.keep / f"{stem}.min.lua").write_bytes(results[-1].encode())
        faults += report_sizes(entries, results, seconds)
        whole = options.list == parser.get_default("list") and not options.only
        if options.log or whole:
            write_log(options.log or HERE / LOGS[options.effort], entries, results)
        if not options.sizes:
            faults += report_behaviour(entries, results)
        if options.peers:
            report_peers(entries, Path(scratch))
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
