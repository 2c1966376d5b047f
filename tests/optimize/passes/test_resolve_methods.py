"""Before and after `resolve_methods`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.resolve_methods import resolve_methods
from tests.optimize.passes.rows import table

FIRES = """
-- a string's method
s = b(1) and "a" or "b" log(s:upper())
--> s = b(1) and "a" or "b" log(string.upper(s))

-- the script's method
t = {x = 1} function t:get() return self.x end log(t:get())
--> t = {x = 1} function t.get(self) return self.x end log(t.get(t))
"""

MUST_NOT_FIRE = """
-- a subject with an effect
t = {x = 1} function t:get() return self.x end function f() log(1) return t end log(f():get())

-- a subject that may be nil
s = b(1) and "a" or nil log(s:upper())

-- a table that holds a library function
t = {5, unpack = table.unpack} log(t:unpack())

-- a string method that the script added
function string.twice(s) return s .. s end log(("a"):twice())

-- a method of the library's or the script's
t = {5, f = b(1) and table.unpack or function() return 1 end} log(t:f())

-- a method that is missing
t = {} t:get()

-- a plain call
t = {f = function(x) return x end} log(t.f(1))
"""

ROWS = table(resolve_methods, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_resolve_methods(row):
    row.check()
