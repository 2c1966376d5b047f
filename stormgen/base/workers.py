"""Worker processes for large jobs.

They are spawned, as on Windows, but not through `multiprocessing`: its workers import the
caller's main module again, which runs a script twice unless it has a `__main__` guard.
"""

import gc
import os
import pickle
import queue
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import IO, Any, Self, TypeVar, cast

from stormgen.base.errors import StormgenError

_T = TypeVar("_T")

_POLL = 0.1  # s between looks at the workers; Windows holds back Ctrl-C in a wait with no limit

# A worker finds stormgen where its parent did. It leaves Ctrl-C to its parent, which then ends it.
_START = """
try:
    import sys
    sys.path[:] = sys.argv[2:]
    import signal
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    from stormgen.base.workers import serve
    serve(sys.argv[1])
except KeyboardInterrupt:
    pass
"""


def cores() -> int:
    """How many processors this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Workers:
    """Runs calls in order, in `count` processes; with a count of one, in this process.

    The processes start on entering a `with` block, and are killed on leaving it. They import the
    module `preload` at once, while the caller is still making their work ready.
    """

    def __init__(self, count: int, preload: str = "stormgen") -> None:
        self.count = count
        self._preload = preload
        self._processes: list[subprocess.Popen[bytes]] = []
        self._idle: queue.SimpleQueue[subprocess.Popen[bytes]] = queue.SimpleQueue()
        self._progress: queue.SimpleQueue[int] = queue.SimpleQueue()
        self._threads = ThreadPoolExecutor(count)

    def __enter__(self) -> Self:
        for _ in range(self.count if self.count > 1 else 0):
            self._spawn()
        return self

    def __exit__(self, *_: object) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for process in self._processes:
            process.kill()
        self._threads.shutdown()
        for process in self._processes:
            with suppress(OSError), process:  # closes its pipes and waits for it
                pass

    def map(
        self,
        function: Callable[..., _T],
        calls: Sequence[tuple[Any, ...]],
        progress: Callable[[int], object],
    ) -> list[_T]:
        """Each call gets one more argument: a function whose counts are passed to `progress`.

        An error leaves the workers busy, so the `with` block must end with it.
        """
        if self.count == 1:
            return [function(*arguments, progress) for arguments in calls]
        futures = [self._threads.submit(self._call, function, each) for each in calls]
        while True:
            done, waiting = wait(futures, _POLL, FIRST_EXCEPTION)
            while not self._progress.empty():
                progress(self._progress.get())
            for future in done:
                future.result()  # raises its error
            if not waiting:
                return [future.result() for future in futures]

    def _spawn(self) -> None:
        process = subprocess.Popen(
            [sys.executable, "-c", _START, self._preload, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # unused, and slow to start
        )
        self._processes.append(process)
        self._idle.put(process)

    def _call(self, function: Callable[..., _T], arguments: tuple[Any, ...]) -> _T:
        process = self._idle.get()
        try:
            _send(cast(IO[bytes], process.stdin), (function, arguments))
            while isinstance(answer := pickle.load(cast(IO[bytes], process.stdout)), int):
                self._progress.put(answer)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise StormgenError(
                "a worker process ended before it had finished", hint="try again with --workers 1"
            ) from None
        finally:
            self._idle.put(process)
        if isinstance(answer, StormgenError):
            raise answer
        return cast(_T, answer[0])


def _send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def serve(preload: str) -> None:
    """A worker's life: answer calls until the parent's pipes close.

    It sends any number of counts, and then an error or a tuple that holds the result.
    """
    gc.set_threshold(50_000)  # as in the command line
    import_module(preload)
    send = partial(_send, sys.stdout.buffer)
    with suppress(EOFError, OSError):
        while True:
            function, arguments = pickle.load(sys.stdin.buffer)
            try:
                send((function(*arguments, send),))
            except StormgenError as error:
                send(error)
    os._exit(0)  # a normal exit would complain of what it cannot flush


_Job = TypeVar("_Job")
_Result = TypeVar("_Result")

_JOBS_A_WORKER = 2  # at least; starting one costs about as much as a job
_BATCH = 10  # jobs for each worker, after which their results are given


def parallel_map(
    function: Callable[[_Job], _Result], jobs: Sequence[_Job], workers: int | None = None
) -> Iterator[_Result]:
    """As `map`, in `workers` processes; by default one a core, if there are jobs enough."""
    count = min(workers or min(cores(), len(jobs) // _JOBS_A_WORKER), len(jobs))
    if count <= 1:
        yield from map(function, jobs)
        return
    with Workers(count) as pool:
        for start in range(0, len(jobs), count * _BATCH):
            batch = [(function, job) for job in jobs[start : start + count * _BATCH]]
            yield from pool.map(_call, batch, lambda _: None)


def _call(function: Callable[[_Job], _Result], job: _Job, _progress: object) -> _Result:
    return function(job)
