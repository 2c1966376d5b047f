"""Before and after `join_texts`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.join_texts import join_texts
from tests.optimize.passes.rows import table

FIRES = """
-- text before and after a format
log("ID " .. string.format("%.0f", n(1))) log(string.format("%.1f", n(1)) .. "%")
--> log(string.format("ID %.0f", n(1))) log(string.format("%.1f%%", n(1)))

-- in a longer join
log("a" .. string.format("%.0f", n(1)) .. "b" .. n(2))
--> log(string.format("a%.0fb", n(1)) .. n(2))

-- tostring
log(tostring(n(1)) .. " " .. tostring(n(2)))
--> log(n(1) .. " " .. n(2))

-- several texts in a chain
log(string.format("%f", n(1)) .. "a" .. "b")
--> log(string.format("%fab", n(1)))

-- `tostring` of a string
log(tostring(b(1) and "x" or "y") .. "a")
--> log((b(1) and "x" or "y") .. "a")
"""

MUST_NOT_FIRE = """
-- a format that is not whole
log(string.format("%", n(1)) .. "d")

-- a format that is used often
`3: log("a" .. string.format("%.0f", n(@)))`

-- a format that is not known
log("a" .. string.format(b(1) and "%f" or "%g", n(1)))

-- no text
log(n(2) .. string.format("%.0f", n(1)))

-- a value that cannot be joined
log("a" .. tostring(b(1)))

-- another argument
log("a" .. tostring(n(1), log(2)))

-- a sum
log(tostring(n(1)) + 1) log("1" + string.format("%.0f", n(1))) log("a" .. n(1))

-- the function comes from a call
function f() log(1) return tostring end log("a" .. f()(n(1)))

-- a sum after the text
log("1" .. string.format("%d", 2) + 1)

-- no format
log(string.format() .. "a")

-- `tostring` with more arguments
function f() return 1, 2 end log(tostring(1, n(2)) .. "a") log(tostring(f()) .. "a")
"""

ROWS = table(join_texts, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_join_texts(row):
    row.check()
