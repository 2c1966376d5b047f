"""Before and after `fold_constants`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.fold_constants import fold_constants
from tests.optimize.passes.rows import table

FIRES = """
-- arithmetic
log(2 * 3 + 1)
--> log(7)

-- a variable with one value
x = 5 log(x)
--> x = 5 log(5)

-- a long literal that the source spells out
x = 1234567.5 log(x)
--> x = 1234567.5 log(1234567.5)

-- a short computed value in a variable
x = 1000 * 100 log(x)
--> x = 100000 log(100000)

-- a field with one value
t = {size = 8} log(t.size)
--> t = {size = 8} log(8)

-- an alias of the library
m = math log(m.sin(n(1)))
--> m = math log(math.sin(n(1)))

-- the library's number
x = math.pi log(x * n(1))
--> x = math.pi log(math.pi * n(1))

-- infinity as a numeral
log(math.huge)
--> log(1e999)

-- the digits of pi
log(3.141592653589793)
--> log(math.pi)

-- a call that is known
log(math.max(1, 2) + n(1))
--> log(2 + n(1))

-- the digits of pi, where math.pi is replaced
math.pi = 3 log(3.141592653589793 + 1 * 2)
--> math.pi = 3 log(5.141592653589793)

-- a result that is short enough to be pooled
log(~9)
--> log(-10)
"""

MUST_NOT_FIRE = """
-- a value with an effect
function f() log(1) return 2 end log(f() * n(1))

-- a value that may raise an error
x = b(1) and {size = 8} or nil log(x.size)

-- a call whose other values are used
function f() return 1, 2 end log(math.min(f()))

-- a result that is longer
log(1 / 3)

-- a long result in a variable
x = 1 / 3 log(x)

-- a replaced library function
f = math.sin math.sin = math.cos log(f(n(1)))

-- the key of a list item
t = {n(1), n(2)} log(t[b(1) and 1 or 2])

-- one of two values
log(b(1) and 1 or 2)

-- a sine, whose last bit depends on the machine
log(math.sin(0) + 0)

-- a library function that is replaced later
f = math.sin function onTick() log(f(n(1))) math.sin = math.cos end

-- a library that is replaced
f = math.sin function onTick() log(f(1)) log(math == (b(1) and f or math)) math = nil end
"""

ROWS = table(fold_constants, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_fold_constants(row):
    row.check()
