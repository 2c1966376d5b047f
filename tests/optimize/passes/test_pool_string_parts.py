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

-- a string that would grow keeps its part
`5: x@ = "Border @"` log("1Border 2")
--> v = "Border " function onTick() `5: x@ = v .. "@"` log("1Border 2") end

-- fields, which lose their dots
t = {} `5: t.abcdefghi@ = 1`
--> v = "abcdefghi" function onTick() t = {} `5: t[v .. "@"] = 1` end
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

-- very long strings
log("`40: word`1") log("`40: word`2")

-- a short part
`30: t@ = "@ tick"`

-- a script that mentions _ENV has room for no more locals (after pool_constants)
log(_ENV[p("A")]) `160: t = {0.12345@1, 0.12345@1, 0.12345@1}` `3: log("Background colour @")`

-- whole strings, which are for `pool_constants`
log("Border", 1) log("Border", 2)
"""

ROWS = table(pool_string_parts, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_pool_string_parts(row):
    row.check()
