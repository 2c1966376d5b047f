"""Running a plan."""

from collections.abc import Iterable

from stormgen.base.game import SCRIPT_LIMIT
from stormgen.lua.walk import expressions, functions
from stormgen.optimize.analysis.facts import Facts
from stormgen.optimize.analysis.program import Program
from stormgen.optimize.emit.naming import name_variables
from stormgen.optimize.emit.read_order import restore_order_of_reads
from stormgen.optimize.passes import Pass
from stormgen.optimize.plan import SEARCHES, SHARE_NAMES, Plan

_MOST_TO_SEARCH = 1.25 * SCRIPT_LIMIT  # nodes, each of about two characters: too many to ever fit


class Pipeline:
    """Gives each pass true facts, and analyses the program again only when one has spoilt them."""

    def __init__(self, program: Program, plan: Plan) -> None:
        self._program, self._plan = program, plan
        self._used: dict[str, None] = {}
        self._valid_facts: Facts | None = Facts(program, first=True)

    def run(self) -> tuple[str, ...]:
        """Optimize the program in place, and name the passes that changed it."""
        if not self._facts().compares_closures:
            self._rewrite()
            self._facts()  # naming goes by the notes on calls
        if name_variables(self._program, self._plan.share_names):
            self._used[SHARE_NAMES] = None
        restore_order_of_reads(self._program.chunk)
        return tuple(self._used)

    def _rewrite(self) -> None:
        plan = self._plan
        self._apply(plan.start)
        self._valid_facts = None
        self._repeat_rounds()
        if self._apply(plan.between):
            self._repeat_rounds()
        nodes = sum(len(expressions(each.body)) for each in functions(self._program.chunk))
        self._apply(p for p in plan.finish if nodes <= _MOST_TO_SEARCH or p not in SEARCHES)

    def _repeat_rounds(self) -> None:
        for _ in range(self._plan.most_rounds):
            if not self._apply(self._plan.rounds):
                break
            self._valid_facts = None  # they still hold, but new ones would say more

    def _facts(self) -> Facts:
        self._valid_facts = self._valid_facts or Facts(self._program)
        return self._valid_facts

    def _apply(self, passes: Iterable[Pass]) -> bool:
        """Run each in turn, and say whether any changed the tree."""
        changed = False
        for each in passes:
            changes = each(self._facts())
            if changes.facts:
                self._valid_facts = None
            if changes.tree:
                self._used[each.__name__] = None
                changed = True
        return changed
