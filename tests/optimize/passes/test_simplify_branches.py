"""Before and after `simplify_branches`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.simplify_branches import simplify_branches
from tests.optimize.passes.rows import table

FIRES = """
-- a test that is always true
x = 1 if x then log(1) else log(2) end
--> x = 1 log(1)

-- a test that is always false
x = nil if x then log(1) else log(2) end
--> x = nil log(2)

-- a decided test keeps its effect
if math.random() then log(1) end
--> math.random() log(1)

-- a decided branch keeps its scope
if 1 then local x = n(1) log(x) end log(2)
--> do local x = n(1) log(x) end log(2)

-- a loop that never starts
while log(1) do log(2) end
--> log(1)

-- a variable assigned to itself
for i = 1, 2 do x = x log(x) if b(1) then x = i end end
--> for i = 1, 2 do log(x) if b(1) then x = i end end

-- what follows a return
do return end log(1)
--> do end

-- what follows a break
for i = 1, 2 do if b(1) then log(1) break else break end log(2) end
--> for i = 1, 2 do if b(1) then log(1) end break end

-- a last return
log(1) return
--> log(1)

-- an early return
if b(1) then return end log(1)
--> if not b(1) then log(1) end

-- an early return in the else
if b(1) then log(2) else return end log(1)
--> if b(1) then log(2) log(1) end

-- a return at the end of a last branch
if b(1) then log(1) return end
--> if b(1) then log(1) end

-- a common end
if b(1) then log(1) log(3) else log(2) log(3) end
--> if b(1) then log(1) else log(2) end log(3)

-- a common start
if b(1) then log(3) log(1) else log(3) log(2) end
--> log(3) if b(1) then log(1) else log(2) end

-- a branch that is all common
if b(1) then log(3) else log(2) log(3) end
--> if not b(1) then log(2) end log(3)

-- an else that is all common
if b(1) then log(2) log(3) else log(3) end
--> if b(1) then log(2) end log(3)

-- a branch that starts the other
if b(1) then log(3) else log(3) log(2) end
--> log(3) if not b(1) then log(2) end

-- an else that starts the other
if b(1) then log(3) log(2) else log(3) end
--> log(3) if b(1) then log(2) end

-- equal branches
if math.random() > 0.5 then log(1) else log(1) end
--> math.random() log(1)

-- an empty then
if b(1) then else log(1) end
--> if not b(1) then log(1) end

-- a negated test
if not b(1) then log(1) else log(2) end
--> if b(1) then log(2) else log(1) end

-- a chain goes in the else
if n(1) == 1 then if b(2) then log(1) else log(3) end else log(2) end
--> if n(1) ~= 1 then log(2) elseif b(2) then log(1) else log(3) end

-- nested tests
if b(1) then if b(2) then log(1) end end
--> if b(1) and b(2) then log(1) end

-- an elseif with the same branch
if b(1) then log(1) elseif b(2) then log(1) else log(2) end
--> if b(1) or b(2) then log(1) else log(2) end

-- the same test twice
if b(1) then log(1) end if b(1) then log(2) else log(3) end
--> if b(1) then log(1) log(2) else log(3) end

-- the same test twice, which may raise an error
x = b(1) and 1 or nil if x > 0 then log(1) end if x > 0 then log(2) end
--> x = b(1) and 1 or nil if x > 0 then log(1) log(2) end

-- equal loops at the end
if b(1) then log(1) for i = 1, 2 do end else log(2) end if b(2) then log(1) while b(1) do break end
else while b(1) do break end end
--> if b(1) then log(1) for i = 1, 2 do end else log(2) end if b(2) then log(1) end while b(1) do
    break end

-- an order of integers is turned
x = b(1) and 1 or 2 if x < 2 then else log(1) end
--> x = b(1) and 1 or 2 if x >= 2 then log(1) end

-- a turned test of two parts
if not b(1) and not b(2) then else log(1) end
--> if b(1) or b(2) then log(1) end

-- a turned test of alternatives
if n(1) == 1 or n(2) == 1 then else log(1) end
--> if n(1) ~= 1 and n(2) ~= 1 then log(1) end

-- a step of one
for i = 1, 3, 1 do log(i) end return
--> for i = 1, 3 do log(i) end

-- a comparison of integers for equality, turned
x = b(1) and 1 or 2 if x == 2 then else log(1) end
--> x = b(1) and 1 or 2 if x ~= 2 then log(1) end

-- a common start that jumps stays
for i = 1, 3 do if log(i) or b(1) then if true then break end log(2) else if true then break end
log(3) end end
--> for i = 1, 3 do if log(i) or b(1) then break log(2) else break log(3) end end
"""

MUST_NOT_FIRE = """
-- a return that is not the function's last
if b(2) then if b(1) then return end log(1) end log(2)

-- a return in a loop
for i = 1, 2 do log(i) if b(i) then return end end

-- a return with a value
function f() if b(1) then return 1 end log(1) end log(f())

-- a label after a goto
goto skip log(1) ::skip:: log(2)

-- a local before an early return
local x = n(1) if b(1) then return end log(x)

-- an early return beside a local
if b(1) then log(1) return else local x = n(1) log(x) end log(2)

-- a loop that starts
while b(1) do log(1) break end

-- a step of one as a float
for i = 1, 3, 1.0 do log(i) end

-- a step with an effect
function f() log(1) return 1 end for i = 1, 3, f() do log(i) end

-- a loop that ends at one
for i = 0, 1 do log(i) end

-- a generic loop of three values
for k in next, {5, 6}, 1 do log(k) end

-- a copy of another variable
y = n(1) x = y log(x)

-- a common end that uses a local
if b(1) then local x = 1 log(x) log(3) else log(2) log(3) end

-- a common end after a local in the else
if b(1) then log(2) log(3) else local x = 1 log(x) log(3) end

-- a common start with blocks
if x then if b(1) then x = 1 end log(1) else if b(1) then x = 1 end log(2) end

-- different ends
if b(1) then log(1) else log(2) end

-- ends that differ inside
if b(1) then log(1) while b(2) do log(1) break end else while b(2) do log(2) break end end

-- ends of different kinds
if b(1) then log(1) while b(2) do break end else repeat break until b(2) end

-- ends with different targets
if b(1) then x = 1 else y = 1 end log(x) log(y)

-- ends that jump to different labels
if b(1) then goto one else goto two end ::one:: log(1) ::two::

-- ends of different lengths inside
if b(1) then log(0) do log(1) end else do log(1) log(2) end end

-- an inner else that differs
if b(1) then if b(2) then log(1) else log(2) end end

-- an elseif that differs
if b(1) then log(1) elseif b(2) then log(2) end

-- a negated test before an elseif
if not b(1) then log(1) elseif b(2) then log(2) end

-- an empty then before a chain
if b(1) then elseif b(2) then log(1) else log(2) end

-- an inner test with more after it
if b(1) then if b(2) then log(1) end log(2) end

-- a negated test with no else
if not b(1) then log(1) end

-- two different tests
if b(1) then log(1) end if b(2) then log(2) end

-- a test that the first changes
if x then x = false log(1) end if x then log(2) end x = x or b(1)

-- a test with an effect
if math.random() > 0.5 then x = 1 end if math.random() > 0.5 then y = 1 end log(x) log(y)

-- the same test over a local
if b(1) then local x = 1 log(x) end if b(1) then log(2) end

-- the same test after a break
for i = 1, 2 do if b(i) then break end if b(i) then log(2) end end

-- a loop with the same test
while b(1) do log(1) if b(1) then break end end if b(1) then log(2) end

-- the same test, then a loop
if b(1) then log(2) end while b(1) do if b(1) then break end end

-- an order of floats, which may be NaN
if n(1) < 2 then else log(1) end

-- a common start that changes the test
if x then x = nil log(1) else x = nil log(2) end if b(1) then x = 1 end

-- a return after a very deep nest
`60: do` if b(1) then return end log(1) `60: end`

-- a chain after a branch, with a negated test
if not b(1) then log(1) elseif b(2) then log(2) else log(3) end

-- a test of two long parts before an elseif
if not b(1) and not b(2) and not b(3) then log(1) elseif b(2) then log(2) end

-- a test that only changes a variable
function f() k = (k or 0) + 1 return k % 2 > 0 end if f() then log(1) end if f() then log(2) end

-- ends with different operators
x = n(1) if b(1) then log(x + 1) else log(x - 1) end

-- ends that differ in how many values they give
function f() return 1, 2 end if b(1) then log(f()) else log((f())) end

-- ends that differ in a colon
t = {f = function(x) log(x == nil) end} if b(1) then t.f() else t:f() end

-- ends that make different functions
if b(1) then f = function() log(1) end else f = function() log(2) end end f()

-- ends with different numbers of targets
function f() return 1, 2 end if b(1) then x = f() else x, y = f() end log(x) log(y)

-- ends with locals inside
if b(1) then log(1) do local x = 1 end else do local x = 1 end end

-- ends that spread varargs
function f(...) if b(1) then log(...) else log((...)) end end f(1, 2)

-- an empty then before a long chain
if n(1) == 1 then elseif b(2) then log(1) else log(2) end

-- a minus, which is no not
x = b(1) and 1 or nil if b(2) and -x then else log(1) end

-- a last test whose branch has a local and returns
if b(1) then local x = n(1) log(x) return end

-- an end that Lua reads late in one branch only
local x = 1 function f() x = x + 1 return 1 end function g() return 1 end if b(1) then h = f
log(x + h()) else h = g log(x + h()) end log(h == f)
"""

ROWS = table(simplify_branches, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_simplify_branches(row):
    row.check()
