"""Before and after `forward_results`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.forward_results import forward_results
from tests.optimize.passes.rows import table

FIRES = """
-- into a call
function f() return 1, 2 end function onTick() x, y = f() log(math.max(0, x, y)) end
--> function f() return 1, 2 end function onTick() log(math.max(0, f())) end

-- into a return
function f() return 1, 2 end function g() x, y = f() return x, y end function onTick()
    log(math.max(g())) end
--> function f() return 1, 2 end function g() return f() end function onTick() log(math.max(g()))
    end
"""

MUST_NOT_FIRE = """
-- more results than variables
function f() return 1, 2, 3 end x, y = f() log(math.max(x, y))

-- another order
function f() return 1, 2 end x, y = f() log(math.atan(y, x))

-- not at the end
function f() return 1, 2 end x, y = f() log(math.max(x, y, 3))

-- read again
function f() return 1, 2 end x, y = f() log(math.max(x, y)) log(y)

-- assigned again
function f() return 1, 2 end x, y = f() if b(1) then y = 3 end log(math.max(x, y))

-- the call cannot move
function f() log(1) return 1, 2 end x, y = f() log(2) log(math.max(x, y))

-- a loop's bounds
function f() return 1, 2 end x, y = f() for i = x, y do log(i) end

-- the first is called
function f() return log, 2 end x, y = f() x(y)

-- a field
function f() return 1, 2 end t = {} x, t.y = f() log(math.max(x)) log(t.y)

-- a value before the call
function f() return 1, 2 end z, x = 5, f() log(math.max(z, x))

-- a declaration
function f() return n(1), 2 end local x, y = f() log(math.max(x, y))

-- dots
function f(...) x, y = ... log(math.max(x, y)) end f(n(1), 2)

-- one result, which is for `inline_values`
x = n(1) log(math.abs(x))

-- a field among the targets
function f() return 1, 2 end function g(u, w) log(w) end t = {} x, t.a, y = f() g(x, y) log(t.a)

-- an assignment before a return
function f() return n(1), 2 end function g() x, y = f() u, w = x, y return u - w end log(g())

-- another variable follows the first
function f() return n(1), 2 end z = n(2) x, y = f() log(math.max(x, z)) log(y)

-- the game reads one
function f() return function() log(1) end, 2 end function g(u, w) log(w) end onDraw, y = f()
    g(onDraw, y)

-- keys and values of a constructor
function f() return n(1), 2, 3 end x, y, z = f() t = {a = x, [y] = z} log(t[2])
"""

ROWS = table(forward_results, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_forward_results(row):
    row.check()
