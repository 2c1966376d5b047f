"""The order of the passes."""

from collections.abc import Callable

from stormgen.base.game import SCRIPT_LIMIT
from stormgen.lua.walk import expressions, functions
from stormgen.optimize.facts import Facts
from stormgen.optimize.late_reads import late_reads
from stormgen.optimize.naming import name_variables
from stormgen.optimize.passes.alias_library import alias_library
from stormgen.optimize.passes.convert_conditionals import convert_conditionals
from stormgen.optimize.passes.drop_locals import drop_locals
from stormgen.optimize.passes.drop_nil_starts import drop_nil_starts
from stormgen.optimize.passes.extract_formulas import extract_formulas
from stormgen.optimize.passes.extract_procedures import extract_procedures
from stormgen.optimize.passes.fill_constructors import fill_constructors
from stormgen.optimize.passes.fold_constants import fold_constants
from stormgen.optimize.passes.guard_calls import guard_calls
from stormgen.optimize.passes.inline_functions import inline_functions
from stormgen.optimize.passes.inline_settings import inline_settings
from stormgen.optimize.passes.inline_values import inline_values
from stormgen.optimize.passes.lift_methods import lift_methods
from stormgen.optimize.passes.localize_hot_variables import localize_hot_variables
from stormgen.optimize.passes.order_operands import order_operands
from stormgen.optimize.passes.pack_calls import pack_calls
from stormgen.optimize.passes.pool_constants import pool_constants
from stormgen.optimize.passes.remove_dead_code import remove_dead_code
from stormgen.optimize.passes.rename_fields import rename_fields
from stormgen.optimize.passes.resolve_methods import resolve_methods
from stormgen.optimize.passes.respell_constants import respell_constants
from stormgen.optimize.passes.roll_calls import roll_calls
from stormgen.optimize.passes.share_subexpressions import share_subexpressions
from stormgen.optimize.passes.shorten_calls import shorten_calls
from stormgen.optimize.passes.shorten_flags import shorten_flags
from stormgen.optimize.passes.simplify_branches import simplify_branches
from stormgen.optimize.passes.simplify_expressions import simplify_expressions
from stormgen.optimize.passes.split_assignments import split_assignments
from stormgen.optimize.passes.split_tables import split_tables
from stormgen.optimize.passes.trim_signatures import trim_signatures
from stormgen.optimize.passes.unwrap_constructors import unwrap_constructors
from stormgen.optimize.program import Program
from stormgen.optimize.tree import clone, logic

Pass = Callable[[Facts], bool]

# These feed each other, so they run in rounds until nothing changes.
_ROUND: tuple[Pass, ...] = (
    resolve_methods,
    fold_constants,
    split_assignments,
    simplify_expressions,
    remove_dead_code,
    simplify_branches,
    split_tables,
    fill_constructors,
    lift_methods,
    trim_signatures,
    inline_functions,
    inline_values,
    convert_conditionals,
    inline_settings,
    drop_locals,
    drop_nil_starts,
)
# These would hide things from the first rounds, and give more rounds something to do.
_BETWEEN: tuple[Pass, ...] = (unwrap_constructors, shorten_flags)
# These run once. Most undo something that a round does, where that is shorter in the end.
_FINISH: tuple[Pass, ...] = (
    rename_fields,
    pack_calls,
    roll_calls,
    extract_procedures,
    share_subexpressions,
    extract_formulas,
    inline_values,
    shorten_calls,
    localize_hot_variables,
    guard_calls,
    pool_constants,
    alias_library,
    respell_constants,
    order_operands,
)
PASS_NAMES = (
    *dict.fromkeys(each.__name__ for each in (*_ROUND, *_BETWEEN, *_FINISH)),
    "share_names",
)
_SEARCHES = (extract_procedures, extract_formulas, share_subexpressions)
_MOST_ROUNDS = 10
_MOST_TO_SEARCH = 1.25 * SCRIPT_LIMIT  # nodes, each of about two characters: too many to ever fit


class Pipeline:
    def __init__(self, program: Program, skip: frozenset[str]) -> None:
        self.program, self.skip = program, skip
        self.used: dict[str, None] = {}
        self.facts = Facts(program, first=True)

    def run(self) -> tuple[str, ...]:
        """Optimize the program in place, and name the passes that changed it."""
        if not self.facts.compares_closures:
            self._rewrite()
        share = "share_names" not in self.skip
        if name_variables(self.program, share):
            self.used["share_names"] = None
        return tuple(self.used)

    def _rewrite(self) -> None:
        self._apply(drop_locals)
        self.facts.outdated = True
        self._settle()
        if any([self._apply(step) for step in _BETWEEN]):  # noqa: C419
            self._settle()
        may_fit = self._nodes() <= _MOST_TO_SEARCH
        for step in _FINISH:
            if may_fit or step not in _SEARCHES:
                self._apply(step)
        self._restore_order_of_reads()

    def _restore_order_of_reads(self) -> None:
        """`a or a` is read in its turn, where a rewrite has left a bare `a` that would not be."""
        facts = self._current_facts()
        for function in facts.functions if facts.variables.shared else ():
            for nodes, position, name, calls in list(late_reads(function)):
                effect = facts.effects.variable(name.symbol)
                is_new = name.symbol in facts.variables.shared and name not in self.program.late
                if is_new and any(
                    facts.effects.conflict(effect, facts.effects.own(c)) for c in calls
                ):
                    nodes[position] = logic("or", name, clone(name))

    def _nodes(self) -> int:
        return sum(len(expressions(each.body)) for each in functions(self.program.chunk))

    def _settle(self) -> None:
        for _ in range(_MOST_ROUNDS):
            if not any([self._apply(step) for step in _ROUND]):  # noqa: C419
                break
            self.facts.outdated = True

    def _current_facts(self) -> Facts:
        if self.facts.outdated:
            self.facts = Facts(self.program)
        return self.facts

    def _apply(self, step: Pass) -> bool:
        if step.__name__ in self.skip:
            return False
        changed = step(self._current_facts())
        if changed:
            self.used[step.__name__] = None
        return changed
