"""Patterns that tempt the passes which save the last few characters. generator.py has the marks."""

from tests.programs.statements import patterns

GOLF = patterns("""
-- Twin functions
$local function @f(@a, @b);;local @r = {};;for @i = 1, 2 do;;@r[@i] = @a * @i + @b * 3.5 - @a / 7
    end;;return @r[1] * @r[2] + @a;;end;;$local function @g(@c, @d$(|, @e));;local @s = {}
    for @j = 1, $(2|3) do;;@s[@j] = $(@c|@d) * @j $(+|-) @d * 3.5 - @c / 7;;end
    $(|debug.log"c"|@c = @d);;return @s[1] * @s[2] + @c;;end
    debug.log(@f($num, 1) .. @g(2, $num) .. @f(@g(3, 4), 5) .. @g(6, 7))
@n = 0;;function @f(@a);;local @t = @a * 2 + @n;;@n = @n + 1;;if @t > 3 then
    debug.log(@t .. "a" .. @t);;return @t;;end;;debug.log(@a - @t);;return @n;;end;;function @g(@a)
    local @u = @a * 2 + @n;;$(@n|@a|@u) = $(@n|@u|@f"1") + 1;;if @u > 3 then
    debug.log(@u .. "$(a|b)" .. @u);;return $(@u|@a);;end;;debug.log(@a - @u);;return @n;;end
    debug.log(@f($num) + @g($num) + @f(1$(|, 2)) + @g(@f(2)))
function @f(@a, @b);;for @i = 1, 3 do;;if @i > @a then;;break;;end;;debug.log(@i .. @a .. @b);;end
    debug.log(@b .. "x" .. @a);;end;;function @g(@a, @b);;for $(@i|@j) = 1, 3 do;;if @b > @a then
    $(break|return|debug.log"1");;end;;debug.log(@b .. @a .. @b);;end;;debug.log(@b .. "x" .. @a)
    end;;@f($int, 1);;@f(2, 2);;@g(1, $int);;@g(3, 1)
-- Strings that name cases, and some that only seem to
$local @s = "opening";;$local function @f(@p);;if @s == "opening" then
    @s = @p > 0 and "closed" or @s;;elseif @s $(==|~=) $("closed"|$str|1|@p) then
    @s = $("opening"|"open" .. "ing"|2);;end
    return $(@s == "closed"|@s ~= "shut"|@s == "open"|#@s > 6) and 1 or 0
    end+f:fn;;debug.log(@f($num))
$local @t = {alpha = 1, beta = 2$(|, gamma = "alpha")}
    for _, @k in $(ipairs|pairs)({"alpha", "beta"}) do;;@t[@k] = @t[@k] + $num;;debug.log($(1|1|@k))
    end;;debug.log(@t.alpha .. @t[$bool and "beta" or $("alpha"|"al" .. "pha"|@t.gamma or "beta")])
$local @n = {first = "second", second = "first"};;$local @s = "first";;$local function @f(...)
    local @l = $({@s}|{...}|{table.unpack{@s}});;if $(false|false|true) then @l = table.pack(@s) end
    @s = @n[@s];;return @l[1] == "first" and 1 or 2;;end
    debug.log(@f("first") .. @f("second") .. @f(@s))
local @s = $bool and "open" or "shut";;debug.log(@s == "open");;if screen.drawPoint then
    $(screen.drawPoint{{@s}}|for _ in screen.drawPoint, {{@s}} do break end);;end
-- Strings that share words
debug.log("Background colour R" .. $num);;debug.log("Background colour G")
    debug.log("Top Background colour");;debug.log("Background colour, Background colour $(B|%|)")
    debug.log(#"Background colour ")
debug.log("a$(|%|%d)" .. ("$(%d|%5.1f|%s|%%%d)"):format($int) .. "$(%|b|f)"
    .. tostring($(?num|$num|$any)))
-- Whole numbers and their limits
$local @c = $(0|0|1|-1|0.5|0.0|math.maxinteger - 2);;$local function @f(@p)
    @c = @c + $(1|1|2|0.5|-1|@c|@p);;if @c $(>=|<=|==) $(3|4|2.5) then;;@c = $(0|0|1|-2);;end
    return @c == 0 and 1 or @c ~= $(0|1) and 2 or 3;;end+f:fn;;debug.log(@f($num) .. @f(1) .. @f(1))
local @k = $(?int|$int|$num|$odd and 1 or 2) $(% 4|% 4|& 3|// 1|% -4|% 2.5);;if @k == $(0|3) then
    debug.log(1);;elseif @k == $(1|2) then;;debug.log(2);;elseif $(@k ~= 3|3 == @k|2 <= @k) then
    debug.log(3);;end
for @i = $(0|1|3|0.5), $(3|1|$int % 3)$(|, -1|, 2|, 0.25) do;;debug.log(@i == $(0|1|3) or @i >= 2)
    debug.log((@i - $(1|2)) * $(4|-3|0) + $(1|4|0.5) - @i)
    debug.log($(9 - |)@i / $(2|3) - 8 $(-|+) $(4|8|0.1));;end
local @w = math.$(floor|abs|ceil)($num);;debug.log(@w $(>=|<=|==|~=) $(0|1));;debug.log(@w + 3 - 1)
    debug.log(math.$(min|max)($int % 5, $(2|$num)) $(==|~=) $(0|4))
-- Loops with known turns, and lists with known lengths
$local function @g(...);;local @r = {};;for @i, @v in $(ipairs|pairs)({...}) do;;@r[@i] = @v * 2
    end;;return table.unpack(@r);;end;;local @a, @b = @g($num, $(2|nil|$num))
    debug.log(@a .. tostring(@b))
local @t = {};;for @i = $(1|2), $(0|3) do;;@t[#@t + 1] = $(@i|$num|nil)
    $(||@i = 5|if $bool then break end);;end;;debug.log(#@t)
    debug.log(tostring((table.unpack(@t))))
$local @t = {$num, 2, $(3|nil|?num)};;$(|||@t[4] = 1|@t.x = 1|@t[2] = 7)
    table.$(pack|pack|remove)(@t)
    debug.log(#@t .. math.max(0, table.unpack($(@t|@t, 1, 2|{1, $num}))))
$local @t = {1, 2, $num, 4, 5, 6, 7};;$local @u = $bool and @t or {$num};;@a = @u[1];;@b = @u[2]
    @c = @u[3];;$(@d|@a) = @u[4];;@e = @u[5];;@f = @u[6];;@g = @u[7];;@u[1] = 0;;@u[2] = 0
    @u[3] = 0;;@u[4] = 0;;@u[5] = 0;;@u[6] = 0;;@u[7] = 0
    debug.log(table.concat({@a, @b, @c, @d, @e, @f, @g}, " ", 1, @b and 3 or 1))
    debug.log(math.max(0, table.unpack(@t)) + math.max(@t[1], @t[2], @t[3], @t[4]))
local @t = {$(|||1)};;$(||debug.log"1"|@t[1] = 0);;for @i = $(1|1|0|3), 4$(||, 2) do;;$(|||@i = 2)
    @t[#@t + 1] = $(@i|@i|$num|$any);;$(||if $bool then break end|@t[#@t + 1] = 5);;end
    debug.log(#@t .. tostring(@t[2]))
$local function @s(@l, @p);;for _, @v in ipairs(@l) do;;if @v $(>|==) @p then
    return $(true|@v|@v, 1);;end
    $(||for @i = 1, 2 do if @i == @p then return 9 end end);;end;;return $(false|0|@p|);;end
    debug.log(tostring((@s({1, $num, 3}, $num))))
local @t = {5, 6, each = $(ipairs|pairs), all = table.unpack};;for _, @v in @t:each{1} do
    debug.log(type(@v));;break;;end;;debug.log(math.max($(1|1|1|@t:all{1, 2})))
for @i = -3, $(-0.5|-1) do;;if @i == $(-0.5|-1) then;;debug.log(1);;elseif @i == $(-1.5|-2) then
    debug.log(2);;end;;end
-- Values that are only passed on
function @g(@a, @b, @c);;debug.log(1);;debug.log(2);;debug.log(3);;debug.log(4)
    return {@a, $([@b] = @c|@b, @c|@b, x = @c)};;end;;debug.log(@g(1, 2, $num)[2])
    debug.log(@g($num, 3, 4)[3]);;debug.log(#@g(5, 6, 7))
function @f(@a, @b);;debug.log(@a);;debug.log(@a .. @b .. @a .. @b);;$(|if @a > 1 then return 1 end)
    return @a + 1, @b * 2$(||, 3);;end;;local @x, @y = @f($num, 1);;$(||debug.log"2")
    local @p, @q = @f($(@x, @y|@x, @y|@y or 0, @x));;debug.log(math.max(0, @p, @q or 0));;@f(1, 2)
    @f(3, 4)
function @g(@k, @a, @b, @c);;debug.log(math.max(@k, @a, @b, @c));;debug.log(math.min(0, @a, @b, @c))
    return $(#{@a, @b, @c}|@a, @b, @c|@c);;end;;@g(1, 2, 3, $num);;@g($num, 3, 4, 5$(||, 99))
    debug.log(@g(1, 1, 1, 1))
$local @a, @b = $num, $num;;$local function @f(...);;debug.log(table.concat({...}, " "))
    @a = @a + 1;;end;;@f(1, $(@a, @b, @a, @b, @b, @a, @a, @b, @a|11, 22, 33, 44, 55, 66, 77))
    @f(2, @a, @b, @a, @b, @b, @a, @a, @b, @a);;@f(@a, @b, @a, @b, @b, @a, @a, @b, @a)
    @f(4, @a, @b, @a, @b, @b, @a, @a, @b, @a);;@f(@b, @a, @b, @a, @b, @b, @a, @a, @b, @a)
    @f(11, 22, 33, 44, 55, 66, 77);;@f(0, 11, 22, 33, 44, 55, 66, 77)
-- Defaults, nils, flags in fields, and branches that only set variables
$local @t = {on = $(false|true|nil), n = 0};;$local function @f(@p);;if @t.on then;;@t.n = @t.n + 1
    end;;@t.on = $(@p > 0|true|not @t.on|@p > 0 and @p < 2 or false)
    return @t.n + (@t$(.on|.on|["o" .. "n"]) $(|||== true) and 1 or 2);;end+f:fn
    debug.log(@f($num) .. @f(1));;debug.log(tostring($(1|1|@t.on|next{@t.on})))
local @x = $(?num|$num|$any);;debug.log((@x $(- 0|* 1|+ 0|/ 1|- 0.0)) $(^|*|//) $num)
$local function @f(@p);;if @p > 0 then;;debug.log(@p);;debug.log($(1|@p|@x));;@x = math.sin(@p)
    else;;@x = $(0|0|@p);;end;;return @x * @x + @x;;end+f:fn;;debug.log(@f($num) .. @f(-1))
$local function @f(@p);;@v = (@v or $(0|5)) + 1;;$(||if @p > 1 then @v = nil end|@v = @p > 0 and @v)
    return @v or $(0|5);;end+f:fn;;debug.log(@f($num) + @f(2))
$local @x, @y = 1, 2;;$local function @f(@p);;local @o = @x;;if $(@p|@x or 0) > 0 then
    debug.log($(1|@y));;@x = @p * 2;;$(@y|@o) = $(@p|@y|3);;else;;@x = $(nil|0|@y);;@y = $(nil|4)
    end;;return (@x or 7) + (@y or 8) + (@o or 9);;end+f:fn;;debug.log(@f($num) .. @f(-1) .. @f(1))
$local @x, @y = 1, 2;;$local function @g();;debug.log(tostring(@x));;@y = 5;;return 3;;end
    $local function @f(@p);;@y = $(@g""|@x|@p + 1);;$(||@g"");;@x = nil;;if @p > 0 then;;@g();;end
    $(@x|@y) = @p * 2;;if @p > 1 then;;@g();;end;;$(@g""|@y = 0);;return @y or 0;;end+f:fn
    debug.log(@f($num) .. @f(2))
local function @r(@k);;local @a, @t = 1, {};;local function @f();;@a = (@a or 0) + 1;;return 7;;end
    if @k > 0 then;;@r(@k - 1);;end;;@t[@a] = $(@f""|7);;@a = nil;;debug.log(@t[1]);;@f();;@f()
    debug.log(@a);;end;;@r(1)
local @t = {};;for @i = 1, 2 do;;local @a = $num;;@q = $bool and function() return @a end or 1
    for @j = 1, 2 do;;@t[#@t + 1] = @q;;end;;end;;debug.log(@t[1] == 1 or @t[1]())
""")
