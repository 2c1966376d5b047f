"""Before and after `regroup_sums`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.regroup_sums import regroup_sums
from tests.optimize.passes.rows import table

FIRES = """
-- integers
for i = 1, 3 do log((i - 1) * 4 + 1) log(1 + 6 * (i - 1)) log(-(i - 3) * 2) end
--> for i = 1, 3 do log(i * 4 - 3) log(i * 6 - 5) log(6 - i * 2) end

-- several terms, and constants that cancel
for i = 1, 3 do for j = 1, 2 do log((i + 1) * 2 - (j + 2)) log(3 - i - 3 + j + 0) end end
--> for i = 1, 3 do for j = 1, 2 do log(i * 2 - j) log(i * -1 + j) end end

-- the screen's size
function onDraw() log(screen.getWidth() / 2 - 8 - 4) log(5 - screen.getHeight() + 0.5) end
--> function onDraw() log(screen.getWidth() / 2 - 12) log(5.5 - screen.getHeight()) end

-- an integer of any size
i = math.tointeger(n(1) // 1) or 0 log(i + 1 + 2)
--> i = math.tointeger(n(1) // 1) or 0 log(i + 3)

-- other operators are terms
for i = 1, 2 do log(~i + 1 + 1) log(i // 2 + 1 + 1) end
--> for i = 1, 2 do log(~i + 2) log(i // 2 + 2) end
"""

MUST_NOT_FIRE = """
-- any float
log(n(1) + 3 + 4)

-- a third is rounded
function onDraw() log(screen.getWidth() / 3 - 8 - 4) end

-- a tenth is rounded
function onDraw() log(screen.getWidth() + 0.1 + 1000) end

-- the sum might be -0.0
function onDraw() log(screen.getWidth() * -0.0 + 3 - 3) end

-- a product of floats
function onDraw() log((screen.getWidth() - 1) * 4 + 1) end

-- it may be nil
log(x + 1 - 1) x = b(1) and 1 or 2

-- it would be longer
for i = 1, 3 do log((i + i + i + 1) * 99) end

-- too large
for i = 1, 3 do log((i * 0x4000000000000000 + 0) * 16) log(i + 0x7fffffffffffffff +
    0x7fffffffffffffff) end

-- only constants
log(1 + 2 + 3)

-- a local that Lua reads late
local x = 1 local function f() x = x + 1 return 1 end log(x + f() + 1 + 2)

-- a negation
for i = 1, 2 do log(-(1 - i)) end

-- one operation, which is for `simplify_expressions`
for i = 1, 2 do log(i + 0) end

-- a very long sum
for i = 1, 2 do log(i `31: + i` + 1 + 1) end

-- no constant
for i = 1, 2 do log(i - -i) end

-- one constant in a sum of floats
for i = 1, 2 do log(i / 2 - -1) end
"""

ROWS = table(regroup_sums, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_regroup_sums(row):
    row.check()
