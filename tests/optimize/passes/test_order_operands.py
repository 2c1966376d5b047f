"""Before and after `order_operands`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.order_operands import order_operands
from tests.optimize.passes.rows import table

FIRES = """
-- a comparison
if 1 < n(1) + x then log(1) end x = 2
--> if n(1) + x > 1 then log(1) end x = 2

-- a numeral before then
x = n(1) if 1 < x then log(x) end
--> x = n(1) if x > 1 then log(x) end

-- a numeral after a keyword
function f(x) return x * 0.5, 1 end log((f(n(1))))
--> function f(x) return 0.5 * x, 1 end log((f(n(1))))

-- a numeral before a name
x = n(1) y = 2 * x z = 3 log(y + z)
--> x = n(1) y = x * 2 z = 3 log(y + z)
"""

MUST_NOT_FIRE = """
-- a difference
x = n(1) if 1 - x then log(x) end

-- operands that conflict
function f() x = x + 1 return 2 end x = n(1) if f() < x then log(x) end

-- an order that is already best
x = n(1) if x > 1 then log(x) end

-- no keyword beside it
x = n(1) log(1 < x)

-- a very long one
x = n(1) if 1 < x `100: + x` then log(x) end

-- two NaNs that may be shown
x = n(1) y = n(2) z = (x + 1) * y w = 1 log(z .. w)

-- brackets with no keyword beside them
x = b(1) and 1 or 2 log(x * (x // 3))
"""

ROWS = table(order_operands, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_order_operands(row):
    row.check()
