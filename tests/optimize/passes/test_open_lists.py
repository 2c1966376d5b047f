"""Before and after `open_lists`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.open_lists import open_lists
from tests.optimize.passes.rows import table

FIRES = """
-- a list that is unpacked at once
x, y = table.unpack{n(1), 2} log(math.max(table.unpack{x or 1, 3})) log(y)
--> x, y = n(1), 2 log(math.max(x or 1, 3)) log(y)

-- a length
t = b(1) and {1, 2} or {3, n(1)} t.x = 1 log(#t)
--> t = b(1) and {1, 2} or {3, n(1)} t.x = 1 log(2)

-- a list in a variable, if a search asks (overruled)
function f(t) return table.unpack(t) end log(math.max(f{1, n(1)}))
--> function f(t) return t[1], t[2] end log(math.max(f{1, n(1)}))

-- a list that is written there, whatever a search asks (overruled)
log(math.max(table.unpack{1, n(1)}))
--> log(math.max(1, n(1)))
"""

MUST_NOT_FIRE = """
-- a list in a variable
t = {1, n(1)} log(math.max(table.unpack(t)))

-- lengths that differ
t = b(1) and {1, 2} or {3} log(#t)

-- a store
t = {1, 2} t[3] = 1 log(#t)

-- a removal
t = {1, 2} table.remove(t) log(#t)

-- an item that may be nil
t = {1, b(1) and 1 or nil} log(#t) log(math.max(table.unpack{1, b(1) and 1 or nil}))

-- it may be no table
t = b(1) and {1} log(#t) log(#{1, n(1), a = 2})

-- the list comes from a call with an effect
function f() log(1) return {1} end log(#f()) log(math.max(table.unpack(f())))

-- only the first item is used
log((table.unpack{1, 2}))

-- bounds
log(math.max(table.unpack({1, 2}, 1, 1)))

-- an empty list
x, y = table.unpack{} log(x) log(y)

-- a very long list
log(math.max(table.unpack{`41: @,`}))

-- the function comes from a call
function f() log(1) return table.unpack end log(math.max(f(){1, 2}))

-- another function
function f(t) return #t + n(1), 3 end t = {1} t[2] = 1 log(math.max(f(t))) log(math.max(f{n(1),
    n(2)}))

-- a method, whose list is the receiver
t = {5, u = table.unpack} log(math.max(t:u{1, 2}))

-- another operator
t = {1, n(1)} log(not t) log(#{n(1), a = 1})

-- the head of a loop
for k in table.unpack{next, {5}} do log(k) end

-- a constructor, and a return of nothing
log(#{table.unpack{1, 2}}) return

-- a list in no variable (overruled)
log(math.max(table.unpack(b(1) and {1, 2} or {3, 4})))

-- a list in a variable, of no known length (overruled)
t = b(1) and {1} or {1, 2} log(math.max(table.unpack(t)))

-- a very long list in a variable (overruled)
t = {`41: @,`} log(math.max(table.unpack(t)))

-- it may be a string
t = b(1) and "abc" or {1} log(#t)
"""

ROWS = table(open_lists, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_open_lists(row):
    row.check()
