"""Before and after `trim_signatures`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.trim_signatures import trim_signatures
from tests.optimize.passes.rows import table

FIRES = """
-- an unused parameter
function f(x, y) log(y) end f(1, 2) f(3, 4)
--> function f(y) log(y) end f(2) f(4)

-- an unused last parameter, whoever calls
t = {f = function(self, x) log(1) end} t:f(2)
--> t = {f = function() log(1) end} t:f(2)

-- an unused parameter that a call leaves out
function f(x, y, z) log(x) log(z) end f(1) f(3, 4, 5)
--> function f(x, z) log(x) log(z) end f(1) f(3, 5)

-- an unused parameter before varargs
function f(x, ...) log(...) end f(1, 2)
--> function f(...) log(...) end f(2)

-- a surplus argument
function f(x) log(x) end f(1, 2)
--> function f(x) log(x) end f(1)

-- a last nil
function f(x) log(x) end f(nil) f(1)
--> function f(x) log(x) end f() f(1)

-- an unused result
function f() return log(1), 2 end f()
--> function f() log(1) return end f()

-- an unused result of a recursive function
function f(k) if k > 0 then f(k - 1) end log(k) return k end f(2)
--> function f(k) if k > 0 then f(k - 1) end log(k) return end f(2)

-- a variable that every call passes
function f(x) log(x) end y = n(1) f(y) f(y)
--> function f() log(y) end y = n(1) f() f()

-- a parameter before many values
function g() return 1, 2 end function f(x, y, z) log(y + z) end f(0, 0, g())
--> function g() return 1, 2 end function f(y, z) log(y + z) end f(0, g())

-- the function then reads the variable (then inline_values)
function f(x) log(x) end function g(k) log(k) end function h() y = y + 1 return y end y = 0
for i = 1, 2 do z = h() f(y) f(y) log(z) end g(1)
--> function f() log(v) end function g(k) log(k) end function h() v = v + 1 return v end v = 0
    for i = 1, 2 do z = h() f() f() log(z) end g(1)
"""

MUST_NOT_FIRE = """
-- an argument with an effect
function f(x, y) log(y) end f(log(1), 2) f(3, 4)

-- a surplus argument with an effect
function f(x) log(x) end f(1, (log(2)))

-- an argument that gives many values
function g() return 1, 2 end function f(x, y) log(y) end f(g())

-- a last parameter before varargs
t = {f = function(self, ...) log(...) end} t:f(2)

-- arguments for varargs
function f(...) log(...) end f(1, nil)

-- a method call
t = {f = function(self, x) log(x) end} t:f(2)

-- a call of one of two functions
function f(x, y) log(y) end function g(x, y) log(x + y) end h = b(1) and f or g h(1, 2)

-- a callback of the library's
t = {1, 2} table.sort(t, function(x, y) return y == 1 and false end) log(t[1])

-- the result of a callback of the library's
t = {1, 2} table.sort(t, function(x, y) return x > y end) log(t[1])

-- an iterator
for k in function(s, k) return not k or nil end do log(k) end

-- a callback of the game's
function httpReply(port, request, reply) log(reply) end function onTick() httpReply(1, 2, 3) end

-- a result that is used
function f() return n(1) end f() log(f())

-- a tail call that recurses
function f(k) log(k) if k > 0 then return f(k - 1) end end f(2)

-- different variables
function f(x) log(x) end y = n(1) z = n(2) f(y) f(z)

-- a variable that one call leaves out
function f(x) log(x) end y = n(1) f(y) f()

-- a local that every call passes
function f(x) log(x) end local y = n(1) f(y) f(y)

-- a variable that the call changes
function f(x) y = y + 1 log(x) end y = n(1) f(y) f(y)

-- a parameter that a closure holds
function f(x) return function() return x end end t = {} for i = 1, 2 do y = i t[i] = f(y) f(y) end
log(t[1]())

-- a parameter of a busy loop
function f(x) for i = 1, 500 do log(x) end end y = n(1) f(y) f(y)

-- the one call
function f(x) log(x) end y = n(1) f(y)

-- a recursive function
function f(x) log(x) k = k + 1 if k < 2 then f(y) end end k = 0 y = n(1) f(y)

-- a parameter that is only assigned
function f(x, y) function g() x = y end g() end f(1, 2)

-- a parameter that is assigned
function f(x) if b(1) then x = x + 1 end log(x) end y = n(1) f(y) f(y)

-- a tail call that recurses, whose result is unused
function f(k) log(k) if k > 0 then f(k - 1) end return math.random() end f(2)

-- a bare return
function f() if b(1) then return end log(1) end f()

-- a callback of the game's with no calls
function httpReply(port, request, reply) log(reply) end
"""

ROWS = table(trim_signatures, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_trim_signatures(row):
    row.check()
