"""Before and after `guard_calls`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.guard_calls import guard_calls
from tests.optimize.passes.rows import table

FIRES = """
-- one call
if b(1) then log(1) end
--> v = b(1) and log(1)

-- a negated test
if not b(1) then log(1) end
--> v = b(1) or log(1)

-- only an else
if b(1) then else log(1) end
--> v = b(1) or log(1)

-- several calls
if b(1) then log(1) log(2) end
--> v = b(1) and {log(1), log(2)}

-- both branches
if b(1) then log(1) else log(2) end
--> v = b(1) and {log(1)} or log(2)

-- a last call that gives many values
function f() log(1) return 1, 2 end if b(1) then log(2) f() end
--> function f() log(1) return 1, 2 end v = b(1) and {log(2), f()}

-- nested tests
if b(1) then log(1) if b(2) then log(2) end end
--> v = b(1) and {log(1), b(2) and log(2)}

-- nested tests that end in a value
if b(1) then if b(2) then log(2) end else log(1) end
--> v = b(1) and {b(2) and log(2)} or log(1)

-- a very deep nest keeps its outer test
`21: if b(@) then` log(1) `21: end`
--> if b(1) then v = b(2) and b(3) and b(4) and b(5) and b(6) and b(7) and b(8) and b(9) and b(10)
    and b(11) and b(12) and b(13) and b(14) and b(15) and b(16) and b(17) and b(18) and b(19) and
    b(20) and b(21) and log(1) end

-- many nested tests keep their outer one
if b(1) then `17: if b(@) then log(1) end` end
--> if b(1) then v = b(1) and log(1) v2 = b(2) and log(1) v3 = b(3) and log(1) v4 = b(4) and log(1)
    v5 = b(5) and log(1) v6 = b(6) and log(1) v7 = b(7) and log(1) v8 = b(8) and log(1) v9 = b(9)
    and log(1) v10 = b(10) and log(1) v11 = b(11) and log(1) v12 = b(12) and log(1) v13 = b(13) and
    log(1) v14 = b(14) and log(1) v15 = b(15) and log(1) v16 = b(16) and log(1) v17 = b(17) and
    log(1) end
"""

MUST_NOT_FIRE = """
-- a variable that is read
if b(1) then x = 1 end log(x)

-- a name of the game's
function onTick() if b(1) then onDraw = nil end end function onDraw() log(1) end

-- a store
t = {} if b(1) then t.x = 1 end log(t.x)

-- a return
if b(1) then log(1) return end log(2)

-- a loop
for i = 1, 2 do log(i) end

-- an empty test
if b(1) then end

-- so many calls that the commas cost more
if b(1) then `12: log(@)` end
"""

ROWS = table(guard_calls, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_guard_calls(row):
    row.check()
