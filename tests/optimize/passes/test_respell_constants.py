"""Before and after `respell_constants`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.respell_constants import respell_constants
from tests.optimize.passes.rows import table

FIRES = """
-- true and false
log(true) log(false)
--> log(1 > 0) log(1 < 0)

-- a fraction
log(0.0009765625)
--> log(1 / 1024)

-- a power of two
log(1099511627776)
--> log(1 << 40)

-- infinity
log(1e999) log(-1e999)
--> log(1 / 0) log(-1 / 0)

-- a longer calculation
log(100 / 300)
--> log(1 / 3)

-- a negative fraction
log(-0.3333333333333333)
--> log(-1 / 3)
"""

MUST_NOT_FIRE = """
-- a calculation with an effect
function f() log(1) return 1 end log(f() / 1024)

-- a variable
x = 1 / 1024 log(x)

-- a whole number that is no power of two
log(1099511627777)

-- a fraction with no short form
log(0.123456789012)

-- a whole float that no integer holds
log(3.141592653589793 * 0x7fffffffffffffff * 3)

-- negative zero
log(-0.0 * 1000)

-- a string
log("long text")

-- nil
log(nil)

-- brackets that would cost more
log(n(1) ^ 0.0625)

-- a short numeral
log(0.25) log(1024)

-- a known field
t = {abcdefgh = 1 / 3} log(t.abcdefgh)

-- a fraction with huge terms
log(1e-300) log(1e300)

-- one, as a calculation
log(1 or nil)

-- a fraction with a term that is too large
log(8.100000073710001e-09)
"""

ROWS = table(respell_constants, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_respell_constants(row):
    row.check()
