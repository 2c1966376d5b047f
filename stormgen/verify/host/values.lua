-- Seeded values for inputs, properties and replies, drawn toward a script's own constants.
local float32, floor, abs = require("game").float32, math.floor, math.abs

return function(script, seed)
  local values, state = {}, seed * 7919 + 1

  local function fraction()
    state = state * 6364136223846793005 + 1442695040888963407
    return (state >> 40) * 0x1p-24
  end

  local function between(low, high) return low + floor(fraction() * (high - low + 1)) end
  local function pick(list) return list[between(1, #list)] end
  values.fraction, values.between, values.pick = fraction, between, pick

  local numbers = script.numbers[1] and script.numbers or {1}
  local thresholds = script.thresholds[1] and script.thresholds or numbers
  local strings = script.strings[1] and script.strings or {"a"}

  -- A value that a channel can carry, a little to one side (-1 or 1) of `limit`.
  function values.beside(limit, side)
    local whole = limit % 1 == 0 and (abs(limit) > 1 or fraction() < 0.5)
    return float32(limit + side * (whole and 1 or (abs(limit) + 0.01) * 0.2 * fraction()))
  end

  local function near(limit)
    local choice = fraction()
    if choice < 0.4 then return limit end
    if choice < 0.5 then return -limit end
    return values.beside(limit, choice < 0.75 and -1 or 1)
  end

  local kinds = {
    unit = function() return fraction() * 2 - 1 end,
    positive = fraction,
    small = function() return (fraction() - 0.5) * 0.1 end,
    count = function() return between(1, 6) end,
    digit = function() return between(-1, 10) end,
    pixel = function() return between(0, 31) * between(1, 3) end,
    flags = function() return between(0, 0xffffff) >> between(0, 2) * 8 end,
    tens = function() return fraction() * 100 end,
    wide = function() return (fraction() - 0.4) * 10 ^ between(1, 5) end,
    threshold = function() return near(pick(thresholds)) end,
    constant = function() return near(pick(numbers)) end,
    switch = function() return between(-1, 1) end,
    zero = function() return 0 end,
    one = function() return 1 end,
  }
  local MIX = {
    "unit", "unit", "positive", "small", "count", "digit", "pixel", "tens", "wide", "wide",
    "threshold", "threshold", "threshold", "constant", "switch", "zero", "flags",
  }
  function kinds.mixed() return kinds[pick(MIX)]() end

  function values.number(kind)
    local value = float32(kinds[kind]())
    return value - value == 0 and value or 0.0
  end

  local function listed(count, separator, item)
    local parts = {}
    for i = 1, count do parts[i] = item() end
    return table.concat(parts, separator)
  end

  local function numeral() return string.format("%g", kinds[pick {"count", "tens", "constant"}]()) end
  local function word() return pick(strings) end
  local function separator()
    local own = pick(strings)
    return #own == 1 and own or pick {",", ",", ",", " ", ";", "|"}
  end

  local texts = {
    numeral,
    word,
    function() return listed(between(2, 12), separator(), numeral) end,
    function() return string.rep(listed(16, "", function() return between(0, 9) end), 1 << between(0, 5)) end,
    function() return listed(between(2, 4), separator(), function() return pick {word, numeral}() end) end,
    function() return word() .. numeral() end,
    function() return pick(script.keys) or word() end,
    function() -- of a length that the script may ask for, as in "#102030"
      local prefix, length = pick {"", "", word()}, math.min(abs(pick(thresholds)), 64)
      return prefix .. listed(length - #prefix, "", function() return between(0, 9) end)
    end,
    function() return string.format('{"%s":%s,"b":[1,true,"c"]}', word(), numeral()) end,
    function() return pick {"", "ok", "Hello, World 42!", "connect(): Connection refused", "timeout"} end,
  }
  -- `form` is any number, and picks one way of making a text.
  function values.text(form) return (form and texts[form % #texts + 1] or pick(texts))() end

  -- How many ticks a timer might count, for those that the tracer cannot see.
  function values.duration()
    for _ = 1, 8 do
      local ticks = abs(pick(fraction() < 0.7 and thresholds or numbers))
      if ticks >= 15 and ticks <= 4000 then return floor(ticks) + 3 end
    end
    return pick {20, 65, 130}
  end

  return values
end
