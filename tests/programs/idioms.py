"""Patterns in the shapes that players write: libraries, classes, filters, buttons and displays.

They are longer than those of statements.py, and make several passes work on the same code.
"""

from tests.programs.statements import patterns

IDIOMS = patterns("""
-- Vector libraries
$local function @v(x, y, z);;return {x = x, y = y, z = z$(| or 0)};;end
    $local function @c(@a, @b);;return @v(@a.y * @b.z - @a.z * @b.y, @a.z * @b.x - @a.x * @b.z,
    @a.x * @b.y - @a.y * @b.x);;end;;$local @r = @v($num, $num, 1);;$local @s = @v(2, $num, $num)
    @r = @c($(@r, @s|@s, @r|@r, @r))+r:rec!
$local @V = {};;function @V.new(x, y);;local @s = {x = x or 0, y = y or 0}
    function @s:scaled(@k);;return @V.new(self.x * @k, self.y * @k);;end
    function @s:grow(@k);;self.x = self.x + @k;;return self;;end;;return @s;;end
    $local @r = @V.new($num$(|, 2)):$(scaled|grow)($num)+r:rec
    $local @f = function(@p) return @r:$(scaled|grow)(@p).x end+f:fn;;$local @m = @V.new+m:make
$local function @l(@v);;return math.sqrt(@v.x * @v.x + @v.y ^ 2);;end;;$local function @u(@v)
    local @n = @l(@v);;if @n $(==|<) 0 then;;return @v;;end;;return {x = @v.x / @n, y = @v.y / @n}
    end;;$local @a = $rec+a:rec;;$local @b = @u(@a)+b:rec!;;$local @n = @l(@b)+n:num
$local function @s(@o, @a, @b);;@o.x = @a.y + @b.x;;@o.y = @a.x - @b.y;;return @o;;end
    $local @p, @q = $rec, $rec+p:rec+q:rec
    $local @f = function(@k) return @s(@p, $(@p|@q), $(@p|@q)).y + @k end+f:fn
$local function @q(@a, @b);;return {@a[1] * @b[1] - @a[2] * @b[2], @a[1] * @b[2] + @a[2] * @b[1]}
    end;;$local @r = {$num, 1};;@r = @q(@r, $(@r|{0.5, 2}))+r:list!
$local function @t(@v);;return @v.x, @v.y;;end;;$local function @m(@a, @b)
    return {x = @b, y = @a};;end+m:make;;$local @r = @m(@t($rec))+r:rec!
$local @b = {at = $rec, to = {x = 0, y = $num}};;$local function @f(@p)
    @b.to = $(@b.at|{x = @p, y = @b.to.x});;@b.at.x = @b.at.x + 1;;return @b.to.x + @b.to.y
    end+f:fn
$local @m = {};;for @i = 1, 2 do;;@m[@i] = {};;for @j = 1, 2 do;;@m[@i][@j] = @i * $num + @j;;end
    end;;$local @l = @m[$(1|2)]+l:list;;$local @a = @m[2][1]+a:num
$local function @v(@a, @b, @c);;return {x = @a, y = @b, z = @c};;end;;$local @l = {@v(1, 2, $num),
    @v(3, 4, 5), @v($num, 6, 7), @v(8, 9, 1), @v(2, 3, 4), @v(5, 6, 7), @v(8, $num, 9), @v(1, 3, 5)}
    for _, @p in ipairs(@l) do;;debug.log(@p.x + @p.y * @p.z);;end$(|;;@l[2].z = 0)
-- Classes and closures
$local @C = {value = 1, get = function(self) return self.value end};;function @C:add(@p)
    self.value = self.value + @p;;return self;;end;;$local function @n(@o)
    for @k, @v in pairs(@C) do;;@o[@k] = @o[@k] or @v;;end;;return @o;;end
    $local @a, @b = @n({value = $num}), @n({})+a:object+b:object
$local function @g(@s);;return @s.value;;end;;$local function @d(@s, @p);;@s.value = @p;;return @s
    end;;$local @a = {value = $num, get = @g, add = @d}+a:object
    $local @b = {value = 2, add = @d, get = $bool and @g or function(@s)
    return -@s.value end}+b:object
$local function @m(@k, @i);;return {gain = @k, rate = @i, sum = 0, last = 0, spare = 1,
    run = function(@s, @a, @b);;local @e = @a - @b;;@s.sum = @s.sum + @e * @s.rate
    local @d = @e - @s.last;;@s.last = @e;;return @e * @s.gain + @s.sum + @d;;end};;end
    $local @p = @m($num, 0.5)
    $local function @f(@a, @b) return @p:run(@a, @b) end+f:fn2
$local function @m(@k);;local @l;;return function(@p);;local @d = @p - (@l or $(@p|0));;@l = @p
    return @d * @k;;end;;end;;$local @f = @m($num)+f:fn
$local @N = {util = {}, limit = $num};;function @N.util.clamp(@p, @a, @b)
    return math.min(math.max(@p, @a or -@N.limit), @b or 9);;end;;$local @U = @N.util
    $local function @f(@p);;@N.limit = $(@N.limit|@p);;return @U.clamp(@p$(|, 0|, nil, 1));;end+f:fn
$local @S = {};;@S.idle = function(@p) return @p > 0 and "busy" or "idle" end
    function @S.busy();;return $bool and "idle" or "busy";;end;;$local @s = "idle"+s:str
    $local function @f(@p);;@s = @S[@s](@p);;return #@s + @s:byte();;end+f:fn
$local function @c(@f, @g);;return function(...) return @f(@g(...)) end;;end
    $local @h = @c($fn, $fn)+h:fn
-- Helpers
$local function @f(@p, @a, @b);;if @p < @a then;;return @a;;elseif @p > @b then;;return @b
    $(else|end do);;return @p;;end;;end;;$local @g = function(@p) return @f(@p, -1, $num) end+g:fn
$local function @f(...);;local @s = 0;;for _, @v in ipairs({...}) do;;@s = @s + @v;;end;;return @s
    end+f:fn2;;$local @a = @f($(|1|1, 2.5, 3))+a:num
$local function @g(@i, ...);;if @i then;;return @i * 2, @g(...);;end;;end
    $local @a, @b, @c = @g($num, $num$(|, 3))+a:num+b:num!+c:any
$local @h = {};;$local function @f(@p);;table.insert(@h, @p);;if #@h > 3 then;;table.remove(@h, 1)
    end;;local @s = 0;;for @i = 1, #@h do;;@s = @s + @h[@i];;end;;return @s / #@h;;end+f:fn
$local @l = {};;$local function @f(@p);;@l[#@l + 1] = {age = 0, size = @p}
    for @i = #@l, 1, -1 do;;local @e = @l[@i];;@e.age = @e.age + 1;;if @e.age > 2 then
    table.remove(@l, @i);;end;;end;;return @l[1].size;;end+f:fn
$local function @f(@p);;for @i = 1, 2 do;;for @j = 1, 2 do;;if @p > @i * @j then;;goto @l;;end
    do return @j end;;end;;::@l::;;end;;return @p;;end+f:fn
function @f(@p);;@t = @p * 2;;@u = @g(@t);;return @t + @u;;end;;function @g(@p);;@t = $(@t|@p + 1)
    return @p;;end+f:fn+g:fn
function @f(@p);;return @p + 1;;end;;$local @a = @f(1)+a:num;;function @f(@p);;return @p * 3
    end+f:fn
-- Helpers of helpers, so that one is inlined in another which is then copied
$local function @g(@p);;return $(@p|@p * 2|-@p);;end;;$local function @h(@p);;return @g(@p);;end
    $local function @f(@p, @q);;local @r = {x = @h(@q)};;return @q - @p + @r.x;;end+f:fn2
    $local @t = {@h($num), @f(1, 2), @f(3, $num)}+t:list;;debug.log(@t[1])
-- Settings and aliases
$local @C = {on = $(true|false), gain = $num, name = $str};;$local function @f(@p);;if @C.on then
    debug.log(@C.name);;end;;return @p * @C.gain;;end+f:fn
$local @a, @b, @c = 0, 0, 0+a:num!+b:num!+c:num;;$local @d, @e = false, false+d:bool!+e:bool
$local @M = math;;$local @s, @m, @p = @M.sin, @M.max, @M.pi * 2+s:fn+m:fn2+p:num
$local @P = property.getNumber;;$local @a, @b = @P("Gain"), @P("Limit") / 60+a:num+b:num
""")

CALLBACK_IDIOMS = {
    "onTick": patterns("""
$local @b = input.getBool($channel)+b:bool;;if @b and not @w then;;@t = not @t;;end;;@w = @b
    output.setBool($channel, @t)
@t = (@t or 0) + 1+t:int;;if @t $(>|>=|==) 3 then;;@t = 0;;$stat;;end;;output.setNumber(5, @t)
$local @v = $num+v:num;;output.setNumber(6, @v - (@p or @v));;@p = @v
$local @r = {x = input.getNumber(1), y = input.getNumber(2)}+r:rec;;if @p then
    output.setNumber(7, @r.x - @p.x + @p.y);;end;;@p = @r
if not @d then;;@d = true;;@k = $num;;end+k:num;;output.setNumber(8, @k)
if $bool then;;output.setBool(4, $bool);;return;;end
local @i, @o = input.getNumber, output.setNumber;;@o(9, @i(1) + $num);;@o(10, @i(2));;@o(11, @i(3))
for @i = 1, $(2|3) do;;output.setNumber(@i + 11, input.getNumber(@i * 2 - 1) * $num);;end
$local @t = {};;for @i = 1, 3 do;;@t[@i] = input.getNumber(@i);;end+t:list
if $bool then;;output.setNumber(2, $num);;output.setBool(2, true);;else;;output.setNumber(2, $num)
    output.setBool(2, false);;end
@s = @s or 0;;if @s == 0 then;;@s = $bool and 1 or 0;;elseif @s == 1 then;;@s = 2;;$stat
    elseif @s == 2 then;;@s = 0;;end;;output.setNumber(15, @s)
$local function @h(@x, @y, @w);;return input.getBool(1) and input.getNumber(3) > @x
    and input.getNumber(4) < @y + @w;;end;;output.setBool(5, @h(0, 1, 5))
    output.setBool(6, @h(2, $num, 5))
local @b = $bool;;if not @d$(| and @b) then;;$(@d = true|@d = @b|@k = 1);;@k = $num
    @r = {x = 2, y = $num};;$(@d|@k) = 1;;end;;if @d then;;output.setNumber(16, @k * 100 + @r.x)
    output.setNumber(17, @k * 100 + @r.y);;end;;if $bool then;;debug.log(@k * 100 + @r.x);;end
local @a, @b, @c, @d = $num, $num, $num, $num;;if @a > 1 then;;@a = @a * 0.25 + @c;;@d = @a / 7
    output.setNumber(18, @a - @d * 100);;end;;if @b > 2 then;;@b = @b * 0.25 + $(@c|@a|@b)
    @d = @b / 7;;output.setNumber(19, @b - @d * 100);;end;;if @c > 3 then;;@c = @c * 0.25 + @a
    $(@d|@a) = @c / 7;;output.setNumber(20, @c - @d * 100);;end;;debug.log($(@a|@b|@c|@d))
output.setNumber(21, math.max(-9, math.min(9, $num)) / 3 + math.max(-9, math.min(9, $num)) / 3
    + math.max(-9, math.min(9, ?num)) / 3 + ($bool and math.max(-9, math.min(9, $num)) / 3 or 0)
    + math.max(-9, math.min(9, ?num)) / 3 + math.max(-9, math.min($(9|8), ?num)) / 3)
local @a = input.getNumber(1);;debug.log(((@a - 1) ^ 2 + 100) / 37 + ((@a * 2 - 1) ^ 2 + 100) / 37
    + ((@a / 3 - 1) ^ 2 + 100) / 37 + (($num - 1) ^ 2 + 100) / 37 + ((4 / @a - 1) ^ 2 + 100) / 37
    + ($bool and (($num - 1) ^ 2 + 100) / 37 or 0) + ((@a % 5 - 1) ^ 2 + 100) / $(37|38))
local @v = $(0|?num|$any);;output.setNumber(22, @v);;output.setNumber(23, @v)
    output.setNumber(24, @v);;output.setNumber(25, @v);;output.setNumber(26, $(@v|$num))
    output.setNumber(27, @v);;output.setNumber(28, $(@v|?any));;output.setNumber(29, @v)
local @x = $num;;for @i = 1, 400 do;;local @y = @x / @i;;@x = @y * @y % 7 - @y;;end
    output.setNumber(30, @x)
"""),
    "onDraw": patterns("""
$local @w, @h = screen.getWidth(), screen.getHeight()+w:int+h:int
    screen.drawRect(0, 0, @w - 1, @h / 2)
local @s = screen;;@s.setColor(9, 9, 9);;@s.drawClear();;@s.setColor(9, 9, $int)
    @s.drawCircle(4, 4, $num)
$local function @c(@r, @g, @b, @a);;screen.setColor(@r, @g, @b$(|, @a|, @a or 255));;end
    @c(1, 2, $int)
    screen.drawClear();;@c(4, 5, 6$(|, 7))
$local function @d(...);;screen.drawLine(...);;end;;@d(1, 2, 3, $num);;@d(1, 2, 3$(, 4|))
$local @c = {255, $int, 0$(|, 9)};;screen.setColor(table.unpack(@c));;screen.drawText(0, 0, $str)
if $bool then;;screen.setColor(0, 255, 0);;else;;screen.setColor($(255|0), 0, 0$(|, 99));;end
for @i, @b in ipairs({{at = 1, text = "a"}, {at = $num, text = $str}}) do
    screen.drawText(@b.at, @i * 6, @b.text);;end
screen.drawText(1, 1, "A" .. $int);;screen.drawText(1, 7, "B");;screen.drawText(1, 13, "C")
    screen.drawText(1, 19, "D");;screen.drawText(1, $(25|26), $str);;screen.drawText(1, 31, "F")
screen.drawRectF(2, 3, 1, 1);;screen.drawRectF(9, 4, 1, 2);;screen.drawRectF(5, 27, 3, 1)
    screen.drawRectF(12, 0, 1, 1);;screen.drawRectF(7, 7, $(1|1.0|-1|0.5), 8)
    screen.drawRectF(30, 2, 1, 1)
    screen.drawRectF(6, 19, 2, 1);;screen.drawRectF(8, 8, 1, $int)
$local @x, @y = map.mapToScreen(0, 0, 2, 32, 32, $num, $num)+x:num+y:num
    screen.drawCircle(@x, @y, 2)
local @l = screen.drawLine;;local function @p(@x, @y$(|, @z|, ...));;@l(@x, @y, 1, $(2|@y));;end
    @l(12, 34, 56, 78) @l(22, 31, 40, 17) @l(57, 33, 10, 92) @l(18, 64, 25, 71) @p(45, 19)
    @l(83, 27, 36, 50) @l(14, 48, 69, 20) @l(37, 75, 11, 42) @l(60, 15, 88, $(23|-4|200|2.0))
    @l(29, 53, 44, 16) @l(91, 38, 13, 67) @p(26, 81) @l(35, 21, 79, 58) @l(47, 66, 32, 24)
    @l(70, 41, 19, 85) @l(28, 12, 54, 39) @l(63, 77, 30, 46) @l(15, 59, 82, 43) @p(73, 34)
    @l(52, 26, 68, 11) @l(40, 87, 23, 61) @l(76, 49, 17, 35) @l(31, 14, 65, 80) @p(55, 20$(|, 9))
    @l(13, 72, 51, 28) @l(84, 36, 62, 18) @l(24, 45, 74, 33) @l(67, 22, 38, 56) @l(43, 60, 16, 89)
local @d = $bool and screen.drawRect or screen.drawRectF;;@d(1, 2, 3, $num)
"""),
}
