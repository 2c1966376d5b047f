"""Before and after `shorten_calls`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.shorten_calls import shorten_calls
from tests.optimize.passes.rows import table

FIRES = """
-- a string method
s = n(1) .. "" log(string.upper(s))
--> s = n(1) .. "" log(s:upper())

-- the script's method
t = {x = 1} function t.get(self) return self.x end log(t.get(t))
--> t = {x = 1} function t.get(self) return self.x end log(t:get())

-- an insertion at the end
t = {} table.insert(t, n(1)) log(t[1])
--> t = {} t[#t + 1] = n(1) log(t[1])

-- two calls on fields
t = {s = n(1) .. ""} `2: log(string.reverse(t.s, 1))`
--> t = {s = n(1) .. ""} log(t.s:reverse(1)) log(t.s:reverse(1))

-- two calls on results
`2: log(string.reverse(tostring(1), 1))`
--> log(tostring(1):reverse(1)) log(tostring(1):reverse(1))

-- two calls of a longer name on variables
s = n(1) .. "" `2: log(string.reverse(s, 1))`
--> s = n(1) .. "" log(s:reverse(1)) log(s:reverse(1))
"""

MUST_NOT_FIRE = """
-- a subject that may be a number
log(string.upper(b(1) and "a" or 1))

-- a subject that gives many values
function f() return "abc", 2 end log(string.sub(f()))

-- so many calls that an alias is shorter
s = n(1) .. "" `4: log(string.reverse(s))`

-- other calls that need the alias
s = n(1) .. "" log(string.upper(s)) log(string.upper(1)) log(string.upper(2))

-- another first argument
t = {x = 1} u = {x = 2} function t.get(self) return self.x end log(t.get(u))

-- a first argument with an effect
t = {get = function() return 1 end} function f() log(1) return t end log(f().get(f()))

-- a computed key
t = {f = type, g = type} log(t[b(1) and "f" or "g"](t))

-- a key that is no name
t = {["a b"] = type} log(t["a b"](t))

-- a key that is a number
t = {type} log(t[1](t))

-- already a method
t = {f = function(self, other) log(other == self) end} t:f(t)

-- no arguments
t = {f = function() log(1) end} t.f()

-- a call of a call
function f(x) return type end log(f(f)(f))

-- an insertion at a place
t = {1} table.insert(t, 1, 5) log(t[1])

-- an insertion of many values
t = {1} function f() return 1, 5 end table.insert(t, f()) log(t[1])

-- an insertion into a call's result
t = {} function f() log(1) return t end table.insert(f(), 5) log(t[1])

-- a value that changes the list
t = {} function f() t[#t + 1] = 1 return 5 end table.insert(t, f() + 0) log(t[1])

-- an insertion whose function comes from a call
t = {} function f() log(1) return table.insert end f()(t, 5) table.insert(t, 1, 2) log(t[2])

-- an insertion as a method
t = {} t.put = table.insert u = {} t:put(1, 5) table.insert(u, 1, 2) log(t[1])

-- so many insertions that an alias is shorter
t = {} `7: table.insert(t, @)` log(t[7])

-- another call with two arguments
t = {1} table.remove(t, 1) table.insert(t, 1, 2) log(#t)

-- a function in a variable
f = string.upper s = n(1) .. "" log(f(s))

-- an insertion whose result is used
t = {} x = table.insert(t, 1) log(x)

-- a library function under its own name
if p("A") > 0 then type = tostring end function onTick() log(type(1)) end

-- an insertion by a variable
t = {} f = table.insert f(t, 1) log(t[1])
"""

ROWS = table(shorten_calls, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_shorten_calls(row):
    row.check()
