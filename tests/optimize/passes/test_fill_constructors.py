"""Before and after `fill_constructors`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.fill_constructors import fill_constructors
from tests.optimize.passes.rows import table

FIRES = """
-- a field
t = {x = 1} t.y = n(1) log(t.x + t.y)
--> t = {x = 1, y = n(1)} log(t.x + t.y)

-- the next items
t = {} t[1] = n(1) t[2] = n(2) log(t[b(1) and 1 or 2])
--> t = {n(1), n(2)} log(t[b(1) and 1 or 2])

-- a field after an item
t = {5} t.y = n(1) log(t[1] + t.y)
--> t = {5, y = n(1)} log(t[1] + t.y)

-- a whole list that is measured
t = {} t[1] = n(1) t[2] = n(2) log(#t)
--> t = {n(1), n(2)} log(#t)

-- the next item of a list
t = {5} t[2] = 6 log(t[b(1) and 1 or 2])
--> t = {5, 6} log(t[b(1) and 1 or 2])
"""

MUST_NOT_FIRE = """
-- the value reads the table
t = {x = n(1)} t.y = t.x log(t.y)

-- the value's call reads the table
function f() return t.x end t = {x = n(1)} t.y = f() log(t.y)

-- another table
u = {} log(u.y) t = {} u.y = n(1) log(t.y) log(u.y)

-- a field of a field
t = {u = {}} t.u.y = n(1) log(t.u.y)

-- a computed key
t = {} t[n(1) > 0 and "x" or "y"] = 1 log(t.x)

-- a key that the constructor has
t = {[1] = 5, x = 1} t.x = 2 log(t.x)

-- an item that the constructor has
t = {5, 6} t[2] = 7 log(t[2])

-- a computed key in the constructor
t = {[b(1) and "x" or "y"] = 1} t.x = 2 log(t.x)

-- a constructor that ends in many values
function f() return 1, 2 end t = {f()} t.x = 3 log(t[2] + t.x)

-- not a constructor
u = {} t = u t.x = n(1) log(u.x)

-- a constructor that goes into a field
u = {} log(u.t) u.t = {} u.x = 1 log(u.x)

-- a gap before the item
t = {1} t[3] = 3 log(t[2]) log(t[3])

-- an item after a field
t = {x = 1} t[2] = 5 log(t[1]) log(t[2] + t.x)

-- an item that may be nil
t = {1} t[2] = b(1) or nil log(#t)

-- an earlier item that may be nil
t = {b(1) or nil} t[2] = 1 log(#t)

-- two targets
t = {} t.x, y = 1, 2 log(t.x + y)

-- a surplus value
t = {} t.x = 1, log(2) log(t.x)

-- a store that comes first in its block
t = {} if b(1) then t.x = 1 end log(t.x)

-- a variable, not a field
t = {} x = 1 log(t[x])

-- a loop with one variable and one value
t = {} for k in pairs(t) do log(k) end

-- two targets and one value
t = {} t.x, y = 1 log(y) log(t.x)

-- a list that gets a hole later
t = {} t[1] = 1 t[2] = 2 t[3] = 3 t[2] = nil log(#t)

-- a field of a list with a gap
t = {1, 2} t.x = 1 t.y = 2 t.z = 3 t[4] = 4 log(#t)

-- a statement with no value
local t log(t)
"""

ROWS = table(fill_constructors, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_fill_constructors(row):
    row.check()
