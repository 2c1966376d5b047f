"""Before and after `pool_string_parts`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.pool_string_parts import pool_string_parts
from tests.optimize.passes.rows import table

FIRES = """
-- a start, an end and a middle
log("Background colour R") log("Top Background colour ") log("A Background colour B")
--> v = "Background colour " function onTick() log(v .. "R") log("Top " .. v) log("A " .. v .. "B")
    end

-- keys
t = {BackgroundColourR = 1, BackgroundColourG = 2} log(t.BackgroundColourB)
--> v = "BackgroundColour" function onTick() t = {[v .. "R"] = 1, [v .. "G"] = 2} log(t[v .. "B"])
    end

-- two parts, and a string that has both
log("Background colour R") log("Background colour G") log("Background colour, inner border width")
    log("1 inner border width") log("2 inner border width")
--> v = " inner border width" v2 = "Background colour " function onTick() log(v2 .. "R") log(v2 ..
    "G") log("Background colour," .. v) log("1" .. v) log("2" .. v) end
"""

MUST_NOT_FIRE = """
-- too little in common
log("Border R") log("Border G")

-- the parentheses cost too much
`4: log("Border @")`

-- a method's name
t = {} t[b(1)] = 1 `3: if b(@) then t:backgroundColourOfTheScreen@() end`

-- globals of a script that mentions _ENV
log(_ENV[p("A")]) `3: backgroundColourOfTheScreen@ = 1`
"""

ROWS = table(pool_string_parts, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_pool_string_parts(row):
    row.check()
