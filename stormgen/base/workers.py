"""Worker processes for large jobs.

They are loky's. Those of `multiprocessing` import the caller's main module again, which runs a
script twice unless it has a `__main__` guard.
"""

import gc
import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from typing import Any, Self, TypeVar

from stormgen.base.errors import StormgenError

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")

_POLL = 0.1  # s between looks at a job; Windows holds back Ctrl-C in a wait with no limit
_IDLE = 60  # s after which a worker with no job ends, as it must if its parent was killed
_JOBS_A_WORKER = 2  # at least; starting one costs about as much as a job


def cores() -> int:
    """How many processors this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Workers:
    """Runs jobs in `count` processes; with a count of one, in this process.

    The processes start on entering a `with` block, and end on leaving it. They import the module
    `preload` at once, while the caller is still making their work ready.
    """

    def __init__(self, count: int, preload: str = "stormgen") -> None:
        self.count = count
        self._preload = preload
        self._pool: Any = None

    def __enter__(self) -> Self:
        if self.count > 1:
            self._pool = process_pool(self.count, self._preload)
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.shutdown(kill_workers=True)

    def map(self, function: Callable[[_Job], _Result], jobs: Iterable[_Job]) -> Iterator[_Result]:
        """The results in order. An error leaves the workers busy, so it must end the block."""
        if not self._pool:
            yield from map(function, jobs)
            return
        from concurrent.futures import BrokenExecutor, wait

        try:
            for future in [self._pool.submit(function, job) for job in jobs]:
                while not future.done():
                    wait([future], _POLL)
                yield future.result()
        except BrokenExecutor:
            hint = "free some memory and try again; with `check`, `sim` or `tune`, add --workers 1"
            raise StormgenError(
                "a worker process ended before it had finished", hint=hint
            ) from None


def process_pool(count: int, preload: str = "stormgen") -> Any:
    """loky's executor, with its processes starting. End it with `shutdown(kill_workers=True)`."""
    from loky import ProcessPoolExecutor

    env = {"OPENBLAS_NUM_THREADS": "1"}  # unused, and slow to start
    pool = ProcessPoolExecutor(count, timeout=_IDLE, initializer=partial(_start, preload), env=env)
    with _ctrl_c_held_back():
        pool.submit(int)  # the first job starts every process
    return pool


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """A process that starts meanwhile inherits this, so Ctrl-C cannot break into its imports."""
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # loky would start it later, which lifts the mask
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start(preload: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which ends its workers
    sys.stdout = sys.stderr  # what a user's reference prints is no part of the results
    gc.set_threshold(50_000)  # imports and syntax trees make many objects, and little garbage
    import_module(preload)


def parallel_map(
    function: Callable[[_Job], _Result], jobs: Sequence[_Job], workers: int | None = None
) -> Iterator[_Result]:
    """As `map`, in `workers` processes; by default one a core, if there are jobs enough."""
    with Workers(min(workers or min(cores(), len(jobs) // _JOBS_A_WORKER), len(jobs))) as pool:
        yield from pool.map(function, jobs)
