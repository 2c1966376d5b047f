"""Before and after `shorten_comparisons`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.shorten_comparisons import shorten_comparisons
from tests.optimize.passes.rows import table

FIRES = """
-- whole numbers
x = math.floor(n(1)) log(x >= 30) log(x <= 3) log(5 <= x) log(x >= 2.5)
--> x = math.floor(n(1)) log(x > 29) log(x < 4) log(x > 4) log(x > 2)

-- a bound that is shorter as a float
log(n(1) // 1 <= 999)
--> log(n(1) // 1 < 1e3)

-- the lowest and highest values
for i = 0, 3 do log(i == 0) log(i == 3) log(i ~= 0) log(i ~= 3) end
--> for i = 0, 3 do log(i < 1) log(i > 2) log(i > 0) log(i < 3) end

-- a count
x = 0 function onTick() x = x + 1 if b(1) then x = 0 end log(x == 0) end
--> x = 0 function onTick() x = x + 1 if b(1) then x = 0 end log(x < 1) end

-- a chain of tests
for i = 0, 5 do if i == 0 then log(1) elseif i == 1 then log(2) elseif i == 5 then log(3) elseif i
    == 4 then log(4) end end
--> for i = 0, 5 do if i < 1 then log(1) elseif i < 2 then log(2) elseif i > 4 then log(3) elseif i
    > 3 then log(4) end end

-- fractions have a lowest value too
for i = 0, 3 do log(i / 2 ~= 0) end
--> for i = 0, 3 do log(i / 2 > 0) end

-- a chain on another variable, or after another test
for i = 0, 5 do j = i % 3 if i == 0 then log(1) elseif j == 1 then log(2) end if i ~= 0 then log(1)
    elseif i == 1 then log(2) end end
--> for i = 0, 5 do j = i % 3 if i < 1 then log(1) elseif j == 1 then log(2) end if i > 0 then
    log(1) elseif i == 1 then log(2) end end

-- an `elseif` after a fraction that only bounds a whole number
for i = -3, -0.5 do if i == -0.5 then log(1) elseif i == -1.5 then log(2) end end
--> for i = -3, -0.5 do if i > -1 then log(1) elseif i == -1.5 then log(2) end end

-- a loop after `else`
for i = 0, 3 do k = i if k == 0 then log(1) else while k == 1 do k = 0 end end end
--> for i = 0, 3 do k = i if k < 1 then log(1) else while k == 1 do k = 0 end end end

-- an `elseif` with another kind of test
for i = 0, 3 do if b(1) then log(1) elseif i == 0 then log(2) elseif b(2) then log(3) end end
--> for i = 0, 3 do if b(1) then log(1) elseif i < 1 then log(2) elseif b(2) then log(3) end end

-- an `elseif` that calls again
k = 0 function f() k = (k + 3) % 4 return k end function onTick() if f() == 0 then log(1) elseif f()
    == 1 then log(2) end end
--> k = 0 function f() k = (k + 3) % 4 return k end function onTick() if f() < 1 then log(1) elseif
    f() == 1 then log(2) end end

-- orderings at the limits
for i = 1, 3 do log(i >= 1) log(i <= 3) end
--> for i = 1, 3 do log(i > 0) log(i < 4) end
"""

MUST_NOT_FIRE = """
-- fractions
log(n(1) >= 3) for i = 0, 3 do log(i / 2 == 0) end

-- a chain of fractions
for i = 0, 5 do x = i / 2 if x == 0 then log(1) elseif x == 1 then log(2) end end

-- a value in the middle
for i = 0, 3 do log(i == 1) log(i ~= 2) end

-- it may be nil
log(x == 0) log(x ~= 0) x = b(1) and 0 or 1

-- it may be a NaN
log(math.abs(math.floor(n(1) / n(2))) ~= 0)

-- a longer numeral
log(math.floor(n(1)) <= 9)

-- a huge numeral
log(math.floor(n(1)) >= 1e300)

-- a count that may wrap around
x = math.maxinteger - 3 function onTick() x = b(1) and 0 or x + 1 log(x == 0) end

-- `~=` is never an ordering of its neighbour
for i = 1, 5 do log(i ~= 2) end

-- an ordering at the highest, whose neighbour is longer
for i = 1, 9 do log(i <= 9) end
"""

ROWS = table(shorten_comparisons, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_shorten_comparisons(row):
    row.check()
