"""Before and after `unroll_loops`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.unroll_loops import unroll_loops
from tests.optimize.passes.rows import table

FIRES = """
-- a short loop
for i = 5, 5 do log(i) end
--> v = 5 log(v)

-- a step, and a loop inside
for i = 2, 1, -1 do log(i) end for k = 1, 1 do for j = 1, n(1) % 3 do log(j + k) break end end
--> function onTick() v = 2 log(v) v2 = 1 log(v2) v3 = 1 for v4 = 1, n(1) % 3 do log(v4 + v3) break
    end end

-- a list in the head
for i, x, y in ipairs{n(1), 2} do log(x) end
--> v = n(1) v2 = 2 v3 = 1 v4 = v v5 = nil log(v4) v6 = 2 v7 = v2 v8 = nil log(v7)

-- a long loop, if a search asks (overruled)
for i = 1, 3 do log(i * 1000 + i) end
--> v = 1 log(v * 1000 + v) v2 = 2 log(v2 * 1000 + v2) v3 = 3 log(v3 * 1000 + v3)

-- a block that assigns (overruled)
x = 0 for i = 1, 2 do x = x + i end log(x)
--> x = 0 v = 1 x = x + v v2 = 2 x = x + v2 log(x)
"""

MUST_NOT_FIRE = """
-- it would be longer
for i = 1, 9 do log(i) end

-- too many turns (overruled)
for i = 1, 33 do log(i) end

-- a bound that is not known
for i = 1, n(1) % 2 do log(i) end

-- a break
for i = 1, 1 do if b(1) then break end log(i) end

-- a label
for i = 1, 1 do if b(1) then goto out end log(i) ::out:: end

-- a function
for i = 1, 1 do f = function() log(i) end end f()

-- a local
for i = 1, 1 do local x = i log(x) end

-- a recursive function
function f(k) for i = 1, 1 do if k > 0 then f(k - 1) end log(i) end end f(2)

-- an item that may be nil
for i, x in ipairs{b(1) and 1 or nil} do log(x) end

-- a field
for i, x in pairs{a = 1} do log(x) end

-- a call that spreads
function f() return 1, 2 end for i, x in ipairs{f()} do log(x) end

-- another iterator
function f(t) return next, {2} end for i, x in f{1} do log(x) end

-- an iterator that is cut to one value
for i, x in (ipairs{1}) do log(x) end

-- an iterator with another table
for i, x in pairs{1}, {2} do log(x) end

-- a second argument
for i, x in ipairs({1}, log(2)) do log(x) end

-- an iterator that comes from a call
function f() log(1) return ipairs end for i, x in f(){1} do log(x) end

-- a method, whose list is the receiver (overruled)
t = {5, 6, each = ipairs} for i, v in t:each{1} do log(v) end

-- one very long turn
for i = 1, 1 do `200: log(@)` end

-- a list in a variable (overruled)
t = {1, 2} for i, x in ipairs(t) do log(x) end
"""

ROWS = table(unroll_loops, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_unroll_loops(row):
    row.check()
