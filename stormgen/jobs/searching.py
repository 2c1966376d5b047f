"""How a job runs the deeper search: once for a text, on the cores that are free, and watched."""

from collections.abc import Callable

from stormgen.base.effort import SearchProgress, search_watcher
from stormgen.base.errors import StormgenError
from stormgen.optimize import Optimized, Plan
from stormgen.verify.minify import Searcher

# The cache is imported only for a search, as a lone `minify` has no other use for it.


class JobSearcher(Searcher):
    """For the script of this name."""

    def __init__(self, name: str) -> None:
        self._name = name

    def run(self, search: Callable[[SearchProgress, int | None], Plan | str]) -> Plan | str:
        from stormgen.jobs.incremental import PassingError, begin_search

        workers = begin_search()
        try:
            with search_watcher.get()(self._name) as progress:
                return search(progress, workers)
        except StormgenError as error:
            message = f"the deeper search for {self._name} was cut short: {error.message}"
            raise PassingError(message, hint="free some memory, and try again") from None

    def recall(self, compute: Callable[[], Optimized | str], *inputs: object) -> Optimized | str:
        from stormgen.jobs.incremental import remembered

        [result] = remembered(tuple[Optimized | str], lambda: (compute(),), *inputs)
        return result
