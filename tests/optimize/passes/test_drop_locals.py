"""Before and after `drop_locals`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.drop_locals import drop_locals
from tests.optimize.passes.rows import table

FIRES = """
-- a local
local x = n(1) log(x)
--> x = n(1) log(x)

-- one with no value becomes nil
for i = 1, 2 do local x log(x) x = i end
--> for i = 1, 2 do x = nil log(x) x = i end

-- one that a closure holds, declared once
local k = 0 function onTick() k = k + 1 log(k) end
--> k = 0 function onTick() k = k + 1 log(k) end

-- one whose closure is only called
local x = n(1) local function f() return x end log(f())
--> x = n(1) function f() return x end log(f())

-- one whose closure is called on the spot
local x = n(1) log((function() return x end)())
--> x = n(1) log((function() return x end)())

-- one declared after the recursive call
function f(k) if k > 0 then f(k - 1) end local x = k * 2 log(x) end f(2)
--> function f(k) if k > 0 then f(k - 1) end x = k * 2 log(x) end f(2)

-- one beside a call that cannot lead back
function g() log(0) end function f(k) if k > 0 then f(k - 1) end local x = k g() log(x) end f(2)
--> function g() log(0) end function f(k) if k > 0 then f(k - 1) end x = k g() log(x) end f(2)

-- one that is read before a call that leaves it alone
local x = n(1) local function g() x = 0 end local function f() return 1 end log(x + f()) g() log(x)
--> x = n(1) function g() x = 0 end function f() return 1 end log(x + f()) g() log(x)

-- a do block with no locals
do log(1) end log(2)
--> log(1) log(2)

-- a last do block with a local that stays
t = {} for i = 1, 2 do do local x = i * 2 t[i] = function() return x end end end log(t[1]())
--> t = {} for i = 1, 2 do local x = i * 2 t[i] = function() return x end end log(t[1]())

-- one in a repeat whose until does not recurse
function f(k) if k > 0 then f(k - 1) end repeat local x = k * 2 until x end f(2)
--> function f(k) if k > 0 then f(k - 1) end repeat x = k * 2 until x end f(2)

-- one in a function that only calls a recursive one
function f(k) if k > 0 then f(k - 1) end end local x = n(1) f(1) log(x)
--> function f(k) if k > 0 then f(k - 1) end end x = n(1) f(1) log(x)

-- one in a repeat that only calls a recursive function
function f(k) if k > 0 then f(k - 1) end return 1 end repeat local x = n(1) until f(1) and x
--> function f(k) if k > 0 then f(k - 1) end return 1 end repeat x = n(1) until f(1) and x
"""

MUST_NOT_FIRE = """
-- one that a stored closure holds
t = {} for i = 1, 2 do local x = i * 2 t[i] = function() return x end end log(t[1]())

-- one that a returned closure holds
function f(k) local x = k * 2 return function() return x end end g = f(1) f(2) log(g())

-- one that a global closure holds
old = g local x = n(1) g = function() return x end log(old and old())

-- one whose closure is passed on
t = {} for i = 1, 2 do local x, f = i, nil local y, g = x, function() return x, f end
t[i] = function() return g, y end end log(t[1]()() + 0)

-- one that lives across a recursive call
function f(k) local x = k * 2 if k > 0 then f(k - 1) end log(x) end f(2)

-- one across a recursive call in an until
function f(k) repeat local x = k * 2 until (k < 1 or f(k - 1)) and log(x) or true return true end
f(2)

-- one across a recursive iterator
function f(k) local x = k or 0 if k then for y in f do end end log(x) end f(2)

-- a local function that is passed on
t = {} for i = 1, 2 do local function f() return f, i end t[i] = f end k, j = t[1]()() log(j)

-- one that Lua reads after a call
function f(k) local x, g = k, nil g = function() x = x + 1 return 2 end log(x + g()) end f(n(1))

-- one that Lua reads after a call, declared once
local x = 1 function f() x = x + 1 return 2 end log(x + f()) function onTick() end

-- one that a deeper call assigns
local x = 1 function g() x = x + 1 end function f() g() return 2 end log(x + f()) function onTick()
end

-- a do block before more statements
do local x = n(1) f = function() return x end end log(f())

-- a do block whose local would hide an until
t = {} repeat do local x = #t t[x + 1] = function() return x end end until #t > 1 log(t[1]())

-- a last do block that a goto passes
t = {} for i = 1, 2 do if b(1) then goto done end log(1) ::done:: do local x = i * 2
t[i] = function() return x end end end log(t[1]())

-- one across a recursive call further on
function f(k) local x = k * 2 log(k) if k > 0 then f(k - 1) end log(x) end f(2)

-- one whose closure a stored closure calls
t = {} for i = 1, 2 do local x = i * 2 local function f() return x end t[i] = function() return f()
end end log(t[1]())

-- more than Lua allows beside an environment
function f() local `140: x@,` x = 1 log(_ENV.y) end f()

-- one that recursive calls assign
local x = 1 function f(k) if k > 0 then f(k - 1) end x = x + 1 return 2 end log(x + f(1))
function onTick() end

-- an upvalue table that Lua reads after a call
local t = {0} function f() t = {7} return 1 end function onTick() t[f()] = n(1) log(t[1]) end

-- one whose closure goes in a parameter
function f(g) for i = 1, 2 do local x = i * 2 if g then log(g()) end g = function() return x end end
end f()

-- one whose closure goes in a loop's variable
for g in ipairs({1}) do for i = 1, 2 do local x = i * 2 if i > 1 then log(g()) end g = function()
return x end end end
"""

ROWS = table(drop_locals, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_drop_locals(row):
    row.check()
