"""Before and after `alias_library`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.alias_library import alias_library
from tests.optimize.passes.rows import table

FIRES = """
-- a member
log(1) log(2) log(3)
--> v = debug.log function onTick() v(1) v(2) v(3) end

-- a whole library
output.setNumber(1, 1) output.setBool(1, true) output.setNumber(2, 1)
--> v = output v2 = v.setNumber function onTick() v2(1, 1) v.setBool(1, true) v2(2, 1) end

-- several members, each once
log(math.sin(1) + math.cos(1) + math.tan(1) + math.exp(1))
--> v = math function onTick() log(v.sin(1) + v.cos(1) + v.tan(1) + v.exp(1)) end

-- a function of Lua's
log(tostring(1) .. tostring(2))
--> v = tostring function onTick() log(v(1) .. v(2)) end

-- the string library as a string
log(string.upper("a") .. string.lower("A"))
--> v = "" function onTick() log(v.upper("a") .. v.lower("A")) end

-- the string library, used whole
log(string[b(1) and "upper" or "lower"](string.rep("a", 2) .. string.reverse("ab")))
--> v = string function onTick() log(v[b(1) and "upper" or "lower"](v.rep("a", 2) ..
    v.reverse("ab"))) end
"""

MUST_NOT_FIRE = """
-- one use
log(math.sin(1))

-- a library that is replaced
math = {sin = math.cos} log(math.sin(1) + math.sin(2) + math.sin(3))

-- the environment
x = 1 log(_ENV[b(1) and "x" or "y"] or _ENV[b(2) and "x" or "y"] or _ENV[b(3) and "x" or "y"])
"""

ROWS = table(alias_library, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_alias_library(row):
    row.check()
