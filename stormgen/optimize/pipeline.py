"""Running a plan."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext

from stormgen.base.game import SCRIPT_LIMIT
from stormgen.lua.nodes import Expr, Function, Stmt
from stormgen.lua.walk import expressions, functions, statements
from stormgen.optimize.analysis.choices import Choices
from stormgen.optimize.analysis.facts import Facts
from stormgen.optimize.analysis.program import Program
from stormgen.optimize.emit.naming import name_variables
from stormgen.optimize.emit.read_order import restore_order_of_reads
from stormgen.optimize.passes import Pass
from stormgen.optimize.plan import SEARCHES, SHARE_NAMES, Plan

_MOST_TO_SEARCH = 1.25 * SCRIPT_LIMIT  # nodes, each of about two characters: too many to ever fit
_STEPS_A_NODE = 3  # of the inference, which take as long as all else that is done with a node


class Pipeline:
    """Gives each pass true facts, and analyses the program again only when one has spoilt them."""

    def __init__(self, program: Program, plan: Plan) -> None:
        self._program, self._plan = program, plan
        program.choices = Choices(plan.overruled or frozenset())
        self._used: dict[str, None] = {}
        self._valid_facts: Facts | None = Facts(program, first=True)

    def run(self) -> tuple[str, ...]:
        """Optimize the program in place, and name the passes that changed it."""
        if not self._facts().compares_closures:
            with nullcontext() if self._plan.overruled is None else _numbered(self._program.chunk):
                self._rewrite()
            self._facts()  # naming goes by the notes on calls
        if name_variables(self._program, self._plan.share_names):
            self._used[SHARE_NAMES] = None
        restore_order_of_reads(self._program.chunk)
        return tuple(self._used)

    def _rewrite(self) -> None:
        plan = self._plan
        self._apply(plan.start)
        for _ in range(plan.turns):
            self._valid_facts = None
            self._repeat_rounds()
            if self._apply(plan.between):
                self._repeat_rounds()
            is_huge = self._nodes() > _MOST_TO_SEARCH
            self._apply(each for each in plan.sharing if not (is_huge and each in SEARCHES))
        self._apply(plan.finish)

    def _repeat_rounds(self) -> None:
        for _ in range(self._plan.most_rounds):
            if not self._apply(self._plan.rounds):
                break
            self._valid_facts = None  # they still hold, but new ones would say more

    def _nodes(self) -> int:
        return sum(len(expressions(each.body)) for each in functions(self._program.chunk))

    def _facts(self) -> Facts:
        if not self._valid_facts:
            self._valid_facts = Facts(self._program)
            if self._plan.overruled is not None:
                self._program.work += self._nodes() + self._valid_facts.steps // _STEPS_A_NODE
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
            if changes.wants_rounds:
                self._repeat_rounds()
        return changed


@contextmanager
def _numbered(chunk: Function) -> Iterator[None]:
    """For a time, give each node a number of its own for its line. A choice names its place so."""

    def nodes() -> list[Expr | Stmt]:
        parts = [(f.params, statements(f.body), expressions(f.body)) for f in functions(chunk)]
        return [node for each in parts for nodes in each for node in nodes]

    lines = [0]
    for node in nodes():
        lines.append(node.line)
        node.line = len(lines) - 1
    yield
    for node in nodes():
        node.line = lines[node.line]
