"""The passes for scripts that are mostly tables or drawing."""

from stormgen.optimize.passes import Pass
from stormgen.optimize.passes.data.pack_calls import pack_calls
from stormgen.optimize.passes.data.roll_calls import roll_calls

DATA_PASSES: tuple[Pass, ...] = (pack_calls, roll_calls)
