"""Before and after `join_assignments`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.join_assignments import join_assignments
from tests.optimize.passes.rows import table

FIRES = """
-- a nil after an assignment
x = n(1) * 2 y = nil log(x) log(y)
--> x, y = n(1) * 2 log(x) log(y)

-- a nil before an assignment
y = nil x = n(1) * 2 log(x) log(y)
--> x, y = n(1) * 2 log(x) log(y)

-- nils that pass a call
x = n(1) log(1) y = nil z = nil log(x) log(y) log(z)
--> x, y, z = n(1) log(1) log(x) log(y) log(z)

-- the value before may read the variable
x = y or 1 y = nil log(x) log(y) if b(1) then y = 2 end
--> x, y = y or 1 log(x) log(y) if b(1) then y = 2 end

-- a library's function is no copy of a variable
x = math.sin y = nil log(x(1)) log(y)
--> x, y = math.sin log(x(1)) log(y)

-- a discarded value after an assignment
x = n(1) v = b(1) and log(1) log(x)
--> x = n(1), b(1) and log(1) log(x)

-- several discarded values
v = b(1) and log(1) w = b(2) and log(2)
--> v = b(1) and log(1), b(2) and log(2)

-- a discarded value before an assignment
v = b(1) and log(x) x = n(1)
--> x = n(1), b(1) and log(x)

-- a discarded value as a spare argument
function f(a) log(a) end function onTick() v = b(1) and log(1) f(2) end
--> function f(a) log(a) end function onTick() f(2, b(1) and log(1)) end

-- a statement takes only so many
x = 1 `41: y@ = nil` log(x) `41: log(y@)`
--> x`39: , y@` = 1 y41, y40 = nil log(x) `41: log(y@)`

-- a copy into a field
t = {} y = n(1) log(y) t.a = y x = nil log(x) log(t.a)
--> t = {} y = n(1) log(y) t.a, x = y log(x) log(t.a)

-- two spare values keep their order
log(1) d = n(1) + 1 e = n(2) + 1
--> log(1) d = n(1) + 1, n(2) + 1
"""

MUST_NOT_FIRE = """
-- a read between
x = n(1) log(y) y = nil log(x) log(y) if b(1) then y = 1 end

-- a later value reads the variable
y = nil x = y or 1 log(x) if b(1) then y = 1 log(y) end

-- a return between
log(y) x = n(1) if b(1) then return end y = nil log(x) if b(2) then y = 1 end

-- a call that may give more values
function f() return 1, 2 end function onTick() x = f() y = nil log(x) log(y) end

-- a call whose values are all taken
function f() return 1, 2, 3 end function onTick() x, z = f() y = nil log(x) log(y) log(z) end

-- spare values
x = 1, 2 y = nil log(x) log(y)

-- a copy, which may be free
for i = 1, 2 do x = i y = nil log(x) log(y) end

-- a value that reads what was just assigned
x = n(1) v = x > 0 and log(x)

-- a store before a discarded value
t = {} log(1) t.x = 1 v = b(1) and log(2) log(t.x)

-- a missing value before a discarded one
x, y = n(1) v = b(1) and log(2) log(x) log(y)

-- a later value with an effect
v = b(1) and log(1) x = math.random() log(x)

-- the game counts arguments
v = b(1) and log(1) log(2)

-- a parameter would take it
function f(a, c) log(c) end function onTick() v = b(1) and log(1) f(2) f(1, 2) end

-- a function with `...` would take it
function f(...) log(#{...}) end function onTick() v = b(1) and type(log(1)) f(2) end

-- the last argument spreads
function g() return 1, 2 end function f(a) log(a) end function onTick() v = b(1) and log(1) f(g())
    end

-- a string needs no parentheses
function f(a) log(a) end function onTick() v = b(1) and log(1) f("a") end

-- a key that is read late
local a = 1 local function f() a = 2 return 7 end local t = {} t[a] = f() a = nil log(t[2]) log(a)

-- a call that gives nil
function f() log(1) return nil end y = n(1) x = f() log(x) log(y)

-- a declaration before a nil
local y = n(1) x = nil log(x) log(y)

-- a store after a spare value
d = b(1) and log(1) math.unit = 1

-- a call with very many arguments
function f() log(1) end log(2) d = b(1) and log(3) f(`40: @,` 0)
"""

ROWS = table(join_assignments, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_join_assignments(row):
    row.check()
