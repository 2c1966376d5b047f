"""Before and after `start_with_defaults`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.start_with_defaults import start_with_defaults
from tests.optimize.passes.rows import table

FIRES = """
-- a counter
x = (x or 0) + 1 log(x)
--> x = 0 function onTick() x = x + 1 log(x) end

-- another default, where it is surely set
x = (x or 0) + 1 log(x or 5)
--> x = 0 function onTick() x = x + 1 log(x or 5) end

-- other targets
t = {} x, t.a, y = (x or 0) + 1, 1, false log(x) log(y)
--> x = 0 function onTick() t = {} x, t.a, y = x + 1, 1, false log(x) log(y) end
"""

MUST_NOT_FIRE = """
-- a read without the default
log(x) x = (x or 0) + 1

-- two defaults
log(x or 1) x = (x or 0) + 1

-- it may become false
x = (x or 0) < 1 and n(1) log(x or 0)

-- it is always set
x = b(1) and 1 or nil log(x or 0)

-- a default that is not constant
x = (x or n(1)) + 1 log(x)

-- a name of the game's
log(onDraw or 1) function f() end

-- a parameter
function f(x) log(x or 1) end f() f(2)

-- a name that the game may have
log(type(utf8 or 1))

-- a callback
log(onDraw or 1)

-- a callback that is made later
function onTick() log(type(onDraw or 1)) function onDraw() end end
"""

ROWS = table(start_with_defaults, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_start_with_defaults(row):
    row.check()
