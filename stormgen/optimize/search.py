"""The search for the plan that makes one script shortest."""

from collections.abc import Callable

from stormgen.lua.parser import parse
from stormgen.lua.printer import print_chunk
from stormgen.optimize.analysis.program import Program
from stormgen.optimize.pipeline import Pipeline
from stormgen.optimize.plan import Plan


def shortest_plan(
    text: bytes, plan: Plan, progress: Callable[[float], None], workers: int | None = None
) -> Plan:
    """A variant of `plan` whose result is no longer. It depends only on `text` and `plan`.

    `progress` is told the share of the work that is done. `workers` is the most processes to use;
    by default one a core.
    """
    plans = [plan, *(plan.without(frozenset({name})) for name in plan.names())]
    sizes = []
    for each in plans:
        chunk = parse(text)
        Pipeline(Program(chunk), each).run()
        sizes.append(len(print_chunk(chunk)))
        progress(len(sizes) / len(plans))
    return plans[sizes.index(min(sizes))]
