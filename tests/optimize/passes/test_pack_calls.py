"""Before and after `pack_calls`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.data.pack_calls import pack_calls
from tests.optimize.passes.rows import table

FIRES = """
-- a long run
function onDraw() `15: screen.drawLine(@, 200, 300, 400)` end
--> function v(v2) for v3 = 1, #v2, 4 do v4, v5, v6, v7 = v2:byte(v3, v3 + 3)
    screen.drawLine(v4 - 34, v5 + 168, v6 + 268, v7 + 368) end end function onDraw()
    v("#   $   %   &   '   (   )   *   +   ,   -   .   /   0   1   ") end

-- two functions
function onDraw() `9: screen.drawLine(@, 200, 300, 400) screen.drawRect(@, 210, 310, 410)` end
--> function v(v2) for v3 = 1, #v2, 5 do v4, v5, v6, v7, v8 = v2:byte(v3, v3 + 4);
    ({screen.drawLine, screen.drawRect})[v8 - 48](v4 - 34, v5 + 168, v6 + 268, v7 + 368) end end
    function onDraw()
    v("#   1#***2$   1$***2%   1%***2&   1&***2'   1'***2(   1(***2)   1)***2*   1****2+   1+***2")
    end

-- a number with no character stays
function onDraw() `15: screen.drawLine(@, 200, 300, 400)` screen.drawLine(1, 900, 300, 400) end
--> function v(v2) for v3 = 1, #v2, 4 do v4, v5, v6, v7 = v2:byte(v3, v3 + 3)
    screen.drawLine(v4 - 34, v5 + 168, v6 + 268, v7 + 368) end end function onDraw()
    v("#   $   %   &   '   (   )   *   +   ,   -   .   /   0   1   ")
    screen.drawLine(1, 900, 300, 400) end

-- a function of the script's
function f(x, y, z, w) log(x - w) end `15: f(@, 50, 300, 400)`
--> function v(v2) for v3 = 1, #v2, 4 do v4, v5, v6, v7 = v2:byte(v3, v3 + 3)
    f(v4 - 34, v5, v6 + 268, v7 + 368) end end function onTick() function f(x, y, z, w) log(x - w)
    end v("#2  $2  %2  &2  '2  (2  )2  *2  +2  ,2  -2  .2  /2  02  12  ") end

-- two runs of different widths
function onDraw() `15: screen.drawLine(@, 200, 300, 400)` `20: screen.drawCircle(@, 200, 300)` end
--> function v(v3) for v4 = 1, #v3, 4 do v5, v6, v7, v8 = v3:byte(v4, v4 + 3)
    screen.drawLine(v5 - 34, v6 + 168, v7 + 268, v8 + 368) end end function v2(v9)
    for v10 = 1, #v9, 3 do v11, v12, v13 = v9:byte(v10, v10 + 2)
    screen.drawCircle(v11 - 34, v12 + 168, v13 + 268) end end function onDraw()
    v("#   $   %   &   '   (   )   *   +   ,   -   .   /   0   1   ")
    v2("#  $  %  &  '  (  )  *  +  ,  -  .  /  0  1  2  3  4  5  6  ") end

-- a function of the script's gets spare arguments
function f(x, y) log(x - y) end function onDraw() `14: screen.drawLine(@, 200, 300, 400) f(@, 210)`
log(1) f(1, 210) end
--> function v(v2) for v3 = 1, #v2, 5 do v4, v5, v6, v7, v8 = v2:byte(v3, v3 + 4);
    ({f, screen.drawLine})[v8 - 48](v4 - 34, v5 + 168, v6 + 268, v7 + 368) end end function f(x, y)
    log(x - y) end function onDraw()
    v("#   2#*001$   2$*001%   2%*001&   2&*001'   2'*001(   2(*001)   2)*001*   2**001+   2+*00\
1,   2,*001-   2-*001.   2.*001/   2/*0010   20*001")
    log(1) f(1, 210) end
"""

MUST_NOT_FIRE = """
-- a float
function onDraw() `15: screen.drawLine(@, 200, 300, 400.0)` end

-- a local function
function onDraw() local f = screen.drawLine `15: f(@, 200, 300, 400)` end

-- a function from a table
t = {f = screen.drawLine} function onDraw() `15: t.f(@, 200, 300, 400)` end

-- a replaced string.byte
string.byte = nil function onDraw() `15: screen.drawLine(@, 200, 300, 400)` end

-- a function of the library's or the script's
f = p("A") > 0 and screen.drawLine or function(x) log(x) end function onDraw()
`15: f(@, 200, 300, 400)` end

-- one argument
`60: log(10@)`

-- too many arguments
function f(x) log(x) end `20: f(@, 200, 300, 400, 500, 600, 700, 800, 900)`

-- too few calls
function f(x) log(x) end `11: f(@, 200, 300, 400, 500, 600, 700, 800)`

-- too little to gain
function onDraw() `12: screen.drawLine(@, 2, 3, 4)` end

-- assignments
`30: x@ = math.max(@, 200, 300, 400)` log(x1)

-- spare arguments for a library function
function onDraw() `14: screen.drawLine(@, 200, 300, 400) screen.setColor(@, 210, 310)` end

-- spare arguments that a parameter would get
function f(x, y, z) log(z) end function onDraw() `14: screen.drawLine(@, 200, 300, 400) f(@, 210)`
end

-- spare arguments that varargs would get
function f(...) log(#{...}) end function onDraw() `14: screen.drawLine(@, 200, 300, 400) f(@, 210)`
end

-- calls that are too few for each function
function onDraw() `6: screen.drawLine(@, 200, 300, 400) screen.drawCircle(@, 200, 300)` end

-- too few of one width
function f() `15: screen.drawLine(3, 4)` end function g(x) log(x) end function onDraw() f()
`11: g(500, 600, 700, 800)` end

-- more than eight functions
`9: function f@(x) log(x) end` `9: f@(1, 2) f@(3, 4)`
"""

ROWS = table(pack_calls, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_pack_calls(row):
    row.check()
