"""Before and after `share_subexpressions`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.share_subexpressions import share_subexpressions
from tests.optimize.passes.rows import table

FIRES = """
-- a repeated value
x = n(1) log(x * 100 + 7) log(x * 100 + 7)
--> x = n(1) v = x * 100 + 7 log(v) log(v)

-- in a target
t = {} x = math.random(3) t[x * 100 + 7] = x * 100 + 7 log(t[107])
--> t = {} x = math.random(3) v = x * 100 + 7 t[v] = v log(t[107])

-- in two branches
x = n(1) if b(1) then log(x * 100 + 7) else log(-(x * 100 + 7)) end
--> x = n(1) v = x * 100 + 7 if b(1) then log(v) else log(-v) end

-- in one branch only
x = n(1) if b(1) then log(x * 100 + 7) log(x * 100 + 7) end
--> x = n(1) if b(1) then v = x * 100 + 7 log(v) log(v) end

-- a call of the script's
function f(x) return x * 2 end log(f(1000.5) + 1) for i = 1, 2 do log(f(1000.5) + 1) end
--> function f(x) return x * 2 end v = f(1000.5) + 1 log(v) for i = 1, 2 do log(v) end

-- those before a change, and those after
x = 0 for i = 1, 2 do log(x * 100 + 7) log(x * 100 + 7) x = x + n(i) log(x * 100 + 7)
log(x * 100 + 7) end
--> x = 0 for i = 1, 2 do v = x * 100 + 7 log(v) log(v) x = x + n(i) v2 = x * 100 + 7 log(v2)
    log(v2) end

-- a part, and the whole
x = n(1) log((x * 100 + 7) / 300 + 25) log((x * 100 + 7) / 300 + 25) log(x * 100 + 7)
log(x * 100 + 7)
--> x = n(1) v = x * 100 + 7 v2 = v / 300 + 25 log(v2) log(v2) log(v) log(v)

-- an error behind its test
x = b(1) and 1 or nil if x then log(x * 100 + 7) log(x * 100 + 7) end if b(2) then log(x * 100 + 7)
end
--> x = b(1) and 1 or nil if x then v = x * 100 + 7 log(v) log(v) end if b(2) then log(x * 100 + 7)
    end

-- a value that is called
t = {u = {f = type}} log(t.u.f(1)) log(t.u.f(2)) log(t.u.f(3))
--> t = {u = {f = type}} v = t.u.f log(v(1)) log(v(2)) log(v(3))

-- a product that ends in a numeral
x = n(1) log(x * 100 - x * 100)
--> x = n(1) v = x * 100 log(v - v)

-- a part that is shared with some of them
x = 0 for i = 1, 2 do log(x * 100 + 7) log(x * 100) x = x * 100 + 7 log(x * 100 + 7) end
--> x = 0 for i = 1, 2 do v = x * 100 log(v + 7) log(v) x = v + 7 log(x * 100 + 7) end

-- one in a then
x = n(1) if b(1) then if x * 10 + 7 > 0 then log(x * 10 + 7) end end
--> x = n(1) if b(1) then v = x * 10 + 7 if v > 0 then log(v) end end

-- one in an else of two statements
x = n(1) if b(1) then log(1) else if x * 10 + 7 > 0 then log(x * 10 + 7) end log(2) end
--> x = n(1) if b(1) then log(1) else v = x * 10 + 7 if v > 0 then log(v) end log(2) end

-- one in an else that is no test
x = n(1) if b(1) then log(1) else log(x * 10 + 7 - (x * 10 + 7)) end
--> x = n(1) if b(1) then log(1) else v = x * 10 + 7 log(v - v) end

-- as far in as it can stand
x = 0 for i = 1, 2 do if b(1) then log(x * 100 + 7) log(x * 100 + 7) end x = x + i log(x * 100 + 7)
end
--> x = 0 for i = 1, 2 do if b(1) then v = x * 100 + 7 log(v) log(v) end x = x + i log(x * 100 + 7)
    end

-- those before a loop that changes it
x = 0 for i = 1, 2 do log(x * 100 + 7) log(x * 100 + 7) while x * 100 + 7 < 200 do x = x + 1 end end
--> x = 0 for i = 1, 2 do v = x * 100 + 7 log(v) log(v) while x * 100 + 7 < 200 do x = x + 1 end end

-- an argument of different methods
s = "a" x = math.random(2) log(s:rep(x * 100 - 99)) log(s:sub(x * 100 - 99))
--> s = "a" x = math.random(2) v = x * 100 - 99 log(s:rep(v)) log(s:sub(v))

-- a negation that just pays
x = b(1) log(not x) log(not x)
--> x = b(1) v = not x log(v) log(v)

-- those in an else, after a then that changes it
x = 0 for i = 1, 2 do if b(1) then x = x + 1 log(x * 100 + 7) else log(x * 100 + 7) log(x * 100 + 7)
end end
--> x = 0 for i = 1, 2 do if b(1) then x = x + 1 log(x * 100 + 7) else v = x * 100 + 7 log(v) log(v)
    end end

-- one before a test, and one in the branch that leaves it alone
x = 0 for i = 1, 2 do log(x * 100 + 7) if b(1) then x = x + 1 log(x * 100 + 7) else log(x * 100 + 7)
end end
--> x = 0 for i = 1, 2 do v = x * 100 + 7 log(v) if b(1) then x = x + 1 log(x * 100 + 7) else log(v)
    end end

-- a part that has lost copies waits its turn
x = n(1) y = n(2) `5: log(math.max(x * 10, 1000.5, 2000.5))` `3: log(x * 10 - y * 2)`
--> x = n(1) y = n(2) v = math.max(x * 10, 1000.5, 2000.5) log(v) log(v) log(v) log(v) log(v)
    v2 = x * 10 - y * 2 log(v2) log(v2) log(v2)

-- what is left of an operand is not worth asking about (overruled)
x = n(1) y = n(2) `4: log(x * 2 + y)` log(x * 2)
--> x = n(1) y = n(2) v = x * 2 + y `4: log(v)` log(x * 2)

-- the library's name is then written once
x = n(1) `2: log(type(x) + @)`
--> x = n(1) v = type(x) `2: log(v + @)`
"""

MUST_NOT_FIRE = """
-- a change between them
x = 0 for i = 1, 2 do log(x * 100 + 7) x = x + n(i) log(x * 100 + 7) end

-- an effect
log(math.random(1000) + 7) log(math.random(1000) + 7)

-- a table that is changed
t = {100, 200, 300} u = {100, 200, 300} t[1] = 5 log(u[1])

-- an error that a test avoids
x = b(1) and 1 or nil log(x and x * 100 + 7) log(x and -(x * 100 + 7))

-- a value that only a flag vouches for
if b(1) and not ready then size = n(1) ready = true end if ready then log(size * 100 + 7) end
if ready then log(size * 100 + 7) end

-- a recursive function
function f(k) if k > 0 then log((k * 100 + 7) + f(k - 1) + (k * 100 + 7)) end return 0 end f(2)

-- a call that gives many values
function f(x) return x, 2 end log(math.max(f(0.125))) log(math.min(f(0.125)))

-- a method's lookup
t = {measure = function(self, x) log(x) end} t:measure(1) t:measure(2) t:measure(3)

-- a call as a statement
function f(x) return x end f(1000.5) f(1000.5) f(1000.5)

-- a short value
x = n(1) log(x + 1) log(x + 1)

-- one that would break an elseif
x = n(1) if b(1) then log(1) elseif x * 10 + 7 > 0 then log(x * 10 + 7) end

-- a product that ends in a name
x = n(1) log(100 * x - 100 * x)
"""

ROWS = table(share_subexpressions, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_share_subexpressions(row):
    row.check()
