"""Before and after `pack_data`. rows.py and sized_rows.py explain the tables."""

from random import Random

import pytest

from stormgen.optimize.passes.data.pack_data import pack_data
from tests.optimize.passes.rows import table
from tests.optimize.passes.sized_rows import noisy, seeded_table, sized_table

SHOW = """function show(v) if type(v) == "table" then log(#v) for k, each in pairs(v) do log(k)
show(each) end else log(v) end end function onTick() end"""


def counting(start, stop):
    return "{" + ", ".join(map(str, range(start, stop))) + "}"


def counting_pairs(start):
    return "{" + ", ".join(f"{n}, {n * n * n % 997}" for n in range(start, start + 40)) + "}"


FIRES = """
-- a progression
t = {<30: @5>} log(t[n(1)])
--> v = {} for v2 = 1, 30 do v[v2] = v2 * 10 + 5 end function onTick() t = v log(t[n(1)]) end

-- zeros that are changed
t = {<40: 0>} function onTick() t[3] = t[3] + 1 log(t[3]) end
--> v = {} for v2 = 1, 40 do v[v2] = 0 end t = v function onTick() t[3] = t[3] + 1 log(t[3]) end

-- rows that count
t = {<20: {@, @0, "CH@"}>} function onTick() log(t[math.random(20)][3]) end
--> v = {} for v2 = 1, 20 do v[v2] = {v2, v2 * 10, "CH" .. v2} end t = v function onTick()
    log(t[math.random(20)][3]) end

-- a map
t = {<20: [@0] = @.5>} log(t[n(1)])
--> v = {} for v2 = 1, 20 do v[v2 * 10] = v2 + .5 end function onTick() t = v log(t[n(1)]) end

-- a list whose holes show its array's size
t = {<33: @00>} function onTick() t[math.random(40)] = nil log(#t) end
--> v = {} for v2 = 1, 33 do v[v2] = v2 * 100 end v3 = {table.unpack(v, 1, 36)} t = v3 function
    onTick() t[math.random(40)] = nil log(#t) end

-- a table that holds a variable is made in its place
log(1) x = p("A") t = {<20: {x, @00}>} function onTick() log(t[math.random(20)][1]) end
--> log(1) x = property.getNumber "A" v = {} for v2 = 1, 20 do v[v2] = {x, v2 * 100} end t = v
    function onTick() log(t[math.random(20)][1]) end

-- a list that starts at 0
t = {[0] = 7, <40: @5>} log(t[n(1)])
--> v = {} for v2 = 1, 40 do v[v2] = v2 * 10 + 5 end v3 = {[0] = 7, table.unpack(v)} function
    onTick() t = v3 log(t[n(1)]) end

-- a list with a field, whose holes show its array's size
t = {<33: @00>, name = "A"} function onTick() t[math.random(40)] = nil log(#t) end
--> v = {} for v2 = 1, 33 do v[v2] = v2 * 100 end v3 = {name = "A", table.unpack(v, 1, 36)} t = v3
    function onTick() t[math.random(40)] = nil log(#t) end

-- a table in a callback that holds the game's functions
t = {<20: {math.abs, @00}>} log(t[math.random(20)][1](1))
--> v = {} for v2 = 1, 20 do v[v2] = {math.abs, v2 * 100} end function onTick() t = v
    log(t[math.random(20)][1](1)) end

-- a table in a table that is not constant
function onTick() t = {n(1), {<30: @5>}} log(t[2][n(1)]) end
--> v = {} for v2 = 1, 30 do v[v2] = v2 * 10 + 5 end function onTick() t = {n(1), v} log(t[2][n(1)])
    end
"""

PACKS = f"""
-- 607: integers
{SHOW} show({{<150: #9000>}})

-- 1138: integers of 64 bits
{SHOW} show({{<40: #9223372036854775807, -#9223372036854775807>, 0x8000000000000000}})

-- 565: decimals
{SHOW} show({{<100: #90.#1000>}})

-- 795: floats of every length
{SHOW} show({{<40: #9.#10000000000000000e-#30>, -0.0, 1e999, -1e999, 5e-324}})

-- 514: halves, of which the whole ones are integers
{SHOW} show({{<60: #900, -#900.5>}})

-- 521: whole floats among integers
{SHOW} show({{<60: #900, #900.0>}})

-- 569: a few values, for the adaptive reader
t = {{<300: 0, 0, 0, 0, 0, 0, #4, 0, #2>}} for i = 1, #t do log(t[i]) end function onTick() end

-- 586: records with strings and booleans
{SHOW} show({{<30: {{x = #500, name = "N#9999", on = true}}, {{x = #500, name = "", on = false}}>}})

-- 491: rows of several lengths
{SHOW} show({{<12: {{#99, #99, #99}}, {{}}, {{#99, #99, #99, #99, #99, #99, #99}}>}})

-- 400: lines that end near their starts
{SHOW} show({{<50: {{@#9, 7, @#9.25}}>}})

-- 186: like rows are still different tables
t = {{<60: {{#2, 1000, 2000}}>}} t[1][2] = 5 function onTick() for i = 1, 60 do log(t[i][2]) end end

-- 755: tables that share a decoder
{SHOW} <16: show({{#99, #99, #99, #99, #99, #99, #99, #99, #99, #99, #99, #99, #99, #99, #99}})>

-- 389: a font
font = {{<40: ["k#99999"] = {{#2, #2, #2, #2, #2, #2}}>}}
function onTick() log(font[n(1) .. ""]) end

-- 545: a long string of digits
log("<200: #2#2#2>")

-- 610: calls of several forms
function onDraw() <40: screen.setColor(#256, #256, #256) screen.drawLine(#99, #99, #9.25, 3)> end

-- 744: runs in two functions, with their parameters
function f(x, y) <40: log(x + #99, y + #99, #999)> end
function g(y, x, z) <40: log(y + #99, x + #99, #999)> end
function onTick() f(n(1), n(2)) g(n(3), n(4), 1) end

-- 751: a run that calls a function with another run
function f(x) <40: log(#999, #999, #999)> return 1 end
function onTick() <12: log(f(#999), #999, #999) log(#999, #999, #999)> end

-- 1508: a regular stretch is left for a loop
function onTick() <50: log(#999, #999, #999)> <40: log(@0, @, 7)> <50: log(#999, #999, #999)> end

-- 637: assignments to fields
t = {{}} <80: t[#999] = {{#999, #999}};> function onTick() log(t[n(1)] == nil) end

-- 525: false among numbers
{SHOW} show({{false, <150: $(false|#9000)>}})

-- 559: a variable that is false, among numbers
log(1) x = p("A") > 1e99 {SHOW} t = {{x, <150: $(x|#9000)>}} show(t)

-- 529: quarters in any order
{SHOW} show({{<150: #90$(|.25|.5|.75)>}})

-- 562: an integer near a float
{SHOW} show({{<60: {{#9000.5, &}}>}})

-- 442: a field that is the same as another
{SHOW} show({{<60: {{#9000, &, x = &.5}}>}})

-- 452: pairs whose first numbers count
{SHOW} show({{<80: @, #999>}})

-- 482: a header and groups
{SHOW} show({{<12: {{#999, 255, 1#99, #9, 1#99, #9, 1#99, #9, 1#99, #9, 1#99, #9}}>}})

-- 548: names of several words
{SHOW}
show({{<60: "$(North|South|Harbor|Island) $(North|South|Harbor|Island)$(| Base| Base Two)">}})

-- 451: names with numbers
{SHOW} show({{<60: "$(Waypoint |Island |)#900">}})

-- 900: lists with holes whose arrays have different sizes
t = {{<4: {{{"#999, " * 17}}}, {{{"#999, " * 33}}}>}}
function onTick() for i = 1, 8 do u = t[i] u[18], u[36] = 1, 1 log(#u) u[17] = nil log(#u) end end

-- 580: short lists with holes
t = {{<20: {{#999, #999, #999}}, {{#999, #999, #999, #999, #999}}, {{#999$(|, #999)}}>}}
function onTick() for i = 1, 60 do t[i][2] = nil log(#t[i]) end end

-- 239: integers that wrap round
{SHOW} show({{{", ".join(hex(n * 0x3333333333333335 % 2**64) for n in range(40))}}})

-- 482: a calculation whose value is known
{SHOW} show({{<60: #9000, 2 ^ 3>, math.pi}})

-- 877: a long name of a method
t = {{<150: #9000>}} u = {{{"a" * 300} = function(self, k) log(t[k]) end}}
function onTick() u:{"a" * 300}(math.random(9)) end

-- 546: a script that mentions _ENV
t = {{<150: #9000>}} function onTick() log(_ENV[p("A") .. ""] == nil) log(t[math.random(150)]) end

-- 565: calls with offsets of either sign
function f(x, y) <90: log(x$(| + 1#40| - 1#40), y$(| + 1#40| - 1#40), #9)> end
function onTick() f(n(1), -(n(2) * 0)) end

-- 988: an integer, and negative zero to which zero is added
function put(a, b, c, d) log(a + b + c) log(d) end
function f(x) if b(1) then put(1, 2, 3, x + 1) end <40: put(#999, #999, #999, x)> end
function g(x) <40: put(#999, #999, #999, x + 0)> end
function onTick() f(math.random(9)) g(-(math.random(1) - 1.0)) end

-- 499: the reader's calls are noted (then remove_dead_code)
t = {{<150: #9000>}} function onTick() log(t[math.random(150)]) end

-- 751: the calls of a shared loop are noted (then remove_dead_code)
function f(k, x, y) sum = (sum + x * y) % k end sum = 0
function onTick() <40: f(1#999, #999, #999)> log(sum) <40: f(1#999, #999, #999)> log(sum) end

-- 625: calls that read a variable
function onTick() x = n(1) <80: log(x, #999, #999, #999)> end

-- 683: methods of two names
t = {{}} function t:left(x, y) log(x) end function t:right(x, y) log(y) end
function onTick() <90: t:$(left|right)(#999, #999)> end

-- 2405: a statement that is not simple ends a run
function onTick() <40: log(#999, #999, #999)> <40: if n(#9) == #999 then return #999, #999 end;> end

-- 689: nil among the arguments
function onTick() <90: log(#999, $(nil|#999), #999)> end

-- 2789: a table that is too long to load with the adaptive reader
t = {{<2100: 255, 255, #256>}} function onTick() log(t[math.random(6300)]) end

-- 577: the tables in a table of settings
t = {{name = "A", gain = 2, rows = {{<40: {{#99, #99}}>}}, list = {{<90: #9000>}}}}
function onTick() log(t.rows[math.random(40)][2]) log(t.list[math.random(90)]) end

-- 495: a table that is indexed where it stands
function onTick() log(({{<150: #9000>}})[math.random(150)]) end

-- 483: calls that make the rows (then remove_dead_code)
function point(x, y) return {{x, y, x * y}} end t = {{{{1, 2, 3}}, <60: point(#999, #999) >}}
function onTick() log(t[math.random(60)][3]) end

-- 745: calls that may give false, among numbers
function over(x) return x > 500 end t = {{over(1), <120: over(#999), #9000>, 1}}
for i = 1, #t do log(t[i]) end function onTick() end

-- 1511: more rows in a callback than the analysis tells apart
function onTick() t = {{<650: {{#99, #99}}>}} log(t[650][2]) end

-- 796: the rows of a map whose order is seen
t = {{<30: k@ = {{#99, #99, #99, #99, #99, #99, #99, #99}}>}}
function onTick() for k, row in pairs(t) do log(row[8]) end end

-- 310: rows from a palette are still different tables
t = {{<90: $({{1000, 77, 5, 40}}|{{3, 2000, 91, 7}}|{{7, 8, 3000, 999}}|{{50, 1, 2, 6000}})>}}
function onTick() for i = 1, 90 do t[i][2] = t[i][2] + i log(t[i][2]) end end

-- 724: calls with many arguments
function f(...) return #{{...}} end t = {{<20: f({"#999, " * 11}#999) >, 1}}
function onTick() for i = 1, 20 do log(t[i]) end end

-- 725: lists with a field
{SHOW} show({{<12: {{c = #999, {"#99, " * 16}$(#99|#99, #99, #99)}}>}})

-- 587: lists with different fields
t = {{<12: {{$(c|d) = #999, {"#99, " * 17}}}>}} function onTick() log(t[math.random(12)].c) end

-- 908: lists of several lengths that are passed in a run
{SHOW} <30: show({{#99, #99, #99, #99, #99, #99$(|, #99|, #99, #99)}})>

-- 496: two lists of pairs whose first numbers count on
{SHOW} show({{{", ".join(counting_pairs(start) for start in (1, 41))}}})

-- 941: decimals whose numerators are too large for floats
{SHOW} show({{<60: 9#9#9#9#9#9#9#9#9#9#9#9#9#9#9.5, 0.#1000>}})

-- 415: steps that wrap round near the largest integer
{SHOW} show({{{", ".join(str((n * 3**39 - 1) % (2**63 - 25)) for n in range(60))}, 0}})

-- 698: thirds among products
function onTick() x = n(1) <90: log(x $(* 0.#99|* 0.#99|/ 3), #999, #999)> end

-- 860: assignments to a variable among calls
function f() log(c) end function onTick() <80: c = #999 f() log(#999, #999, #999)> end

-- 1240: long rows that would be slow to make anew from a palette
t = {{<400: $({{"{"ab" * 150}", 1}}|{{2, "{"cd" * 150}", 3}})>}}
function onTick() log(t[math.random(200)][1]) end

-- 7051: so many numbers that the adaptive reader would be slow
t = {{<6000: $(2#5#9|2#5#9|2#5#9|2#5#9|#256)>}} function onTick() log(t[math.random(6000)]) end

-- 870: calls with a dozen arguments
function onTick() <30: log({"#999, " * 11}#999)> end

-- 912: short lists in a run
t = {{}} <80: t[#999] = {{#999, #999, #999, #999}};> function onTick() log(t[n(1)] == nil) end

-- 1060: rows that are unpacked, for several wide forms
function onDraw() <40: screen.draw$(Line|Rect|RectF)(#999, #999, #999, #999)
screen.setColor(#256, #256, #256, #256)> end

-- 358: lists that count on from each other
{SHOW} show({{{", ".join(counting(n * n * 5, (n + 1) ** 2 * 5) for n in range(5))}}})

-- 345: maps that count on from each other
t = {{<4: {{{", ".join(f"[@{n:02}] = #9" for n in range(0, 100, 2))}}}>}}
function onTick() log(t[2][202]) log(t[4][498]) end
"""

MUST_NOT_FIRE = """
-- too little data
t = {<20: #999>} log(t[n(1)])

-- too little data to pay for a reader
t = {<42: 1#99>} log(t[n(1)])

-- a table in a callback that is changed
t = {<150: #9000>} t[1] = t[1] + 1 log(t[1])

-- a table in a callback that is compared
t = {<150: #9000>} log(t == last) last = t

-- a table in a loop that is changed
for i = 1, 2 do t = {<150: #9000>} t[1] = t[1] + 1 log(t[1]) end function onTick() end

-- nil in a list
t = {<75: #9000, nil>} log(#t)

-- a variable that may be nil
log(1) x = p("A") > 0 or nil t = {<75: #9000, x>} log(#t) function onTick() end

-- a variable in a callback
x = n(1) t = {<75: #9000, x>} log(t[2])

-- a variable that its statement changes first
x = p("A") function f() x = x + 1 end t, u = f(), {<75: #9000, x>} log(u[2])
function onTick() end

-- a variable that the statement's target changes first
x, u = p("A"), {} function f() x = x + 1 return 1 end u[f()] = {<75: #9000, x>} log(u[1][2])
function onTick() end

-- a call whose value is known
function f() log(1) return 5 end t = {<150: #9000>, f() + 1} log(t[2]) function onTick() end

-- calls that do something
function f(x, y) log(x) return y end t = {<60: f(#3, #999) >, 1}
log(t[2]) function onTick() end

-- calls that may give nil
function f(x, y) if x > 0 then return y end end t = {<60: f(#3, #999) >, 1} log(#t)
function onTick() end

-- a last call that gives several values
function f(x, y) return x, y end t = {<60: f(#999, #999) >} log(#t) function onTick() end

-- a last call, which shows in the length of a list with holes
function f(x, y) return x + y end t = {<65: f(#999, #999) >}
function onTick() t[70], t[72] = 1, 1 log(#t) end

-- tables that are too deep
t = {<40: {{{{{{#9000, #9000}}}}}}>} function onTick() log(#t) end

-- a variable in the test of a loop
log(1) x = math.random(1) while ({<75: #9000, x>})[2] < 3 do x = x + 1 log(x) end
function onTick() end

-- a variable where a goto may skip it
x = p("A") if x > 0 then goto done end t = {<75: #9000, x>} log(t[2]) ::done:: function onTick() end

-- a key that an item replaces
t = {<150: #9000>, [2] = 1} log(t[2])

-- calls of the game's functions in a callback
t = {<75: n(1#9), #9000>, 1} log(t[2])

-- calls of a number
log(1) t = {<60: (5)(#999, #999) >, 1} log(t[2]) function onTick() end

-- computed keys
x = n(1) t = {<75: [x + @] = #9000>} log(t[2])

-- a map whose order is seen
t = {<60: ["k#9999"] = #9999>} for k, v in pairs(t) do log(v) end function onTick() end

-- a map whose length is seen
t = {<75: [#90] = #9000>} log(#t)

-- no room for more locals in a script that mentions _ENV (after drop_locals)
<137: local x@ = p("A");> t = {<150: #9000>}
function onTick() log(_ENV[p("A") .. ""] == nil) log(t[math.random(150)]) end

-- a replaced string.byte
string.byte = nil t = {<150: #9000>} log(t[n(1)])

-- calls of a local function
local f = b(1) and debug.log or math.max <80: f(#999, #999, #999)>

-- calls that read a local
local x = n(1) <80: log(x, #999, #999, #999)>

-- calls that read a parameter which they change
function f(x) local function g() x = x + 1 end h = g <80: log(x, #999, #999, h(#999))> end f(1)

-- assignments to a parameter
function f(x, d) <80: x = x * #999 % #999.5 + #999;> if d then f(1) end log(x) end f(1, 1)

-- calls that pass on varargs
function f(...) <80: log(#999, #999, #999, ...)> end f(1, 2)

-- calls that are shorter as a loop
<99: log(@0, @5, 7)>
"""

LETTERS = [chr(code) for code in range(ord("#"), ord("s")) if chr(code) not in "\\`@"]
LONG_STRINGS = f"""
-- a long string that saves less than its reader costs
log("{"".join(Random(0).choices(LETTERS, k=3100))}")

-- a string that would be slow to join letter by letter
log("{"abaab" * 4001}")
"""

# Each is a seed on which some guard makes a difference.
SEEDS = """
2:763 10:2531 117:628 172:505 192:556 218:785 228:1685 229:1215 253:1397 272:701 298:433 311:542
357:765 372:547 441:1121 530:2225 540:2285 571:1712 584:1195 602:3641 616:683 659:1390 774:835
832:3738 852:3270 1039:793 1209:2774 3837:930
"""

ROWS = table(pack_data, fires=noisy(FIRES), must_not_fire=noisy(MUST_NOT_FIRE))
ROWS += table(pack_data, fires="", must_not_fire=LONG_STRINGS)
ROWS += sized_table(pack_data, PACKS) + seeded_table(pack_data, SEEDS)


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_pack_data(row):
    row.check()
