"""Before and after `remove_dead_code`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.remove_dead_code import remove_dead_code
from tests.optimize.passes.rows import table

FIRES = """
-- an unread variable
x = n(1) log(2)
--> log(2)

-- a counter that only feeds itself
k = 0 function onTick() k = k + 1 log(1) end
--> log(1)

-- the effect of an unread value stays
x = math.random() + 1
--> math.random()

-- an unread call becomes a statement
x = math.random()
--> math.random()

-- an unread local
local x = b(1) and math.random()
--> v = b(1) and math.random()

-- the left of and
x = math.random() and 1
--> math.random()

-- a call that gives many values is cut to one
function f() log(1) return 1, 2 end x = {f()}
--> function f() log(1) return 1, 2 end f()

-- a pure call
math.sin(1) log(2)
--> log(2)

-- an unread field
t = {x = 1, y = 2} log(t.x)
--> t = {x = 1} log(t.x)

-- an unread store
t = {x = 1} t.y = 2 log(t.x)
--> t = {x = 1} log(t.x)

-- an unread store under a computed key
t = {x = 1} t[b(1) and 1 or 2] = 2 log(t.x)
--> t = {x = 1} log(t.x)

-- unread last items
t = {1, 2, 3} log(t[1])
--> t = {1} log(t[1])

-- an unread item before a field
t = {1, 2, x = 3} log(t[1] + t.x)
--> t = {1, x = 3} log(t[1] + t.x)

-- an empty branch
if b(1) then x = 1 end log(2)
--> log(2)

-- an empty do block
do x = 1 end log(2)
--> log(2)

-- a loop that does nothing
for i = 1, 3 do x = i end for k in pairs({1}) do x = k end log(2)
--> log(2)

-- unread last targets
function f() return n(1), 2, 3 end x, y, z = f() log(x)
--> function f() return n(1), 2, 3 end x = f() log(x)

-- unread last targets of several values
function f() return n(1), 2, 3 end x, y, z = 1, f() log(x + y)
--> function f() return n(1), 2, 3 end x, y = 1, f() log(x + y)

-- an unread loop variable
for k, x in pairs({5}) do log(k) end
--> for k in pairs({5}) do log(k) end

-- every loop variable but one
for k, x in next, {5} do log(1) end
--> for k in next, {5} do log(1) end

-- the target's operands stay
t = {} t[math.random() > 0.5 and 1 or 2] = 1
--> math.random()

-- an unread local's effect
local x function f() x = b(1) and math.random() end f()
--> function f() v = b(1) and math.random() end f()

-- every call of a function (then trim_signatures)
function f(x) return x * 2 end u = f(n(1)) + f(2.5)
-->

-- a field that starts as nil
t = {x = nil, y = 1} log(t.x) log(t.y)
--> t = {y = 1} log(t.x) log(t.y)
"""

MUST_NOT_FIRE = """
-- a value that may raise an error
x = n(1) | 0

-- the right of and, with an effect
x = b(1) and math.random()

-- a call with an effect
if b(1) then log(1) end

-- a store into what may be nil
t = b(1) and {} or nil t.x = 1

-- a store that is read
t = {} t.x = n(1) log(t.x)

-- a store under a computed key that is read
t = {} t[b(1) and 1 or 2] = 5 log(t[1])

-- a store and a read under computed keys
t = {} t[b(1) and 1 or 2] = 5 log(t[b(2) and 1 or 2])

-- a callback
function onDraw() log(1) end

-- a callback as the last target
function f() return 1, function() log(1) end end x, onDraw = f() log(x)

-- a field as the last target
function f() return 1, 2 end t = {} x, t.y = f() log(x + t.y)

-- a last target that is read
function f() return 1, 2 end x, y = f() log(x + y)

-- an unread target with a value of its own
x, y = n(1), math.random() log(x)

-- the declaration of a local that is assigned later
local x function f() x = n(1) end f() log(x)

-- a loop that may never end
while b(1) and b(2) and b(3) and not b(1) do end

-- a loop whose bounds may be nil
for i = 1, b(1) and 2 or nil do end

-- a loop over what may be nil
for k in next, b(1) and {} or nil do end

-- a return
if b(1) then return end log(1)

-- a field with an effect
t = {x = 1, y = math.random()} log(t.x)

-- a field under nil
t = {x = 1, [nil] = 2} log(t.x)

-- a field under a computed key
t = {x = 1, [math.random(2)] = 2} log(t.x)

-- an item before one that is read
t = {1, 2} log(t[2])

-- a last item that gives many values
function f() return 1, 2 end t = {f()} log(t[2])

-- what a residue reads
x = b(1) y = x and math.random()

-- two counters that feed each other and are read
x, y = 0, 0 for i = 1, 2 do x = y + 1 y = x + 1 end log(y)

-- the assignments of a local that is kept for a neighbour
local x, y = 1, 2 function f() x = 5 end f() log(y)

-- a local's declaration, for an assignment with an effect
local x, y function f() x, y = 1, 2 end f() log(y)

-- an item before a field and a read item
t = {1, x = 3, 2} log(t[2] + t.x)

-- a declaration that a needed assignment uses
local x x, y = math.modf(n(1)) log(y)

-- the fields of a list with a gap
t = {1, 2, x = 1, y = 2, z = 3} t[4] = 4 log(#t)

-- the stores to a list with a gap
t = {1, 2} t.x = 1 t.y = 2 t.z = 3 t[4] = 4 log(#t)

-- what a script with no callback shows
x = p("A") log(x) log(onTick)

-- a nil that takes an earlier value away
t = {x = 1, x = nil} log(t.x) u = {[b(1) and "x" or "y"] = 1, x = nil} log(u.x)

-- a nil in a table whose length may depend on it
t = {x = nil} t[b(1) and 1 or 3] = 1 log(#t) log(t.x)

-- a nil under a number
t = {1, [1] = nil} log(t[1])

-- a nil that keeps an item in its place
t = {nil, n(1)} log(t[1]) log(t[2])
"""

ROWS = table(remove_dead_code, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_remove_dead_code(row):
    row.check()
