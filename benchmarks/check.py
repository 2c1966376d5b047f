"""Time `stormgen check` on ten scripts, or list the errors that it finds in other people's.

python benchmarks/check.py           exits with 1 past 5 s or 150 MB
python benchmarks/check.py CLONES    the scripts of corpus.tsv; see corpus.py for CLONES
"""

import sys
import tempfile
from pathlib import Path

from meter import PYTHON, STORMGEN, Measured, measure, print_table

MOST_SECONDS, MOST_MEGABYTES = 5, 150
WORKERS = 2  # the default on two cores

# Beside the two scripts of `stormgen init`: five built-in scripts, and the heaviest options.
SCRIPTS = """
[scripts]
true-pn = { template = "true-pn" }
true-pn-direct = { template = "true-pn-direct" }
pursuit = { template = "pursuit" }
planar-pn = { template = "planar-pn" }
pid = { template = "pid" }
radar = { template = "guidance", params = { seeker = "radar", fuze = true } }
cruiser = { template = "guidance", params = { cruise = true, coordinates = "keypad" } }
handover = { template = "guidance", params = { seeker = "handover", roll_damping = true } }
"""


def ten_scripts(folder: Path) -> None:
    """Write the project into an empty folder, and build it."""
    measure([*STORMGEN, "init", folder], repeats=1)
    with (folder / "stormgen.toml").open("a", encoding="utf-8") as file:
        file.write(SCRIPTS)
    measure([*STORMGEN, "build"], cwd=folder, repeats=1)


def measure_check() -> Measured:
    """`stormgen check` on that project, which must pass."""
    with tempfile.TemporaryDirectory() as scratch:
        ten_scripts(Path(scratch))
        return measure([*STORMGEN, "check", f"--workers={WORKERS}"], cwd=Path(scratch))


def list_corpus_errors(clones: Path) -> None:
    from corpus import HERE, read_corpus

    from stormgen.lint import lint_script
    from stormgen.lint.finding import errors_in
    from stormgen.project.script import Script

    with tempfile.TemporaryDirectory() as scratch:
        entries = read_corpus(HERE / "corpus.tsv", clones, "", Path(scratch))
    counts = []
    for entry in entries:
        errors = errors_in(lint_script(Script(entry.name, entry.source)))
        counts += [len(errors)] if errors else []
        for error in errors:
            print(f"{entry.name}:{error.place.line}: {error.message} [{error.rule}]")
    print(f"{sum(counts)} errors in {len(counts)} of {len(entries)} scripts")


def main() -> None:
    if sys.argv[1:]:
        list_corpus_errors(Path(sys.argv[1]))
        return
    run = measure_check()
    idle = measure([PYTHON, "-c", "import click, stormgen.jobs.check, stormgen.project.settings"])
    total = idle.megabytes + WORKERS * run.megabytes  # the parent only waits
    row = [f"{run.seconds:.2f}", f"{run.cpu:.2f}", f"{run.megabytes:.0f}", f"{total:.0f}"]
    print_table(["Seconds", "CPU seconds", "MB, largest process", "MB, all processes"], [row])
    sys.exit(run.seconds > MOST_SECONDS or total > MOST_MEGABYTES)


if __name__ == "__main__":
    main()
