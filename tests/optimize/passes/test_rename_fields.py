"""Before and after `rename_fields`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.rename_fields import rename_fields
from tests.optimize.passes.rows import table

FIRES = """
-- names
t = {} t.speed = n(1) t.height = n(2) log(t.speed - t.height + t.speed)
--> t = {} t.g = n(1) t.h = n(2) log(t.g - t.h + t.g)

-- fields become items
t = {speed = n(1), height = n(2)} log(t.speed - t.height)
--> t = {n(1), n(2)} log(t[1] - t[2])

-- items become fields
t = {n(1)} log(t[1]) log(t[1]) log(t[1])
--> t = {g = n(1)} log(t.g) log(t.g) log(t.g)

-- a method keeps a name
t = {get = function(self) return 1 end} log(t:get())
--> t = {g = function(self) return 1 end} log(t:g())

-- items beside a field
t = {n(1), speed = 1} log(t[1] + t[1] + t[1] + t.speed)
--> t = {n(1), g = 1} log(t[1] + t[1] + t[1] + t.g)

-- constructors that disagree on the order
t = b(1) and {speed = 1, height = 2} or {height = 3, speed = 4} log(t.speed - t.height)
--> t = b(1) and {1, g = 2} or {g = 3, 4} log(t[1] - t.g)

-- a field that one constructor lacks
t = b(1) and {speed = 1, height = 2} or {height = 3} log(t.speed) log(t.height)
--> t = b(1) and {1, g = 2} or {g = 3} log(t[1]) log(t.g)

-- no more than nine items
t = {`10: k@ = @,`} `10: log(t.k@)`
--> t = {1, 2, 3, 4, 5, 6, 7, 8, 9, g = 10} log(t[1]) log(t[2]) log(t[3]) log(t[4]) log(t[5])
    log(t[6]) log(t[7]) log(t[8]) log(t[9]) log(t.g)

-- a field beside computed indexes
t = {speed = 1} t[n(1) > 0 and 1 or 2] = 5 log(t.speed)
--> t = {g = 1} t[n(1) > 0 and 1 or 2] = 5 log(t.g)

-- a field twice in a constructor
t = {speed = log(1), speed = 2} log(t.speed)
--> t = {g = log(1), g = 2} log(t.g)

-- a constructor that ends in many values
function f() return 7, 8 end t = {speed = 1, f()} log(t.speed + t[2])
--> function f() return 7, 8 end t = {g = 1, f()} log(t.g + t[2])

-- a name that a connected table must keep
t = {g = 1} u = {speed = 2} w = b(1) and t or u log(w.g) log(u.speed) log(t[b(2) and "g" or "x"])
--> t = {g = 1} u = {h = 2} w = b(1) and t or u log(w.g) log(u.h) log(t[b(2) and "g" or "x"])

-- tables that meet share a name
t = {} u = {} t.speed = 1 u.speed = 2 u.height = 3 log((b(1) and t or u).speed + u.height)
--> t = {} u = {} t.g = 1 u.g = 2 u.h = 3 log((b(1) and t or u).g + u.h)

-- a field that is read as a method
t = {get = function() return 1 end, x = 2} log(t.get()) log(t.x)
--> t = {function() return 1 end, 2} log(t[1]()) log(t[2])

-- separate tables are numbered separately
t = {x = 1} u = {y = 2} w = {z = 3} log((b(1) and u or w).y) log(t.x)
--> t = {1} u = {g = 2} w = {3} log((b(1) and u or w).g) log(t[1])

-- items beside fields that are read often
t = {4} t.speed = 1 log(t.speed + t.speed + t[1] + t[1] + t[1])
--> t = {4} t.g = 1 log(t.g + t.g + t[1] + t[1] + t[1])

-- a key that is a boolean
t = {speed = 1} t[true] = 5 log(t.speed)
--> t = {1} t[true] = 5 log(t[1])

-- a key twice, after another
t = {speed = 1, height = 2, height = 3} log(t.speed + t.height)
--> t = {h = 1, g = 2, g = 3} log(t.h + t.g)
"""

MUST_NOT_FIRE = """
-- a computed key
t = {speed = 1} log(t[b(1) and "speed" or "x"] or t.speed)

-- keys that are listed
t = {speed = 1} for k in pairs(t) do log(k) end

-- a list that is measured
t = {n(1)} log(t[1]) log(t[1]) log(t[1]) log(#t)

-- a list that is shorter as it is
t = {n(1), n(2)} log(t[1] + t[2])

-- a member of the library
m = math log(m.sin(n(1)))

-- a string's method
log(("a"):upper())

-- a global by the environment
speed = n(1) log(_ENV.speed)

-- a key of what is no table
x = n(1) log(x.speed)

-- items beside a field that is computed
t = {1, x = 2} `3: log(t[1])` log(t[b(1) and "x" or "y"])

-- a table that may be the library
t = b(1) and {pi = 2} or math log(t.pi)

-- a member that the game may have
log(screen.drawPoint == nil)

-- a long constructor that ends in a call
t = {`17: @,` math.abs(n(1))} `40: log(t[1])`
"""

ROWS = table(rename_fields, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_rename_fields(row):
    row.check()
