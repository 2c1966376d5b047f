"""Write constant tables and long runs of calls as a string, which is decoded once, at load.

Safe because the decoder gives the very same values, in tables that the script cannot tell from
those of the source, and a loop makes the same calls with them in the same order.
"""

from collections import Counter

from stormgen.lua.nodes import Call, Const, Table
from stormgen.lua.walk import subexpressions
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.passes.data.offsets import offsets_alike
from stormgen.optimize.passes.data.runs import kind_of

_FEWEST_IN_A_TABLE, _FEWEST_IN_TABLES = 14, 60  # constants
_LONGEST_PLAIN = 200  # characters of a string
_FEWEST_ALIKE, _FEWEST_IN_RUNS = 12, 120  # statements, and the constants in all such


def pack_data(facts: Facts) -> Changes:
    """Most scripts have no data, so the rest is imported only for those that may."""
    has_runs = _has_runs(facts)
    if not (has_runs or _has_tables(facts)):
        return Changes(tree=False)
    from stormgen.optimize.passes.data.parcels import pack
    from stormgen.optimize.passes.data.replay import replay_parcels
    from stormgen.optimize.passes.data.snippets import has_library
    from stormgen.optimize.passes.data.tables import table_parts

    if not has_library(facts):
        return Changes(tree=False)
    with offsets_alike(facts):
        parcels, taken = replay_parcels(facts) if has_runs else ([], set())
        changed = pack([*table_parts(facts, taken), [parcels]], facts)
    return Changes(changed, facts=changed, wants_rounds=changed)


def _has_tables(facts: Facts) -> bool:
    nodes = facts.expressions()
    items = [node.args[1::2] for node in nodes if isinstance(node, Table)]
    counts = [sum(isinstance(each, (Const, Table, Call)) for each in row) for row in items]
    constants = (node.constant for node in nodes if isinstance(node, Const))
    has_text = any(isinstance(each, bytes) and len(each) > _LONGEST_PLAIN for each in constants)
    return (
        max(counts, default=0) >= _FEWEST_IN_A_TABLE or sum(counts) >= _FEWEST_IN_TABLES or has_text
    )


def _has_runs(facts: Facts) -> bool:
    kinds = {stmt: kind_of(stmt) for stmt in facts.statements() if not stmt.blocks}
    counts = Counter(kinds.values())
    alike = [stmt for stmt, kind in kinds.items() if counts[kind] >= _FEWEST_ALIKE]
    nodes = subexpressions([node for stmt in alike for node in stmt.targets + stmt.exprs])
    return sum(isinstance(node, Const) for node in nodes) >= _FEWEST_IN_RUNS
