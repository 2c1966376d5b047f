"""Before and after `pack_calls`. rows.py and sized_rows.py explain the tables."""

import pytest

from stormgen.optimize.passes.data.pack_calls import pack_calls
from tests.optimize.passes.rows import table
from tests.optimize.passes.sized_rows import noisy, sized_table

PACKS = """
-- 194: a long run
function onDraw() <15: screen.drawLine(#50, 20#9, 30#9, 40#9)> end

-- 255: two functions
function onDraw()
<9: screen.drawLine(#50, 20#9, 30#9, 40#9) screen.drawRect(#50, 20#9, 30#9, 40#9)> end

-- 224: a number with no character stays
function onDraw() <15: screen.drawLine(#50, 20#9, 30#9, 40#9)> screen.drawLine(1, 900, 300, 400) end

-- 213: a function of the script's
function f(x, y, z, w) log(x - w) end <15: f(#50, 50, 30#9, 40#9)>

-- 371: two runs of different widths
function onDraw()
<15: screen.drawLine(#50, 20#9, 30#9, 40#9)> <20: screen.drawCircle(#50, 20#9, 30#9)> end

-- 268: calls that count, where no loop can be made
string.sub = nil function onDraw() <30: screen.drawLine(@, @, 300, 200)> end

-- 344: a function of the script's gets spare arguments
function f(x, y) log(x - y) end function onDraw()
<14: screen.drawLine(#50, 20#9, 30#9, 40#9) f(#50, 20#9)>
log(1) f(1, 210) end
"""

MUST_NOT_FIRE = """
-- a float
function onDraw() <15: screen.drawLine(#50, 20#9, 30#9, 400.0)> end

-- a local function
function onDraw() local f = screen.drawLine <15: f(#50, 20#9, 30#9, 40#9)> end

-- a function from a table
t = {f = screen.drawLine} function onDraw() <15: t.f(#50, 20#9, 30#9, 40#9)> end

-- a replaced string.byte
string.byte = nil function onDraw() <15: screen.drawLine(#50, 20#9, 30#9, 40#9)> end

-- a function of the library's or the script's
f = p("A") > 0 and screen.drawLine or function(x) log(x) end function onDraw()
<15: f(#50, 20#9, 30#9, 40#9)> end

-- one argument
<60: log(1#99)>

-- too many arguments
function f(x) log(x) end <20: f(#50, 20#9, 30#9, 40#9, 50#9, 60#9, 70#9, 80#9, 90#9)>

-- calls that are shorter as a loop
function onDraw() `15: screen.drawLine(@, 200, 300, 400)` end

-- too few calls
function f(x) log(x) end <11: f(#50, 20#9, 30#9, 40#9, 50#9, 60#9, 70#9, 80#9)>

-- too little to gain
function onDraw() <12: screen.drawLine(#50, 2, 3, 4)> end

-- assignments
<30: x@ = math.max(#50, 20#9, 30#9, 40#9)> log(x1)

-- spare arguments for a library function
function onDraw() <14: screen.drawLine(#50, 20#9, 30#9, 40#9) screen.setColor(#50, 20#9, 30#9)> end

-- spare arguments that a parameter would get
function f(x, y, z) log(z) end function onDraw()
<14: screen.drawLine(#50, 20#9, 30#9, 40#9) f(#50, 20#9)>
end

-- spare arguments that varargs would get
function f(...) log(#{...}) end function onDraw()
<14: screen.drawLine(#50, 20#9, 30#9, 40#9) f(#50, 20#9)>
end

-- calls that are too few for each function
function onDraw() <6: screen.drawLine(#50, 20#9, 30#9, 40#9) screen.drawCircle(#50, 20#9, 30#9)> end

-- too few of one width
function f() <15: screen.drawLine(3, 4)> end function g(x) log(x) end function onDraw() f()
<11: g(50#9, 60#9, 70#9, 80#9)> end

-- more than eight functions
`9: function f@(x) log(x) end` <9: f@(1, 2) f@(3, 4)>
"""

ROWS = sized_table(pack_calls, PACKS) + table(pack_calls, "", noisy(MUST_NOT_FIRE))


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_pack_calls(row):
    row.check()
