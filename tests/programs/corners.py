"""Patterns for the corners of Lua and of the game's API. generator.py explains the marks.

Each shows its own result. They may stand at the top level, where locals become upvalues of the
callbacks, or inside any function.
"""

from tests.programs.golf import GOLF
from tests.programs.statements import patterns

# A call changes a variable that the same statement also reads. Lua reads some locals and upvalues
# after the call, and globals before it.
LATE_CALLS = patterns("""
$local @t = {0};;local @o = @t;;$local function @n();;if $(true|$bool) then;;@o, @t = @t, {7};;end
    return 1;;end;;$local function @f(@p);;@t[@n()] = @p;;return @t[1] + @o[1] * 3;;end+f:fn
    debug.log(@f($num))
$local @t = {x = 1};;local @o = @t;;$local function @n();;@o = @t;;@t = {x = @t.x + 1};;return 9
    end;;$local function @f(@p);;$(@t.x = @n|@t.y, @t.x = 0, @n|@p = @t.x + @n|@t.x = @t.x + @n)()
    return @t.x * 100 + @o.x + @p;;end+f:fn;;debug.log(@f($num))
$local @t = {5, 6};;$local function @n();;@t = {@t[2], @t[1] + 1};;return $(1|2);;end
    $local function @f(@p);;return @t[@n()] + @p;;end+f:fn;;debug.log(@f($num))
$local @t = {5, 6};;local @o = @t;;$local function @n();;@t = {1, 2};;return 2;;end
    $(@t|@o[1], @t|@t[1], @t)[@n()] = $num, 4;;debug.log(@t[1] .. @t[2] .. @o[1] .. @o[2])
$local @k, @t = 1, {5, 6};;$local function @n();;@k = 3 - @k;;return @k * 10;;end
    $local function @f(@p);;@t = {[3 - @k] = 0, [1] = 1, [2] = 2, [@k] = @n()}
    return @t[1] * 100 + @t[2] + @p;;end+f:fn;;debug.log(@f($num))
$local @k, @t = 1, {5, 6};;$local function @n();;@k = 3 - @k;;return @k * 10;;end
    $local function @f(@p);;@t[@k] = @n();;return @t[1] * 100 + @t[2] + @p;;end+f:fn;;@t[@k] = @n()
    debug.log(@f($num))
$local @a = $num;;$local function @n();;@a = @a + 1;;return 2;;end;;$local function @f(@p)
    return $(@a|@a|-@a|@p + @a|@p and @a|nil or @a) $(+|-|*|^|//) @n() + @a;;end+f:fn+a:num!
    debug.log(@f($num));;debug.log(@a $(<|>|==|>=|..|+|and) @n())
$local @a = $num;;$local function @n();;@a = @a * 2 + 1;;return @a;;end+a:num!;;local @b = @a
    debug.log(@b $(-|<|..) @n());;local @c, @d, @e = @a, @n(), @a;;debug.log(@c .. @d .. @e)
$local @f = $fn;;$local function @n();;@f = math.$(abs|cos);;return -3;;end;;debug.log(@f(@n()))
    debug.log(@f(-2))
$local @o = {v = 1, get = function(@s, @p) return @s.v + @p end};;$local function @n()
    @o = {v = @o.v * 2, get = @o.get};;return 10;;end;;debug.log($(@o:get|@o.v + math.abs)(@n()))
    debug.log(@o.get(@o, @n()))
$local @t = {};;local @o = @t;;$local function @n();;$(@t = {}|@t[#@t + 1] = 3);;return 4;;end
    $local function @f(@p);;table.insert(@t, @n());;@t[#@t + 1] = @n();;return #@t * 10 + #@o
    end+f:fn;;debug.log(@f(1))
$local @t = {1};;local @o = @t;;$local function @n();;@t = {2};;return 1;;end
    $local function @f(@p);;local @u = @t;;local @k = @n();;$(@u|@t)[@k] = @p;;return @t[1] - @o[1]
    end+f:fn;;debug.log(@f($num))
$local @t = {5, 6};;local @o = @t;;$local function @n();;@t = {@t[2], @t[1] + 1};;return 1;;end
    $local function @f(@p);;(@t)[@n()] = @p;;return (@t)[@n()] + @t[@n()] * 10 + @o[1];;end+f:fn
    debug.log(@f($num))
local @t, @k = {5, 6}, 1;;local function @n();;@t, @k = {@t[2], 7}, 3 - @k;;return 1;;end;;@g = $int
    local @u, @j = @t, @k;;debug.log($(@t|@u)[@n()] + _ENV["@g"]);;debug.log($(@k|@j) + @n())
!num = ?num $(+|-|*) ?fn($num);;$show
?rec.x, !num = ?fn($num), ?num;;$show
?list[(?fn($num) and 1)] = ?num;;$show
$local function @f(@p);;!rec = $rec;;return @p;;end+f:fn;;?rec.$(x|y) = @f($num);;$show
$local function @f(@p);;!list = $list;;return 1;;end+f:fn;;?list[@f(0)] = $num;;$show
""")

UPVALUES = patterns("""
local function @m(@s);;local function @g();;return @s;;end;;return @g, function(@p) @s = @p end;;end
    local @g, @h = @m($num);;local @i = @m($num);;@h($num);;debug.log(@g() .. " " .. @i())
local @t, @i = {}, 0;;$(while @i < 2 do|for _ = 1, 2 do);;@i = @i + 1;;local @v = @i
    @t[@i] = function() @v = @v * 2 return @v + @i end;;end
    debug.log(@t[1]() .. @t[2]() .. @t[1]())
local @t = {};;repeat;;local @v = #@t;;@t[@v + 1] = function() return @v end
    until (function() return @v > 0 end)();;debug.log(@t[1]() .. @t[2]())
local @t = {};;do;;::@l::;;local @v = #@t * $int;;@t[#@t + 1] = function() @v = @v + 1 return @v end
    if #@t < 2 then;;goto @l;;end;;end;;debug.log(@t[1]() .. @t[2]() .. @t[1]())
local function @f({<@p+p:num!);;local function @g(@q);;local function @h();;@p = @p + @q;;end;;@h()
    return @p;;end;;return @p $(+|-) @g($num) * @g(1) + @p>};;end+f:fn;;debug.log(@f($num))
local @v = $num;;local @f = function(@p) return @v + @p end;;local @v = $num+v:num!+f:fn;;$stat
    debug.log(@f(1) .. " " .. @v)
local @g;;$local function @f(@p);;local @o = @g;;@g = function() return @p end
    return @o and @o() or 0;;end+f:fn;;debug.log(@f($num) .. " " .. @f($num))
local @t = {};;for @k, @v in ipairs($list) do;;@t[@k] = function() @v = @v + @k return @v end;;end
    debug.log(@t[1]() + @t[#@t]())
""")

VARARGS = patterns("""
$local function @g(@p);;debug.log(@p .. tostring(@v));;debug.log(@p);;return @p;;end
    $local function @f(...);;@v = $(...|...|1, ...);;@g(1);;@g(2);;return @g(3);;end+f:fn;;@f($any)
    @f($any, $any)
$local function @g(...);;local @s = 0;;for _, @w in ipairs({...}) do;;@s = @s + @w;;end
    return @s * @v;;end;;$local function @f(...);;@v = ...;;debug.log(@g(2, $num))
    return @g(4, 5, 6);;end+f:fn;;@f($num);;@f(10, "x")
$local function @f(...);;local @v = ...;;local function @g($(|...));;return @v;;end
    return @g(8) + @g(9);;end+f:fn;;debug.log(@f($num) + @f($num, 1))
$local function @f($(|@p, )...);;debug.log(table.pack(...).n .. tostring((...)));;$stat;;end+f:proc
    @f($(|nil|1, nil|$any, $any, $any))
$local function @f(...);;local @t = {$(..., 5|5, ...|n = ...|[2] = 1, ...)};;return @t[2] or @t.n
    end;;debug.log(tostring(@f($(|1|1, 2|nil, 3))))
$local function @f(...);;local @a, @b, @c = $(...|0, ...|..., 0);;return @c, @b, @a;;end
    debug.log(tostring((@f($(|1|1, 2|1, 2, 3)))));;debug.log(table.pack(@f(?multi($num))).n)
$local function @f(@p, ...);;if @p then;;return ...;;end;;return $(0|...|..., 1);;end
    debug.log(table.pack(@f($bool$(|, 1|, 1, nil))).n)
$local function @g(@a, @b);;return @a + (@b or 7);;end;;$local function @f(...)
    return @g(...) * @g((...)) - @g(..., 2) + @g(1, ...);;end+f:fn+f:fn2;;debug.log(@f($num$(|, 3)))
$local function @f(...);;debug.log(((...) * 100 + 7) / 3);;debug.log(((...) * 100 + 7) / 3)
    debug.log(math.max(0, ...) * 100 + 7);;return math.max(0, ...) * 100 + 7;;end+f:fn
    @f($num, $num);;@f($num)
$local function @f(...);;for @k, @v in ... do;;debug.log(@k .. @v);;end;;end;;@f(ipairs($list))
$local function @f(...);;@a, @b = ...;;debug.log(...);;end;;@f($any$(|, $any))
    debug.log(tostring(@a) .. tostring(@b))
$local function @f(...);;if $bool then;;@a = ...;;else;;@a = $(nil|1|...);;end;;return @a, ...;;end
    debug.log(table.pack(@f($(|$any|$any, 2))).n .. tostring(@a))
""")

GOTOS = patterns("""
$local function @f({<@p+p:num);;for @i = 1, 3 do+i:int;;if $bool then;;goto @l;;end
    do return @i end;;::@l::;;end;;return @p>};;end+f:fn;;debug.log(@f($num))
$local function @f({<@p+p:num!);;if $bool then;;goto @l;;end;;do return $num end;;::@l::;;$stat
    return @p>};;end+f:fn;;debug.log(@f($num))
$local function @f(@p);;local @n = 0;;::@l::;;@n = @n + 1;;if @n > 2 then;;return @p + @n;;end
    debug.log(@n);;goto @l;;end+f:fn;;debug.log(@f($num)$(| + 1| .. ""))
$local function @f(@p);;if @p > 1 then;;goto @l;;end;;debug.log(@p);;::@l::;;end+f:proc;;@f($num)
    @f($num)
$local function @f(@p);;if $bool then;;return$(| 1);;end;;if @p > 0 then;;goto @l;;end;;debug.log(1)
    do return end;;::@l::;;debug.log(2);;end+f:proc;;@f($num)
do;;for @i = 1, 2 do;;for @j = 1, 2 do;;if $bool then;;goto $(@l|@m);;end;;debug.log(@i .. @j);;end
    debug.log(@i);;::@l::;;end;;do$block end;;::@m::;;end
for @i = 1, 3 do;;if $bool then;;goto continue;;end;;local @v = @i * $num;;debug.log(@v)
    debug.log(@v);;::continue::;;end
do;;local @v = 1;;goto @b;;::@a::;;debug.log(@v);;@v = @v + $int;;goto @c;;::@b::;;@v = $num
    if $bool then;;goto @a;;end;;::@c::;;debug.log(@v);;end
do;;local @n = 0;;::@l::;;local @v;;debug.log(tostring(@v));;@v = @n;;@n = @n + 1;;@t = {x = @v}
    @u = @u or @t;;if @n < 2 then;;goto @l;;end;;debug.log(@t.x .. @u.x);;end
do;;if $bool then;;$show;;goto @l;;else;;$show;;$(goto @l|);;end;;debug.log(1);;::@l::;;end
local @n = 0;;while true do;;@n = @n + 1;;if @n > 2 then;;goto @l;;end;;if $bool then;;break;;end
    end;;debug.log(@n);;::@l::;;$show
local @n = 0;;repeat;;@n = @n + 1;;do;;if $bool then;;goto @l;;end;;debug.log(@n);;end;;::@l::
    until @n > 1
""")

# Where a list has holes, its length depends on how the table was built.
HOLES = patterns("""
$local @t = {};;@t[1] = $num;;@t[2] = 2;;@t[3] = 3$(|;;@t[4] = 4;;@t[5] = 5);;$local function @f(@p)
    if $(true|@p > 0) then;;@t[$(1|2|2|4)] = nil;;end;;return #@t;;end+f:fn;;debug.log(@f($num))
$local @t = {$(|1|1, 2)};;@t[#@t + 1] = 3;;@t[$(2|3|4)] = $any;;@t[$(4|5|6)] = 1;;debug.log(#@t)
$local @t = {$any, $any, $any$(|, nil|, 4|, nil, 5)};;debug.log(#@t)
    debug.log(table.pack(table.unpack(@t)).n)
$local @t = {$(|spare = 1|a = 1, b = 2, c = 3)};;@t[$(1|2)] = 1;;@t.$(spare|d) = 2;;@t[$(3|4)] = 1
    @t[$(2|4|5)] = 1;;debug.log(#@t)
$local @t = {$(1, 2|[1] = 1, [2] = 2|1, nil), $(spare = 0, ||size = 1, )[$(3|4)] = $any}
    @t[$(3|5|6)] = 1;;debug.log(#@t)
$local @t = {1, 2, a = 1, b = 2, c = 3};;@t[4] = $num;;debug.log(#@t$(|| .. @t.a| .. @t.a + @t.c))
$local @t = {1, 2};;@t.a = 1;;@t.b = 2;;@t.c = $any;;@t[4] = 1;;debug.log(#@t$(| .. @t.a))
$local @t = {1, 2, [8] = 1, [9] = 2, [10] = 3};;@t[4] = 1;;debug.log(#@t)
$local @t = {};;@t[1], @t[2], @t[$(3|4)] = $any, $any, 1;;debug.log(#@t)
$local @t = {};;@t[1] = 1;;@t[2] = 2;;@t[3] = 3;;@t[$(1|2)] = $(nil|$any);;table.insert(@t, 9)
    debug.log(tostring(@t[2]) .. tostring(@t[4]));;debug.log(tostring(table.remove(@t)))
$local @t = {};;@t[1] = 1;;@t[2] = 2;;@t[3] = 3;;@t[$int % 8 + 1] = $(nil|1|$any);;debug.log(#@t)
$local function @f(...)
    return #{1, 2, 3, 4, 5, 6, 7, 8, nil, 10, 11, 12, $any, 14, 15, 16, $(|17, )...};;end
    debug.log(@f($(|nil|1|nil, 1)))
$local function @f(@p);;return @p$(|| or nil|, nil);;end
    $local @t = {1, 2, 3, 4, 5, 6, 7, $(8|nil), 9, 10,;;11, 12, 13, 14, 15, 16, $(nil|17), @f($any)}
    @t[$(19|20|21)] = 1;;debug.log(#@t)
$local @t = {$(|1|spare = 1)};;@t[$(3|4)] = 1;;@t[2] = 2;;@t[$(1|8)] = 3;;for @k in pairs(@t) do
    debug.log(@k);;end
$local function @f(...);;return #{...};;end;;debug.log(@f($any, nil, $any$(|, nil)))
$local function @f(@a, @b, @c);;return {@a, @b, @c};;end;;debug.log(#@f(1$(|, nil, 3|, $any)))
$local @t = {1, $any, 3};;for @i, @v in $(ipairs|pairs)(@t) do;;debug.log(@i .. tostring(@v));;end
$local @t = {1, 2, 3, 4};;@t[$(2|3)] = nil;;@t.$(n|spare) = 1;;@t[$(4|5|6)] = $any;;debug.log(#@t)
""")

# The sign of a NaN shows in its text, and the sum or product of two has that of the first.
NANS = patterns("""
local @r = $(0 / 0|$num * 0 / 0|$odd * 1);;local @v = math.abs(@r) $(*|+) (@r $(/|*|-|%) 3)
    debug.log($("V " .. @v|@v|@v .. ""))
local @a = $num % 1 * 0 / 0;;local @b = -@a
    debug.log(("%$(6.1f|g|s)"):format(@a $(*|+) (@b $(*|+|-|/) 2)))
local @a = $num * 0.0 / 0;;@v = $(2|-@a|-@a) $(*|+) @a;;if $bool then;;@v = -@a $(*|+) (@a / 2);;end
    debug.log(tostring(@v))
local @a = $num * 0.0 / 0;;debug.log(table.concat({@a * -1, 1 + -@a, -@a + 1, - -@a, @a / -1}, " "))
local @a = $num * 0.0 / 0;;local @b = -@a;;debug.log((@a < @b and @a or @b) .. @a - -@b .. @a * 1)
local @a = $num * 0.0 / 0;;debug.log(#(-@a + @a .. "") + (@a * -1 .. ""):len())
local @a = $num * 0.0 / 0;;debug.log(string.$(len|upper|byte)(@a $(* -1|+ -@a|* 2 * -3)))
""")

# What we are not sure of: argument counts, functions that we do not know, and values of odd types.
UNSURE = patterns("""
debug.log(tostring((property.get$(Number|Bool|Text)($("Gain", 1|"Gain", nil||"On", true)))))
debug.log((property.getNumber("Gain", $num) or 1) * 2)
debug.log(tostring((property:getNumber($(|"Gain")))))
local @v = property.getNumber($("Gain", 2|));;debug.log($(1|@v == nil|not @v))
debug$(.|:)log($(|$any, $any|$any, nil))
debug.log(table.pack(debug.log($(1|1, 2))).n)
if property.getColor then;;debug.log(property.getColor("Tint"));;else;;debug.log(0);;end
local @f = map.zoom or math.abs;;debug.log(@f(1) .. @f(1))
debug.log(type($(screen.drawPoint|input.getText|output.setText|map.zoom)))
debug.log(tostring(property.get$(Bool|Text)("On") $(or false|or ""|== false|== nil|and true)))
debug.log(property.getNumber("Gain") $(* 1.0|/ 1|+ 0.0|* 1000|// 1|- 3.0))
debug.log(tostring(property.getNumber($(nil|1|$any)) or 5))
$local @t = {x = 1, speed = $num};;if map.zoom then;;map.zoom(@t);;end;;debug.log(@t.x)
$local @n = 0+n:num!;;if timer then;;timer.every(function(@p);;@n = @n + $(1|@p);;return $(@n|true)
    end);;end;;debug.log(@n)
local @f = math.pow or function(@a, @b) return @a ^ @b end;;debug.log(@f($num, 2))
if $bool and $bool then;;debug.log(tostring((input.getNumber(1) or 2)));;end
debug.log(tostring((map.screenToMap(1, 2, 3, 4, 5, 6$(|, 7|, 7, 8)))))
""")

UNSURE_IN_CALLBACK = {
    "onTick": patterns("""
output.setBool($channel, $(true|false|nil|1|0|$num|$str))
output.setBool($channel, $any $(~=|==) $(nil|false|true))
output.setBool($channel, not not $any)
if $bool then;;@v = $(true|false|$num);;end;;output.setBool($channel, $(@v|@v ~= nil|@v or false))
@v = false;;if $any then;;@v = true;;end;;output.setBool($channel, @v)
if $any then;;output.setBool(1, true);;else;;output.setBool(1, false);;end
output$(.|.|:)set$(Number|Bool)($($channel|$channel, $any, $any||$channel, $num, nil))
debug.log(tostring((input$(.|.|:)get$(Number|Bool)($(|1, 2|1, nil|1)))))
debug.log((input.getNumber($channel, 0) or 5) + 1)
local @a, @b = input.getNumber($(1.5|0|33|"2"|1.0)), input.getBool(1, 2);;debug.log(@a)
if output.setText then;;output.setText(1, $str);;end
local @v = input.getText and input.getText(1);;$stat;;debug.log(tostring(@v))
"""),
    "onDraw": patterns("""
screen.drawLine(0, 0, (screen:get$(Width|Height)() or 0) / 2, 5)
screen.drawText(0, 0, tostring((screen.getWidth($(1|nil|$any)))))
screen.drawText(0, 0, screen.getWidth() $(* 1|+ 0|// 1|* 1.0|/ 1|+ 0.0|* 1000|- 100.0) .. "")
if screen.drawPoint then;;screen.drawPoint(1, $num);;end
local @d = screen.drawPoint or screen.drawText;;@d(1, 2, $str)
screen$(:|.)drawClear($(|1|nil))
screen$(:|.)drawRect(1, 2, 3$(|, 4|, 4, 5|, 4, nil))
screen.setColor($any, $any, $(true|false|nil|"9"))
"""),
}

CORNERS = [LATE_CALLS, UPVALUES, VARARGS, GOTOS, HOLES, NANS, UNSURE, GOLF, GOLF]
