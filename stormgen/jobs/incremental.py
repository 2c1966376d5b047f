"""Doing only the work that has not been done before, and that on all cores.

Each slow step of a job goes through `remembered`. `run_jobs` tries every job on the cache alone,
and starts worker processes only for those that come to a step which is not in it.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from contextvars import ContextVar
from typing import Any, NamedTuple, TypeVar

import msgspec

from stormgen.base import cache
from stormgen.base.errors import Place, StormgenError

_T = TypeVar("_T")
_Job = TypeVar("_Job")

# Entered for each wait, with how many jobs are done and how many there are.
Progress = Callable[[int, int], AbstractContextManager[object]]

_RESULT, _FAULT = b"R", b"F"  # the first byte of what is stored

_cache_only = ContextVar("cache_only", default=False)


class _NotCachedError(Exception):
    """A job that was tried on the cache alone has come to slow work."""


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
        keep(_FAULT, _Fault.of(error))
        raise
    keep(_RESULT, result)
    return result


def begin_slow_work() -> None:
    """Say that a slow step follows, so that `run_jobs` gives the whole job to a worker."""
    if _cache_only.get():
        raise _NotCachedError


def run_jobs(
    function: Callable[[_Job], _T],
    jobs: Sequence[_Job],
    workers: int | None = None,
    progress: Progress | None = None,
) -> Iterator[_T]:
    """As `map`, for a function that changes nothing: it may be started twice on a job."""
    results: dict[int, Any] = {}
    token = _cache_only.set(True)
    try:
        for index, job in enumerate(jobs if len(jobs) > 1 else ()):
            with suppress(_NotCachedError):
                results[index] = function(job)
    finally:
        _cache_only.reset(token)

    slow = [job for index, job in enumerate(jobs) if index not in results]
    computed: Iterator[_T] = map(function, slow)
    if len(slow) > 1:
        from stormgen.base.workers import parallel_map

        computed = parallel_map(function, slow, workers)
    for index in range(len(jobs)):
        if index not in results:
            with progress(len(results), len(jobs)) if progress else nullcontext():
                results[index] = next(computed)
        yield results[index]
    next(computed, None)  # lets the workers end
