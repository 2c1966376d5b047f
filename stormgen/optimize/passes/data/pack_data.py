"""Write constant tables and long runs of calls as a string, which is decoded once, at load.

Safe because the decoder gives the very same values, in tables that the script cannot tell from
those of the source, and a loop makes the same calls with them in the same order.
"""

from stormgen.lua.nodes import Const, Table
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.passes.data.offsets import offsets_alike
from stormgen.optimize.passes.data.snippets import has_library

_FEWEST_ITEMS = 16  # constants in all the script's tables
_LONGEST_PLAIN = 200  # characters of a string
_FEWEST_CONSTANTS = 100  # in all, for its runs of statements to be looked at


def pack_data(facts: Facts) -> Changes:
    """Most scripts have no data, so the rest is imported only for those that may."""
    nodes = facts.expressions()
    constants = [node.constant for node in nodes if isinstance(node, Const)]
    items = sum(isinstance(n, Const) for t in nodes if isinstance(t, Table) for n in t.args[1::2])
    has_tables = items >= _FEWEST_ITEMS or any(
        isinstance(each, bytes) and len(each) > _LONGEST_PLAIN for each in constants
    )
    has_runs = len(constants) >= _FEWEST_CONSTANTS
    if not (has_tables or has_runs) or not has_library(facts):
        return Changes(tree=False)
    from stormgen.optimize.passes.data.parcels import pack
    from stormgen.optimize.passes.data.replay import replay_parcels
    from stormgen.optimize.passes.data.tables import table_parts

    with offsets_alike(facts):
        parcels, taken = replay_parcels(facts) if has_runs else ([], set())
        changed = pack([*table_parts(facts, taken), [parcels]], facts.program)
    return Changes(changed, facts=changed)
