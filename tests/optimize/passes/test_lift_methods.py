"""Before and after `lift_methods`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.lift_methods import lift_methods
from tests.optimize.passes.rows import table

FIRES = """
-- a function that each object holds
function new() return {get = function(x) return x + 1 end} end t = new() log(t.get(n(1)))
--> function v(x) return x + 1 end function onTick() function new() return {get = v} end t = new()
    log(v(n(1))) end

-- one that is also read from a variable
t = {f = function() log(1) end} g = t.f g()
--> function v() log(1) end function onTick() t = {f = v} g = v g() end
"""

MUST_NOT_FIRE = """
-- one that mentions an outer local
function new(k) return {get = function() return k end} end t = new(n(1)) log(t.get())

-- one that is compared
t = {f = function() log(1) end} u = t.f u() log(u == (b(1) and u or 1))

-- a lookup that may find another
t = b(1) and {f = function() log(1) end} or {f = function() log(2) end} t.f()

-- a lookup that may raise an error
t = b(1) and {f = function() log(1) end} or nil t.f()

-- a method call
t = {x = 1, f = function(self) log(self.x) end} t:f()

-- a table with computed keys
t = {f = function() log(1) end} t.f() log(t[n(1) .. ""] == nil)

-- a field that is no function
t = {u = {1}} log(t.u[1])

-- one in a table with computed keys
function new() return {f = function() log(1) end} end t = new() t[n(1) > 0 and 1 or 2] = 1 t.f()

-- one that is only in a variable
t = {1} f = function() log(1) end t.f = f t.f()

-- one that is an argument
t = {} table.insert(t, function() log(1) end) t[1]()

-- one that is passed to the constructor
function new(f) return {f = f} end t = new(function() log(1) end) t.f()

-- one that a variable gives the constructor
function g() log(1) end t = {f = g} t.f()
"""

ROWS = table(lift_methods, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_lift_methods(row):
    row.check()
