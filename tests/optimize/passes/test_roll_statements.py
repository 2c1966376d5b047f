"""Before and after `roll_statements`. rows.py and sized_rows.py explain the tables."""

import pytest

from stormgen.optimize.passes.data.roll_statements import roll_statements
from tests.optimize.passes.rows import table
from tests.optimize.passes.sized_rows import seeded_table

FIRES = """
-- one value
`6: output.setNumber(@, 0)`
--> for v = 1, 6 do output.setNumber(v, 0) end

-- the same statement
`12: log(x)`
--> for v = 1, 12 do log(x) end

-- channels into a list
t = {} `8: t[@] = n(1@)` log(#t)
--> t = {} for v = 1, 8 do t[v] = n(v + 10) end log(#t)

-- a step of ten, downwards
log(90, 1) log(80, 2) log(70, 3) log(60, 4) log(50, 5) log(40, 6) log(30, 7) log(20, 8)
--> for v = 1, 8 do log(100 - v * 10, v) end

-- irregular ends
log(7, 7) `9: log(@0, @5)` log(3, 3)
--> log(7, 7) for v = 10, 90, 10 do log(v, v + 5) end log(3, 3)

-- floats
`9: log(@.5, 0.@, @0.0)`
--> for v = 1, 9 do log(v + .5, v / 10, v * 10 / 1) end

-- labels with numbers
`9: log("CH@", "@0", "@ m")`
--> for v = 1, 9 do log("CH" .. v, "" .. v * 10, v .. " m") end

-- letters in order
log("A", 1) log("B", 2) log("C", 3) log("D", 4) log("E", 5) log("F", 6) log("G", 7) log("H", 8)
log("I", 9) log("J", 10) log("K", 11) log("L", 12) log("M", 13) log("N", 14) log("O", 15)
--> for v = 1, 15 do log(string.char(v + 64), v) end

-- labels from a string
log("Q", 1) log("W", 2) log("E", 3) log("R", 4) log("T", 5) log("Y", 6) log("U", 7) log("I", 8)
log("O", 9) log("P", 10)
--> for v = 1, 10 do log(("QWERTYUIOP"):sub(v, v), v) end

-- one list for the whole script, made once
log("on", 1, "on") log("off", 2, "off") log("auto", 3, "auto") log("test", 4, "test")
log("a", 5, "a") log("b", 6, "b")
--> v = {"on", "off", "auto", "test", "a", "b"} function onTick() for v2 = 1, 6 do v3 = v[v2]
    log(v3, v2, v3) end end

-- two loops share one list
if b(1) then log("on", 1, "on") log("off", 2, "off") log("auto", 3, "auto") log("test", 4, "test")
log("a", 5, "a") log("b", 6, "b") end log("on", 1, "on") log("off", 2, "off") log("auto", 3, "auto")
log("test", 4, "test") log("a", 5, "a") log("b", 6, "b")
--> v = {"on", "off", "auto", "test", "a", "b"} function onTick() if b(1) then for v3 = 1, 6 do v5 =
    v[v3] log(v5, v3, v5) end end for v2 = 1, 6 do v4 = v[v2] log(v4, v2, v4) end end

-- a grid
`4: log(@0, 5)` `4: log(@0, 14)` `4: log(@0, 23)`
--> for v = 0, 11 do log(v % 4 * 10 + 10, v // 4 * 9 + 5) end

-- a cycle
`4: log(@1, true, 6) log(@2, false, 3) log(@3, false, 3)`
--> v = {6, 3, 3} function onTick() for v2 = 0, 11 do log(v2 + v2 // 3 * 7 + 11, v2 % 3 < 1, v[v2 %
    3 + 1]) end end

-- turns of two statements
`6: output.setNumber(@, n(@)) output.setBool(@, b(@))`
--> for v = 1, 6 do output.setNumber(v, n(v)) output.setBool(v, b(v)) end

-- a statement in every third turn
log(1) log(0, 1) log(2) log(3) log(4) log(0, 4) log(5) log(6) log(7) log(0, 7) log(8) log(9)
log(10) log(0, 10) log(11) log(12) log(13) log(0, 13)
--> for v = 1, 13 do log(v) if v % 3 == 1 then log(0, v) end end

-- loops in a loop
`4: for k = 1, @ do log(k, @0) end`
--> for v = 1, 4 do for k = 1, v do log(k, v * 10) end end

-- a temporary for each turn
`4: x@ = n(@) log(x@ * x@)`
--> for v = 1, 4 do x1 = n(v) log(x1 * x1) end

-- a local for each turn
`4: local x@ = n(@) log(x@ * x@)`
--> for v = 1, 4 do local x1 = n(v) log(x1 * x1) end

-- variables that are read
`6: x@ = p("A")` function onTick() `6: if x@ > 0 then log(@, 1, 2) end` end
--> x1 = property.getNumber "A" x2 = property.getNumber "A" x3 = property.getNumber "A" x4 =
    property.getNumber "A" x5 = property.getNumber "A" x6 = property.getNumber "A" function onTick()
    for v = 1, 6 do if ({x1, x2, x3, x4, x5, x6})[v] > 0 then log(v, 1, 2) end end end

-- a variable that a turn changes for the next
`6: x@ = 1` function f() x2, x4 = x2 + 1, x4 * 2 end
function onTick() `6: log(x@, @, 1, 2) f()` end
--> x1 = 1 x2 = 1 x3 = 1 x4 = 1 x5 = 1 x6 = 1 f = function() x2, x4 = x2 + 1, x4 * 2 end function
    onTick() for v = 1, 6 do log(({x1, x2, x3, x4, x5, x6})[v], v, 1, 2) f() end end

-- a formula that is used often
`6: log(@05, @05, @05, @05, @)`
--> for v = 1, 6 do v2 = v * 100 + 5 log(v2, v2, v2, v2, v) end

-- a formula that is used often, where the turn may run again inside itself
function f(d) if d > 0 then `6: log(@05, @05, @) f(d - 1) log(@05, @05)` end end f(2)
--> f = function(d) if d > 0 then for v = 105, 605, 100 do log(v, v, v // 100) f(d - 1) log(v, v)
    end end end f(2)

-- offsets from an integer
x = math.random(3) // 1 | 0 log(x - 2) log(x - 1) log(x) `20: log(x + @)`
--> x = math.random(3) // 1 | 0 for v = -2, 20 do log(x + v) end

-- offsets from what may be negative zero
x = -(n(1) * 0) log(x - 2) log(x - 1) log(x) `20: log(x + @)`
--> x = -(n(1) * 0) for v = 1, 23 do log(x - (3 - v)) end

-- offsets from what may be negative zero, to which zero is added
x = -(n(1) * 0) log(x) log(x - 0) log(x - 1) log(x + 0) `20: log(x + @)`
--> x = -(n(1) * 0) log(x) log(x - 0) for v = -1, 20 do log(x + v) end

-- offsets from what may be a string
x = b(1) and "1" or 1 log(x) `20: log(x + @)`
--> x = b(1) and "1" or 1 log(x) for v = 1, 20 do log(x + v) end

-- an offset that has no opposite
x = n(1) log(x - 0x8000000000000000) `20: log(x + @)`
--> x = n(1) log(x - 0x8000000000000000) for v = 1, 20 do log(x + v) end

-- zero is not added to what may be negative zero
x = -(n(1) * 0) log(x + 0) log(0) log(x - 1) log(x) `20: log(x + @)`
--> x = -(n(1) * 0) log(x + 0) log(0) log(x - 1) log(x) for v = 1, 20 do log(x + v) end

-- an offset that has no opposite, in a run
x = n(1) `10: log(x + 1@) log(x + @)` `4: log(x - 0x8000000000000000, @) log(x + 5, @)`
--> x = n(1) for v = 1, 18 do log(x + (v % 2 * 11 + v // 2)) end log(x + 110) log(x + 10) for v2 =
    1, 4 do log(x - 0x8000000000000000, v2) log(x + 5, v2) end

-- other operations beside offsets
x = n(1) y = n(2) `20: log(x + @)` log(x * 21) log(x + y)
--> x = n(1) y = n(2) for v = 1, 20 do log(x + v) end log(x * 21) log(x + y)

-- one offset from several variables
x, y, z = n(1), n(2), n(3) `10: log(x + @)`
`4: log(x - 2) log(@, 1, 2, 3) log(y - 2) log(@, 1, 2, 3) log(z - 2) log(@, 1, 2, 3)`
--> x, y, z = n(1), n(2), n(3) for v = 1, 10 do log(x + v) end for v2 = 1, 12 do log(({x, y, z, x,
    y, z, x, y, z, x, y, z})[v2] + -2) log((v2 + 2) // 3, 1, 2, 3) end

-- no offset from what may be nil, where nothing else would fail
x = b(1) and 1 or nil log(x) `12: log(x + @)`
--> x = b(1) and 1 or nil log(x) for v = 1, 12 do log(x + v) end

-- no offset from what may be nil, in a call that would fail
x = b(1) and 1 or nil f = debug.log f(x, x + 3) `12: f(x + @, x + 3)`
--> x = b(1) and 1 or nil f = debug.log for v = 1, 13 do f(x - (1 - v), x + 3) end

-- no offset from what may be nil, before a call that comes first
x = b(1) and 1 or nil function g() log(1) return 1 end
log(x, g(), x + 3) `12: log(x + @, g(), x + 3)`
--> x = b(1) and 1 or nil function g() log(1) return 1 end log(x, g(), x + 3) for v = 1, 12 do log(x
    + v, g(), x + 3) end

-- no offset from a call that gives two values
function g() return 1, 2 end log(g()) `12: log(g() + @)`
--> function g() return 1, 2 end log(g()) for v = 1, 12 do log(g() + v) end

-- offsets from a calculation
x = math.random(3) log(x * 2 - 1) log(x * 2) `12: log(x * 2 + @)`
--> x = math.random(3) for v = 1, 14 do log(x * 2 - (2 - v)) end

-- too few offsets
x = math.random(3) log(x - 1) log(x) `8: log(x + @)`
--> x = math.random(3) log(x - 1) log(x) for v = 1, 8 do log(x + v) end

-- a half among products
x = n(1) log(x / 2) `12: log(x * @.5)` log(x / 3) log(x * 2)
--> x = n(1) for v = 1, 13 do log(x * (v - .5)) end log(x / 3) log(x * 2)

-- a half among too few products
x = n(1) log(x / 2) `8: log(x * @.5)`
--> x = n(1) log(x / 2) for v = 1, 8 do log(x * (v + .5)) end

-- numbers up to the largest integer, where Lua's loop would never end
`7: log(922337203685477580@)`
--> for v = 1, 7 do log((' !"#$%&'):byte(v) + 0x7fffffffffffffd9) end

-- huge numbers that go round
`4: log(0x7000000000000000) log(-0x7000000000000000) log(0) log(0) log(-0x7000000000000000)`
--> v = {-0x7000000000000000, 0x7000000000000000, -0x7000000000000000, 0, 0} function onTick() for
    v2 = 1, 20 do log(v[v2 % 5 + 1]) end end

-- strings whose methods are called
`9: log(("a@"):rep(2))`
--> for v = 1, 9 do log(("a" .. v):rep(2)) end

-- zero that is taken away
x = -(n(1) * 0) log(x - 2) log(x - 1) log(x - 0) `12: log(x + @)`
--> x = -(n(1) * 0) for v = 1, 15 do log(x - (3 - v)) end

-- zero that is taken away, and added too
x = -(n(1) * 0) log(x - 2) log(x - 1) log(x - 0) `12: log(x + @)` log(x + 0)
--> x = -(n(1) * 0) log(x - 2) log(x - 1) log(x - 0) for v = 1, 12 do log(x + v) end log(x + 0)

-- many offsets that have no opposite
x = n(1) `12: log(x - 0x8000000000000000, @) log(x + 5, @)`
--> x = n(1) for v = 1, 12 do log(x - 0x8000000000000000, v) log(x + 5, v) end

-- numbers that go round, too large to multiply
`6: log(0x7000000000000000) log(0x7000000000000001) log(0x7000000000000002)`
--> v = {0x7000000000000002, 0x7000000000000000, 0x7000000000000001} function onTick() for v2 = 1,
    18 do log(v[v2 % 3 + 1]) end end

-- loops over different functions
function f() log(1) end function g() log(2) end
`4: for _ in f do log(@) end for _ in g do log(@) end`
--> function f() log(1) end function g() log(2) end for v = 1, 4 do for _ in f do log(v) end for _2
    in g do log(v) end end

-- whole factors
x = n(1) `12: log(x * @)`
--> x = n(1) for v = 1, 12 do log(x * v) end

-- whole numbers among fifths
log(0) log(.2) log(.4) log(.6) log(.8) `4: log(@) log(@.2) log(@.4) log(@.6) log(@.8)` log(5)
--> for v = 0, 25 do log(math.tointeger(v / 5) or v / 5) end

-- a whole float among fifths
log(0.0) log(.2) log(.4) log(.6) log(.8) `4: log(@) log(@.2) log(@.4) log(@.6) log(@.8)` log(5)
--> v = {0., .4, .8, 1.2, 1.6, 2, 2.4, 2.8, 3.2, 3.6, 4, 4.4, 4.8} function onTick() for v2 = 1, 13
    do log(v[v2]) log(math.tointeger((v2 * 2 - 1) / 5) or (v2 * 2 - 1) / 5) end end

-- integers that no float holds, among fifths
`12: log(9007199254740993) log(@.2) log(@.4)`
--> for v = 1, 12 do log(9007199254740993) log((v * 5 + 1) / 5) log((v * 5 + 2) / 5) end

-- a cycle of false and a number
`4: log(@1, false) log(@2, 5) log(@3, 5) log(@4, 5) log(@5, 5)`
--> v = {false, 5, 5, 5, 5} function onTick() for v2 = 0, 19 do log(v2 + v2 // 5 * 5 + 11, v[v2 % 5
    + 1]) end end

-- numbers that end past the printable characters
log(40, 1) log(130, 2) log(57, 3) log(99, 4) log(128, 5) log(41, 6) log(77, 7) log(101, 8)
log(113, 9) log(66, 10) log(120, 11) log(121, 12)
--> for v = 1, 12 do log((" z1[x!E]i:pq"):byte(v) + 8, v) end

-- labels with text on both sides
`9: log("CH@ on")`
--> for v = 1, 9 do log("CH" .. v .. " on") end

-- a brick wall
`2: log(0, @0) log(6, @0) log(12, @0) log(18, @0) log(3, @5) log(9, @5) log(15, @5) log(21, @5)`
--> for v = 0, 15 do log(v % 4 * 6 + v // 4 % 2 * 3, v // 4 * 5 + 10) end

-- a chain of ors
x = n(1) log(7, b(1) or `12: x < @0 and @ or` x) y = `12: x > @0 and @ or` false log(y)
--> x = n(1) v = b(1) for v2 = 1, 12 do v = v or x < v2 * 10 and v2 end log(7, v or x) v3 = nil for
    v4 = 1, 12 do v3 = v3 or x > v4 * 10 and v4 end y = v3 or false log(y)

-- a chain of ors that is returned
function f(x) return `12: x < @0 and @ or` nil end log(f(n(1)))
--> f = function(x) v = nil for v2 = 1, 12 do v = v or x < v2 * 10 and v2 end return v or nil end
    log(f(n(1)))

-- a chain of elseifs
x = n(1) if `9: x < @0 then log(@) elseif` x < 100 then log(10) end
--> x = n(1) for v = 1, 10 do if x < v * 10 then log(v) break end end

-- the last arms of a chain of elseifs
x = n(1) if b(1) then x = 0 elseif `9: x < @0 then log(@) elseif` x < 100 then log(10) end log(x)
--> x = n(1) if b(1) then x = 0 else for v = 1, 10 do if x < v * 10 then log(v) break end end end
    log(x)

-- a chain of elseifs with an else that has a local
x = n(1) if `9: x < @0 then log(@) elseif` x < 100 then log(10) else local y = n(2) log(y) end
log(x)
--> x = n(1) for v = 1, 10 do if x < v * 10 then log(v) goto done end end do local y = n(2) log(y)
    end :: done :: log(x)

-- two runs in a chain of elseifs
x = n(1) if `9: x < @0 then log(@) elseif` `9: x > @00 then log(@, 1) elseif` b(1) then log(0) end
--> x = n(1) for v = 1, 9 do if x < v * 10 then log(v) goto done end end do for v2 = 1, 9 do if x >
    v2 * 100 then log(v2, 1) goto done_ end end if b(1) then log(0) end :: done_ :: end :: done ::

-- a cycle beside a step of ten
`5: log(@0, @0, @0, 7, true) log(@5, @5, @5, 7, false)` log(60, 60, 60, 7, true)
--> for v = 1, 11 do v2 = v * 5 + 5 log(v2, v2, v2, 7, v % 2 ~= 0) end

-- rows beside a step of ten from zero
log(0, 0, 0, 0, 5) `3: log(@0, @0, @0, @0, 5)` log(40, 40, 40, 40, 9) log(50, 50, 50, 50, 9)
log(60, 60, 60, 60, 9) log(70, 70, 70, 70, 9)
--> for v = 0, 7 do v2 = v * 10 log(v2, v2, v2, v2, v // 4 * 4 + 5) end

-- products beside offsets
x, y = math.random(3) // 1 | 0, n(1) `20: log(x + @)` `9: log(x * @, 1)` log(x - y)
--> x, y = math.random(3) // 1 | 0, n(1) for v = 1, 20 do log(x + v) end for v2 = 1, 9 do log(x *
    v2, 1) end log(x - y)
"""

MUST_NOT_FIRE = """
-- too few
`3: log(@)`

-- variables that are assigned
`9: x@ = n(@) * 1000 + 5` log(`9: x@,` 0)

-- a temporary that is read later
`4: x@ = n(@) log(x@ * x@)` log(x3)

-- a variable that keeps its value from the last tick
`4: if b(@) then x@ = n(@) end log(x@)`

-- a variable that a flag shows to be assigned
ready = b(9) `4: if ready then x@ = n(@) end if ready then log(x@) end` log(x1)

-- a local that is declared outside
local `4: x@,` y = 1, 2, 3, 4 `4: x@ = x@ + n(@) log(x@)`

-- parameters
function f(`4: x@,` y) `4: if b(@) then x@ = n(@) end log(x@)` end f(1, 2, 3, 4)

-- a break
for k = 1, 2 do `6: if n(@) > 0 then break end` log(k) end

-- a goto
`6: if n(@) > 0 then goto done end` log(1) ::done::

-- function literals
t = {} `6: t[@] = function() return @ end` log(t[2]())

-- different functions
`6: function f@(x) log(x, @) end` `6: f@(@, 1000, 2000, 3000)`

-- different methods
s = "a" .. n(1) log(s:upper(), 1000) log(s:lower(), 1000) log(s:reverse(), 1000) log(s:len(), 1000)

-- a chain of ors that changes an earlier argument
x = n(1) function f(k, m) x = x + k return x > m end log(x, `12: f(@, @0) or` 0)

-- a chain of ors after an argument that does something
function f(k, m) log(k) end log(f(0), `12: f(@, @0) or` 0)

-- a chain of ors whose place does something
t = {} function f(k, m) log(k) return k > 11 end t[f(0)] = `12: f(@, @0) or` 0

-- a chain of ors among several values
function f(k, m) log(k) end x, y = f(0), `12: f(@, @0) or` 0 log(y)

-- a chain of ors that a loop tests
x = 0 while `12: x == @ and @0 or` x == 0 do x = x + 1 log(x) end

-- a chain of ors that may run again inside itself
function f(d, k) return d > 0 and k > 11 and g(d - 1) end
function g(d) return `12: f(d, @) and @0 or` 0 end log(g(2))

-- a chain of ors that is too short to pay
x = n(1) log(`8: b(@) or` x)

-- a chain of elseifs of two kinds
x = n(1) if `6: x < @0 then log(@) elseif x > @00 then log(@, 1) elseif` x < 70 then log(7)
elseif x > 700 then log(7, 1) end

-- variables that are assigned, in long turns
`9: x@ = n(@) * 1000 + 5 log(@, 1000, 2000, 3000, 4000)` log(`9: x@,` 0)

-- a chain of ors that may not be evaluated
function f(k, m) log(k) end c = b(1) y = c and (`12: f(@, @0) or` 0) log(y)

-- different fields
t = {} `9: t.x@ = n(1) * 1000 + 5` log(t.x3)

-- different keys in constructors
t = {} `6: t[@] = {[@] = 1, 2, 3}` log(#t[3])

-- nil among the constants
log(1000, 2000, nil) log(1000, 2000, 1) log(1000, 2000, nil)

-- variables that Lua reads late
local `6: x@,` y = 1, 2, 3, 4, 5, 6 local function f() `6: x@ = x@ + 1` return 1 end
`6: if x@ + f() > 4 then log(@, 1, 2) end`

-- one call with a list of variables, which is for roll_calls
`9: x@ = p("A")` function onTick() `9: output.setNumber(@, x@)` end

-- too many variables for a list
`60: x@ = p("A")` function onTick() `60: if x@ > 0 then log(1, 2, 3) end` end

-- a chain beside another value
x = n(1) y, z = `12: x == @ and @0 or` 0, 1 log(y + z)

-- calls of different functions
`8: function f@(x) log(x) return x end` `8: if f@(1) > 0 then log(1, 2, 3, 4) end`

-- arms of which every third is of another kind
x = n(1) if x < 0 then log(0)
`6: elseif x < @1 then log(@1) elseif x < @2 then log(@2) elseif x == @3 then log(1, 2)` end

-- arms of which every fifth is of another kind
x = n(1) if x < 0 then log(0) `6: elseif x < @1 then log(@1) elseif x < @2 then log(@2)
elseif x < @3 then log(@3) elseif x < @4 then log(@4) elseif x == @5 then log(1, 2)` end

-- a replaced string.sub
string.sub = nil `9: log(@)`
"""

# Each is a seed on which some guard makes a difference.
SEEDS = """
16:645 52:519 111:757 165:385 200:493 214:1156 215:401 222:336 256:342 319:831 320:1395 388:724
402:894 425:400 440:558 442:883 469:612 486:350 499:862 501:2881 505:764 580:1990 617:2365
1026:1646 1130:1243 1206:502 1465:845
"""

ROWS = table(roll_statements, fires=FIRES, must_not_fire=MUST_NOT_FIRE)
ROWS += seeded_table(roll_statements, SEEDS)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_roll_statements(row):
    row.check()
