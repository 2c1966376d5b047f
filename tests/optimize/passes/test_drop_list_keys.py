"""Before and after `drop_list_keys`. rows.py explains the tables."""

import pytest

from stormgen.optimize import Plan, optimize
from stormgen.optimize.passes.drop_list_keys import drop_list_keys
from tests.optimize.passes.rows import table
from tests.programs.strict_game import difference

IN_ORDER = "for k in pairs(t) do log(k) end"

FIRES = f"""
-- keys in order
t = {{[1] = 5, [2] = n(1)}} t[3] = 1 log(t[math.random(3)])
--> t = {{5, n(1)}} t[3] = 1 log(t[math.random(3)])

-- among other keys
t = {{[0] = 4, [1] = 5, x = 1, [2] = 6}} log(#t)
--> t = {{[0] = 4, 5, x = 1, 6}} log(#t)

-- a last call still gives one value
t = {{[1] = math.modf(n(1))}} log(t[2])
--> t = {{(math.modf(n(1)))}} log(t[2])

-- a list that is gone through
t = {{[1] = 5, [2] = 6, [3] = 7}} {IN_ORDER}
--> t = {{5, 6, 7}} {IN_ORDER}
"""

MUST_NOT_FIRE = f"""
-- no list
t = {{x = 1, [0] = 2}} log(t.x)

-- keys out of order
t = {{[2] = 5, [1] = 6}} log(t[1])

-- an item too
t = {{[1] = 5, 6}} log(t[1])

-- a computed key
t = {{[1] = 5, [math.random(1)] = 6}} log(t[1])

-- the operands of a sum
log(1 + n(1))

-- a hole in a list that is measured
t = {{[1] = 5, [2] = b(1) or nil, [3] = 7}} log(#t)

-- a list that is changed and measured
t = {{[1] = 5, [2] = 6, [3] = 7}} t[2] = nil log(#t)

-- a full hash part, whose last key comes first
t = {{[1] = 5, [2] = 6, [3] = 7, [4] = 8}} {IN_ORDER}

-- a zero, which comes first
t = {{[0] = 4, [1] = 5, [2] = 6, [3] = 7}} {IN_ORDER}
"""

ROWS = table(drop_list_keys, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_drop_list_keys(row):
    row.check()


def test_lua_gives_the_keys_of_every_length_in_the_same_order():
    for length in range(1, 140):
        fields = ", ".join(f"[{n}] = 1" for n in range(1, length + 1))
        source = f"for k in pairs({{{fields}}}) do debug.log(k) end"
        result = optimize(source.encode(), plan=Plan(finish=(drop_list_keys,))).text
        assert difference(source, result) is None, length
        assert ("[" in result) == (length in (1, 2, 4, 8, 16, 32, 64, 128))
