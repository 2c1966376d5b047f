"""Before and after `split_assignments`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.split_assignments import split_assignments
from tests.optimize.passes.rows import table

FIRES = """
-- two variables
x, y = n(1), n(2) log(x - y)
--> x = n(1) y = n(2) log(x - y)

-- two fields
t = {} t.x, t.y = n(1), n(2) log(t.x - t.y)
--> t = {} t.x = n(1) t.y = n(2) log(t.x - t.y)

-- a missing value is nil
x, y = n(1) + 1 log(x) log(y)
--> x = n(1) + 1 y = nil log(x) log(y)

-- a surplus value is still evaluated
x = n(1), log(2) log(x)
--> x = n(1) v = log(2) log(x)

-- the last call fills the remaining targets
function f() return 2, 3 end x, y, z = 1, f() log(x + y + z)
--> function f() return 2, 3 end x = 1 y, z = f() log(x + y + z)
"""

MUST_NOT_FIRE = """
-- a later call reads an earlier target
function f() return x end x, y = n(1), f() log(y)

-- one target twice
t = {} t.x, t.x = 1, 2 log(t.x)

-- numeric keys, whose order decides the length
t = {} t[1], t[2], t[4] = 1, 2, 4 log(#t)

-- a local declaration
local x, y = n(1), n(2) log(x - y)

-- a loop's header
for i = 1, 2 do log(i) end

-- one call for all targets
function f() return 1, 2 end x, y = f() log(x - y)

-- a swap
x = x or 1 for i = 1, 3 do x, y = y, x log(x) end

-- a later target's table is an earlier target
t = {} for i = 1, 2 do u = t t, t.x = {}, i log(u.x) end

-- an earlier value changes a later target's table
t = {} function f() t = {} return 1 end for i = 1, 2 do u = t x, t.y = f(), i log(x) log(u.y) end

-- an upvalue table that Lua reads last
local t = {} u = t function f() t = {} return 1 end function onTick() t.x, y = 1, f() log(t.x)
log(y) end

-- numeric keys, even where no length is used
t = {} t[1], t[2] = 1, 2 log(t[1] - t[2])
"""

ROWS = table(split_assignments, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_split_assignments(row):
    row.check()
