"""Time `stormgen check` on a large project: the first, a warm one, and one after an edit.

    python benchmarks/incremental.py [FOLDER] [--cpu]

FOLDER holds a player's scripts, and is copied. By default, 100 scripts are made that share 20
modules. Exits with 1 if a target is missed.
"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median

import inputs
from meter import STORMGEN, Measured, measure, print_table

from stormgen import load_project

SCRIPTS, MODULES = 100, 20
FIRST_SECONDS, EDIT_SECONDS, EDIT_MEGABYTES, TIMES_HELP = 30, 1.5, 150, 15
WORKERS = 2
EDITS = 9  # scripts that are edited in turn, from the shortest to the longest


def write_scripts(folder: Path) -> None:
    """Scripts of 1 to 6 kB, each of which requires five modules."""
    files = {
        f"lib/part{number}.lua": "".join(
            f"function part{number}_{index}(value)\n    return value * {index} + {number}\nend\n"
            for index in range(20)
        )
        for number in range(MODULES)
    }
    for number in range(SCRIPTS):
        parts = [(number + step * 3) % MODULES for step in range(5)]
        requires = "".join(f'require("lib.part{part}")\n' for part in parts)
        call = f"function onDraw() screen.drawText(0, 0, part{parts[0]}_3(state0)) end\n"
        body = inputs.many_functions(1000 + 50 * number, number)
        files[f"src/block {number}/main.lua"] = requires + body + call
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "ascii")


def time_checks(folder: Path, cache: Path) -> tuple[Measured, Measured, list[Measured]]:
    """The first check, a warm one, and one after each of the edits."""

    def run(command: str, *options: str, repeats: int = 1) -> Measured:
        call = [*STORMGEN, command, *options]
        return measure(call, cwd=folder, repeats=repeats, check=False, cache=cache)

    run("init")
    first = run("check", f"--workers={WORKERS}")
    run("build")
    warm = run("check", repeats=5)
    project = load_project(folder)
    sources = sorted(map(project.source_file, project.names), key=lambda path: path.stat().st_size)
    edited = []
    for step in range(EDITS):
        with sources[step * (len(sources) - 1) // (EDITS - 1)].open("ab") as source:
            source.write(b"\ndebug.log('edited')\n")
        edited.append(run("check"))
    print(f"{len(sources)} scripts", file=sys.stderr)
    return first, warm, edited


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "project")
        if options.folder:
            shutil.copytree(options.folder, folder, ignore=shutil.ignore_patterns(".git"))
        else:
            write_scripts(folder)
        first, warm, edited = time_checks(folder, Path(scratch, "cache"))
    help_ = measure([*STORMGEN, "--help"], repeats=20)

    def seconds(run: Measured, cores: int = 1) -> float:
        return run.cpu / cores if options.cpu else run.seconds

    times, megabytes = [*map(seconds, edited)], max(run.megabytes for run in edited)
    figures = [
        ("First `check`", seconds(first, WORKERS), FIRST_SECONDS, "s"),
        ("Warm `check`", seconds(warm) / seconds(help_), TIMES_HELP, "times `--help`"),
        ("`check` after an edit, median", median(times), EDIT_SECONDS, "s"),
        ("`check` after an edit, slowest", max(times), EDIT_SECONDS, "s"),
        ("`check` after an edit, peak memory", megabytes, EDIT_MEGABYTES, "MB"),
    ]
    rows = [
        (job, f"{value:.3g} {unit}", f"{limit} {unit}", "yes" if value <= limit else "**no**")
        for job, value, limit, unit in figures
    ]
    print_table(("Job", "Measured", "Target", "Met"), rows)
    return any(value > limit for _, value, limit, _ in figures)


if __name__ == "__main__":
    sys.exit(main())
