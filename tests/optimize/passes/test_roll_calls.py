"""Before and after `roll_calls`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.data.roll_calls import roll_calls
from tests.optimize.passes.rows import table

FIRES = """
-- a list of values
`9: x@ = n(@)` `9: output.setNumber(@, x@)`
--> x1 = n(1) x2 = n(2) x3 = n(3) x4 = n(4) x5 = n(5) x6 = n(6) x7 = n(7) x8 = n(8) x9 = n(9) v =
    {x1, x2, x3, x4, x5, x6, x7, x8, x9} for v2 = 1, 9 do output.setNumber(v2, v[v2]) end

-- a list from a later channel
`9: output.setNumber(1@, @)`
--> v = {1, 2, 3, 4, 5, 6, 7, 8, 9} for v2 = 1, 9 do output.setNumber(v2 + 10, v[v2]) end

-- a list that would start at channel zero
output.setNumber(0, 5) `9: output.setNumber(@, @)`
--> output.setNumber(0, 5) v = {1, 2, 3, 4, 5, 6, 7, 8, 9} for v2 = 1, 9 do output.setNumber(v2,
    v[v2]) end

-- a list after a value that may be nil
x = b(1) or nil output.setNumber(10, x) `9: output.setNumber(1@, @)`
--> x = b(1) or nil v = {x, 1, 2, 3, 4, 5, 6, 7, 8, 9} for v2 = 1, 10 do output.setNumber(v2 + 9,
    v[v2]) end

-- a list after an effect
output.setNumber(10, math.random() + 0) `9: output.setNumber(1@, @)`
--> output.setNumber(10, math.random() + 0) v = {1, 2, 3, 4, 5, 6, 7, 8, 9} for v2 = 1, 9 do
    output.setNumber(v2 + 10, v[v2]) end

-- a script that uses pairs
`2: for k in pairs({}) do end` `9: output.setNumber(@, @)`
--> for k in pairs {} do end for k2 in pairs {} do end for v, v2 in pairs {1, 2, 3, 4, 5, 6, 7, 8,
    9} do output.setNumber(v, v2) end

-- values that may be nil, in a script that uses ipairs
`2: for k in ipairs({}) do end` x = b(1) and 1 or nil `9: output.setNumber(@, x and @)`
--> for k in ipairs {} do end for k2 in ipairs {} do end x = b(1) and 1 or nil v = {x and 1, x and
    2, x and 3, x and 4, x and 5, x and 6, x and 7, x and 8, x and 9} for v2 = 1, 9 do
    output.setNumber(v2, v[v2]) end

-- a replaced ipairs
if p("A") > 0 then ipairs = nil end
function onTick() `2: log(ipairs == nil)` `9: output.setNumber(@, @)` end
--> if property.getNumber "A" > 0 then ipairs = nil end function onTick() log(ipairs == nil)
    log(ipairs == nil) v = {1, 2, 3, 4, 5, 6, 7, 8, 9} for v2 = 1, 9 do output.setNumber(v2, v[v2])
    end end
"""

MUST_NOT_FIRE = """
-- a value with an effect
`9: output.setNumber(@, math.random() + 0)`

-- a value that may raise an error
x = b(1) and 1 or nil `9: output.setNumber(@, x + @)`

-- a new table each time
t = {} function f(k, u) u.x = k t[k] = u end `9: f(@, {})` log(t[1].x)

-- a function of the script's
function f(k, x) log(x) y = y + 1 end y = 0 `9: f(@, y)`

-- a function from a call
function f() log(1) return output.setNumber end `9: f()(@, @)`

-- different functions
`3: output.setNumber(@, @)` output.setBool(4, 4) output.setNumber(5, 5) output.setNumber(6, 6)
output.setNumber(7, 7) output.setBool(8, 8) output.setNumber(9, 9)

-- channels with gaps
`9: output.setNumber(@0, @)`

-- channels that are floats
`9: output.setNumber(@.0, @)`

-- a list from channel zero
output.setNumber(0, 5) `4: output.setNumber(@, 5)`

-- very high channels
`9: output.setNumber(100@, @)`

-- a third argument
function onDraw() `9: screen.drawText(@, 0, "a")` end

-- a value that gives many
function f() return 1, 2 end `9: output.setNumber(@, f())`

-- too few calls
`3: output.setNumber(@, x + 1000.5)`

-- a loop that is longer
`4: output.setNumber(@, @)`

-- assignments
`9: x@ = math.max(@, 0)` `9: log(x@)`

-- a function of the script's that changes nothing
function f(k, x) log(x) end `9: f(@, 0)`

-- a value that changes a variable
function f() k = (k or 0) + 1 return k end `9: output.setNumber(@, f())`

-- a first call that follows the last
output.setNumber(2, 0) log(1) output.setNumber(1, 0)
"""

ROWS = table(roll_calls, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_roll_calls(row):
    row.check()
