"""Before and after `shorten_tags`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.shorten_tags import shorten_tags
from tests.optimize.passes.rows import table

FIRES = """
-- states
s = "open" function onTick() if s == "open" then s = "shut" elseif b(1) then s = "open" end log(s ~=
    "shut") end
--> s = 1 function onTick() if s == 1 then s = 2 elseif b(1) then s = 1 end log(s ~= 2) end

-- through parameters, results and fields
function f(x) return b(1) and x or "shut" end t = {} function onTick() t.s = f("open") log(t.s ==
    "open") end
--> function f(x) return b(1) and x or 2 end t = {} function onTick() t.s = f(1) log(t.s == 1) end

-- states that meet a number
s = b(1) and "open" or 1 log(s == "open")
--> s = b(1) and "g" or 1 log(s == "g")

-- keys
t = {first = 1, second = 2} for _, k in ipairs{"first", "second"} do log(t[k] + t.first) end
--> t = {g = 1, h = 2} for _, k in ipairs{"g", "h"} do log(t[k] + t.g) end

-- tests, a declaration, and results that are not used
function f() return b(1) and "open" or "shut" end local s = f() f() while s and b(1) do s = nil end
    repeat until f() if s then log(s == "open") end
--> function f() return b(1) and 1 or 2 end local s = f() f() while s and b(1) do s = nil end repeat
    until f() if s then log(s == 1) end

-- the left of `and` does not meet its right
s = b(1) and "open" or "shut" log(s == "open") log(s and "text")
--> s = b(1) and 1 or 2 log(s == 1) log(s and "text")

-- neighbours in a list of values, and spare arguments
function f(x) log(x == "open") end s, u = b(1) and "open" or "shut", "text" f(s, s) log(u)
--> function f(x) log(x == 1) end s, u = b(1) and 1 or 2, "text" f(s, s) log(u)

-- the arguments of a method
t = {} function t:f(x) log(x == "open") end t:f(b(1) and "open" or "shut")
--> t = {} function t:f(x) log(x == 1) end t:f(b(1) and 1 or 2)

-- a number in the same table
t = {s = b(1) and "open" or "shut", k = n(1)} log(t.k + 1) log(t.s == "open")
--> t = {s = b(1) and 1 or 2, k = n(1)} log(t.k + 1) log(t.s == 1)

-- a list that is only counted through
t = {b(1) and "open" or "shut"} for i = 1, 2 do log(t[i] == "open") end
--> t = {b(1) and 1 or 2} for i = 1, 2 do log(t[i] == 1) end

-- the test of a loop that is left by `break`
s = b(1) and "open" or "shut" while s do log(s == "open") break end
--> s = b(1) and 1 or 2 while s do log(s == 1) break end

-- a number from either of two tables
t = {s = b(1) and "open" or "shut", k = 1} u = {s = "text", k = 2} log((b(2) and t or u).k) log(u.s)
    log(t.s == "open")
--> t = {s = b(1) and 1 or 2, k = 1} u = {s = "text", k = 2} log((b(2) and t or u).k) log(u.s)
    log(t.s == 1)
"""

MUST_NOT_FIRE = """
-- it is shown
s = b(1) and "open" or "shut" log(s == "open") log(s)

-- it meets a string that is made
s = b(1) and "open" or "shut" log(s == "op" .. (b(2) and "en" or ""))

-- it is measured, ordered or has a method called
s = b(1) and "open" or "shut" log(s == "open") log(#s) u = b(1) and "aa" or "bb" log(u == "aa")
    log(u < "b") w = b(1) and "cc" or "dd" log(w == "cc") log(w:len())

-- the library reads the table
t = {b(1) and "open" or "shut"} log(t[1] == "open") log(table.concat(t))

-- the library makes the table
t = table.pack(b(1) and "open" or "shut") log(t[1] == "open")

-- it goes through dots
function f(...) log(... == "open") end f(b(1) and "open" or "shut")

-- the keys are listed
t = {first = 1} log(t[b(1) and "first" or "second"]) for k in pairs(t) do log(k == "first") end

-- a library's keys
log(math[b(1) and "sin" or "cos"](1))

-- the game gives it
function httpReply(port, request, reply) log(reply == "ok") end

-- the library gives it
string.gsub("open", "%a+", function(s) log(s == "open") end)

-- another iterator gives it
for s in ("open"):gmatch("%a+") do log(s == "open") end

-- a function that we do not know may see it
t = {{"open"}} if screen.drawPoint then screen.drawPoint(t) end log(t[1][1] == "open")

-- one letter already
t = {a = 1, c = 2} log(t[b(1) and "a" or "c"])

-- no string is compared or looked up
t = {a = 1} s = b(1) and "open" if s and t.a == n(1) then log("x" .. "y") end

-- the second result of a call
function f() return 1, b(1) and "open" or "shut" end k, s = f() log(s) k, u = f() log(u == "open")

-- names of fields
t = {first = 1, second = n(1)} log(t.first + t.second) log(b(1) and "a" == p("A") .. "")

-- a library's members
log(math[b(1) and "pi" or "huge"])

-- a library holds it
log((math[b(1) and "pi" or "x"] or "open") == "open")

-- the game may have set it
log(utf8 == "open")

-- a method of strings gets it
function string.is(s) return s == "open" end log((b(1) and "op" .. "en" or ""):is())

-- the library reads a method's receiver
t = {b(1) and "open" or "shut", join = table.concat} log(t[1] == "open") log(t:join())

-- the library reads a table among a call's results
t = {b(1) and "open" or "shut"} function f() return "a", "a", t end log(t[1] == "open") t.a = t[1]
    log((string.gsub(f())))

-- the script's iterator gives it
function f(_, k) if not k then return b(1) and "open" or "shut" end end log(f() == "open") for k in
    f do log(k) end

-- an iterator that a function gives
function step(s) log(s == "open") end function f() return step, "op" .. (b(1) and "en" or "") end
    for k in f() do end

-- `pairs` is not the whole head
t = {b(1) and "open" or "shut"} log(t[1] == "open") for k, s in pairs{}, t do log(s) end

-- a function that we do not know gets it in an inner table
s = b(1) and "open" or "shut" log(s == "open") if screen.drawPoint then screen.drawPoint{{s}} end

-- it is shown after `pairs` in a loop's head
s = b(1) and "open" or "shut" log(s == "open") for k in pairs{}, {log(s)} do end

-- an iterator that we do not know gets it in an inner table
s = b(1) and "open" or "shut" log(s == "open") if screen.drawPoint then for k in screen.drawPoint,
    {{s}} do break end end
"""

ROWS = table(shorten_tags, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_shorten_tags(row):
    row.check()
