"""Before and after `share_arguments`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.share_arguments import share_arguments
from tests.optimize.passes.rows import table

FIRES = """
-- variables
`6: x@ = n(@)` `6: log(math.max(@, x1, x2, x3, x4, x5, x6))`
--> function v() return x1, x2, x3, x4, x5, x6 end function onTick() `6: x@ = n(@)`
    `6: log(math.max(@, v()))` end

-- constants
`5: log(math.max(n(@), 111, 222, 333))` `3: log(math.min(n(@), 444, 555, 666))`
--> v = {444, 555, 666} v2 = {111, 222, 333} function onTick() log(math.max(n(1), table.unpack(v2)))
    log(math.max(n(2), table.unpack(v2))) log(math.max(n(3), table.unpack(v2))) log(math.max(n(4),
    table.unpack(v2))) log(math.max(n(5), table.unpack(v2))) log(math.min(n(1), table.unpack(v)))
    log(math.min(n(2), table.unpack(v))) log(math.min(n(3), table.unpack(v))) end

-- constants with a nil
function f(...) log(#{...}) end `9: f(@, 111, nil, 333, 444)`
--> function v() return 111, nil, 333, 444 end function onTick() function f(...) log(#{...}) end
    f(1, v()) f(2, v()) f(3, v()) f(4, v()) f(5, v()) f(6, v()) f(7, v()) f(8, v()) f(9, v()) end

-- as few, where `unpack` is in use
log(table.unpack{1}) `3: log(math.max(n(@), 111, 222, 333))`
--> v = {111, 222, 333} function onTick() log(table.unpack{1})
    `3: log(math.max(n(@), table.unpack(v)))` end

-- `unpack` is replaced
table.unpack = nil `7: log(math.max(n(@), 111, 222, 333))`
--> function v() return 111, 222, 333 end function onTick() table.unpack = nil
    `7: log(math.max(n(@), v()))` end
"""

MUST_NOT_FIRE = """
-- too few calls
`6: x@ = n(@)` `2: log(math.max(x1, x2, x3, x4, x5, x6))`

-- locals
function f(u, v, w, x, y, z) `9: log(math.max(@, u, v, w, x, y, z))` end f(1, 2, 3, 4, 5, n(1))

-- calculations
x = n(1) `9: log(math.max(@, x + 1, x + 2, x + 3, x + 4))`

-- two arguments
`9: log(math.max(@, 11111111, 22222222))`

-- too few to pay for naming `unpack`
`3: log(math.max(n(@), 111, 222, 333))`

-- fields of constructors
`9: t@ = {k = @, alpha = 1000, beta = 2000, gamma = 3000}`

-- variables that would only pay as a list
`4: x@ = n(@)` `6: log(math.max(@, x1, x2, x3, x4))`
"""

ROWS = table(share_arguments, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_share_arguments(row):
    row.check()
