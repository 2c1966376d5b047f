"""Before and after `order_statements`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.order_statements import order_statements
from tests.optimize.passes.rows import table

FIRES = """
-- before `end`
log(x) log(y) x = n(1) y = 0
--> log(x) log(y) y = 0 x = n(1)

-- before `for`, with a whole run
log(1) x = 0 y = n(1) * 2 for i = 1, 2 do log(x + y) end
--> x = 0 y = n(1) * 2 log(1) for i = 1, 2 do log(x + y) end

-- past a local that it does not mention
local x = n(1) y = 1
--> y = 1 local x = n(1)
"""

MUST_NOT_FIRE = """
-- nothing clings
log(1) x = 0 log(x)

-- the end of the script
function onTick() log(x) end x = 0

-- it ends in a name
log(1) log(x) log(2) x = n(1)

-- the statement before reads it
log(x) x = 0

-- the statement before may leave
log(x) if b(1) then return end x = 0

-- the statement before starts with `for`
log(x) for i = 1, 2 do log(i) end x = 0

-- all end in numerals
log(x + y) log(z1) `7: z@ = 0` `2: w@ = 0`

-- a call of the script's
function f() return 1 end function onTick() log(x) log(2) x = f() + 1 end

-- a function that mentions the local before it
if b(1) then local a = n(1) f = b(2) and function() return a end or 1 end if f and f ~= 1 then
    log(f()) end

-- a return
log(1) return 1

-- nothing but numerals
x = 1 y = 2

-- a long run of them
log(y) `7: x@ = 1`
"""

ROWS = table(order_statements, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_order_statements(row):
    row.check()
