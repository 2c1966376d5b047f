"""Before and after `inline_settings`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.inline_settings import inline_settings
from tests.optimize.passes.rows import table

FIRES = """
-- a property
gain = p("A") function onTick() log(n(1) * gain) end
--> log(n(1) * p("A"))

-- a setting made of settings
gain = p("A") twice = gain * 2 function onTick() log(twice) end
--> log(p("A") * 2)

-- a copy of a setting
gain = p("A") same = gain function onTick() log(same * same + gain) end
--> gain = p("A") function onTick() log(gain * gain + gain) end

-- an input of this tick
function f() log(x) end function onTick() x = n(1) f() end
--> function f() log(n(1)) end function onTick() f() end

-- a setting that nothing reads stays
gain = p("A") same = gain function onTick() end
--> same = p("A") function onTick() end
"""

MUST_NOT_FIRE = """
-- a read that may come first
function onTick() x = p("A") end function onDraw() log(x) end

-- two assignments
x = p("A") function onTick() log(x) x = n(1) end

-- an input kept behind a flag
if not ready then ready = true first = n(1) end log(first)

-- a value with an effect
x = math.random() function onTick() log(x) end

-- a variable that changes
k = 0 function f() log(x) end function onTick() k = k + 1 x = k k = k * 2 f() end

-- a variable that each tick assigns
function f(k) y = k x = y log(y) end function onTick() f(1) f(2) log(x) end

-- a variable that a loop assigns
for i = 1, 2 do y = p("A") * i log(y) log(y) x = y end function onTick() log(x) log(x) end

-- two reads
x = p("A") function onTick() log(x * x) end

-- a call of the script's
function f() return p("A") * 2 end x = f() function onTick() log(x) log(f()) end

-- a table
x = {1, 2} function onTick() log(x[n(1)]) end

-- a read in a busy loop
x = p("A") function onTick() for i = 1, 50 do log(x) end end

-- a large value
x = `20: p("A@") +` 1 function onTick() log(x) end

-- a name of the game's
function onDraw() log(1) end function onTick() log(onDraw == nil) end

-- a field
t = {} t.x = p("A") function onTick() log(t.x) log(t.x) end

-- a callback that is a copy
function f() log(1) end onDraw = f function onTick() f() end

-- a local
local x x = p("A") function onTick() log(x) end

-- a call of the script's that only reads
function f() return 2 end x = f() function onTick() log(x) end

-- one that nothing reads
x = p("A") function onTick() log(1) end

-- varargs
function f() log(x) end function g(...) x = ... f() f() end g(1) g(2)

-- a parameter of a recursive function
function f(x, k) x = p("A") if k then f() end log(x) end f(1, 1)
"""

ROWS = table(inline_settings, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_inline_settings(row):
    row.check()
