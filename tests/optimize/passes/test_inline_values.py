"""Before and after `inline_values`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.inline_values import inline_values
from tests.optimize.passes.rows import table

FIRES = """
-- one read
x = n(1) log(x)
--> log(n(1))

-- a local
local x = n(1) log(x)
--> log(n(1))

-- past a call that it does not conflict with
x = n(1) log(2) log(x)
--> log(2) log(n(1))

-- a copy with many reads
y = n(1) x = y `5: log(x)` log(y)
--> y = n(1) log(y) log(y) log(y) log(y) log(y) log(y)

-- a short value with two reads
y = n(1) x = -y log(x) log(x) log(y) log(y)
--> y = n(1) log(-y) log(-y) log(y) log(y)

-- into a branch
x = n(1) if b(1) then log(x) end
--> if b(1) then log(n(1)) end

-- into a loop
y = n(1) x = y * 2 for i = 1, 2 do log(x) end log(y) log(y)
--> y = n(1) for i = 1, 2 do log(y * 2) end log(y) log(y)

-- into a loop's bounds
x = math.random(3) for i = 1, x do log(i) end
--> for i = 1, math.random(3) do log(i) end

-- into the test of a while
y = n(1) x = y * 2 while x > 1 do break end log(y) log(y)
--> y = n(1) while y * 2 > 1 do break end log(y) log(y)

-- into a target
t = {} k = math.random(2) t[k] = 1 log(t[1])
--> t = {} t[math.random(2)] = 1 log(t[1])

-- an effect into a test
x = math.random() if x > 0.5 then log(1) end
--> if math.random() > 0.5 then log(1) end

-- an effect into a do block
x = math.random() do log(x) end
--> do log(math.random()) end

-- an effect into the left of and
x = math.random() log(x and b(1))
--> log(math.random() and b(1))

-- a function as an argument
f = function(x, y) return x > y end t = {1, 2} table.sort(t, f) log(t[1])
--> t = {1, 2} table.sort(t, function(x, y) return x > y end) log(t[1])

-- an error that is raised at the first read
y = b(1) and 1 or nil x = -y log(x) log(x) log(y) log(y)
--> y = b(1) and 1 or nil log(-y) log(-y) log(y) log(y)

-- an error, then a read in a branch
y = b(1) and 1 or nil x = -y log(x) if b(2) then log(x) end log(y) log(y)
--> y = b(1) and 1 or nil log(-y) if b(2) then log(-y) end log(y) log(y)

-- into the else, past a change in the then
y = y or 0 x = y + 1 if b(1) then y = 5 else log(x) end
--> y = y or 0 if b(1) then y = 5 else log(y + 1) end

-- a call with two arguments
x = math.max(n(1), 2) log(x)
--> log(math.max(n(1), 2))

-- a copy as a table
t = {1} u = t log(u[1] + u[1])
--> t = {1} log(t[1] + t[1])

-- copies of a field as a table
t = {x = {1}} u = t.x log(u[1]) log(u[1]) log(t[1])
--> t = {x = {1}} log(t.x[1]) log(t.x[1]) log(t[1])

-- copies of a minus in a product
y = n(1) x = -y log(x * 2) log(3 * x) log(y) log(y)
--> y = n(1) log(-y * 2) log(3 * -y) log(y) log(y)

-- an effect past a plain statement
x = math.random() y = 1 log(x) log(y) log(y) log(y) log(y) log(y)
--> y = 1 log(math.random()) log(y) log(y) log(y) log(y) log(y)

-- copies of a call that is indexed
f = math.abs y = b(1) x = type() log(x.len) log(x.rep) type(1)
--> f = math.abs y = b(1) log(type().len) log(type().rep) type(1)

-- a call into a loop's bound
y = 0 for i = 1, 2 do x = n(1) % 2 for j = x, 2 do y = j end end log(y)
--> y = 0 for i = 1, 2 do for j = n(1) % 2, 2 do y = j end end log(y)

-- an effect stays before one that has moved
t = {} x = math.random() y = math.random() t.k = y log(x) log(t.k)
--> t = {} x = math.random() t.k = math.random() log(x) log(t.k)
"""

MUST_NOT_FIRE = """
-- an effect past another
x = math.random() log(math.random()) log(x)

-- an effect into a branch
x = math.random() if b(1) then log(x) end log(math.random())

-- an effect into the right of and
x = math.random() log(b(1) and x)

-- an effect past a return
x = math.random() if b(1) then return end log(x)

-- an effect past a break
for i = 1, 2 do x = math.random() if b(i) then break end log(x) end

-- an effect past a goto
do x = math.random() if b(1) then goto done end y = x end ::done:: log(y) log(y)

-- an effect into a loop
function f() k = (k or 0) + 1 return k end x = f() for i = 1, 0 do log(x) end f()

-- an effect into the test of a while
x = math.random(2) while x > 1 do if b(1) or true then break end end

-- an error into a branch
y = b(1) and 1 or nil x = y + 1 if b(2) then log(x) end log(y) log(y)

-- an error past an output
y = b(1) and 1 or nil x = y + 1 log(1) log(x) log(y) log(y)

-- a table into a loop
x = {} for i = 1, 2 do table.insert(x, i) end

-- a call into a loop
x = n(1) for i = 1, 2 do log(x) end

-- a call into a repeat
x = n(1) repeat log(x) until true

-- into a loop that changes its operand
y = y or 0 x = y * 2 for i = 1, 2 do log(x) y = y + 1 end

-- into a repeat whose body changes its operand
y = y or 0 x = y * 2 repeat y = y + 1 until x < y

-- past a label
y = 0 x = y + 1 ::again:: log(x) y = y + 1 if y < 2 then goto again end

-- past a change in a branch
y = y or 0 x = y + 1 if b(1) then y = 5 end log(x)

-- two reads of a table
x = {} log(x == x)

-- two reads of a call of the script's
function f() return n(1) end x = f() log(x) log(x) log(f())

-- two assignments
x = n(1) if b(1) then x = 2 end log(x)

-- a value that can reach only the first of two reads
y = 1 function f() y = y + 1 end function onTick() x = y log(x) f() f() log(x) end

-- a read in another function
function f() log(x) end x = n(1) log(x) f() f()

-- a read on the next tick
log(x) x = n(1) log(1)

-- a variable that nothing reads
x = math.random() log(math.random())

-- a name of the game's
function onTick() onDraw = b(1) and function() log(1) end log(not onDraw) end

-- a local function
local function f(k) return k > 0 and f(k - 1) end log(1)

-- a local function that is passed
local function f(x, y) return x > y end table.sort({1, 2}, f)

-- a function that is called
f = function() log(1) end f()

-- a field
t = {} t.x = n(1) log(t.x)

-- two targets
x, y = n(1), n(2) log(x - y)

-- a surplus value
x = n(1), log(1) log(x)

-- a loop's variable
for k in next, {1} do log(k) end for k in ipairs({1}) do log(k) end log(1)

-- copies that are longer
x = n(1) log(x) log(x) log(x)

-- copies that would need brackets
y = n(1) x = y + 1 log(x * x) log(y) log(y)

-- past a change of its operand
y = 0 for i = 1, 2 do x = y * 2 y = i log(x) end

-- past a change in the same statement
function f() y = y + 1 return 1 end y = 0 for i = 1, 2 do x = y * 2 log(f() + x) end

-- into a while whose body changes its operand
y = 1 for i = 1, 2 do x = y + 1 while x > y and y < 9 do y = y + 1 end end log(y)

-- many reads of a short value
y = n(1) x = 5 `5: log(x)`

-- a call with two reads
x = type(1, 2) log(x) log(x)

-- a read that sees two assignments
x = n(1) for i = 1, 2 do log(x) x = i end

-- a surplus value of a local
local x = n(1), math.random() log(x)

-- a read of a variable that a function assigns
function f() x = 2 end x = 1 if b(1) then f() end log(x)

-- copies of a string that would need brackets
s = "a" log(s:upper()) log(s:lower())

-- copies of a sum under a minus
y = n(1) x = y + 1 log(-x) log(-x) log(y)

-- an effect past a goto that skips the read
x = math.random() if b(1) then goto done end do log(x) return end ::done:: log(math.random())

-- an effect past a return and more
x = math.random() if b(1) then return end t = 1 log(x) `5: log(t)`

-- an effect into a do block in a branch
x = math.random() if b(1) then do log(x) end end

-- an error into a loop that may not run
y = b(1) and 1 or nil x = y + 1 for i = 1, n(1) % 2 do t = x end log(y) log(y)

-- a very large value
x = `200: n(1) +` 1 log(x)

-- a very deep read
x = n(1) log(x `41: + 1`)

-- a local that is assigned after its declaration
local x x = n(1) log(x)

-- a local with a missing value
local x, y = n(1) log(x) log(y)

-- copies of a string that is called
s = "a" s() s()

-- an error past a break
y = b(1) and 1 or nil for i = 1, 2 do x = y + 1 if b(2) then break end z = x end `5: log(z)`

-- an error past a goto
y = b(1) and 1 or nil do x = y + 1 if b(2) then goto done end z = x end ::done:: log(z) log(z)
log(y) log(y)

-- past a recursive call that assigns it again
function f(k) x = k * 2 if k > 0 then f(k - 1) end log(x) end f(2)
"""

ROWS = table(inline_values, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_inline_values(row):
    row.check()
