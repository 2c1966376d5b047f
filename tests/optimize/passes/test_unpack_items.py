"""Before and after `unpack_items`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.unpack_items import unpack_items
from tests.optimize.passes.rows import table

FIRES = """
-- assignments
t = {n(1), 2} `9: x@ = t[@]` `9: log(x@)`
--> t = {n(1), 2} x1, x2, x3, x4, x5, x6, x7, x8, x9 = table.unpack(t, 1, 9) `9: log(x@)`

-- arguments, where `unpack` is in use
t = {n(1), 2, 3, 4} log(math.max(table.unpack(t))) log(math.max(t[1], t[2], t[3], t[4]))
--> t = {n(1), 2, 3, 4} log(math.max(table.unpack(t))) log(math.max(table.unpack(t, 1, 4)))

-- a row ends at a gap, another list, or its own variable
t = {{}} u = {} log(table.unpack{1}) `4: x@ = t[@]` y = t[6] z = u[7] `3: w@ = t[@]` t = t[4]
    `4: log(x@)` log(y) log(z) `3: log(w@)` log(t)
--> function onTick() t = {{}} u = {} log(table.unpack{1}) x1, x2, x3, x4 = table.unpack(t, 1, 4) y
    = t[6] z = u[7] w1, w2, w3, t2 = table.unpack(t, 1, 4) log(x1) log(x2) log(x3) log(x4) log(y)
    log(z) log(w1) log(w2) log(w3) log(t2) end

-- one row that pays for the name
t = b(1) and {} or nil `5: x@ = t[@]` `5: log(x@)`
--> t = b(1) and {} or nil x1, x2, x3, x4, x5 = table.unpack(t, 1, 5) `5: log(x@)`
"""

MUST_NOT_FIRE = """
-- too few to pay for the name
t = {n(1), 2, 3} log(math.max(t[1], t[2], t[3]))

-- it may be a string
t = b(1) and "a" or {} `9: x@ = t[@]` `9: log(x@)`

-- the list comes from a call
function f() log(1) return {} end `9: x@ = f()[@]` `9: log(x@)`

-- `unpack` is replaced
table.unpack = nil t = {} `9: x@ = t[@]` `9: log(x@)`

-- stores
t = {} u = {} `9: u[@] = t[@]` log(#u)

-- no row (overruled)
log(table.unpack{1})

-- two rows that do not pay for an alias
t = {} `4: x@ = t[@]` log(1) `3: y@ = t[@]`

-- two lists in turn
t = {1} u = {2, 3} log(table.unpack{1}) x = t[1] y = u[2] z = t[3] log(y)

-- a store in the row
t = {1, 2} u = {} log(table.unpack{1}) x = t[1] u.a = t[2] z = t[3] log(u.a)

-- the list's own variable comes first
local t = {{4, 5, 6}, 2, 3} log(table.unpack{1}) t = t[1] y = t[2] z = t[3] log(y)

-- one variable twice
local x t = {1, 2, 3} log(table.unpack{1}) x = t[1] x = t[2] z = t[3] log(x)

-- keys and values of a constructor
t = {1, 2, 3, 4} log(table.unpack{1}) u = {[t[1]] = t[2], [t[3]] = t[4]} log(u[1])
"""

ROWS = table(unpack_items, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_unpack_items(row):
    row.check()
