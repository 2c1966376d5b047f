"""Before and after `pool_constants`. rows.py explains the tables."""

import pytest

from stormgen.optimize.passes.pool_constants import pool_constants
from tests.optimize.passes.rows import table

FIRES = """
-- a number
log(1000.5) log(1000.5)
--> v = 1000.5 function onTick() log(v) log(v) end

-- a number and its negative
log(1000.5) log(-1000.5)
--> v = 1000.5 function onTick() log(v) log(-v) end

-- a string
log(n(1) .. "speed") log(n(2) .. "speed")
--> v = "speed" function onTick() log(n(1) .. v) log(n(2) .. v) end

-- nil needs no definition
log(nil) log(nil)
--> log(v) log(v)

-- true
log(true) log(true) log(true) log(true) log(true) log(true)
--> v = true function onTick() log(v) log(v) log(v) log(v) log(v) log(v) end

-- a field's name
t = {} t.distance = 1 log(t.distance) log(t.distance)
--> v = "distance" function onTick() t = {} t[v] = 1 log(t[v]) log(t[v]) end

-- a call of the math library
log(math.sqrt(2) / 3) log(math.sqrt(2) / 3)
--> v = math.sqrt(2) / 3 function onTick() log(v) log(v) end

-- a string with methods
log(("%.1f"):format(1)) log(("%.1f"):format(2))
--> v = "%.1f" function onTick() log(v:format(1)) log(v:format(2)) end

-- the least integer
log(0x8000000000000000) log(0x8000000000000000)
--> v = 0x8000000000000000 function onTick() log(v) log(v) end

-- only the whole of a calculation
`4: log(n(@) * (2 / 3 / 7))`
--> v = 2 / 3 / 7 function onTick() log(n(1) * v) log(n(2) * v) log(n(3) * v) log(n(4) * v) end

-- a key that is no name
t = {} log(t["a b c"]) log(t["a b c"])
--> v = "a b c" function onTick() t = {} log(t[v]) log(t[v]) end

-- a comparison in what would fail
`4: log(2 > 2 > 7)`
--> v = 2 > 2 function onTick() log(v > 7) log(v > 7) log(v > 7) log(v > 7) end

-- a field's name in a constructor
t = {distance = 1} u = {distance = 2} w = {distance = 3}
--> v = "distance" function onTick() t = {[v] = 1} u = {[v] = 2} w = {[v] = 3} end

-- a field that would save nothing stays
t = {} `4: log(n(1) .. "ab")` log(t.ab)
--> v = "ab" function onTick() t = {} log(n(1) .. v) log(n(1) .. v) log(n(1) .. v) log(n(1) .. v)
    log(t.ab) end

-- a negative base
`2: log((-1000) ^ n(1))`
--> v = 1000 function onTick() log((-v) ^ n(1)) log((-v) ^ n(1)) end

-- only one letter is free
`52: x@ = n(1)` `52: log(x@)` log(1 / 3) `3: log(100)` `3: log(200)`
--> v = 100 function onTick() `52: x@ = n(1)` `52: log(x@)` log(1 / 3) log(v) log(v) log(v)
    `3: log(200)` end

-- a second letter leaves the first for another
`53: x@ = n(1)` `52: log(x@ + x@ + x@ + x@ + x@ + x@ + x@ + x@)` log(x53 + x53 + x53) log(1000000.5)
log(1000000.5) `5: log(100)`
--> v = 1000000.5 v2 = 100 function onTick() `53: x@ = n(1)`
    `52: log(x@ + x@ + x@ + x@ + x@ + x@ + x@ + x@)` log(x53 + x53 + x53) log(v) log(v) log(v2)
    log(v2) log(v2) log(v2) log(v2) end

-- more constants than letters
t = {`54: 1@.03125, 1@.03125,`}
--> v = 110.03125 v2 = 111.03125 v3 = 112.03125 v4 = 113.03125 v5 = 114.03125 v6 = 115.03125 v7 =
    116.03125 v8 = 117.03125 v9 = 118.03125 v10 = 119.03125 v11 = 120.03125 v12 = 121.03125 v13 =
    122.03125 v14 = 123.03125 v15 = 124.03125 v16 = 125.03125 v17 = 126.03125 v18 = 127.03125 v19 =
    128.03125 v20 = 129.03125 v21 = 130.03125 v22 = 131.03125 v23 = 132.03125 v24 = 133.03125 v25 =
    134.03125 v26 = 135.03125 v27 = 136.03125 v28 = 137.03125 v29 = 138.03125 v30 = 139.03125 v31 =
    140.03125 v32 = 141.03125 v33 = 142.03125 v34 = 143.03125 v35 = 144.03125 v36 = 145.03125 v37 =
    146.03125 v38 = 147.03125 v39 = 148.03125 v40 = 149.03125 v41 = 150.03125 v42 = 151.03125 v43 =
    152.03125 v44 = 153.03125 v45 = 154.03125 v46 = 11.03125 v47 = 12.03125 v48 = 13.03125 v49 =
    14.03125 v50 = 15.03125 v51 = 16.03125 v52 = 17.03125 v53 = 18.03125 v54 = 19.03125 function
    onTick() t = {v46, v46, v47, v47, v48, v48, v49, v49, v50, v50, v51, v51, v52, v52, v53, v53,
    v54, v54, v, v, v2, v2, v3, v3, v4, v4, v5, v5, v6, v6, v7, v7, v8, v8, v9, v9, v10, v10, v11,
    v11, v12, v12, v13, v13, v14, v14, v15, v15, v16, v16, v17, v17, v18, v18, v19, v19, v20, v20,
    v21, v21, v22, v22, v23, v23, v24, v24, v25, v25, v26, v26, v27, v27, v28, v28, v29, v29, v30,
    v30, v31, v31, v32, v32, v33, v33, v34, v34, v35, v35, v36, v36, v37, v37, v38, v38, v39, v39,
    v40, v40, v41, v41, v42, v42, v43, v43, v44, v44, v45, v45} end
"""

MUST_NOT_FIRE = """
-- one use
log(1000.5)

-- single digits
`9: log(1)`

-- a short string as the only argument
log("ab") log("ab") log("ab")

-- true, which is shorter as a comparison
log(true) log(true) log(true)

-- a calculation with a variable
x = 2 log(x / 3 / 7) log(x / 3 / 7) log(x / 3 / 7)

-- a calculation that is not constant
log(math.random() / 3) log(math.random() / 3)

-- a calculation made once
log(1 / 3)

-- a call on its own
`3: log(math.sqrt(2))`

-- a short field name
t = {abc = 1} log(t.abc) log(t.abc)

-- a short field name, many times
t = {ab = 1} `9: log(t.ab)`

-- a negative digit
`9: log(-1)`

-- a digit in brackets
`3: log((2).x)`

-- a bare argument, three times
`3: log(tostring("abc") .. 1)`

-- a constant with an effect
`3: log(math.random() and 1 / 3)`

-- a field beside an item
t = {5, abc = 1} log(t.abc)

-- an argument before a field
`2: log(type(1, 100).x)`

-- a global of a script that mentions _ENV
log(_ENV[p("A")]) `4: altitude = altitude and @`
"""

ROWS = table(pool_constants, fires=FIRES, must_not_fire=MUST_NOT_FIRE)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_pool_constants(row):
    row.check()
