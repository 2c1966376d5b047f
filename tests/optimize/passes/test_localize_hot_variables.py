"""Before and after `localize_hot_variables`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.localize_hot_variables import localize_hot_variables
from tests.optimize.passes.rows import table

FIRES = """
-- the temporary of a busy loop
x = n(1) for i = 1, 400 do x = x - x / i end log(x)
--> function onTick(v) v = n(1) for i = 1, 400 do v = v - v / i end log(v) end

-- two that are never needed together
for i = 1, 150 do x = i * 2 log(x + x) y = i * 3 log(y + y) end
--> function onTick(v) for i = 1, 150 do v = i * 2 log(v + v) v = i * 3 log(v + v) end end
"""

MUST_NOT_FIRE = """
-- a value kept for the next tick
x = x or 1 for i = 1, 400 do x = x - x / i end log(x)

-- a variable that another function reads
function f() log(x) end x = n(1) for i = 1, 400 do x = x - x / i end f()

-- a function that takes varargs
function f(...) x = 1 for i = 1, 400 do x = x - x / i end log(x + ...) end f(n(1))

-- a local
local x = n(1) for i = 1, 400 do x = x - x / i end log(x)

-- a name of the game's
function onTick() for i = 1, 400 do onDraw = i log(onDraw + onDraw) end end

-- a loop that is not busy enough
x = n(1) for i = 1, 100 do x = x - x / i end log(x)

-- two that only together would be
for i = 1, 50 do `3: x@ = i * @ log(x@ + x@)` `3: y@ = i * @ log(y@ + y@)` end

-- a function with many parameters
function f(`40: k@,` k) x = k for i = 1, 400 do x = x - x / i end log(x) end f(`40: @,` 1)
"""

ROWS = table(localize_hot_variables, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_localize_hot_variables(row):
    row.check()
