"""Time every command and its Python call, and print each figure beside its target.

    python benchmarks/commands.py [--only WORD] [--seed N] [--cpu]

The output is the table of docs/benchmarks.md. Exits with 1 if a target is missed.
"""

import argparse
import os
import platform
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir
from functools import partial
from pathlib import Path
from typing import NamedTuple

import inputs
from check import ten_scripts
from meter import PYTHON, STORMGEN, measure, print_table

from stormgen.base.game import SCRIPT_LIMIT

BUILT_IN = ("guidance", "true-pn", "true-pn-direct", "pursuit", "planar-pn", "pid")
BUILT_IN += ("aim", "radar-tracker", "waypoint")
SHAPES = {"one function": inputs.one_function, "many functions": inputs.many_functions}
LOADED = {"seeker": "handover", "law": "augmented-pn", "fuze": True, "cruise": True}
# Scripts by the size of their default result, which holds however the optimizer improves.
AT_THE_LIMIT = {
    "near one function.lua": (SCRIPT_LIMIT - 300, inputs.one_function),
    "near many functions.lua": (SCRIPT_LIMIT - 300, inputs.many_functions),
    "over.lua": (SCRIPT_LIMIT + 1, inputs.many_functions),
}
SEARCH_TARGET = 30, 200  # seconds and megabytes
SLOW = 2  # seconds; a command that takes longer is run twice
VERY_SLOW = 10  # and this, once
REPEATS = 4  # runs after the first

# The fastest of several calls in one process: the first pays for the imports.
CALLER = """
import os, shutil, sys, time
from pathlib import Path
from resource import RUSAGE_CHILDREN, RUSAGE_SELF, getrusage
from stormgen import *
from stormgen.jobs.init import start_project
from stormgen.jobs.injector import put_back_project
from stormgen.jobs.libraries import fetch_libraries
from stormgen.jobs.where import locate
used = lambda: sum(getrusage(RUSAGE_SELF)[:2] + getrusage(RUSAGE_CHILDREN)[:2])
runs = []
for _ in range(int(sys.argv[3])):
    exec(sys.argv[2])
    clock, cpu = time.perf_counter(), used()
    exec(sys.argv[1])
    runs.append((time.perf_counter() - clock, used() - cpu))
print(*map(min, zip(*runs)))
"""


class Job(NamedTuple):
    """A row of the table. Its target is a time and a size, or else a multiple of another row."""

    label: str
    command: str
    call: str = ""
    seconds: float = 0
    megabytes: float = 0
    times: tuple[float, str] | None = None
    reset: str = ""  # Python that undoes a run
    folder: str = "files"
    overflows: bool = False  # the script is past the game's limit, so the command may fail
    says: str = ""  # what it prints only if it has done the work that the row is about


class Timing(NamedTuple):
    seconds: float
    megabytes: float  # of all its processes together
    call: float  # 0 where there is none


def jobs() -> Iterator[Job]:
    yield Job("`import click` alone", "")
    yield Job("`--help`", "--help", times=(2, "`import click` alone"))
    yield Job("`templates guidance`", "templates guidance", "load_script('guidance')")
    for name in BUILT_IN:
        yield Job(f"`build {name}`", f"build {name}", f"build_script({name!r})", 1, 100)
    yield Job(
        "`build guidance` with radar, cruise and fuze",
        "build guidance" + "".join(f" --set {key}={value}" for key, value in LOADED.items()),
        f"build_script(load_script('guidance', {LOADED}))",
        1,
        100,
    )
    yield Job("`minify`, 2 kB", "minify small.lua", "minify_file('small.lua')")
    for verb, call in (("minify", "minify_file({!r})"), ("check", "list(check_all([{!r}]))")):
        for shape in SHAPES:
            usual, file = f"`{verb}`, 10 kB, {shape}", f"{shape} 10.lua"
            yield Job(usual, f"{verb} {file!r}", call.format(file))
            large, file = f"`{verb}`, 100 kB, {shape}", f"{shape} 100.lua"
            job = Job(large, f"{verb} {file!r}", call.format(file), times=(12, usual))
            yield job._replace(overflows=True, says="(--effort max) was not tried")
    yield from jobs_with_options()
    yield Job("`check`, ten scripts", "check", "list(check_all())", 5, 150, folder="ten")
    yield Job("`size`, one script", "size pid", "measure_sizes(load_project(), ['pid'])")
    yield Job("`size`, ten scripts", "size", "measure_sizes(load_project())", folder="ten")
    yield Job(
        "`size --against`, ten scripts",
        "size --against HEAD",
        "measure_sizes(load_project(), against='HEAD')",
        folder="ten",
    )
    ticks = "spawn('small.lua', readable=True).tick({})"
    yield Job("`run`, 2 kB", "run small.lua", ticks.format(60))
    yield Job("`run`, 36,000 ticks", "run small.lua --ticks 36000", ticks.format(36_000))
    yield Job("`where`", "where guidance 1", "locate('guidance', 1)")
    remove = "shutil.rmtree('new', ignore_errors=True)"
    yield Job("`init`", "init new", "start_project(Path('new'))", reset=remove)
    for shots in (200, 1000):
        command, call = f"sim guidance --shots {shots}", f"fly_script('guidance', shots={shots})"
        yield Job(f"`sim`, {shots:,} shots", command, call)
    command, call = "tune true-pn --generations 2", "tune_script('true-pn', generations=2)"
    yield Job("`tune true-pn`, 2 generations", command, call)
    remove = "Path('new.xml').unlink(missing_ok=True)"
    call = "export_script('guidance', 'new.xml')"
    yield Job("`export guidance`", "export guidance -o new.xml", call, reset=remove)
    for size in (4, 40):
        job = Job(
            f"`inject`, {size} MB vehicle",
            "inject small.lua --into boat/boat.xml --block 1",
            "inject_script('small.lua', 'boat/boat.xml', '1')",
            reset="shutil.rmtree('boat', ignore_errors=True); os.mkdir('boat'); "
            f"shutil.copy('{size}.xml', 'boat/boat.xml')",
        )
        if size == 4:
            yield job._replace(seconds=1, megabytes=100)
        else:
            yield job._replace(times=(10, "`inject`, 4 MB vehicle"))
    for size in (4, 40):
        file = f"{size}.xml"
        yield Job(f"`extract`, {size} MB vehicle", f"extract {file}", f"read_saved({file!r})")
    for size in (4, 40):
        file, remove = f"{size}.xml", "shutil.rmtree('new', ignore_errors=True)"
        command, call = (
            f"init new --from {file}",
            f"start_project(Path('new'), None, Path({file!r}))",
        )
        yield Job(f"`init --from`, {size} MB vehicle", command, call, reset=remove)
    yield from jobs_on_other_inputs()


def jobs_on_other_inputs() -> Iterator[Job]:
    """The rows for a table of inputs, an exported microcontroller, a player's plant, a library."""
    yield Job("`run`, a table of 100,000 rows", "run small.lua --inputs rows.csv --format csv")
    command, call = "run guidance.xml --ticks 36000", "spawn('guidance.xml').tick(36000)"
    yield Job("`run`, an export, 36,000 ticks", command, call)
    yield Job("`check`, an export", "check guidance.xml", "list(check_all(['guidance.xml']))")
    yield Job("`sim`, an export, 200 shots", "sim guidance.xml", "fly_script('guidance.xml')")
    yield Job(
        "`sim`, a player's plant, 200 shots", "sim hover", "fly_script('hover')", folder="own"
    )
    command, call = "tune hover --generations 2", "tune_script('hover', generations=2)"
    yield Job("`tune`, a player's plant, 2 generations", command, call, folder="own")
    call, remove = "list(fetch_libraries(load_project()))", "shutil.rmtree('_build', True)"
    yield Job("`libraries`, a local repository", "libraries", call, reset=remove, folder="user")
    yield Job(
        "`inject`, a project made from a 4 MB vehicle",
        "inject",
        "list(put_back_project(load_project()))",
        reset="shutil.copy('../files/4.xml', 'boat.xml')",
        folder="boat",
        says="characters",
    )


def jobs_with_options() -> Iterator[Job]:
    """The rows for --effort max and --keep-lines."""
    searched = partial(Job, seconds=SEARCH_TARGET[0], megabytes=SEARCH_TARGET[1])
    says = "the deeper search (--effort max) saved"
    for shape in SHAPES:
        file = f"near {shape}.lua"
        label, call = f"near the limit, {shape}", f"minify_file({file!r}, effort='max')"
        yield Job(f"`minify`, {label}", f"minify {file!r}", f"minify_file({file!r})")
        command = f"minify {file!r} --effort max"
        yield searched(f"`minify --effort max`, {label}", command, call, says=says)
    command, call = "build guidance --effort max -o -", "build_script('guidance', effort='max')"
    yield searched("`build guidance --effort max`", command, call, says=says)
    yield searched(
        "`minify`, just over the limit, which searches",
        "minify over.lua",
        "minify_file('over.lua')",
        says="so the deeper search (--effort max) ran",
    )
    says, file = "its lines are kept", "many functions 10.lua"
    command, call = f"minify {file!r} --keep-lines", f"minify_file({file!r}, keep_lines=True)"
    yield Job("`minify --keep-lines`, 10 kB", command, call, says=says)
    command, call = "build guidance --keep-lines -o -", "build_script('guidance', keep_lines=True)"
    yield Job("`build guidance --keep-lines`", command, call, 1, 100, says=says)
    command, call = "where guidance 9 --keep-lines", "locate('guidance', 9, keep_lines=True)"
    yield Job("`where --keep-lines`", command, call)


def write_inputs(scratch: Path, seed: int, commands: str) -> None:
    """Those that are slow to make are left out, unless the `commands` name them."""
    files = {"small.lua": inputs.many_functions(2000, seed)}
    for shape, make in SHAPES.items():
        files |= {f"{shape} {size}.lua": make(size * 1000, seed) for size in (10, 100)}
    for name, (size, make) in AT_THE_LIMIT.items():
        files |= {name: inputs.minifying_to(size, make, seed)} if name in commands else {}
    files |= {f"{size}.xml": inputs.vehicle(size * 10**6, seed) for size in (4, 40)}
    files["rows.csv"] = inputs.table(100_000, seed)
    library = f'[libraries.ten]\ngit = "{(scratch / "ten").as_posix()}"'
    folders = {"files": files, "own": inputs.own_plant(), "user": {"stormgen.toml": library}}
    for folder, contents in (folders | {"boat": {"boat.xml": files["4.xml"]}}).items():
        for name, text in contents.items():
            (scratch / folder / name).parent.mkdir(parents=True, exist_ok=True)
            (scratch / folder / name).write_text(text, "utf-8")
    measure([*STORMGEN, "export", "guidance"], cwd=scratch / "files", repeats=1)
    measure([*STORMGEN, "init", "--from", "boat.xml"], cwd=scratch / "boat", repeats=1)
    for source in (scratch / "boat/src").rglob("*.lua"):
        source.write_text(files["small.lua"], "ascii")

    (scratch / "ten").mkdir()
    ten_scripts(scratch / "ten")
    git = ["git", "-C", scratch / "ten", "-c", "user.name=b", "-c", "user.email=b@example.invalid"]
    for arguments in ("init -q", "add .", "commit -q --no-gpg-sign -m start"):
        subprocess.run([*git, *arguments.split()], check=True)


def time_job(job: Job, by_cpu: bool) -> Timing:
    def reset() -> None:
        exec(job.reset, {"os": os, "shutil": shutil, "Path": Path})

    command = (
        [*STORMGEN, *shlex.split(job.command)] if job.command else [PYTHON, "-c", "import click"]
    )
    runs = [measure(command, before=reset, repeats=1, check=not job.overflows)]
    if job.says.encode() not in runs[0].stdout + runs[0].stderr:
        sys.exit(f"{job.label} did not say '{job.says}': {runs[0].stderr.decode()}")
    repeats = 1 if runs[0].seconds > SLOW else REPEATS if job.call else 6 * REPEATS
    repeats = 0 if runs[0].seconds > VERY_SLOW else repeats
    runs += (measure(command, before=reset, repeats=1, check=False) for _ in range(repeats))
    seconds = min(run.cpu if by_cpu else run.seconds for run in runs)
    call = 0.0
    if job.call:
        caller = [PYTHON, "-c", CALLER, job.call, job.reset, str(len(runs))]
        call = float(measure(caller, repeats=1).stdout.split()[-1 if by_cpu else -2])
    return Timing(seconds, runs[-1].all_megabytes, call)


def judge(job: Job, timings: dict[str, Timing]) -> tuple[str, bool]:
    """The job's target in words, with the multiples measured, and whether it is met."""
    timing = timings[job.label]
    if job.seconds:
        met = timing.seconds < job.seconds and timing.megabytes < job.megabytes
        return f"under {job.seconds} s and {job.megabytes} MB", met
    if not job.times:
        return "", True
    limit, other = job.times
    names = ("time", "memory", "call") if job.call else ("time",)
    ratios = {name: a / b for name, a, b in zip(names, timing, timings[other], strict=False)}
    measured = ", ".join(f"{name} {ratio:.1f}" for name, ratio in ratios.items())
    return f"at most {limit} times the row above: {measured}", max(ratios.values()) <= limit


def _time(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.1 else f"{seconds:.3f} s" if seconds else ""


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--only", default="", help="only rows with this in their names")
    parser.add_argument("--seed", type=int, default=0, help="for other scripts and vehicles")
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine")
    options = parser.parse_args()
    wanted = {job.label: job.times for job in jobs() if options.only in job.label}
    wanted |= {times[1]: None for times in wanted.values() if times}

    timings, rows, missed = {}, [], 0
    with tempfile.TemporaryDirectory() as scratch:
        commands = " ".join(job.command for job in jobs() if job.label in wanted)
        write_inputs(Path(scratch), options.seed, commands)
        for job in (job for job in jobs() if job.label in wanted):
            with chdir(Path(scratch, job.folder)):
                timings[job.label] = seconds, megabytes, call = time_job(job, options.cpu)
            print(f"{job.label}: {_time(seconds)}", file=sys.stderr)
            target, met = judge(job, timings)
            missed += not met
            verdict = ("yes" if met else "**no**") if target else ""
            rows.append(
                (job.label, _time(seconds), f"{megabytes:.0f} MB", _time(call), target, verdict)
            )
    print_table(("Job", "Command", "Peak memory", "Python call", "Target", "Met"), rows)
    machine = f"{os.cpu_count()} cores, {platform.system()} {platform.machine()}"
    clock = "CPU time" if options.cpu else "Time by the clock"
    print(f"{clock}; {machine}, Python {platform.python_version()}, seed {options.seed}.")
    print("Memory is the resident size of all of a command's processes together.")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
