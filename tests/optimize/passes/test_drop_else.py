"""Before and after `drop_else`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.drop_else import drop_else
from tests.optimize.passes.rows import table

FIRES = """
-- the `else`
if b(1) then log(1) x = n(1) y = 2 else x = 0 y = nil end log(x) log(y)
--> x = 0 y = nil if b(1) then log(1) x = n(1) y = 2 end log(x) log(y)

-- the `then`
if n(1) == 0 then x = 0 else log(1) x = n(1) end log(x)
--> x = 0 if n(1) ~= 0 then log(1) x = n(1) end log(x)
"""

MUST_NOT_FIRE = """
-- the opposite test is too long
if n(1) < 0 then x = 0 elseif b(1) then x = 1 else x = n(1) end log(x)

-- the test reads it
if x then log(1) x = n(1) else x = 0 end log(x)

-- the other branch reads it first
if b(1) then log(x) x = n(1) else x = 0 end log(x)

-- its new value reads it
if b(1) then log(1) x = x or 1 else x = 0 end log(x)

-- the other branch may leave first
log(x) if b(1) then if b(2) then return end x = 1 else x = 0 end

-- the other branch does not set it
if b(1) then log(1) else x = 0 end log(x)

-- a calculation
if b(1) then log(1) x = 1 else x = n(1) * 2 end log(x)

-- a call
if b(1) then log(1) x = 1 else log(2) end log(x)

-- an `elseif`
if b(2) then log(2) elseif b(1) then log(1) x = 1 else x = 0 end log(x)

-- no `else`
if b(1) then x = 1 end log(x) if b(2) then else y = 1 end log(y)

-- the opposite test costs as much
x = n(1) if x < 1 and x > 0 then y = z else log(1) y = 1 end log(y)

-- a branch that sets a field
t = {} if b(1) then log(1) t.a = 1 else t.a = 0 end log(t.a)
"""

ROWS = table(drop_else, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_drop_else(row):
    row.check()
