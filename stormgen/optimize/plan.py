"""Which passes run, and in what order."""

from typing import NamedTuple

from stormgen.optimize.analysis.choices import Choice
from stormgen.optimize.passes import Pass
from stormgen.optimize.passes.alias_library import alias_library
from stormgen.optimize.passes.convert_conditionals import convert_conditionals
from stormgen.optimize.passes.data import DATA_PASSES
from stormgen.optimize.passes.drop_else import drop_else
from stormgen.optimize.passes.drop_list_keys import drop_list_keys
from stormgen.optimize.passes.drop_locals import drop_locals
from stormgen.optimize.passes.drop_nil_starts import drop_nil_starts
from stormgen.optimize.passes.extract_formulas import extract_formulas
from stormgen.optimize.passes.extract_procedures import extract_procedures
from stormgen.optimize.passes.fill_constructors import fill_constructors
from stormgen.optimize.passes.fold_constants import fold_constants
from stormgen.optimize.passes.forward_arguments import forward_arguments
from stormgen.optimize.passes.forward_results import forward_results
from stormgen.optimize.passes.guard_calls import guard_calls
from stormgen.optimize.passes.index_appends import index_appends
from stormgen.optimize.passes.inline_functions import inline_functions
from stormgen.optimize.passes.inline_settings import inline_settings
from stormgen.optimize.passes.inline_values import inline_values
from stormgen.optimize.passes.join_assignments import join_assignments
from stormgen.optimize.passes.join_texts import join_texts
from stormgen.optimize.passes.lift_methods import lift_methods
from stormgen.optimize.passes.localize_hot_variables import localize_hot_variables
from stormgen.optimize.passes.merge_functions import merge_functions
from stormgen.optimize.passes.open_lists import open_lists
from stormgen.optimize.passes.order_operands import order_operands
from stormgen.optimize.passes.order_statements import order_statements
from stormgen.optimize.passes.pool_constants import pool_constants
from stormgen.optimize.passes.pool_string_parts import pool_string_parts
from stormgen.optimize.passes.regroup_sums import regroup_sums
from stormgen.optimize.passes.remove_dead_code import remove_dead_code
from stormgen.optimize.passes.rename_fields import rename_fields
from stormgen.optimize.passes.resolve_methods import resolve_methods
from stormgen.optimize.passes.respell_constants import respell_constants
from stormgen.optimize.passes.share_arguments import share_arguments
from stormgen.optimize.passes.share_subexpressions import share_subexpressions
from stormgen.optimize.passes.shorten_calls import shorten_calls
from stormgen.optimize.passes.shorten_comparisons import shorten_comparisons
from stormgen.optimize.passes.shorten_flags import shorten_flags
from stormgen.optimize.passes.shorten_tags import shorten_tags
from stormgen.optimize.passes.simplify_branches import simplify_branches
from stormgen.optimize.passes.simplify_expressions import simplify_expressions
from stormgen.optimize.passes.split_assignments import split_assignments
from stormgen.optimize.passes.split_tables import split_tables
from stormgen.optimize.passes.start_with_defaults import start_with_defaults
from stormgen.optimize.passes.trim_signatures import trim_signatures
from stormgen.optimize.passes.unpack_items import unpack_items
from stormgen.optimize.passes.unroll_loops import unroll_loops
from stormgen.optimize.passes.unwrap_constructors import unwrap_constructors

SHARE_NAMES = "share_names"  # naming always comes last, so this is a choice and no pass


class Plan(NamedTuple):
    """The stages in their order. The empty plan only reprints the script.

    Any pass may be left out, and those before `finish` may come in any order.
    """

    start: tuple[Pass, ...] = ()  # run once, on an analysis that ignores the order of statements
    rounds: tuple[Pass, ...] = ()  # these feed each other, so they repeat until nothing changes
    between: tuple[Pass, ...] = ()  # run once, then more rounds: they would hide things earlier
    sharing: tuple[Pass, ...] = ()  # run once: most undo what a round did, where that is shorter
    finish: tuple[Pass, ...] = ()  # run once, in this order: the rounds would undo them
    share_names: bool = False
    most_rounds: int = 10
    turns: int = 1  # how often the rounds, `between` and `sharing` are gone through
    overruled: frozenset[Choice] | None = None  # by a search

    def passes(self) -> list[Pass]:
        stages = self.rounds, self.start, self.between, self.sharing, self.finish
        return list(dict.fromkeys(each for stage in stages for each in stage))

    def names(self) -> tuple[str, ...]:
        return (*(each.__name__ for each in self.passes()), *[SHARE_NAMES] * self.share_names)

    def without(self, names: frozenset[str]) -> "Plan":
        start, rounds, between, sharing, finish = (
            tuple(each for each in stage if each.__name__ not in names)
            for stage in (self.start, self.rounds, self.between, self.sharing, self.finish)
        )
        return self._replace(
            start=start, rounds=rounds, between=between, sharing=sharing, finish=finish,
            share_names=self.share_names and SHARE_NAMES not in names,
        )  # fmt: skip


DEFAULT_PLAN = Plan(
    start=(drop_locals,),
    rounds=(
        resolve_methods, fold_constants, split_assignments, simplify_expressions, remove_dead_code,
        simplify_branches, split_tables, fill_constructors, lift_methods, trim_signatures,
        inline_functions, inline_values, convert_conditionals, inline_settings, drop_locals,
        drop_nil_starts, open_lists,
    ),
    between=(
        drop_list_keys, index_appends, unroll_loops, start_with_defaults, unwrap_constructors,
        shorten_flags,
    ),
    sharing=(
        rename_fields, shorten_tags, join_texts, forward_results, *DATA_PASSES, regroup_sums,
        merge_functions, extract_procedures, share_subexpressions, extract_formulas, inline_values,
    ),
    finish=(
        drop_else, unpack_items, share_arguments, forward_arguments, shorten_calls,
        localize_hot_variables, guard_calls, join_assignments, pool_constants, alias_library,
        pool_string_parts, shorten_comparisons, respell_constants, order_operands, order_statements,
    ),
    share_names=True,
)  # fmt: skip
PASS_NAMES = DEFAULT_PLAN.names()

# These take long on a script that is far too large for the game, so it goes without them.
SEARCHES = (extract_procedures, extract_formulas, share_subexpressions)
