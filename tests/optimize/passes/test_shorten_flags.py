"""Before and after `shorten_flags`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.shorten_flags import shorten_flags
from tests.optimize.passes.rows import table

FIRES = """
-- true and false
function onTick() if on then log(1) end on = false if b(1) then log(2) on = true end end
--> if on then log(1) end on = nil if b(1) then log(2) on = 1 end

-- a latch
on = false function onTick() if b(1) then on = true end if on then log(1) end end
--> on = nil function onTick() on = b(1) or on if on then log(1) end end

-- a result
function f() log(1) return true end if f() then log(2) end
--> function f() log(1) return 1 end if f() then log(2) end

-- a parameter
function f(on) if on then log(1) end end f(true) f(false)
--> function f(on) if on then log(1) end end f(1) f(nil)

-- a flag's test is shortened
x = b(1) and 1 or nil on = x ~= nil if on then log(1) end
--> x = b(1) and 1 or nil on = x if on then log(1) end

-- a result's test is shortened
function f(x) return x ~= nil end if f(b(1) and 1 or nil) then log(1) end
--> function f(x) return x end if f(b(1) and 1 or nil) then log(1) end

-- a toggle that may be nil
if b(1) then on = not on end if on then log(1) end
--> on = b(1) == not on if on then log(1) end

-- a toggle by any value
if b(1) and 1 or nil then on = not on end if on then log(1) end
--> on = not (b(1) and 1 or nil) ~= not on if on then log(1) end

-- only the false of an or
on = b(1) and false or true log(on)
--> on = b(1) and nil or true log(on)

-- a flag cleared
on = on or b(2) if b(1) then on = false end if on then log(1) end
--> on = on or b(2) on = not b(1) and on if on then log(1) end

-- a flag from a test
if b(1) and n(1) then on = 1 else on = nil end if on then log(1) end
--> on = b(1) and n(1) if on then log(1) end

-- true that is only tested on the left of and
log(true and n(1))
--> log(1 and n(1))

-- a result by a test
function f() if b(1) then return 1 else return nil end end if f() then log(1) end
--> function f() return b(1) end if f() then log(1) end

-- a flag and a value
x = b(1) and 1 if x then y = 1 else y = nil end log(y) if x then on = 1 else on = nil end if on then
log(1) end
--> x = b(1) y = x and 1 or nil log(y) on = x if on then log(1) end

-- a toggle of a flag, which is no longer boolean
on = b(1) or true if b(2) then off = not on else off = on end if off then log(1) end
--> on = b(1) or 1 off = b(2) == not on if off then log(1) end

-- a variable that is shown stays boolean
c = b(1) log(c) if c then off = not off end if off then log(2) end
--> c = b(1) log(c) off = c == not off if off then log(2) end

-- a field is no flag
t = {} if b(1) then t.x = 1 else t.x = nil end log(t.x)
--> t = {} t.x = b(1) and 1 or nil log(t.x)

-- fields
t = {on = false} function onTick() if t.on then log(1) end t.on = true end
--> t = {on = nil} function onTick() if t.on then log(1) end t.on = 1 end

-- a field that is still a boolean
t = {on = b(1)} log(t.on) if t.on then y = true else y = false end log(y)
--> t = {on = b(1)} log(t.on) y = t.on log(y)

-- a result that is no longer a boolean
function f() if b(1) then log(1) return true end return false end if f() then y = true else y =
    false end log(y)
--> function f() if b(1) then log(1) return 1 end return nil end y = f() and true or false log(y)

-- tests of loops, a declaration, and a result that is not used
function f() log(1) return true end local x = true while x do x = false f() end repeat y = true
    until y
--> function f() log(1) return 1 end local x = 1 while x do x = nil f() end repeat y = 1 until y

-- `and` with what is no longer a boolean
x = true if b(1) then x = false log(1) end if b(2) and x then y = true else y = false end log(y)
--> x = 1 if b(1) then x = nil log(1) end y = b(2) and x and true or false log(y)

-- a field that is no longer a boolean
t = {on = true} if b(1) then t.on = false log(1) end if t.on then y = true else y = false end log(y)
--> t = {on = 1} if b(1) then t.on = nil log(1) end y = t.on and true or false log(y)

-- a flag in a counted loop
for i = 1, 2 do x = true if x then log(i) end end
--> for i = 1, 2 do x = 1 if x then log(i) end end
"""

MUST_NOT_FIRE = """
-- a flag that is shown
on = false if b(1) then log(1) on = true end log(on)

-- a flag that is compared
on = false if b(1) then log(1) on = true end if on == false then log(2) end

-- a result that is shown
function f() log(1) return true end log(f())

-- a number
on = 5 if on then log(1) end

-- a test that is shown
x = b(1) and 1 or nil on = x ~= nil log(on)

-- false that is shown on the left of and
x = false log(x and 1)

-- two results
function f() return x ~= nil, 1 end x = b(1) and 1 or nil if f() then log(1) end

-- a field that is shown
t = {on = false} if t.on then log(1) end t.on = true log(t.on)

-- a field that a computed key may reach
t = {on = false} t.on = true log(t[b(1) and "on" or "off"])

-- a field of a table whose length may depend on it
t = {on = false} t[b(1) and 1 or 3] = 1 if t.on or b(2) then log(#t) end

-- an item of a list
t = {false} if t[1] then log(1) end t[1] = true

-- a library's field
math.huge = true if math.huge then log(1) end

-- the rows of a long table
t = {`13: {on = false},`} for _, row in ipairs(t) do if row.on then log(1) end row.on = true end

-- the results of an iterator
function f(s, k) if not k then return true end end for k in f do log(k) end

-- the second result of a call
function f() return n(1), true end x, y = f() if x then log(y) end

-- a result that the library gets
function f() return true end if string.gsub("a", "a", f) then log(1) end

-- one of two functions shows it
function f(x) if x then log(1) end end function g(x) log(x) end h = b(1) and f or g h(true)

-- the argument of a method
t = {} function t.f(self, x) if self then log(x) end end t:f(true)

-- the game reads it
onDraw = b(1) and true

-- another operator
x = b(1) and true or false log(#{-(x and 1 or 2)}) if -x then log(1) end

-- a result that is shown
function f() return b(1) == true end log(f())

-- several targets
x, y = b(1) == true if x then log(y) end

-- the callee may be the library's
function f(x) if x then log(1) end end g = b(1) and f or debug.log g(true)

-- the head of a loop whose variable is a flag
function f() log(1) end function g() log(2) end for k in b(1) and f or g do if k then break end end

-- a flag and a boolean, assigned together
z = b(1) and n(1) log(z) if z then x, y = 1, true else x, y = nil, false end if x then log(y) end
"""

ROWS = table(shorten_flags, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_shorten_flags(row):
    row.check()
