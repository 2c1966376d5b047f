"""Make a loop of statements that repeat with other constants: rulers, grids, rows of channels.

Safe because each turn does what its statements did, with the very same constants. A variable may
differ from turn to turn if it is only read, or if each turn has its own and assigns it first.
"""

from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.passes.data.chains import chain_of_ifs, chain_of_ors
from stormgen.optimize.passes.data.offsets import offsets_alike
from stormgen.optimize.passes.data.runs import runs_in


def roll_statements(facts: Facts) -> Changes:
    """Most scripts have no run, so the rest is imported only for those that do."""
    blocks = facts.blocks()
    has_chain = any(chain_of_ors(s, facts) or chain_of_ifs(s) for block in blocks for s in block)
    with offsets_alike(facts):
        if not (has_chain or any(runs_in(block)[1] for block in blocks)):
            return Changes(tree=False)
        from stormgen.optimize.passes.data.rolling import roll

        changed = roll(facts)
    return Changes(changed, facts=changed)
