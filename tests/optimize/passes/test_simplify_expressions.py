"""Before and after `simplify_expressions`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.simplify_expressions import simplify_expressions
from tests.optimize.passes.rows import table

FIRES = """
-- a key of a target
t = {} t[1.0 * 1] = 1 log(t[1])
--> t = {} t[1.0] = 1 log(t[1])

-- a left that decides
log(1 or n(1))
--> log(1)

-- a left that never decides
log(1 and n(1))
--> log(n(1))

-- a neutral right
log(b(1) and true) log(b(1) or false)
--> log(b(1)) log(b(1))

-- a neutral right in a test
if b(1) and 1 then log(1) end
--> if b(1) then log(1) end

-- a test of while and until
while b(1) and 1 do break end repeat until not b(1) or b(1) or nil
--> while b(1) do break end repeat until not b(1) or b(1)

-- and groups to the left
log(b(1) and (b(2) and b(3)))
--> log(b(1) and b(2) and b(3))

-- a shorter choice
log(b(1) and true or b(2))
--> log(b(1) or b(2))

-- two nots in a test
if not b(1) and not b(2) then log(1) end
--> if not (b(1) or b(2)) then log(1) end

-- not not of a boolean
log(not not b(1))
--> log(b(1))

-- not not in a test
if not not (b(1) and 1 or nil) then log(1) end
--> if b(1) then log(1) end

-- not equal
log(not (n(1) == 1))
--> log(n(1) ~= 1)

-- not less of integers
log(not ((b(1) and 1 or 2) < 2))
--> log((b(1) and 1 or 2) >= 2)

-- equal to true
log(b(1) == true) log(true ~= b(1))
--> log(b(1)) log(not b(1))

-- equal to false
log(b(1) == false) log(b(1) ~= false)
--> log(not b(1)) log(b(1))

-- not nil in a test
x = b(1) and 1 or nil if x ~= nil then log(1) end
--> x = b(1) and 1 or nil if x then log(1) end

-- equal to nil
x = b(1) and 1 or nil log(x == nil)
--> x = b(1) and 1 or nil log(not x)

-- a double minus
log(- -n(1))
--> log(n(1))

-- an empty string
s = n(1) .. "a" log(s .. "") log("" .. s)
--> s = n(1) .. "a" log(s) log(s)

-- brackets saved by a swap
output.setNumber(1, n(1) * (n(2) / 3))
--> output.setNumber(1, n(2) / 3 * n(1))

-- a sum swapped past a product
output.setNumber(1, n(1) * 2 + (n(2) - 3))
--> output.setNumber(1, n(2) - 3 + n(1) * 2)

-- times one
log(n(1) * 1) log(1 * n(1)) log(n(1) / 1.0)
--> log(n(1)) log(n(1)) log(n(1))

-- an integer times one
log((b(1) and 1 or 2) * 1)
--> log(b(1) and 1 or 2)

-- minus zero
log(n(1) - 0)
--> log(n(1))

-- an integer plus zero
x = b(1) and 1 or 2 log(x + 0) log(x | 0)
--> x = b(1) and 1 or 2 log(x) log(x)

-- plus a negation
output.setNumber(1, n(1) + -n(2)) output.setNumber(2, -n(1) + n(2))
--> output.setNumber(1, n(1) - n(2)) output.setNumber(2, n(2) - n(1))

-- integers plus a negation
x = b(1) and 1 or 2 log(x + -x .. "" .. n(1))
--> x = b(1) and 1 or 2 log(x - x .. "" .. n(1))

-- integers regrouped
x = b(1) and 1 or 2 log(x + 1 + 2) log(x - 1 - 3) log(1 + x - 5)
--> x = b(1) and 1 or 2 log(x + 3) log(x + -4) log(x + -4)

-- an exact product regrouped
log(n(1) * 2 * 3) log(2 * n(1) * 3)
--> log(n(1) * (2 * 3)) log(n(1) * (2 * 3))

-- a half
log(n(1) * 0.5) log(0.25 * n(1))
--> log(n(1) / 2) log(n(1) / 4)

-- divided by a half
log(n(1) / 0.5)
--> log(n(1) * 2)

-- a shorter subtype
log(n(1) * 1000) log(n(1) + 3.0) log((b(1) and 1 or 2) / 3.0)
--> log(n(1) * 1e3) log(n(1) + 3) log((b(1) and 1 or 2) / 3)

-- a shorter subtype in a comparison
x = b(1) and 1 or 2 log(x < 1000) log(x == 1000)
--> x = b(1) and 1 or 2 log(x < 1e3) log(x == 1e3)

-- a shorter subtype beside what may be nil
log((b(1) and n(1) or nil) * 1000)
--> log((b(1) and n(1) or nil) * 1e3)

-- a whole key
t = {1} log(t[1.0] * 1)
--> t = {1} log(t[1])

-- a negative term
log(n(1) + -2) log(n(1) - -2) log(-2 + n(1))
--> log(n(1) - 2) log(n(1) + 2) log(n(1) - 2)

-- times minus one
output.setNumber(1, n(1) * -1)
--> output.setNumber(1, -n(1))

-- an integer times minus one
log((b(1) and 1 or 2) * -1 .. "" .. n(1))
--> log(-(b(1) and 1 or 2) .. "" .. n(1))

-- a choice with a turned test
x = b(1) and 1 log(not x and 5 or x)
--> x = b(1) and 1 log(x or 5)

-- not of three nots
x = b(1) and 1 log(not not not x)
--> x = b(1) and 1 log(not x)

-- not not of a minus in a test
x = b(1) and 1 or nil if not not -x then log(1) end
--> x = b(1) and 1 or nil if -x then log(1) end

-- true against what may be nil, in a test
x = b(1) or nil if x == true then log(1) end
--> x = b(1) or nil if x then log(1) end

-- an operand that may be nil, where the outer operator fails too
x = b(1) and n(1) log((x - 0) ^ 2) log(n(2) + x * 1)
--> x = b(1) and n(1) log(x ^ 2) log(n(2) + x)

-- an operand that may be nil, and has an effect
function f() log(1) return b(1) and n(1) or nil end log(2 ^ (f() - 0))
--> function f() log(1) return b(1) and n(1) or nil end log(2 ^ f())
"""

MUST_NOT_FIRE = """
-- a key with a fraction
t = {1} log(t[1.5])

-- a large key
t = {1} log(t[1e15])

-- a left with an effect
log(math.random() and n(1))

-- a right with an effect
if b(1) and math.random() then log(1) end

-- a right that is not neutral
log(b(1) and 1) log(b(1) and false) log(b(1) or nil)

-- a right that decides a test
if b(1) and false then log(1) end

-- an or in an and
log(b(1) and (b(2) or b(3)))

-- a choice that may be false
log(b(1) and b(2) or false == b(3) + 0)

-- a choice that is as short as can be
log(b(1) and 1 or 2)

-- one not in a test
if not b(1) and b(2) then log(1) end

-- not less of floats, which may be NaN
log(not (n(1) < 2))

-- nil against what may be false
x = b(1) and b(2) or nil log((b(1) and x) == nil)

-- false against what may be nil
log((b(1) or nil) == false)

-- not nil that is shown
x = b(1) and 1 or nil log(x ~= nil)

-- true against what may be nil, shown
log((b(1) or nil) == true)

-- equal to a variable that is nil
function f() log(1) end log((b(1) or nil) == f())

-- equal to a number
log(b(1) == 1)

-- a double minus of a string
log(- -(b(1) and "1" or 1))

-- a minus of a length
log(-#{1}) log(~-1) log(-~(b(1) and 1 or 2))

-- a number and an empty string
log(n(1) .. "")

-- a string and another
log(n(1) .. "a" .. "b")

-- a swap of operands that conflict
output.setNumber(1, math.random() * (math.random() / 3))

-- a swap that saves nothing
output.setNumber(1, n(1) / 3 * (n(2) / 3)) output.setNumber(2, n(1) * (n(2) + 3))

-- a difference is not swapped
output.setNumber(1, n(1) - (n(2) + 3))

-- a negative minuend
log(-2 - n(1))

-- the least integer as a term
log(n(1) + 0x8000000000000000)

-- a string times one
log((b(1) and "1" or 1) * 1)

-- an integer times a float one
log((b(1) and 1 or 2) * 1.0)

-- an integer divided by one
log((b(1) and 1 or 2) / 1)

-- one as a term
log(n(1) + 1) log(n(1) - 1)

-- times minus one where a NaN may be shown
log(n(1) * -1 .. "")

-- minus one as an exponent
output.setNumber(1, n(1) ^ -1)

-- a float plus zero
log(n(1) + 0)

-- minus negative zero
log(n(1) - -0.0)

-- times zero
log((b(1) and 1 or 2) * 0) log(n(1) * 0)

-- plus a negation where a NaN may be shown
log(n(1) + -n(2) .. "")

-- plus a negated integer, whose zero has no sign
output.setNumber(1, n(1) + -(b(1) and 0 or 1))

-- a negation that conflicts with the other term
output.setNumber(1, -(math.random() * 0.3) + math.random() * 0.3)

-- a negation times or minus a value
output.setNumber(1, n(1) * -n(2)) output.setNumber(2, -n(1) - n(2))

-- floats regrouped
log(n(1) + 1 + 2)

-- a sum after a product of integers
x = b(1) and 1 or 2 log(x * 3 + 2) log((x + 3) * 2)

-- a number minus an integer
x = b(1) and 1 or 2 log(1 - x + 2)

-- a term with an effect
function f() log(1) return 2 end x = b(1) and 1 or 2 log(x + 1 + f())

-- a term that is not known
x = b(1) and 1 or 2 log(x + 1 + x) log(x + x + 1)

-- a string regrouped
log((b(1) and "1" or 1) + 1 + 2)

-- an inexact product
log(n(1) * 3 * 5)

-- a product of what may be an integer
log((b(1) and 1 or n(1)) * 2 * 3)

-- a product that may overflow
log(n(1) * 8 * 0.1) log(n(1) * 2 * 1e308)

-- a product and a quotient
log(n(1) * 2 / 3) log(n(1) / 2 * 3) log(n(1) / 2 / 3)

-- a fraction that is no half
log(n(1) * 0.3) log(n(1) / 0.3)

-- a tiny half
log(n(1) * 2.3283064365386963e-10)

-- a half as a term or a dividend
log(n(1) + 0.5) log(0.5 / n(1))

-- an integer divided by a half
log((b(1) and 1 or 2) / 0.5)

-- the subtype beside an integer
log((b(1) and 1 or 2) * 1000)

-- the subtype in a string or bits
log(n(1) .. 1000) log(n(1) // 1 & 1000)

-- an integer that no float holds
log((b(1) and 1 or 2) < 100000000000000001)

-- negative zero as a factor
log(n(1) * -0.0)

-- a true that is not the left's
log((b(1) and 1) and true)

-- two nots that are shown
x = b(1) and 1 y = b(2) and 1 log(not x and not y)

-- not not of any value
x = b(1) and 1 log(not not x)

-- any value equal to true
x = b(1) or 1 if x == true then log(1) end

-- a choice whose first may be false
x = b(2) log(b(1) and x or x)

-- a minus and a not in a test
x = b(1) and 1 if -x and not b(2) then log(1) end

-- a right that is some true value
x = b(1) and 1 log(x and 1) log(x and x)

-- true against a value that is never false
x = b(1) and 1 or nil if x == true then log(1) end

-- two strings compared
s = n(1) .. "a" log(s < "")

-- a string and a call that gives an empty one
function f() log(1) return "" end s = n(1) .. "a" log(s .. f())

-- a swap past an or
x = b(1) and 1 output.setNumber(1, (x or 2) * (n(2) / 3))

-- a very large swap
output.setNumber(1, n(1) * ((`150: n(1) +` 1) / 3))

-- a test of two comparisons
if n(1) == 1 and n(2) == 2 then log(1) end

-- a true right that stops
log((b(1) or nil) or true)

-- a false right that stops
x = b(1) and 1 log(x and false)

-- a choice of a boolean or true
x = b(2) log(b(1) and x or true)

-- a sum of what may be nil
x = b(1) and 1 or nil log(1 + x - 2)

-- a sum of what is surely nil
log(1 + u - 0.5)

-- two NaNs that may be shown
log(n(1) * (n(2) / 3) .. "")

-- a comparison and two nots in a test
if n(1) ~= 1 and not b(1) and not b(2) then log(1) end

-- a very large choice
x = b(1) and 1 log(not x and 5 or {`50: 1,`})

-- two large nots
t = {} if not b(1) and not t[math.max(`70: 1,` n(1))] then log(1) end t[1] = 1

-- a negation plus a string
output.setNumber(1, -n(1) + (b(1) and "1" or 2))

-- not less of an integer and a float
log(not ((b(1) and 1 or 2) < n(1)))

-- it may be nil, and the outer operator would take that
x = b(1) and n(1) log(x - 0 == 1)

-- it may be nil, and would fail only after a call
x = b(1) and n(1) log((x - 0) * math.random())

-- it may be a string, which the inner operator makes a float
x = b(1) and "9007199254740993" or 1 log((x - 0) % 2)

-- the inner operator changes it
x = b(1) and n(1) log((x + 0) ^ 2) log((x - n(2)) ^ 2) log((x | 0) ^ 2)
"""

ROWS = table(simplify_expressions, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_simplify_expressions(row):
    row.check()
