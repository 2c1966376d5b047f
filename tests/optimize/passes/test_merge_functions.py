"""Before and after `merge_functions`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.merge_functions import merge_functions
from tests.optimize.passes.rows import table

FIRES = """
-- two that are the same
function f(x) log(x + 1) end function g(y) log(y + 1) end function onTick() f(1) g(2) end
--> function f(v) log(v + 1) end function onTick() f(1) f(2) end

-- an operator differs
function f(t, k) r = {} for i = 1, #t do r[i] = t[i] + k end return r end
function g(u, k) s = {} for j = 1, #u do s[j] = u[j] - k end return s end
function onTick() log(f({1}, 2)[1] + f({2}, 2)[1] + g({1}, 3)[1]) end
--> function f(v, v2, v3) v4 = {} for v5 = 1, #v do v4[v5] = v3 and v[v5] - v2 or v[v5] + v2 end
    return v4 end function onTick() log(f({1}, 2)[1] + f({2}, 2)[1] + f({1}, 3, 1)[1]) end

-- statements differ, and so do the parameters
function f(x) log(x + 1) log(x * 2) log(x * 3) log(x * 4) log(x) end
function g(y, z) log(y + 1) log(y * 2) if b(1) then log(z) end log(y * 3) log(y * 4) log(y) end
function onTick() f(1) f(2) g(2) end
--> function f(v, v2, v3) log(v + 1) log(v * 2) if v3 then if b(1) then log(v2) end end log(v * 3)
    log(v * 4) log(v) end function onTick() f(1) f(2) f(2, nil, 1) end

-- a store, a callee and a method differ
function f(x) t.a = x * 2 + 1 log(math.sin(x) * 3 + x) log(x * 3 + x) log(x * 5 + x)
    log(("a"):rep(2)) end
function g(x) t.c = x * 2 + 1 log(math.cos(x) * 3 + x) log(x * 3 + x) log(x * 5 + x)
    log(("a"):sub(2)) end
t = {} function onTick() f(1) g(2) log(t.a + t.c) end
--> function f(v, v2) t[v2 and "c" or "a"] = v * 2 + 1 log((v2 and math.cos or math.sin)(v) * 3 + v)
    log(v * 3 + v) log(v * 5 + v) log(v2 and ("a"):sub(2) or ("a"):rep(2)) end t = {} function
    onTick() f(1) f(2, 1) log(t.a + t.c) end

-- variables that outlive the call stay apart
function f(x) `6: log(x * @)` u = x end function g(x) `6: log(x * @)` w = x end
function onTick() f(1) g(2) log(u + w * 3) end
--> function f(v, v2) log(v * 1) log(v * 2) log(v * 3) log(v * 4) log(v * 5) log(v * 6) if v2 then w
    = v else u = v end end function onTick() f(1) f(2, 1) log(u + w * 3) end

-- values that may be false, lists of other lengths, and calls that spread
function h() return 1, 2 end
function f(x) `9: log(x * @ + 1)` log(b(1)) log(#{1, 2}) log(#{a = 1}) log(math.max(h())) end
function g(x) `9: log(x * @ + 1)` log(b(2) or x > 1) log(#{1}) log(#{1}) log(math.max(x)) end
function onTick() f(1) g(2) end
--> function f(v, v2) log(v * 1 + 1) log(v * 2 + 1) log(v * 3 + 1) log(v * 4 + 1) log(v * 5 + 1)
    log(v * 6 + 1) log(v * 7 + 1) log(v * 8 + 1) log(v * 9 + 1) log(v2 and (b(2) or v > 1) or b(1))
    log(v2 and #{1} or #{1, 2}) log(v2 and #{1} or #{a = 1}) log(v2 and math.max(v) or
    math.max(h())) end function h() return 1, 2 end function onTick() f(1) f(2, 1) end

-- a pair that calls a merged one waits
function f(x) log(x + 1) end function g(x) log(x + 1) end
function h(x) g(x) log(2) end function k(x) g(x) log(2) end
function onTick() f(1) f(1) f(1) h(2) k(3) end
--> function h(v) g(v) log(2) end function f(x) log(x + 1) end function g(x2) log(x2 + 1) end
    function onTick() f(1) f(1) f(1) h(2) h(3) end

-- a pair that a merged one calls waits
function f(x) log(x) end function g(x) log(x) end
function h(x) g(x) `5: log(@)` end function k(x) g(x) `5: log(@)` end
function onTick() f(1) f(1) f(1) h(2) k(3) end
--> function h(v) g(v) log(1) log(2) log(3) log(4) log(5) end function f(x) log(x) end function
    g(x2) log(x2) end function onTick() f(1) f(1) f(1) h(2) h(3) end

-- three that are the same
function f(x) log(x) end function g(x) log(x) end function h(x) log(x) end function onTick() f(1)
    g(2) h(3) end
--> function f(v) log(v) end function h(x) log(x) end function onTick() f(1) f(2) h(3) end
"""

MUST_NOT_FIRE = """
-- too unlike
function f(x) log(x + 1) log(1 / x) end function g(y) log(#{y}) log(y .. "a" .. y) end function
    onTick() `9: f(@) g(@)` end

-- one calls the other
function f(x) `6: log(x * @)` end function g(x) `6: log(x * @)` f(1) end function onTick() f(1) g(2)
    end

-- one is a value
function f(x) log(x + 1) end function g(y) log(y + 1) end function onTick() f(1) g(2) log(f == g)
    end

-- one is assigned again
function f(x) log(x + 1) end function g(y) log(y + 1) end function onTick() f(1) g(2) g = log end

-- one may be called before it is made
function f(x) log(x + 1) end function h() g(1) end if p("A") > 0 then h() end function g(y) log(y +
    1) end function onTick() f(1) h() end

-- callbacks
function onTick() log(1) end function onDraw() log(1) end

-- recursion
function f(x) if x > 0 then f(x - 1) end end function g(x) if x > 0 then f(x - 1) g(0) end end
    function onTick() f(1) g(2) end

-- spare arguments
function f(x) `6: log(x * @)` log(1) end function g(x) `6: log(x * @)` log(2) end function onTick()
    f(1, 2) f(1) g(2) end

-- arguments that spread
function h() return 1, 2 end function f(x) `6: log(x * @)` log(1) end function g(x) `6: log(x * @)`
    log(2) end function onTick() f(h()) f(1) g(2) end

-- dots
function f(...) log(...) end function g(...) log(...) end function onTick() f() g() end

-- a local
function f(x) local y = x log(y) end function g(x) local y = x log(y) end function onTick() f(1)
    g(2) end

-- an outer local
local k = n function f(x) log(x) k = 1 end function g(x) log(x) k = 1 end function onTick() f(1)
    g(2) log(k) end

-- empty ones
function f() end function g() end function onTick() f() g() end
"""

ROWS = table(merge_functions, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_merge_functions(row):
    row.check()
