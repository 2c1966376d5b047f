"""Before and after `convert_conditionals`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.convert_conditionals import convert_conditionals
from tests.optimize.passes.rows import table

FIRES = """
-- a value
if b(1) then x = 1 else x = 2 end log(x)
--> x = b(1) and 1 or 2 log(x)

-- a value that is only sometimes assigned
x = n(1) if b(1) then x = 2 end log(x)
--> x = n(1) x = b(1) and 2 or x log(x)

-- one that only the else assigns
x = n(1) if b(1) then else x = 2 end log(x)
--> x = n(1) x = not b(1) and 2 or x log(x)

-- an argument
if b(1) then log(1) else log(2) end
--> log(b(1) and 1 or 2)

-- an inner operand
if b(1) then log(n(1) * 100 + 1) else log(n(1) * 100 + 2) end
--> log(n(1) * 100 + (b(1) and 1 or 2))

-- a field of a constructor
if b(1) then t = {x = 1, y = 5} else t = {x = 2, y = 5} end log(t.x + t.y)
--> t = {x = b(1) and 1 or 2, y = 5} log(t.x + t.y)

-- a computed key
t = {5, 6} k = n(1) j = n(2) if b(1) then log(t[k]) else log(t[j]) end
--> t = {5, 6} k = n(1) j = n(2) log(t[b(1) and k or j])

-- a method's argument
if b(1) then log(("ab"):rep(1)) else log(("ab"):rep(2)) end
--> log(("ab"):rep(b(1) and 1 or 2))

-- a return
function f() if b(1) then return 1 else return 2 end end log(f())
--> function f() return b(1) and 1 or 2 end log(f())

-- a return and the next
function f() if b(1) then return 1 end return 2 end log(f())
--> function f() return b(1) and 1 or 2 end log(f())

-- two values with a short test
c = b(1) if c then x = 1 y = 3 else x = 2 y = 4 end log(x + y)
--> c = b(1) x = c and 1 or 2 y = c and 3 or 4 log(x + y)

-- two values with a long test
if n(1) > 100 then x = 1 y = 3 else x = 2 y = 4 end log(x + y)
--> v = n(1) > 100 x = v and 1 or 2 y = v and 3 or 4 log(x + y)

-- two values, one of which is the test
c = c or b(1) if c then c = 1 y = 3 else c = 2 y = 4 end log(y) log(c) c = c == 2 and c
--> c = c3 or b(1) c2 = c and 1 or 2 y = c and 3 or 4 log(y) log(c2) c3 = c2 == 2 and c2

-- two values with a test that has an effect
function f() log(1) return b(1) end if f() then x = 1 y = 3 else x = 2 y = 4 end log(x + y)
--> function f() log(1) return b(1) end v = f() x = v and 1 or 2 y = v and 3 or 4 log(x + y)

-- true and false
if n(1) > 0 then x = true else x = false end log(x)
--> x = n(1) > 0 log(x)

-- false and true
if n(1) == 0 then x = false else x = true end log(x)
--> x = n(1) ~= 0 log(x)

-- true or another
if b(1) then x = true else x = n(1) end log(x)
--> x = b(1) or n(1) log(x)

-- another or false
if b(1) then x = b(2) else x = false end log(x)
--> x = b(1) and b(2) log(x)

-- a value that may be false goes last
if b(1) then x = b(2) else x = 5 end log(x)
--> x = not b(1) and 5 or b(2) log(x)

-- a default
x = b(1) and 1 or nil if not x then x = 5 end log(x)
--> x = b(1) and 1 or nil x = x or 5 log(x)

-- a maximum
x = n(1) if x < 0 then x = 0 end log(x)
--> x = n(1) x = math.max(x, 0) log(x)

-- a minimum
x = n(1) if x > 1 then x = 1 end log(x)
--> x = n(1) x = math.min(x, 1) log(x)

-- the lesser of two
x = n(1) y = n(2) if x < y then z = x else z = y end log(z)
--> x = n(1) y = n(2) z = math.min(y, x) log(z)

-- the greater of two
x = n(1) y = n(2) if x > y then z = x else z = y end log(z)
--> x = n(1) y = n(2) z = math.max(y, x) log(z)

-- a comparison with equals is no maximum
x = n(1) if x <= 0 then x = 0 end log(x)
--> x = n(1) x = x <= 0 and 0 or x log(x)

-- nor is one of other values
x = n(1) y = n(2) if x < y then z = x else z = 1 end log(z) if x < y then z = 1 else z = y end
log(z) if x < y then z = y else z = 1 end log(z)
--> x = n(1) y = n(2) z = x < y and x or 1 log(z) z2 = x < y and 1 or y log(z2) z3 = x < y and y or
    1 log(z3)

-- nor is one with an effect
if math.random() + 0 < 0.5 then x = math.random() + 0 else x = 0.5 end log(x)
--> x = math.random() + 0 < 0.5 and math.random() + 0 or 0.5 log(x)

-- nor is one where math.max is replaced
math.max = nil function onTick() x = n(1) if x < 0 then x = 0 end log(x) end
--> math.max = nil function onTick() x = n(1) x = x < 0 and 0 or x log(x) end

-- a test that is not boolean
if b(1) and 1 or nil then x = true else x = false end log(x)
--> x = (b(1) and 1 or nil) and true or false log(x)

-- a true with an effect
function f() log(1) return true end if b(1) then x = f() else x = n(1) end log(x)
--> function f() log(1) return true end x = b(1) and f() or n(1) log(x)

-- a false with an effect
function f() log(1) return false end if b(1) then x = 1 else x = f() end log(x)
--> function f() log(1) return false end x = b(1) and 1 or f() log(x)

-- the test again, with an effect
function f() log(1) return b(1) end if f() then x = f() else x = 1 end log(x)
--> function f() log(1) return b(1) end x = not f() and 1 or f() log(x)

-- an assignment that the else makes later
c = b(1) x = 0 y = 0 if c then y = 1000 * n(1) + 3 else x = 2 y = 1000 * n(1) + 4 end log(x + y)
--> c = b(1) x = 0 y = 0 x = not c and 2 or x y2 = 1000 * n(1) + (c and 3 or 4) log(x + y2)

-- an assignment before a common one
c = b(1) x = 0 if c then x = 2 log(4) else log(3) end log(x)
--> c = b(1) x = 0 x = c and 2 or x log(c and 4 or 3) log(x)

-- a minus is no toggle
x = b(2) c = b(1) if c then y = -x else y = x end log(y)
--> x = b(2) c = b(1) y = c and -x or x log(y)

-- constructors with different keys
if b(1) then t = {x = 1000.5, y = 5} else t = {z = 1000.5, y = 5} end log(t.x)
--> t = b(1) and {x = 1000.5, y = 5} or {z = 1000.5, y = 5} log(t.x)

-- merged calls keep both callees (then remove_dead_code)
function f() end function g() log(1) end if b(1) then f(100) else g(100) end
--> function f() end function g() log(1) end (b(1) and f or g)(100)

-- a boolean else
if n(1) == 1 then y = 5 else y = true end log(y)
--> y = n(1) ~= 1 or 5 log(y)

-- one operand of the test is no maximum
x = n(1) y = n(2) if x < y then z = 1 else z = x end log(z)
--> x = n(1) y = n(2) z = x < y and 1 or x log(z)

-- a test that is never false
x = 1 if x then y = 1 end log(y)
--> x = 1 y = x and 1 or y log(y)

-- an else of either kind of false
x = b(1) and (b(2) or nil) z = b(3) and nil if x then y = 5 else y = z end log(y)
--> x = b(1) and (b(2) or nil) z = b(3) and nil y = x and 5 or z log(y)

-- an and keeps its false (then fold_constants)
c = b(1) if c then log(1) else log(c) end
--> c = b(1) log(c and 1)

-- a test that makes a table is evaluated once
function f() return b(1) and {} end u = f() if u then u.x = 1 end if f() then x = 1 y = 3 else x = 2
y = 4 end log(x + y)
--> function f() return b(1) and {} end u = f() if u then u.x = 1 end v = f() x = v and 1 or 2 y = v
    and 3 or 4 log(x + y)

-- a local that Lua reads late keeps its place
local x = 1 function f(k) x = x + k return k end if b(1) then y = x + f(1) else y = 2 + f(1) end
log(y)
--> local x = 1 function f(k) x = x + k return k end y = b(1) and x + f(1) or 2 + f(1) log(y)

-- a common argument has either value (then fold_constants)
c = b(1) if c then x = 1 output.setNumber(x, 5) else x = 2 output.setNumber(x, 6) end log(x)
--> c = b(1) x = c and 1 or 2 output.setNumber(x, c and 5 or 6) log(x)

-- a false for a negated test that may be nil
x = b(1) and 1 or nil c = b(2) if not x then y = false else y = c end log(y)
--> x = b(1) and 1 or nil c = b(2) y = not not x and c log(y)

-- a choice that is decided (then fold_constants)
x = 1 if x then y = 1 end log(y)
--> x = 1 y = 1 log(y)

-- a toggle
x = b(2) for i = 1, 2 do if b(i) then x = not x end log(x) end
--> x = b(2) for i = 1, 2 do x = b(i) ~= x log(x) end

-- the lesser of an integer and a float
x = b(1) and 1 or 2 y = n(1) if x < y then z = x else z = y end log(z)
--> x = b(1) and 1 or 2 y = n(1) z = math.min(y, x) log(z)

-- a test that a branch changes is kept in a variable
c = b(1) for i = 1, 2 do if c then c = false y = 3 else c = true y = 4 end log(y) end
--> c = b(1) for i = 1, 2 do v = c c = not v y = v and 3 or 4 log(y) end

-- a longer form, if a search asks (overruled)
x = b(1) and n(1) y = 0 z = 0 if x then y = x z = 1 end log(y + z)
--> x = b(1) and n(1) y = 0 z = 0 y = x or y z = x and 1 or z log(y + z)
"""

MUST_NOT_FIRE = """
-- a toggle that may be nil
if b(1) then x = not x end log(x)

-- different targets
t = {} if b(1) then t.x = 1 else t.y = 2 end log(t.x) log(t.y)

-- a store that only one branch makes
t = {} if b(1) then t.x = 1 end log(t.x)

-- a call that only one branch makes
if b(1) then log(1) end

-- a variable that Lua may read late
local x = n(1) function f() return x end if b(1) then x = 2 end log(f())

-- two differences
if b(1) then output.setNumber(1, 3) else output.setNumber(2, 4) end

-- no difference
if math.random() > 0.5 then log(1) else log(1) end

-- different counts of values
function f() if b(1) then return 1 else return 2, 3 end end log(math.max(f()))

-- different kinds of statement
function f() if b(1) then log(1) else return log(2) end end f()

-- calls with different counts
if b(1) then log(1) else log(1, 2) end

-- a value that gives many
function f() return 1, 2 end function g() if b(1) then return f() else return 3 end end
log(math.max(g()))

-- an else that gives many
function f() return 1, 2 end function g() if b(1) then return 3 else return f() end end
log(math.max(g()))

-- an earlier argument that conflicts with the test
if math.random() > 0.5 then output.setNumber(math.random(4), 1) else
output.setNumber(math.random(4), 2) end

-- a target that conflicts with the test
t = {} if math.random() > 0.5 then t[math.random(2)] = 1 else t[math.random(2)] = 2 end log(t[1])

-- the right of and, which may not be evaluated
if math.random() > 0.5 then x = b(1) and b(2) else x = b(1) and b(3) end log(x)

-- different methods
s = "a" .. n(1) if b(1) then s:upper() else s:lower() end

-- different fields
t = {x = b(1), y = b(2)} if b(3) then z = t.x else z = t.y end log(z)

-- a temporary in a recursive function
function f(k) if k > 0 and b(1) then x = f(k - 1) + 1 y = 3 else x = 2 y = 4 end return x + y end
log(f(1))

-- a branch with a block
if b(1) then while b(2) do break end else while b(3) do break end end

-- a loop
while b(1) do x = 1 break end log(x)

-- many statements
c = b(1) if c then `7: x@ = 1` else `7: x@ = 2` end `7: log(x@)`

-- a longer result
`6: x@ = 0` if n(1) > 0 then `6: x@ = @` end `6: log(x@)`

-- a return before a call
function f() if b(1) then return 1 end log(2) end log(f())

-- a return after a call
function f() if b(1) then log(1) return 1 end return 2 end log(f())

-- a return with an else
function f() if b(1) then return 1 else log(1) end return 2 end log(f())

-- a call before the same call
if b(1) then log(1) end log(2)

-- a return that ends its block
function f() if b(1) then return 1 end end log(f())

-- two values that may be false
c = b(2) d = b(3) if b(1) then x = c else x = d end log(x)

-- a very large branch
if b(1) then x = `160: n(1) +` 1 else x = 1 end log(x)

-- a return before a very large one
function f() if b(1) then return 1 end return `160: n(1) +` 1 end log(f())

-- a call that only the else makes
if b(1) then else log(1) end

-- a call beside an assignment
x = 0 if b(1) then log(1) else x = 2 end log(x)

-- a toggle of another variable
x = b(2) z = b(3) c = b(1) if c then y = not x else y = z end log(y)

-- a toggle with an effect
function f() log(1) return b(2) end c = b(1) if c then y = not f() else y = f() end log(y)

-- calls of different methods
t = {f = log, g = type} if b(1) then t:f() else t:g() end

-- an empty branch before a statement
if b(1) then end log(1)

-- seven statements
c = b(1) if c then `7: x@ = n(1) * 1000 + 1` else `7: x@ = n(1) * 1000 + 2` end `7: log(x@)`

-- a comparison, which is no toggle
x = n(1) if b(1) then x = x == 1 end log(x)

-- a negation of another variable
x = b(2) y = b(3) if b(1) then x = not y end log(x)

-- a toggle that only a flag vouches for
ready = false function onTick() if b(1) and not ready then ready = true x = false end if ready then
x = not x end log(x) end

-- a toggle after another assignment
function f() log(x) end for i = 1, 2 do c = b(i) if c then x = true f() x = not x else f() end end

-- a toggle beside another assignment
x = b(2) c = b(1) y = 0 if c then y = 1 x = not x end log(x) log(y)

-- a bare return
function f() if b(1) then return end end f()

-- a toggle by a test that is not boolean
x = b(2) c = b(1) and 1 if c then y = not x else y = x end log(y)
"""

ROWS = table(convert_conditionals, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_convert_conditionals(row):
    row.check()
