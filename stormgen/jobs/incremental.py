"""Doing only the work that has not been done before, and that on all cores.

Each slow step of a job goes through `remembered`. `run_jobs` tries every job on the cache alone,
and starts worker processes only for those that come to a step which is not in it.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from contextvars import ContextVar
from functools import partial
from typing import NamedTuple, TypeVar

import msgspec

from stormgen.base import cache
from stormgen.base.errors import Place, StormgenError

_T = TypeVar("_T")
_Job = TypeVar("_Job")

# Entered for each wait, with how many jobs are done and how many there are.
Progress = Callable[[int, int], AbstractContextManager[object]]

_RESULT, _FAULT = b"R", b"F"  # the first byte of what is stored

_cache_only = ContextVar("cache_only", default=False)
_search_must_wait = ContextVar("search_must_wait", default=False)
_most_workers: ContextVar[int | None] = ContextVar("most_workers", default=None)


class _PostponedError(Exception):
    """A job has come to work that it may not do yet."""


class PassingError(StormgenError):
    """A fault of the moment, which the cache does not keep."""


class _Fault(NamedTuple):
    """A StormgenError as data."""

    kind: str  # the name of its class
    message: str
    place: Place | None
    hint: str
    details: dict[str, str | int | tuple[Place, ...]]  # its other attributes

    @classmethod
    def of(cls, error: StormgenError) -> "_Fault":
        details = {key: value for key, value in vars(error).items() if key not in cls._fields}
        return cls(type(error).__name__, error.message, error.place, error.hint, details)

    def error(self) -> StormgenError | None:
        """None if its class has not been imported: the cache's content chooses no code to load."""
        kinds = [StormgenError]
        for kind in kinds:
            if kind.__name__ == self.kind and kind.__init__ is StormgenError.__init__:
                error = kind(self.message, self.place, self.hint)
                vars(error).update(self.details)
                return error
            kinds += kind.__subclasses__()
        return None


def remembered(kind: type[_T], compute: Callable[[], _T], *inputs: object) -> _T:
    """What `compute` returns or raises, from the cache if it has run on the same inputs before.

    The `repr` of `inputs` must hold all that the result depends on, apart from stormgen itself.
    """
    file, key = cache.cache_file(), repr((kind, inputs))
    if file and (stored := cache.load(file, key)):
        with suppress(msgspec.DecodeError):
            if stored[:1] == _RESULT:
                return msgspec.msgpack.decode(stored[1:], type=kind)
            if error := msgspec.msgpack.decode(stored[1:], type=_Fault).error():
                raise error

    def keep(mark: bytes, value: object) -> None:
        with suppress(UnicodeError):  # such as a file name that is no text
            if file:
                cache.store(file, key, mark + msgspec.msgpack.encode(value))

    begin_slow_work()
    try:
        result = compute()
    except StormgenError as error:
        if not isinstance(error, PassingError):
            keep(_FAULT, _Fault.of(error))
        raise
    keep(_RESULT, result)
    return result


def begin_slow_work() -> None:
    """Say that a slow step follows, so that `run_jobs` gives the whole job to a worker."""
    if _cache_only.get():
        raise _PostponedError


def begin_search() -> int | None:
    """Say that a deeper search follows, and learn how many processes it may use; None for all."""
    if _search_must_wait.get():
        raise _PostponedError
    return _most_workers.get()


def run_jobs(
    function: Callable[[_Job], _T],
    jobs: Sequence[_Job],
    workers: int | None = None,
    progress: Progress | None = None,
) -> Iterator[_T]:
    """As `map`, for a function that changes nothing: it may be started again on a job."""
    results: dict[int, _T] = {}
    with _setting(_cache_only, True):
        for index, job in enumerate(jobs if len(jobs) > 1 else ()):
            with suppress(_PostponedError):
                results[index] = function(job)

    slow = {index: job for index, job in enumerate(jobs) if index not in results}
    computed = _computed(function, slow, workers)
    for index in range(len(jobs)):
        while index not in results:
            with progress(len(results), len(jobs)) if progress else nullcontext():
                results.update([next(computed)])
        yield results[index]
    next(computed, None)  # lets the workers end


def _computed(
    function: Callable[[_Job], _T], jobs: dict[int, _Job], workers: int | None
) -> Iterator[tuple[int, _T]]:
    """Each job's result with its number. Those that come to a search in a worker wait until last.

    Then a few are done here in turn, each on all cores. Many are shared out again, a core to each.
    """
    for is_last in (False, True):
        attempt = partial(_attempt, function, workers, None if is_last else os.getpid())
        outcomes: Iterator[tuple[_T] | None] = map(attempt, jobs.values())
        if len(jobs) > 1:
            from stormgen.base.workers import parallel_map

            outcomes = parallel_map(attempt, [*jobs.values()], workers)
        waiting = {}
        for (index, job), outcome in zip(jobs.items(), outcomes, strict=True):
            if outcome:
                yield index, outcome[0]
            else:
                waiting[index] = job
        jobs = waiting


def _attempt(
    function: Callable[[_Job], _T], workers: int | None, only_searcher: int | None, job: _Job
) -> tuple[_T] | None:
    """None if the job needs a search, and `only_searcher` is the id of another process."""
    must_wait = only_searcher not in (None, os.getpid())
    with _setting(_search_must_wait, must_wait), _setting(_most_workers, workers):
        try:
            return (function(job),)
        except _PostponedError:
            return None


@contextmanager
def _setting(variable: ContextVar[_T], value: _T) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)
