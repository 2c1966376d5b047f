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
"""

ROWS = table(shorten_tags, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_shorten_tags(row):
    row.check()
