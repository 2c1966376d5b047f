"""Before and after `split_tables`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.split_tables import split_tables
from tests.optimize.passes.rows import table

FIRES = """
-- a table made once
t = {x = 0} function onTick() t.x = t.x + n(1) log(t.x) end
--> v = 0 t = {} function onTick() v = v + n(1) log(v) end

-- a field that the constructor lacks
t = {} function onTick() log(t.x) t.x = n(1) end
--> t = {} function onTick() log(v) v = n(1) end

-- a table with an alias
t = {x = 0} u = t function onTick() u.x = t.x + n(1) log(t.x) end
--> v = 0 t = {} u = t function onTick() v = v + n(1) log(v) end

-- a table in a table
t = {} t.u = {x = 0} function onTick() t.u.x = t.u.x + n(1) log(t.u.x) end
--> t = {} v = {x = 0} function onTick() v.x = v.x + n(1) log(v.x) end

-- an unread field keeps its effect
t = {x = 0, y = log(1)} function onTick() t.x = t.x + n(1) log(t.x) end
--> v = 0 v2 = log(1) t = {} function onTick() v = v + n(1) log(v) end

-- a field added to the library
math.total = 0 function onTick() math.total = math.total + n(1) log(math.total) end
--> v = math.total v = 0 function onTick() v = v + n(1) log(v) end

-- a constructor that must stay keeps its fields
t = {1, x = 2} function onTick() t.y = n(1) log(t[t.y]) log(t.x) end
--> t = {1, x = 2} function onTick() v = n(1) log(t[v]) log(t.x) end

-- a record
t = {x = n(1), y = n(2)} log(t.x - t.y)
--> v, v2 = n(1), n(2) log(v - v2)

-- a record that is made twice
t = {x = n(1), y = 1} if b(1) then t = {x = t.y, z = 3} end log(t.x) log(t.y)
--> v, v2 = n(1), 1 if b(1) then v, v3, v2 = v2, 3, nil end log(v) log(v2)

-- a field as a plain call
t = {f = function() log(1) end} function onTick() t.f() end
--> function v() log(1) end t = {} function onTick() v() end

-- a record that is stored into
t = {x = n(1)} t.x = t.x + 1 log(t.x)
--> v = n(1) v = v + 1 log(v)

-- a constructor that is indexed at once
log(({n(1), 2})[1]) log(({x = 1, y = math.random()}).y)
--> log(n(1)) log(math.random())

-- one in another, from the inside
log(({({n(1)})[1]})[1])
--> log(({n(1)})[1])

-- the outer of two stays for the next round
log(({x = ({y = n(1)}).y}).x)
--> log(({x = n(1)}).x)
"""

MUST_NOT_FIRE = """
-- a computed key
t = {x = 0} function onTick() t.x = n(1) log(t[b(1) and "x" or "y"]) end

-- a key in a variable
k = "x" t = {x = 0} function onTick() t[k] = n(1) log(t[k]) end

-- an access that may be to another table
t = {x = 0} u = {x = 1} function onTick() w = b(1) and t or u w.x = n(1) log(t.x) end

-- an access with an effect
t = {x = 0} function f() log(1) return t end function onTick() log(f().x) end

-- a method
t = {f = function(self) log(self == nil) end} function onTick() t:f() end

-- a member of the library
m = math function onTick() log(m.sin(n(1))) end

-- a callback in the environment
function onTick() _ENV.onDraw = nil end

-- tables made in a loop, in a list
t = {} for i = 1, 2 do t[i] = {x = i} end function onTick() log(t[1].x) end

-- a table made in a loop, by a variable
for i = 1, 2 do u = t t = {x = i} end function onTick() log(t.x - u.x) end

-- a constructor among several values
t, u = {x = 1}, log(1) w = t function onTick() log(w.x) end

-- a local's constructor
local t = {x = 1} function onTick() log(t.x) end

-- a constructor with a computed key
t = {[p("A") > 0 and 1 or 2] = 5, x = 1} function onTick() log(t.x) end

-- a constructor with one key twice
t = {x = log(1), x = 2} function onTick() log(t.x) end

-- a constructor that ends in many values
function f() return 1, 2 end t = {f()} function onTick() log(t[1]) log(t[2]) end

-- a target that conflicts with the constructor
u = {} u[math.random(1)] = {x = math.random()} function onTick() w = u[1] if w then log(w.x) end end

-- a record that is passed on
t = {x = n(1)} u = t u.x = 2 log(t.x)

-- a record that may be unset
if b(1) then t = {x = 1} end log(t.x)

-- a record that may come from elsewhere
function f() return {x = 2} end t = {x = 1} if b(1) then t = f() end log(t.x)

-- a record among several targets
t, k = {x = n(1)}, 1 log(t.x + k)

-- a record's method
t = {f = function(self) log(self == nil) end} t:f()

-- a record in a local
function f(k) local t = {x = k} if k > 0 then f(k - 1) end log(t.x) end f(1)

-- a record under a name of the game's
function onTick() log(math.pi) math = {pi = 3} end

-- a record in a parameter
function f(t) log(t.x) end f({x = 1}) f({x = 2})

-- a record replaced in the middle of a store
function f() t = {x = 1} return 2 end t = {x = 0} for i = 1, 2 do t.x = f() log(t.x) end

-- a table made in a loop and kept
for i = 1, 2 do t = {x = i} u = u or t end function onTick() log(t.x - u.x) end

-- a record in a local that is assigned later
function f(k) local t t = {x = k} if k > 0 then f(k - 1) end log(t.x) end f(1)

-- a field of a record that is stored into
t = {u = {}} for i = 1, 2 do u = t.u t = {u = u} end w = t w.u.x = 1 log(t.u.x)

-- a table made in a loop at the top level
for i = 1, 2 do t = {} u = t log(u.x) t.x = i end function onTick() end

-- a callback that is a record
onDraw = {x = 1} function onTick() onDraw = {x = 2} log(onDraw.x) end

-- a variable that nothing assigns
log(print.x)

-- the fields of a list with a gap
t = {1, 2, x = 1, y = 2, z = 3} function onTick() t[4] = 4 log(#t + t.x + t.y + t.z) end

-- a member that the game may have
function onTick() log(screen.drawPoint == nil) end

-- a constructor that changes its target's key
u = {} k = 0 function f() k = k + 1 return 5 end for i = 1, 2 do f() end u[k] = {x = f()}
function onTick() for _, t in pairs(u) do log(t.x) end log(u[2] == nil) end

-- a record in a parameter that is assigned
function f(t, k) t = {x = k} if k > 0 then f(nil, k - 1) end log(t.x) end f(nil, 1)

-- the stores to a list with a gap
t = {1, 2} t.x = 1 t.y = 2 t.z = 3 function onTick() t[4] = 4 log(#t + t.x + t.y + t.z) end

-- a field of a library that is replaced
m = math function onTick() m.total = n(1) log(m.total) log(math == nil) math = nil end

-- a library's name for a record
for i = 1, 2 do if i > 1 then log(map.x) end map = {x = i} end

-- a constructor whose other field has an effect
log(({1, math.random()})[1]) log(math.random())

-- a constructor that lacks the field
log(({x = 1}).y)
"""

ROWS = table(split_tables, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_split_tables(row):
    row.check()
