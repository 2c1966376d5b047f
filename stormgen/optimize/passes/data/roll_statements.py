"""Make a loop of statements that repeat with other constants: rulers, grids, rows of channels.

Safe because each turn does what its statements did, with the very same constants. A variable may
differ from turn to turn if it is only read, or if each turn has its own and assigns it first.
"""

from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.passes.data.runs import runs_in


def roll_statements(facts: Facts) -> Changes:
    """Most scripts have no run, so the rest is imported only for those that do."""
    if not any(runs_in(block)[1] for block in facts.blocks()):
        return Changes(tree=False)
    from stormgen.optimize.passes.data.rolling import roll

    changed = roll(facts)
    return Changes(changed, facts=changed)
