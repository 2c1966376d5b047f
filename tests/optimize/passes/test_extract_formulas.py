"""Before and after `extract_formulas`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.extract_formulas import extract_formulas
from tests.optimize.passes.rows import table

FIRES = """
-- a formula
x = n(1) `6: log(math.max(-1, math.min(1, x * @)) + @)`
--> function v(v2) log(math.max(-1, math.min(1, x * v2)) + v2) end function onTick() x = n(1) v(1)
    v(2) v(3) v(4) v(5) v(6) end

-- a formula whose value is a call's
x = n(1) `8: y@ = math.max(-100, math.min(100, x * @))` `8: log(y@)`
--> function v(v2) return math.max(-100, math.min(100, x * v2)) end function onTick() x = n(1)
    y1 = v(1) y2 = v(2) y3 = v(3) y4 = v(4) y5 = v(5) y6 = v(6) y7 = v(7) y8 = v(8) `8: log(y@)` end

-- a call as a statement
function onDraw() `6: screen.drawRect(@, 100, 200, 300)` end
--> function v(v2) screen.drawRect(v2, 100, 200, 300) end function onDraw() v(1) v(2) v(3) v(4) v(5)
    v(6) end

-- a local operand
local x = n(1) `6: log(((x - @) ^ 2 + 100) / 370 + 250)`
--> function v(v2) log((v2 ^ 2 + 100) / 370 + 250) end function onTick() local x = n(1) v(x - 1)
    v(x - 2) v(x - 3) v(x - 4) v(x - 5) v(x - 6) end

-- a method call
`6: log(("%.3f km"):format(@):upper() .. " to go")`
--> function v(v2) log(("%.3f km"):format(v2):upper() .. " to go") end function onTick() v(1) v(2)
    v(3) v(4) v(5) v(6) end

-- a constructor
`6: t@ = {speed = @, height = 100, width = 200}` `6: log(t@.speed)`
--> function v(v3) log(v3.speed) end function v2(v4) return {speed = v4, height = 100, width = 200}
    end function onTick() t1 = v2(1) t2 = v2(2) t3 = v2(3) t4 = v2(4) t5 = v2(5) t6 = v2(6) v(t1)
    v(t2) v(t3) v(t4) v(t5) v(t6) end

-- a call that gives many values
`6: log(math.max(100, 200, math.modf(@.5)) + 1000)`
--> function v(v2) log(math.max(100, 200, math.modf(v2)) + 1000) end function onTick() v(1.5) v(2.5)
    v(3.5) v(4.5) v(5.5) v(6.5) end

-- an operand that is certain to be evaluated may raise
x = b(1) and 1 or nil `6: y@ = ((x + @) ^ 2 + 100) / 370 + 250` `6: log(y@)`
--> function v(v2) return ((x + v2) ^ 2 + 100) / 370 + 250 end function onTick() x = b(1) and 1 or
    nil y1 = v(1) y2 = v(2) y3 = v(3) y4 = v(4) y5 = v(5) y6 = v(6) `6: log(y@)` end

-- a formula inside its own operand
x = n(1) `3: y@ = (((((x + @) ^ 2 + 100) / 370 + 250) ^ 2 + 100) / 370 + 250)` `3: log(y@)`
--> function v(v2) return ((((x + v2) ^ 2 + 100) / 370 + 250) ^ 2 + 100) / 370 + 250 end
    function onTick() x = n(1) y1 = v(1) y2 = v(2) y3 = v(3) `3: log(y@)` end

-- an error that and avoids stays behind it
x = b(1) and 1 or nil `2: y@ = x and ((x + @) ^ 2 + 100) / 370 + 250`
`2: z@ = x and ((x * @) ^ 2 + 100) / 370 + 250`
--> function v(v2) return (v2 + 100) / 370 + 250 end function onTick() x = b(1) and 1 or nil y1 = x
    and v((x + 1) ^ 2) y2 = x and v((x + 2) ^ 2) z1 = x and v((x * 1) ^ 2) z2 = x and v((x * 2) ^ 2)
    end

-- an error on the left of and is passed in
x = b(1) and 1 or nil y = (x + 1 and 100 or 200) / 300 z = (x * 2 and 100 or 200) / 300 w = (-x and
100 or 200) / 300 u = (x / 4 and 100 or 200) / 300
--> function v(v2) return (v2 and 100 or 200) / 300 end function onTick() x = b(1) and 1 or nil
    y = v(x + 1) z = v(x * 2) w = v(-x) u = v(x / 4) end

-- an error on the right of a sum is passed in
x = b(1) and 1 or nil y = (100 + x ^ 1) / 200 / 300 z = (100 + x * 2) / 200 / 300
w = (100 + -x) / 200 / 300 u = (100 + x / 4) / 200 / 300
--> function v(v2) return (100 + v2) / 200 / 300 end function onTick() x = b(1) and 1 or nil y = v(x
    ^ 1) z = v(x * 2) w = v(-x) u = v(x / 4) end

-- different functions are not passed in
`3: y@ = math.floor(n(1) * 100 + @)` `3: z@ = math.ceil(n(1) * 100 + @)`
--> function v(v2) return n(1) * 100 + v2 end function onTick() y1 = math.floor(v(1))
    y2 = math.floor(v(2)) y3 = math.floor(v(3)) z1 = math.ceil(v(1)) z2 = math.ceil(v(2))
    z3 = math.ceil(v(3)) end

-- a local function is passed in
local f = math.floor `5: y@ = f(n(1) * 100 + @) * 200`
--> function v(v2, v3) return v2(n(1) * 100 + v3) * 200 end function onTick() local f = math.floor
    y1 = v(f, 1) y2 = v(f, 2) y3 = v(f, 3) y4 = v(f, 4) y5 = v(f, 5) end

-- a constructor's strings are passed in
`4: y@ = {speed = "@", height = 100}`
--> function v(v2) return {speed = v2, height = 100} end function onTick() y1 = v("1") y2 = v("2")
    y3 = v("3") y4 = v("4") end

-- strings as operands are passed in
`5: y@ = n(1) * 100 + 200 .. "@"`
--> function v(v2) return n(1) * 100 + 200 .. v2 end function onTick() y1 = v("1") y2 = v("2")
    y3 = v("3") y4 = v("4") y5 = v("5") end

-- a call that is cut to one value is passed in
x = n(1) y = (math.abs(x) ^ 2 + 100) / 370 z = (math.max(x, 1) ^ 2 + 100) / 370
`3: w@ = (@ ^ 2 + 100) / 370`
--> function v(v2) return (v2 ^ 2 + 100) / 370 end function onTick() x = n(1) y = v(math.abs(x))
    z = v(math.max(x, 1)) w1 = v(1) w2 = v(2) w3 = v(3) end

-- the argument of different functions
t = {math.abs, math.floor} `3: y@ = t[1](n(1) * 100 + 200)` z = t.f(n(1) * 100 + 200) w = (t[2] or
t[1])(n(1) * 100 + 200)
--> function v() return n(1) * 100 + 200 end function onTick() t = {math.abs, math.floor}
    y1 = t[1](v()) y2 = t[1](v()) y3 = t[1](v()) z = t.f(v()) w = (t[2] or t[1])(v()) end

-- those with more in common
function onDraw() `4: screen.drawRect(@, 100, 200, 300)` screen.drawRect(5, 6, 7, 8) end
--> function v(v2) screen.drawRect(v2, 100, 200, 300) end function onDraw() v(1) v(2) v(3) v(4)
    screen.drawRect(5, 6, 7, 8) end

-- a statement needs no return
t = {x = 1} `9: log(t.x)`
--> function v() log(t.x) end function onTick() t = {x = 1} v() v() v() v() v() v() v() v() v() end

-- a function that is looked up
t = {u = {w = {x = {f = type}}}} t.u.w.x.f(1) t.u.w.x.f(1, 2) t.u.w.x.f(1, 2, 3)
t.u.w.x.f(1, 2, 3, 4) t.u.w.x.f(1, 2, 3, 4, 5) t.u.w.x.f(1, 2, 3, 4, 5, 6)
t.u.w.x.f(1, 2, 3, 4, 5, 6, 7)
--> function v() return t.u.w.x.f end function onTick() t = {u = {w = {x = {f = type}}}} v()(1)
    v()(1, 2) v()(1, 2, 3) v()(1, 2, 3, 4) v()(1, 2, 3, 4, 5) v()(1, 2, 3, 4, 5, 6)
    v()(1, 2, 3, 4, 5, 6, 7) end

-- a call that gives many is not passed in
function f(x) return x, 9 end function g(x, y) return x, y end
`3: y@ = math.max(100, 200, 300, f(@))` `3: z@ = math.max(100, 200, 300, g(@, 1))`
--> function v(v3) return math.max(100, 200, 300, f(v3)) end function v2(v4) return
    math.max(100, 200, 300, g(v4, 1)) end function onTick() function f(x) return x, 9 end
    function g(x2, y) return x2, y end y1 = v(1) y2 = v(2) y3 = v(3) z1 = v2(1) z2 = v2(2)
    z3 = v2(3) end

-- a method's name is not passed in
s = "a" .. n(1) `3: y@ = s:rep(1, "100", 200, 300)` `3: z@ = s:find(1, "100", 200, 300)`
--> function v() return s:rep(1, "100", 200, 300) end function v2() return
    s:find(1, "100", 200, 300) end function onTick() s = "a" .. n(1) y1 = v() y2 = v() y3 = v()
    z1 = v2() z2 = v2() z3 = v2() end

-- a constructor's keys are not passed in
`4: y@ = {speed = @, height = 100}` `4: z@ = {width = @, height = 100}`
--> function v(v3) return {width = v3, height = 100} end function v2(v4) return
    {speed = v4, height = 100} end function onTick() y1 = v2(1) y2 = v2(2) y3 = v2(3) y4 = v2(4)
    z1 = v(1) z2 = v(2) z3 = v(3) z4 = v(4) end

-- a helper that another has made too dear is not made
`5: y@ = (n(2) + 100) / 250` `3: z@ = (n(2) + n(1)) / 370`
--> function v() return (n(2) + 100) / 250 end function onTick() y1 = v() y2 = v() y3 = v() y4 = v()
    y5 = v() `3: z@ = (n(2) + n(1)) / 370` end

-- a call that is cut to one value still is
function f(x, y, z) return y, z end `3: y@ = f(@, 100, 200)` `3: z@ = f(@, 100, 200)`
log((f(1, 100, 200)))
--> function v(v2) return f(v2, 100, 200) end function onTick() function f(x, y, z) return y, z end
    y1 = v(1) y2 = v(2) y3 = v(3) z1 = v(1) z2 = v(2) z3 = v(3) log((v(1))) end

-- a list item is not taken for a key
`3: y@ = {@, speed = 100, height = 200}` `3: z@ = {[@] = 1, speed = 100, height = 200}`
--> function v(v3) return {v3, speed = 100, height = 200} end function v2(v4) return
    {[v4] = 1, speed = 100, height = 200} end function onTick() y1 = v(1) y2 = v(2) y3 = v(3)
    z1 = v2(1) z2 = v2(2) z3 = v2(3) end
"""

MUST_NOT_FIRE = """
-- varargs in it
function f(...) `6: y@ = math.max(100, 200, @, ...)` end f(1)

-- a local that Lua may read late
local x = 1 function f() x = x + 1 return 2 end `9: y@ = x + f() + @`

-- a recursive function
function f(k) `6: log(((k - @) ^ 2 + 100) / 370 + 250)` if k > 0 then f(k - 1) end end f(1)

-- too few
x = n(1) `2: log((x - @) ^ 2 + 100)`

-- a function in it
`6: table.sort({@}, function(x, y) return x < y end, 100, 200, 300)`

-- an operand that a call changes
function f() x = x + 1 y = y + 1 return 1 end x, y = 0, 0 `2: log(f() + x * 100) log(f() + y * 100)`

-- a function as an operand
`6: x@ = math.max(100, 200, function() end)` log(x1)

-- locals that Lua may read late
local x, y = 1, 2 function f() x, y = 3, 4 end `3: z@ = (x ^ y + x) / y - x`
`3: w@ = (y ^ x + y) / x - y` f()

-- too few to pay for the return
`4: w@ = (@ ^ 2 + 100) / 370`

-- a method's lookup
t = {u = {w = {x = {f = type}}}} t.u.w.x:f() `1: t.u.w.x:f(1)` t.u.w.x:f(1, 2) t.u.w.x:f(1, 2, 3)
t.u.w.x:f(1, 2, 3, 4) t.u.w.x:f(1, 2, 3, 4, 5)

-- a very large expression
y = {`60: 7,` 1} z = {`60: 7,` 2}

-- operands that make tables
function f() return {} end function g(k) return {k} end t = f() t.x = 1 u = g(1) u.x = 1
`2: y@ = b(1) and (f() == 100) == 370 == 250` `2: z@ = b(1) and (g(@) == 100) == 370 == 250`

-- a local that a closure changes
local x function f() x = 4 end x = 1 y = 2 `7: z@ = (x + y) / x - y` f()

-- varargs as a common operand
function f(...) `6: y@ = (... + 100) / 200 + @` end f(1)

-- two copies of a light shape
t = {} y = t.the_first_of_three_fields.the_second_of_three_fields.the_third
z = t.the_first_of_three_fields.the_second_of_three_fields.the_third

-- too little for a search to ask about (overruled)
x = n(1) `5: log(x + @)`
"""

ROWS = table(extract_formulas, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_extract_formulas(row):
    row.check()
