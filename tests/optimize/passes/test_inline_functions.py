"""Before and after `inline_functions`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.inline_functions import inline_functions
from tests.optimize.passes.rows import table

FIRES = """
-- one call
function f(x) log(x) end f(n(1))
--> function f() end x = n(1) log(x)

-- a result
function f(x) log(x) return x * 2 end log(f(n(1)) + 1)
--> function f() end x = n(1) log(x) v = x * 2 log(v + 1)

-- a function called on the spot
log((function(x) return x * 2 end)(n(1)))
--> x = n(1) v = x * 2 log(v)

-- short copies
function f(x) log(x) end f(1) f(2)
--> function f(x) log(x) end v = 1 log(v) v2 = 2 log(v2)

-- copies of a formula
function f(x) return x * 2 end log(f(n(1)) + f(n(2)))
--> function f(x) return x * 2 end v = n(1) v2 = v * 2 v3 = n(2) v4 = v3 * 2 log(v2 + v4)

-- copies with their own locals
function f(x) for i = 1, 2 do log(x) end end f(1) f(2)
--> function f(x) for i = 1, 2 do log(x) end end v = 1 for v2 = 1, 2 do log(v) end v3 = 2
    for v4 = 1, 2 do log(v3) end

-- copies with their own labels
function f() goto l ::l:: end f() f()
--> function f() goto l ::l:: end do goto l ::l:: end do goto l_ ::l_:: end

-- copies with a generic loop
function f() for k in g do end end function g() end f() f()
--> function f() for k in g do end end function g() end for v in g do end for v2 in g do end

-- a formula that is not certain
function f(x) return x * 2 end log(b(1) and f(n(1)))
--> function f(x) return x * 2 end log(b(1) and n(1) * 2)

-- a formula in a loop's test
function f(x) return x > 2 end while f(n(1)) do break end
--> function f(x) return x > 2 end while n(1) > 2 do break end

-- a formula with a missing argument
function f(x, y) return y or x end log(b(1) and f(1))
--> function f(x, y) return y or x end log(b(1) and (nil or 1))

-- a formula with an unused argument
function f(x, y) return x end log(b(1) and f(1, 2))
--> function f(x, y) return x end log(b(1) and 1)

-- a call that gives many values is cut to one
function f() return math.modf(n(1)) end function g(x, y) log(y) end g(math.random(), (f())) h = g
--> function f() end function g(x, y) log(y) end v = math.modf(n(1)) g(math.random(), v) h = g

-- a missing argument
function f(x, y) log(x) log(y) end f(1)
--> function f() end x = 1 y = nil log(x) log(y)

-- a surplus argument
function f(x) log(x) end f(1, log(2))
--> function f() end x = 1 log(2) log(x)

-- an argument that gives many values
function f(x, y) log(x - y) end f(math.modf(n(1)))
--> function f() end x, y = math.modf(n(1)) log(x - y)

-- a last argument cut to one value
function f(x) log(x) end f(math.modf(n(1)))
--> function f() end x = math.modf(n(1)) log(x)

-- varargs
function f(x, ...) log(x) log(math.max(...)) log(#{...}) log((...)) y, z = ... log(z) end f(1, 2, 3)
--> function f() end x = 1 v = 2 v2 = 3 log(x) log(math.max(v, v2)) log(#{v, v2}) log(v)
    y, z = v, v2 log(z)

-- no varargs
function f(...) y, z = ... log(z) log((...)) return ... end log(f() == nil)
--> function f() end y, z = nil log(z) log(nil) v = nil log(v == nil)

-- varargs that are returned
function f(...) return ... end function g() return f() end h = g log(h())
--> function f() end function g() return end h = g log(h())

-- a parameter that a closure holds
function f(x) return function() return x end end t = {} for i = 1, 2 do t[i] = f(i) end log(t[1]())
--> function f() end t = {} for i = 1, 2 do do local x = i function v() return x end end t[i] = v
    end log(t[1]())

-- two results
function f() log(1) return 2, 3 end x, y = f() log(x - y)
--> function f() end log(1) v, v2 = 2, 3 x, y = v, v2 log(x - y)

-- more results than targets
function f() log(1) return 2, math.modf(n(1)) end x = f() log(x)
--> function f() end log(1) v = 2, math.modf(n(1)) x = v log(x)

-- results as arguments
function f() log(1) return 2, 3 end log(math.max(f()))
--> function f() end log(1) v, v2 = 2, 3 log(math.max(v, v2))

-- results in a constructor
function f() log(1) return 2, 3 end log(#{f()})
--> function f() end log(1) v, v2 = 2, 3 log(#{v, v2})

-- results for a generic loop
function f() log(1) return next, {5} end for k, x, y in f() do log(x) end
--> function f() end log(1) v, v2 = next, {5} for k, x, y in v, v2 do log(x) end

-- results after other values
function f() log(1) return 2, 3 end x, y, z = 1, f() log(x + y + z)
--> function f() end log(1) v, v2 = 2, 3 x, y, z = 1, v, v2 log(x + y + z)

-- a result in a target
function f() log(1) return 2 end t = {} t[f()] = 1 log(t[2])
--> function f() end t = {} log(1) v = 2 t[v] = 1 log(t[2])

-- no result
function f() log(1) end x = f() log(x)
--> function f() end log(1) v = nil x = v log(x)

-- a tail call
function f() if b(1) then return 1, 2 end end function g() return f() end h = g log(h())
--> function f() end function g() if b(1) then return 1, 2 end return end h = g log(h())

-- a tail call in a branch
function f() local x = n(1) log(x) end function g() if b(1) then return f() end log(2) end h = g h()
--> function f() end function g() if b(1) then do local x = n(1) log(x) end return end log(2) end
    h = g h()

-- a tail call cut to one value
function f() log(1) return 1, 2 end function g() return (f()) end h = g log(h())
--> function f() end function g() log(1) v = 1, 2 return v end h = g log(h())

-- a tail call that always returns
function f() log(1) return 1 end function g() return f() end h = g log(h())
--> function f() end function g() log(1) return 1 end h = g log(h())

-- an early return
function f() if b(1) then return 1 end log(2) return 3 end log(f() + 0)
--> function f() end if b(1) then v = 1 else log(2) v = 3 end log(v + 0)

-- a return from a loop
function f() for i = 1, 2 do if b(i) then return i end end return n(1) end log(f() + 0)
--> function f() end do for i = 1, 2 do if b(i) then v = i goto done end end v = n(1) ::done:: end
    log(v + 0)

-- a return from an inner loop
function f() for i = 1, 2 do for j = 1, 2 do log(j) return end end end f()
--> function f() end do for i = 1, 2 do for j = 1, 2 do log(j) goto done end end ::done:: end

-- a return from a loop that is not last
function f() if b(1) then for i = 1, 2 do return end end log(1) end f()
--> function f() end do if b(1) then for i = 1, 2 do goto done end end log(1) ::done:: end

-- a loop with no return in it
function f() for i = 1, 2 do log(i) end return 1 end log(f())
--> function f() end for i = 1, 2 do log(i) end v = 1 log(v)

-- a return from a last loop
function f() for i = 1, 2 do log(i) return end end f()
--> function f() end for i = 1, 2 do log(i) break end

-- a return from an inner branch
function f() if b(1) then if b(2) then return end log(1) end log(2) end f()
--> function f() end do if b(1) then if b(2) then goto done end log(1) end log(2) ::done:: end

-- a return beside a local
function f() local x = n(1) if b(1) then return end log(x) end f() log(1)
--> function f() end do do local x = n(1) if b(1) then goto done end log(x) end ::done:: end log(1)

-- a return beside a branch with a local
function f() if b(1) then return else local x = n(1) log(x) end log(2) end f()
--> function f() end do if b(1) then goto done else local x = n(1) log(x) end log(2) ::done:: end

-- a return before a label
function f() for i = 1, 2 do if b(i) then goto skip end do return i end ::skip:: end return n(1)
end log(f() + 0)
--> function f() end do for i = 1, 2 do if b(i) then goto skip end do v = i goto done end ::skip::
    end v = n(1) ::done:: end log(v + 0)

-- an outer parameter
function g(k) function f() log(k) end f() end h = g h(1)
--> function g(k) function f() end log(k) end h = g h(1)

-- a call on the left of and
function f() log(1) return 2 end log(f() and b(1))
--> function f() end log(1) v = 2 log(v and b(1))

-- a call in a constructor that is cut to one value
function f() log(1) return 2, 3 end log(#{f(), 5})
--> function f() end log(1) v = 2, 3 log(#{v, 5})

-- a call inside a returned value
function f() log(1) return 2 end function g() return -f() end h = g log(h())
--> function f() end function g() log(1) v = 2 return -v end h = g log(h())

-- an unknown number of results for two targets
function f() log(1) if b(1) then return 1, 2 end return 3 end x, y = f() log(x) log(y)
--> function f() end log(1) if b(1) then v, v2 = 1, 2 else v, v2 = 3 end x, y = v, v2 log(x) log(y)

-- a call cut to one value for two targets
function f() log(1) return 1, 2 end x, y = (f()) log(x) log(y)
--> function f() end log(1) v = 1, 2 x, y = v log(x) log(y)

-- results as arguments in an assignment
function f() log(1) return 1, 2, 3 end x = math.max(f()) log(x)
--> function f() end log(1) v, v2, v3 = 1, 2, 3 x = math.max(v, v2, v3) log(x)

-- results after a returned value
function f() log(1) return 1, 2 end function g() return 0, f() end h = g log(math.max(h()))
--> function f() end function g() log(1) v, v2 = 1, 2 return 0, v, v2 end h = g log(math.max(h()))

-- a spreading call beside varargs
function g() return 1, 2 end function f(...) log(math.max(g())) x, y = g() z = ... log(y + z) end
f(5) h = g
--> function g() return 1, 2 end function f() end v = 5 log(math.max(g())) x, y = g() z = v
    log(y + z) h = g

-- varargs cut to one value
function f(...) x, y = (...) log(y) end f(5, 6)
--> function f() end v = 5 v2 = 6 x, y = v log(y)

-- a formula's call is cut to one value
function f() return math.modf(n(1)) end while log((f())) do end
--> function f() return math.modf(n(1)) end while log((math.modf(n(1)))) do end

-- a last value that gives the rest
function f() log(1) return math.modf(n(1)) end x, y = f() log(x - y)
--> function f() end log(1) v, v2 = math.modf(n(1)) x, y = v, v2 log(x - y)

-- a local before the last return
function f() local x = n(1) log(x) return x end log(f() + 1)
--> function f() end do local x = n(1) log(x) v = x end log(v + 1)

-- copies of a formula that just pay
function f(x) return x * 100 + 200 end `5: log(b(1) and f(@))`
--> function f(x) return x * 100 + 200 end log(b(1) and 1 * 100 + 200) log(b(1) and 2 * 100 + 200)
    log(b(1) and 3 * 100 + 200) log(b(1) and 4 * 100 + 200) log(b(1) and 5 * 100 + 200)

-- arguments stay in the scope of a local
function f(x) local y = x log(y) end f(1)
--> function f() end do x = 1 local y = x log(y) end

-- a label after a return in its block (after drop_locals)
function f() if b(1) then goto skip end do return 1 end ::skip:: return 2 end log(f() + 0)
--> function f() end do do if b(1) then goto skip end v = 1 goto done ::skip:: v = 2 end ::done::
    end log(v + 0)

-- code after a return in its block (after drop_locals)
function f() log(1) do return 1 end log(2) end log(f() + 0)
--> function f() end log(1) v = 1 log(v + 0)

-- a long constructor with no varargs
function g() return nil, 1 end h = g function f() log(#{`17: @,` nil, h()}) end f()
--> function g() return nil, 1 end h = g function f() end log(#{`17: @,` nil, h()})

-- a long constructor that does not spread its varargs
function f(...) log(#{..., `17: @,` nil, 1}) end f(1)
--> function f() end v = 1 log(#{v, `17: @,` nil, 1})

-- a short constructor with holes that ends in varargs
function f(...) log(#{nil, ...}) end f(nil, 1)
--> function f() end v = nil v2 = 1 log(#{nil, v, v2})

-- a call before the end of a long constructor
function f() log(1) end function g() return nil, 1 end h = g log(#{f(), `17: @,` nil, h()})
--> function f() end function g() return nil, 1 end h = g log(1) v = nil log(#{v, `17: @,`
    nil, h()})

-- copies of a function that another was inlined in
function g(x) log(x) end function f(y) g(y) end f(1) f(2)
--> function g() end function f(y) x = y log(x) end v = 1 v2 = v log(v2) v3 = 2 v4 = v3 log(v4)

-- copies keep a variable that others read
function f(x) y = x end f(1) log(y) f(2) log(y)
--> function f(x) y = x end v = 1 y = v log(y) v2 = 2 y = v2 log(y)

-- a search, whose returns become breaks
function f() for i = 1, 3 do if b(i) then return i end end return 0 end log(f())
--> function f() end v = 0 for i = 1, 3 do if b(i) then v = i break end end log(v)

-- a search with another loop in it
function f() for i = 1, 3 do for j = 1, 2 do log(j) end if b(i) then return i end end return 0 end
    log(f())
--> function f() end v = 0 for i = 1, 3 do for j = 1, 2 do log(j) end if b(i) then v = i break end
    end log(v)

-- a search that is followed by more than a return
function f() for i = 1, 3 do if b(i) then return i end end do return 5 end return 0 end log(f())
--> function f() end do for i = 1, 3 do if b(i) then v = i goto done end end do v = 5 goto done end
    v = 0 ::done:: end log(v)
"""

MUST_NOT_FIRE = """
-- a recursive function
function f(k) log(k) if k > 0 then f(k - 1) end end f(1)

-- two variables that hold it
`16: function f@() log(@) end g@ = f@ f@() g@()`

-- a function that is also passed on
function f() log(1) end f() log(f == nil)

-- a function that may be unset
if b(1) then function f() log(1) end end f()

-- a variable that may be nil
function f() log(1) end if b(1) then f = nil end f()

-- a function in a field
t = {f = function() log(1) end} t.f()

-- a function chosen by a test
f = b(1) and function() log(1) end f()

-- a function among several targets
f, k = function() log(1) end, 1 f() log(k)

-- a callback
function onDraw() log(1) end function onTick() onDraw() end

-- a local function
local f f = function() log(1) end function g() f() end h = g h()

-- a local out of scope at the call
do local x = n(1) function f() log(x) end end f()

-- a parameter of an earlier call
function g(k) if not ready then ready = true function f() log(k) end end if ready then f() end end
function onTick() g(n(1)) g(n(2)) end

-- varargs from a call
function f(...) log(#{...}) end f(math.modf(n(1)))

-- copies of varargs
function f(...) log(...) end f(1) f(2)

-- copies of a closure
function f() return function() end end f()() f()()

-- copies that are longer
function f(x) log(x) log(x + 1) log(x + 2) end f(1) f(2) f(3)

-- a call that is not certain
function f() log(1) return 2 end log(b(1) and f())

-- a call in a loop's test
function f() log(1) return b(1) end while f() do break end

-- a call in an until
function f() log(1) return true end repeat log(2) until f()

-- a call in a recursive function
function f(k) x = k log(1) return x end function g(k) return k > 0 and 0 or f(k) end function h(k)
if k > 0 then log(f(k) + h(k - 1)) end return k end h(2)

-- an unknown number of results
function f() log(1) if b(1) then return 1, 2 end return 1 end log(#{f()})

-- no results as arguments
function f() log(1) end log(f())

-- a formula as a statement
function f(x) return x + 1 end function g(k) f(k) if k > 0 then g(k - 1) end end g(1)

-- a formula with varargs
function f(...) return ... end log(b(1) and f(1))

-- a formula with an argument that gives many
function f(x, y) return y end log(b(1) and f(math.modf(n(1))))

-- a formula with a surplus argument
function f(x) return x end log(b(1) and f(1, (log(2))))

-- a formula that drops an effect
function f(x, y) return x end log(b(1) and f(1, (log(2))))

-- a formula that repeats an effect
function f(x) return x - x end log(b(1) and f((math.random())))

-- a formula of two values
function f() return 1, log(2) end log(b(1) and f())

-- a formula with a closure
function f(x) return function() return x end end g = b(1) and f(1) log(g and g())

-- one call of a long function
function f() `401: x = @` end f()

-- a call that conflicts with what is before it
function f() x = x + 1 return 2 end x = n(1) for i = 1, 2 do log(x * 1 + f()) end

-- a call that conflicts with a target
function f() k = k + 1 return 5 end k = 1 t = {} for i = 1, 2 do t[k + 0] = f() end log(t[1])

-- a function that only calls itself
function f(k) if k > 0 then return f(k - 1) end end t = {f} t[1](1)

-- a formula that recurses
function f(k) return k > 0 and f(k - 1) end log(f(1))

-- two variables, each called
function f() log(1) end g = b(1) and f g() f()

-- a body that is very deep
function f() `61: if b(1) then` log(1) `61: end` end f()

-- copies of a large function
function f(x) log(#{`80: 1,`}) end f({`160: 1,`}) f({`160: 1,`})

-- a formula whose argument cannot move
function f(x) return log(1) or x end log(b(1) and f((math.random())))

-- a formula whose pure argument cannot move
function g() y = y + 1 return 1 end function f(x) return g() + x end h = g y = 0 for i = 1, 2 do
log(b(1) and f(y)) end

-- an empty function as an argument
function f() end log(f())

-- a long constructor that ends in its call
function f() log(1) return nil, 1 end log(#{`17: @,` nil, f()})

-- a long constructor that ends in its varargs
function f(...) log(#{`17: @,` nil, ...}) end f(nil, 1)

-- copies with bare returns
function f() if b(1) then return end log(1) end f() f()

-- a parameter of an earlier tick
function httpReply(port, request, reply) if not ready then function f() log(reply) end ready = true
end f() end

-- a formula with varargs and no arguments
function f(...) return ... end log(b(1) and f())

-- a function in a parameter that a closure holds
function g(f) f = function() log(1) end t = {function() f() end} t[1]() end k = {g} k[1]()
"""

ROWS = table(inline_functions, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_inline_functions(row):
    row.check()
