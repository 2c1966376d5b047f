"""Time and peak memory of a whole process, and the table that shows them. Needs a Unix system."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event, Thread
from typing import NamedTuple

import psutil

PYTHON = sys.executable
STORMGEN = (PYTHON, "-c", "from stormgen.cli import main; main()")  # what `stormgen` runs

# A child's peak memory starts at its parent's, so each command is started by this small process.
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
seconds, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
print("\\n", os.waitstatus_to_exitcode(status), seconds, cpu, usage.ru_maxrss, file=sys.stderr)
"""

_FIRST_LOOK, _LOOK_EVERY = 0.3, 0.1  # seconds; a quick command has no workers, and is left alone

_BYTECODE = tempfile.TemporaryDirectory()  # an installed package has its bytecode; so must ours


class Measured(NamedTuple):
    """One run of a command."""

    status: int
    seconds: float  # by the clock
    cpu: float  # seconds, its workers' included
    megabytes: float  # the peak of its largest process
    stdout: bytes
    stderr: bytes
    all_megabytes: float  # the peak of all its processes together, each with what they share


@contextmanager
def _memory_below(pid: int) -> Iterator[list[int]]:
    """Samples of the resident bytes of all the processes that this one has started."""
    samples, done = [0], Event()

    def sample() -> None:
        pause = _FIRST_LOOK
        while not done.wait(pause):
            pause = _LOOK_EVERY
            with suppress(psutil.Error):  # one has just ended
                below = psutil.Process(pid).children(recursive=True)
                samples.append(sum(each.memory_info().rss for each in below))

    sampler = Thread(target=sample, daemon=True)
    sampler.start()
    try:
        yield samples
    finally:
        done.set()
        sampler.join()


def measure(
    command: Sequence[str | os.PathLike[str]],
    *,
    cwd: Path | None = None,
    stdin: bytes = b"",
    repeats: int = 3,
    before: Callable[[], object] | None = None,
    check: bool = True,
    cache: Path | None = None,
) -> Measured:
    """The fastest of several runs; only the first may have to compile Python's bytecode.

    `before` prepares each run. With `check`, a command that fails ends the benchmark. Without
    a `cache` folder, each run does all of its work.
    """
    environment = os.environ | {
        "PYTHONPYCACHEPREFIX": _BYTECODE.name,
        "STORMGEN_CACHE": str(cache or "off"),
    }
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    runs = []
    for _ in range(repeats):
        if before:
            before()
        launcher = [PYTHON, "-S", "-c", _LAUNCHER, *command]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = subprocess.Popen(launcher, cwd=cwd, env=environment, **pipes)
        with _memory_below(process.pid) as samples:
            stdout, stderr = process.communicate(stdin)
        if process.returncode:
            sys.exit(f"{command} could not be started:\n{stderr.decode()}")
        stderr, _, report = stderr.rstrip().rpartition(b"\n")
        status, seconds, cpu, peak = map(float, report.split())
        if check and status:
            sys.exit(f"{command} exited with {status:g}:\n{(stdout + stderr).decode()}")
        megabytes = peak * (1 if sys.platform == "darwin" else 1024) / 1e6
        together = max(megabytes, max(samples) / 1e6)
        runs.append(Measured(int(status), seconds, cpu, megabytes, stdout, stderr, together))
    return min(runs, key=lambda run: run.seconds)


def print_table(headers: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """A Markdown table, to paste into the docs."""
    print(f"| {' | '.join(headers)} |\n{'|---' * len(headers)}|")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |")
    print(flush=True)
