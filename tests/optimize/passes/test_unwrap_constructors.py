"""Before and after `unwrap_constructors`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.unwrap_constructors import unwrap_constructors
from tests.optimize.passes.rows import table

FIRES = """
-- a function that only wraps
function new(x, y) return {x = x, y = y} end t = new(n(1), 2) log(t.x - t.y)
--> function new(x, y) return {x, y} end t = new(n(1), 2) log(t[1] - t[2])
"""

MUST_NOT_FIRE = """
-- fields in another order
function new(x, y) return {y = y, x = x} end t = new(n(1), 2) log(t.x - t.y)

-- a field that is computed
function new(x, y) return {x = x, y = y + 1} end t = new(n(1), 2) log(t.x - t.y)

-- a function that does more
function new(x, y) log(x) return {x = x, y = y} end t = new(n(1), 2) log(t.x - t.y)

-- a function that gives more
function new(x, y) return {x = x, y = y}, 1 end t = new(n(1), 2) log(t.x - t.y)

-- keys that are listed
function new(x, y) return {x = x, y = y} end for k in pairs(new(1, 2)) do log(k) end

-- an item among the fields
function new(x, y) return {x = x, y} end t = new(n(1), 2) log(t.x - t[1])

-- a constructor elsewhere in another order
function new(x, y) return {x = x, y = y} end t = b(1) and new(1, 2) or {y = 3, x = 4} log(t.x - t.y)

-- so many reads that names are shorter
function new(x) return {x = x} end t = new(n(1)) `40: log(t.x)`

-- a record that no function wraps
function new(x) return {x = x} end t = {y = 1} log(t.y) for k in pairs(new(1)) do log(k) end

-- a function that only assigns a record
function new(x, y) t = {x = x, y = y} end new(n(1), 2) log(t.x - t.y)

-- an empty function
function f() end f() t = {x = 1} log(t.x)
"""

ROWS = table(unwrap_constructors, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_unwrap_constructors(row):
    row.check()
