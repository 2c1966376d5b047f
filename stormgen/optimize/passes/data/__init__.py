"""The passes for scripts that are mostly tables or drawing. `docs/packing.md` explains them."""

from stormgen.optimize.passes import Pass
from stormgen.optimize.passes.data.pack_calls import pack_calls
from stormgen.optimize.passes.data.pack_data import pack_data
from stormgen.optimize.passes.data.roll_calls import roll_calls
from stormgen.optimize.passes.data.roll_statements import roll_statements

DATA_PASSES: tuple[Pass, ...] = (pack_data, pack_calls, roll_statements, roll_calls)
