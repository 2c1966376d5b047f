"""Before and after `drop_nil_starts`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.drop_nil_starts import drop_nil_starts
from tests.optimize.passes.rows import table

FIRES = """
-- a first value of nil
last = nil function onTick() log(last) last = n(1) end
--> log(last) last = n(1)
"""

MUST_NOT_FIRE = """
-- a variable that a call has assigned
function f() if p("A") > 0 then last = 1 end end f() log(last) last = nil function onTick()
log(last) f() end

-- a call that gives nil
function f() log(1) end last = f() function onTick() log(last) last = n(1) end

-- another value
last = false function onTick() log(last) last = n(1) end

-- a field
t = {x = 1} t.x = nil function onTick() log(t.x) end

-- a name of the game's
onDraw = function() log(1) end if p("A") > 0 then return end onDraw = nil

-- inside a callback
last = nil if b(1) then last = 1 end log(last)

-- a library that is removed
if p("A") > 0 then return end math = nil function onTick() log(math == nil) end

-- a local
local last = 1 function f() log(last) end last = nil function onTick() f() last = 1 end

-- a statement with no value
local x function onTick() log(x) x = n(1) end
"""

ROWS = table(drop_nil_starts, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_drop_nil_starts(row):
    row.check()
