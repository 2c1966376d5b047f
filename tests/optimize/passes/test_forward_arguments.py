"""Before and after `forward_arguments`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.forward_arguments import forward_arguments
from tests.optimize.passes.rows import table

FIRES = """
-- into calls
function f(k, x, y, z) log(math.max(k, x, y, z)) log(math.min(x, y, z)) end f(1, 2, 3, n(1))
--> function f(k, ...) log(math.max(k, ...)) log(math.min(...)) end f(1, 2, 3, n(1))

-- into a list and a return
function f(x, y, z) log(#{0, x, y, z}) return x, y, z end log(math.max(f(1, 2, 3)))
--> function f(...) log(#{0, ...}) return ... end log(math.max(f(1, 2, 3)))
"""

MUST_NOT_FIRE = """
-- two are no longer than the dots
function f(x, y) log(math.max(x, y)) end f(1, 2)

-- used by itself too
function f(x, y, z) log(math.max(x, y, z)) log(y) end f(1, 2, 3)

-- another order
function f(x, y, z) log(math.max(x, z, y)) end f(1, 2, 3)

-- too few arguments
function f(x, y, z) log(#{x, y, z}) log(math.max(x, y, z)) end f(1, 2)

-- a call that spreads
function g() return 3, 4 end function f(x, y, z) log(math.max(x, y, z)) end f(1, 2, g())

-- it has dots already
function f(x, y, z, ...) log(math.max(x, y, z)) log(#{...}) end f(1, 2, 3)

-- a closure reads one
function f(x, y, z) log(math.max(x, y, z)) return function() log(y) end end f(1, 2, 3)()

-- the first is called
function f(x, y, z) log(x(y, z)) end f(math.max, 2, 3)

-- fields
function f(x, y, z) t = {a = x, y, z} log(t.a) end f(1, 2, 3)

-- a long list
function f(x, y, z) log(#{`15: @,` x, y, z}) end f(1, 2, 3)

-- the library calls it
function f(x, y, z) log(#{x, y, z}) end string.gsub("a", "a", f)

-- a loop calls it
function f(x, y, z) log(math.max(x, y, z)) end for i in f, 1, 2 do end

-- a key and its value at the end of a constructor
function f(x, k, v) return {x, [k] = v} end log(f(1, 5, n(1))[5])

-- the bounds of a loop
function f(x, y, z) for i = x, y, z do log(i) end end f(1, 5, 2)

-- parameters that are never read
function f(x, y, z) log(1) end f(1, 2, 3)

-- an iterator
function f(x, y, z) log(math.max(0, #{x, y, z})) end for i in f, 1, 2 do log(i) end f(1, 2, 3)
"""

ROWS = table(forward_arguments, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_forward_arguments(row):
    row.check()
