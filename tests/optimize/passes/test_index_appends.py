"""Before and after `index_appends`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.index_appends import index_appends
from tests.optimize.passes.rows import table

FIRES = """
-- a count from one
t = {} for i = 1, 3 do t[#t + 1] = n(i) end log(t[2])
--> t = {} for i = 1, 3 do t[i] = n(i) end log(t[2])

-- other starts, `table.insert`, and two lists
t = {} u = {} for i = 0, 3 do table.insert(t, i) u[#u + 1] = 1 end w = {} for j = 7, 9 do w[#w + 1]
    = j end log(#t + #u + #w)
--> t = {} u = {} for i = 0, 3 do t[i + 1] = i u[i + 1] = 1 end w = {} for j = 7, 9 do w[j - 6] = j
    end log(#t + #u + #w)

-- ipairs, and a break
t = {} for i, x in ipairs{4, 5} do if b(i) then break end t[#t + 1] = x end log(#t)
--> t = {} for i, x in ipairs{4, 5} do if b(i) then break end t[i] = x end log(#t)
"""

MUST_NOT_FIRE = """
-- the list is not empty
t = {1} for i = 1, 3 do t[#t + 1] = i end log(#t)

-- it is not new
function f() return {1} end t = f() for i = 1, 3 do t[#t + 1] = i end log(#t)

-- it is used before the loop
t = {} u = t u[1] = 1 for i = 1, 3 do t[#t + 1] = i end log(#t)

-- it is put in another table
u = {} t = {} u[t] = {} t[1] = 1 for i = 1, 3 do t[#t + 1] = i end log(#t)

-- it is from an earlier tick
t = {} function onTick() for i = 1, 3 do t[#t + 1] = i end log(#t) end

-- a jump comes back to before the loop
t = {} ::again:: for i = 1, 3 do t[#t + 1] = i end if #t < 4 then goto again end log(#t)

-- an item may be nil
t = {} for i = 1, 3 do t[#t + 1] = b(i) and 1 or nil end log(#t)

-- not on every turn
t = {} for i = 1, 3 do if b(i) then t[#t + 1] = i end end log(#t)

-- twice a turn
t = {} for i = 1, 3 do t[#t + 1] = i table.insert(t, i) end log(#t)

-- a jump skips it
t = {} for i = 1, 3 do if b(i) then goto on end t[#t + 1] = i ::on:: end log(#t)

-- a call reaches the list
function f() t[#t + 1] = 0 end t = {} for i = 1, 3 do f() t[#t + 1] = i end log(#t)

-- an iterator reaches the list
function f() t[#t + 1] = 0 end t = {} for i = 1, 3 do for j in f do end t[#t + 1] = i end log(#t)

-- the counter is assigned
t = {} for i = 1, 3 do if b(1) then i = i * 2 end t[#t + 1] = i end log(t[1])

-- a closure assigns the counter
t = {} for i = 1, 3 do (function() i = 5 end)() t[#t + 1] = i end log(t[1])

-- a step
t = {} for i = 1, 5, 2 do t[#t + 1] = i end log(t[2])

-- a start that is far off, a fraction, or not known
t = {} for i = 100, 102 do t[#t + 1] = i end u = {} for j = 0.5, 2 do u[#u + 1] = j end w = {} for k
    = n(1) % 2, 2 do w[#w + 1] = k end log(#t + #u + #w)

-- pairs, and ipairs cut to one value
t = {} for k in pairs{[2] = 1} do t[#t + 1] = k end log(t[1]) u = {} for i in (ipairs{1}) do u[#u +
    1] = i end

-- another key
t = {} u = {1} for i = 1, 3 do t[#u + 1] = i end w = {} for j = 1, 3 do w[#w + 2] = j end log(#t +
    #w)

-- a position, a call that spreads, or another function
function f() return 1, 2 end t = {} for i = 1, 3 do table.insert(t, f()) end u = {} for j = 1, 3 do
    table.remove(u, 0) end log(#t + #u)

-- a field
u = {} u.t = {} for i = 1, 3 do table.insert(u.t, i) end log(#u.t)

-- an inserted item that reads the list
t = {} for i = 1, 3 do table.insert(t, i) u = t u[5] = 1 end log(#t)

-- an inserted item, and one more mention
t = {} for i = 1, 3 do table.insert(t, i) table.remove(t) end log(#t)

-- a list from another variable
u = {1} t = u for i = 1, 3 do t[#t + 1] = i end log(#t)
"""

ROWS = table(index_appends, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_index_appends(row):
    row.check()
