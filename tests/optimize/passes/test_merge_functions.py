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

-- one statement each, of unlike sizes
function f(x) log(x) end function g(x) log(x `9: + @`) end function onTick() f(1) g(2) end
--> function f(v, v2) log(v2 and v `9: + @` or v) end function onTick() f(1) f(2, 1) end

-- a parameter is not paired with a temporary
function f(x) for i = 1, 2 do x = x + 1 log(x) end `5: log(@)` end function g(y) for i = 1, 2 do u =
    y + 1 log(u) end `5: log(@)` end function onTick() f(1) g(2) end
--> function f(v, v2) for v3 = 1, 2 do if v2 then v4 = v + 1 else v = v + 1 end log(v2 and v4 or v)
    end `5: log(@)` end function onTick() f(1) f(2, 1) end

-- the first has one more statement
function f(x) `4: log(@)` log(x) end function g(x) `4: log(@)` end function onTick() f(1) g(2) end
--> function f(v, v2) `4: log(@)` if v2 then else log(v) end end function onTick() f(1) f(2, 1) end

-- the script's own iterators
function h() log(1) end function k(u, w) log(2) end function f() `7: log(@)` for i in h do end end
    function g() `7: log(@)` for i in k do end end function onTick() f() g() end
--> function f(v) `7: log(@)` if v then for v2 in k do end else for v3 in h do end end end function
    h() log(1) end function k(u, w) log(2) end function onTick() f() f(1) end

-- the library's iterators
function f(t) for _, x in ipairs(t) do log(x) end end function g(t) for _, x in pairs(t) do log(x)
    end end function onTick() f{1} g{2} end
--> function f(v, v2) for v3, v4 in (v2 and pairs or ipairs)(v) do log(v4) end end function onTick()
    f{1} f({2}, 1) end

-- other numbers of values
function f() `6: log(@)` return 1, 2 end function g() `6: log(@)` return 1 end function onTick() f()
    g() end
--> function f(v) `6: log(@)` if v then return 1 else return 1, 2 end end function onTick() f() f(1)
    end

-- a statement that differs in every part
function f() `9: log(@)` log(math.max(1, 2, 3, 4, 5, 6, 7, 8)) end function g() `9: log(@)`
    log(math.max(2, 3, 4, 5, 6, 7, 8, 9)) end function onTick() f() g() end
--> function f(v) `9: log(@)` log(v and math.max(2, 3, 4, 5, 6, 7, 8, 9) or math.max(1, 2, 3, 4, 5,
    6, 7, 8)) end function onTick() f() f(1) end

-- an item and a field
function f(x) `4: log(@)` log(#{x * 1000 + 2000 * x}) end function g(x) `4: log(@)` log(#{a = x *
    1000 + 2000 * x}) end function onTick() f(1) g(2) end
--> function f(v, v2) `4: log(@)` log(v2 and #{a = v * 1000 + 2000 * v} or #{v * 1000 + 2000 * v})
    end function onTick() f(1) f(2, 1) end

-- one method with other arguments
function f() log(("abc"):rep(2)) end function g() log(("abc"):rep(3)) end function onTick() f() g()
    end
--> function f(v) log(("abc"):rep(v and 3 or 2)) end function onTick() f() f(1) end

-- a call that is shorter twice
function f() `9: log(@)` h(1, 2, 3, 4, 5) end function g() `9: log(@)` h(2, 3, 4, 5, 6) end h = log
    function onTick() f() g() end
--> function f(v) `9: log(@)` if v then h(2, 3, 4, 5, 6) else h(1, 2, 3, 4, 5) end end h = log
    function onTick() f() f(1) end

-- loops that differ in every part
function f() `9: log(@)` for i = 1, 5, 2 do u = 1 end end function g() `9: log(@)` for i = 2, 6, 3
    do w = 1 end end function onTick() f() g() log(u + w) end
--> function f(v) `9: log(@)` for v2 = v and 2 or 1, v and 6 or 5, v and 3 or 2 do if v then w = 1
    else u = 1 end end end function onTick() f() f(1) log(u + w) end

-- other numbers of targets
function f() `6: log(@)` w, u = 1 end function g() `6: log(@)` u = 1 end function onTick() f() g()
    log(u) log(w) end
--> function f(v) `6: log(@)` if v then u = 1 else w, v2 = 1 end end function onTick() f() f(1)
    log(u) log(w) end

-- a variable and a field
function f() `6: log(@)` t.a = 1 u = 1 end function g() `6: log(@)` w = 1 t.a = 1 end t = {}
    function onTick() f() g() log(u + w) end
--> function f(v) `6: log(@)` if v then w = 1 t.a = 1 else t.a = 1 u = 1 end end t = {} function
    onTick() f() f(1) log(u + w) end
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

-- they start unlike
function f(x) `9: log(x * @)` end function g(x) u = 1 `9: log(x * @)` end function onTick() f(1)
    g(2) end

-- one is twice as long
function f(x) log(x * 1) log(x * 2) end function g(x) `7: log(x * @)` end function onTick() f(1)
    g(2) end

-- one statement, and many
function f(x) `7: log(x * @)` end function g(x) log(x * 1) end function onTick() f(1) f(1) g(2) end

-- two statements each, of unlike sizes
function f(x) log(x * 1) log(x) end function g(x) log(x * 1) log(x `9: + @`) end function onTick()
    f(1) g(2) end

-- the one that is called more calls the other
function f(x) `6: log(x * @)` g(1) end function g(x) `6: log(x * @)` end function onTick() f(1) f(2)
    f(3) g(2) end

-- very long ones
function f(x) `201: log(x)` end function g(x) `201: log(x)` end function onTick() f(1) g(2) end

-- a local among much that is alike
function f(x) `9: log(x * @)` local y = x log(y) end function g(x) `9: log(x * @)` local y = x
    log(y) end function onTick() f(1) g(2) end
"""

ROWS = table(merge_functions, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_merge_functions(row):
    row.check()
