"""Before and after `extract_procedures`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.extract_procedures import extract_procedures
from tests.optimize.passes.rows import table

FIRES = """
-- a run with constants
`4: log(@) log(100) log(200) log(300)`
--> function v(v2) log(v2) log(100) log(200) log(300) end function onTick() v(1) v(2) v(3) v(4) end

-- a temporary of the run's own
`3: x@ = n(@) * 100 + 7 log(x@ * x@) log(x@ + 250)`
--> function v(v2) v3 = n(v2) * 100 + 7 log(v3 * v3) log(v3 + 250) end function onTick() v(1) v(2)
    v(3) end

-- a variable that is only sometimes assigned
`3: if b(@) then x@ = n(@) * 100 + 7 log(100) log(200) end` log(x1) log(x2) log(x3)
--> function v(v2, v3) if b(v2) then v3 = n(v2) * 100 + 7 log(100) log(200) end return v3 end
    function onTick() x1 = v(1, x1) x2 = v(2, x2) x3 = v(3, x3) log(x1) log(x2) log(x3) end

-- a loop with a break
`3: for i = 1, 100 do log(i * @ + 250) if i > 2 then break end end`
--> function v(v2) for v3 = 1, 100 do log(v3 * v2 + 250) if v3 > 2 then break end end end
    function onTick() v(1) v(2) v(3) end

-- a generic loop
`3: for k, x in pairs({@}) do log(k * 100 + x) log(250) end`
--> function v(v2) for v3, v4 in pairs({v2}) do log(v3 * 100 + v4) log(250) end end
    function onTick() v(1) v(2) v(3) end

-- a local that is passed in
local x = n(1) `4: log(@) log(x * 100) log(200) log(300)`
--> function v(v2, v3) log(v2) log(v3 * 100) log(200) log(300) end function onTick() local x = n(1)
    v(1, x) v(2, x) v(3, x) v(4, x) end

-- a store
t = {} `4: t[@] = @ * 100 + 7 t.x = t[@] log(200) log(300)` log(t.x)
--> function v(v2) t[v2] = v2 * 100 + 7 t.x = t[v2] log(200) log(300) end function onTick() t = {}
    v(1) v(2) v(3) v(4) log(t.x) end

-- a call of the script's
function f(x) log(x) end `4: f(@) f(100) f(200) f(300)`
--> function v(v2) f(v2) f(100) f(200) f(300) end function onTick() function f(x) log(x) end v(1)
    v(2) v(3) v(4) end

-- two variables passed back
`3: x@ = (x@ or 0) * 0.9 + n(@) y@ = (y@ or 0) * 0.9 + x@ log(y@ * 100 + 7) log(250)`
--> function v(v2, v3, v4) v2 = (v2 or 0) * 0.9 + n(v3) v4 = (v4 or 0) * 0.9 + v2 log(v4 * 100 + 7)
    log(250) return v2, v4 end function onTick() x1, y1 = v(x1, 1, y1) x2, y2 = v(x2, 2, y2)
    x3, y3 = v(x3, 3, y3) end

-- runs that overlap themselves
`12: log(n(1) * 100 + @)`
--> function v(v2) log(n(1) * 100 + v2) end function onTick() v(1) v(2) v(3) v(4) v(5) v(6) v(7)
    v(8) v(9) v(10) v(11) v(12) end

-- a variable that is passed in and back
`4: x@ = (x@ or 0) * 0.9 + n(@) output.setNumber(@, x@ * 100 + 7)`
--> function v(v2, v3) v2 = (v2 or 0) * 0.9 + n(v3) output.setNumber(v3, v2 * 100 + 7) return v2 end
    function onTick() x1 = v(x1, 1) x2 = v(x2, 2) x3 = v(x3, 3) x4 = v(x4, 4) end

-- a result that is not passed in
`4: x@ = n(@) * 100 + 7 log(x@ * x@) log(x@ + 250)` log(x1 + x2 + x3)
--> function v(v2) v3 = n(v2) * 100 + 7 log(v3 * v3) log(v3 + 250) return v3 end function onTick()
    x1 = v(1) x2 = v(2) x3 = v(3) x4 = v(4) log(x1 + x2 + x3) end

-- an inner loop's variable
`3: if b(@) then for i = 1, 100 do log(i * @ + 250) log(300) end end`
--> function v(v2) if b(v2) then for v3 = 1, 100 do log(v3 * v2 + 250) log(300) end end end
    function onTick() v(1) v(2) v(3) end

-- a call that only reads an operand
function f() log(x) end x = n(1) `4: log(x + @) f() log(200) log(300)`
--> function v(v2) log(x + v2) f() log(200) log(300) end function onTick() function f() log(x) end
    x = n(1) v(1) v(2) v(3) v(4) end

-- runs that assign different holes
`2: x@ = n(@) y@ = n(2) log(x@ * 100 + 200) log(y@ * 300 + 400)`
`2: z@ = n(@) w@ = n(2) log(w@ * 100 + 200) log(z@ * 300 + 400)`
--> function v(v2, v3) log(v2 * 100 + 200) log(v3 * 300 + 400) end function onTick() x1 = n(1)
    y1 = n(2) v(x1, y1) x2 = n(2) y2 = n(2) v(x2, y2) z1 = n(1) w1 = n(2) v(w1, z1) z2 = n(2)
    w2 = n(2) v(w2, z2) end

-- a result that the game reads
function onTick() `4: x@ = n(@) * 100 + 7 log(x@ * x@) log(x@ + 250)` onDraw = n(4) * 100 + 7
log(onDraw * onDraw) log(onDraw + 250) end
--> function v(v2) v3 = n(v2) * 100 + 7 log(v3 * v3) log(v3 + 250) return v3 end function onTick()
    x1 = v(1) x2 = v(2) x3 = v(3) x4 = v(4) onDraw = v(4) end

-- a local that is assigned first is passed back
local x1, x2, x3, x4 `4: x@ = n(@) * 100 + 7 log(x@ * x@) log(x@ + 250)` log(x1 + x2 + x3 + x4)
--> function v(v2) v3 = n(v2) * 100 + 7 log(v3 * v3) log(v3 + 250) return v3 end function onTick()
    local x1, x2, x3, x4 x1 = v(1) x2 = v(2) x3 = v(3) x4 = v(4) log(x1 + x2 + x3 + x4) end

-- a helper that has lost some of its uses waits for its turn
t = {} `2: t[100] = {40000} t.alpha = 2000000 t.alpha = 2000000 do end`
    `3: t[100] = {40000} t[100] = {40000} do end` t[100] = {40000} t[100] = {40000} t.alpha =
    2000000 `2: t.alpha = 2000000 log(-math.sin(3000)) do end`
--> function v() t.alpha = 2000000 end function v2() do end t[100] = {40000} t[100] = {40000} end
    function onTick() t = {} t[100] = {40000} v() v() do end t[100] = {40000} v() v() `4: v2()` v()
    v() log(-math.sin(3000)) do end v() log(-math.sin(3000)) do end end
"""

MUST_NOT_FIRE = """
-- a local declaration
`4: local x@ = n(@) * 100 + n(2) * 200 + 300` `4: log(x@)`

-- a function in it
`4: log(type(function() end, 100, 200, 300, 400, 500, 600))`

-- varargs in it
function f(...) `4: log(math.max(100, 200, 300, @, ...) + 400)` end f(1)

-- a call that changes an operand
function f() x = x + 1 y = y + 2 return 1 end x, y = 0, 0
`2: log(f() * 100 + 200 + 300 + x) log(f() * 100 + 200 + 300 + y)`

-- a call that reads what the run assigns
function f() log(x) log(y) return true end
`2: if b(@) then x = 100 + 200 + @ f() end if b(@) then y = 100 + 200 + @ f() end`

-- a function that the run assigns
`6: if b(@) then f = f(@) end`

-- a local that Lua may read late
local x = 1 function f() return x end `4: log(x * 100 + 200 + 300 + @)` log(f())

-- a recursive function
function f(k) `4: log(@) log(100) log(200) log(300)` if k > 0 then f(k - 1) end end f(1)

-- too little to gain
`2: log(@) log(100) log(200)`

-- a return
`4: if n(@) * 100 + n(1) * 200 > 300 then return end` log(1)

-- a break
for i = 1, 2 do `4: if n(@) * 100 + n(1) * 200 > 300 then break end` log(i) end

-- a goto
`4: if n(@) * 100 + n(1) * 200 > 300 then goto done end` log(1) ::done::

-- an iterator of the script's
function f(s, k) log(x) return not k or nil end `4: for k in f, 100 + 200 + 300 + 400 do x = @ end`

-- a statement with very many holes
log(math.max(`121: 1,` 1)) log(math.max(`121: 1,` 2))

-- constructors as holes
`2: log(x@ * 100 + 200) log(y@ * {} + 400) log(w@ * 100 + 200) log(z@ * 300 + 400)`

-- calls that reach different functions
function f() log(1) end function g() log(2) end h = f `2: h(100, 200, 300, 400, 500, 600)` if b(1)
then h = g end `2: h(100, 200, 300, 400, 500, 600)`

-- two copies of a light statement
t = {} `2: t.the_first_of_three_fields.the_second_of_three_fields.the_third_of_them = @`

-- too little to pay for the results
`3: x@ = (x@ or 0) * 0.9 + n(@) output.setNumber(@, x@ * 100 + 7)`

-- a helper with too many parameters
y = {`41: distance@ = @,`} z = {`41: distance@ = 1@,`}
"""

ROWS = table(extract_procedures, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_extract_procedures(row):
    row.check()
