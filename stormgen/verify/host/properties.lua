-- Chooses each run's properties: first as given or missing, then whatever lets the script live.
local float32 = require("game").float32
local MISSING = {number = 0.0, boolean = false, string = ""}
local MOST_TRACED = 60 -- properties that a value is looked for among
local STYLES = {"count", "positive", "mixed", "tens", "one", "threshold", "count", "mixed"}

-- With `fixed`, the given properties never vary.
return function(values, texts, given, fixed)
  local properties = {}
  local hints = {} -- by label, values that the script compared the property with
  local best, best_score = nil, -1
  local chosen_count, dying = 0, false

  local function invent(label, kind, style)
    if kind == "boolean" then return style == "one" or values.fraction() < 0.5 end
    if kind == "string" then
      local by_pattern = values.fraction() < (dying and 0.9 or 0.5) and chosen_count % 4 ~= 0
      return by_pattern and texts.invent(label)
        or values.text(chosen_count % 2 == 1 and chosen_count // 2 or nil)
    end
    local hinted = hints[label]
    if hinted and hinted[1] and values.fraction() < 0.7 then return table.remove(hinted, 1) end
    return values.number(style)
  end

  -- A set of properties: `read(label, kind)` invents each once, and `guessed` lists them.
  -- Without a style, those that were not given are missing, as in a block that has none.
  local function new_set(style, parent)
    local set = {style = style, guessed = {}, patterns = {}, known = {number = {}, boolean = {}, string = {}}}
    local keep_given = fixed or not style or values.fraction() < 0.5
    function set.read(label, kind)
      if keep_given and given[label] ~= nil then return given[label] end
      local value = set.known[kind][label]
      if value == nil then
        -- A text that was made before the script showed all its patterns is not worth keeping.
        local is_current = parent and (kind ~= "string" or parent.patterns[label] == texts.known(label))
        if is_current and values.fraction() < 0.8 then value = parent.known[kind][label] end
        set.patterns[label] = texts.known(label)
        if value == nil and style then value = invent(label, kind, style) end
        if value == nil then value = MISSING[kind] end
        set.known[kind][label] = value
        table.insert(set.guessed, {label = label, value = value})
      end
      if style then return value end
    end
    return set
  end

  function properties.as_given() return new_set() end

  function properties.choose()
    chosen_count = chosen_count + 1
    local style = STYLES[(chosen_count - 1) % #STYLES + 1]
    return new_set(style, dying and chosen_count % 3 ~= 0 and best or nil)
  end

  -- A run with this set got this far.
  function properties.rate(set, score, died)
    if set.style and score >= best_score then best, best_score = set, score end
    dying = died
  end

  -- The made-up property that a text most likely came from: one that holds it, or else, if
  -- `may_guess`, the last one read.
  function properties.label_of(set, text, may_guess)
    local last
    for i = #set.guessed, math.max(#set.guessed - MOST_TRACED, 1), -1 do
      local guess = set.guessed[i]
      if type(guess.value) == "string" then
        if (may_guess or text ~= "") and string.find(guess.value, text, 1, true) then return guess.label end
        last = last or may_guess and guess.label
      end
    end
    return last
  end

  -- The script compared two numbers, of which the first may be a property.
  function properties.compared(set, value, limit)
    if math.type(value) ~= "float" or not (math.abs(limit) < 1e30) or #set.guessed > MOST_TRACED then return end
    for _, guess in ipairs(set.guessed) do
      if guess.value == value then
        local hinted = hints[guess.label] or {seen = {}}
        hints[guess.label] = hinted
        if not hinted.seen[limit] and #hinted < 8 then
          hinted.seen[limit] = true
          table.insert(hinted, float32(limit))
        end
      end
    end
  end

  return properties
end
