-- String searches that can be stopped.
--
-- No hook runs inside Lua's matcher. So a search whose worst case is long is first rehearsed
-- here, with the same backtracking, where the guard can end it. Lua's own matcher, which is far
-- faster, then gives the result or the complaint about the pattern.
local byte, find, sub, type = string.byte, string.find, string.sub, type
local native = {find = find, match = string.match, gmatch = string.gmatch, gsub = string.gsub}
local charge = require("guard").charge

local SAFE_STEPS = 2e6 -- a few milliseconds of Lua's matcher
local MATCHER_STEPS_A_STEP = 500 -- of the worst case, which few searches come near
local MOST_PARSED = 200 -- patterns to keep
local QUANTIFIERS = {["*"] = true, ["+"] = true, ["-"] = true, ["?"] = true}

-- Where the character or set that starts at `at` ends, or nil if it is malformed.
local function class_end(pattern, at)
  local first = sub(pattern, at, at)
  if first == "%" then return at < #pattern and at + 1 or nil end
  if first ~= "[" then return at end
  at = at + (sub(pattern, at + 1, at + 1) == "^" and 2 or 1)
  repeat
    if at > #pattern then return nil end
    at = at + (sub(pattern, at, at) == "%" and 2 or 1)
  until sub(pattern, at, at) == "]"
  return at
end

-- The item that starts at `at`, and where the next one starts.
local function parse_item(pattern, at)
  local first, pair = sub(pattern, at, at), sub(pattern, at, at + 1)
  if first == "(" or first == ")" then return {kind = first}, at + 1 end
  if first == "$" and at == #pattern then return {kind = "end"}, at + 1 end
  if find(pair, "^%%%d") then return {kind = "again", capture = byte(pair, 2) - 48}, at + 2 end
  if pair == "%b" then
    if at + 3 > #pattern then return nil end
    return {kind = "balance", test = "^" .. sub(pattern, at, at + 3)}, at + 4
  end
  if pair == "%f" then
    local last = sub(pattern, at + 2, at + 2) == "[" and class_end(pattern, at + 2)
    if not last then return nil end
    return {kind = "once", test = "^" .. sub(pattern, at, last)}, last + 1
  end
  local last = class_end(pattern, at)
  if not last then return nil end
  local class, quantifier = sub(pattern, at, last), sub(pattern, last + 1, last + 1)
  if class == "$" then class = "%$" end
  if not QUANTIFIERS[quantifier] then return {kind = "once", class = class, test = "^" .. class}, last + 1 end
  local test = "^" .. class .. (quantifier == "?" and "?" or quantifier == "-" and "" or "*")
  return {kind = quantifier, class = class, test = test}, last + 2
end

-- A pattern's items. Matching at one place takes at most `factor * length ^ degree` steps.
local function parse(pattern, may_anchor)
  local anchored = may_anchor and sub(pattern, 1, 1) == "^"
  local items, at = {anchored = anchored, degree = 0, factor = #pattern + 1.0}, anchored and 2 or 1
  local opened, captures = {}, 0
  while at and at <= #pattern do
    local item
    item, at = parse_item(pattern, at)
    item = item or {kind = "malformed"}
    local kind = item.kind
    if kind == "(" then
      captures = captures + 1
      item.capture, opened[#opened + 1] = captures, captures
    elseif kind == ")" then
      item.capture = table.remove(opened) or 0
    elseif kind == "?" then
      items.factor = items.factor * 2
    elseif QUANTIFIERS[kind] or kind == "balance" or kind == "again" then
      items.degree = items.degree + 1
    end
    items[#items + 1] = item
  end
  return items
end

-- Where a match of the items from `i` on, starting at `at`, ends (one past), or nil.
local function attempt(text, items, i, at, from, to)
  while items[i] do
    local item = items[i]
    local kind = item.kind
    if kind == "(" then
      from[item.capture] = at
    elseif kind == ")" then
      to[item.capture] = at - 1
    elseif kind == "malformed" then
      return math.huge -- Lua's matcher stops here too
    elseif kind == "end" then
      if at <= #text then return nil end
    elseif kind == "again" then
      local first, last = from[item.capture], to[item.capture]
      if not (first and last) then return math.huge end
      if sub(text, first, last) ~= sub(text, at, at + last - first) then return nil end
      at = at + last - first + 1
    elseif kind == "-" then
      repeat
        local found = attempt(text, items, i + 1, at, from, to)
        if found then return found end
        at = at + 1
      until not find(text, item.test, at - 1)
      return nil
    else
      local _, last = find(text, item.test, at)
      local scanned = (last or kind == "balance" and byte(text, at) == byte(item.test, 4) and #text or at) - at
      if scanned * #item.test > 1e4 then charge(scanned) end
      if not last then return nil end
      if QUANTIFIERS[kind] then
        for stop = last + 1, kind == "+" and at + 1 or at, -1 do
          local found = attempt(text, items, i + 1, stop, from, to)
          if found then return found end
        end
        return nil
      end
      at = last + 1
    end
    i = i + 1
  end
  return at
end

local function start_of(text, init)
  local at = math.tointeger(tonumber(init or 1) or 1) or 1
  return at < 0 and math.max(#text + at + 1, 1) or math.max(at, 1)
end

local patterns = {
  parse = parse,
  searches = {}, -- by name
  listener = nil, -- hears (text, pattern, whether the search repeats)
}
local parsed, parsed_count = nil, MOST_PARSED

local function items_of(pattern, may_anchor)
  if parsed_count == MOST_PARSED then parsed, parsed_count = {[true] = {}, [false] = {}}, 0 end
  local known = parsed[may_anchor]
  if not known[pattern] then known[pattern], parsed_count = parse(pattern, may_anchor), parsed_count + 1 end
  return known[pattern]
end

-- Follows the search for up to `matches` matches, unless it is sure to be short.
local function rehearse(text, pattern, init, matches, may_anchor)
  if type(text) == "number" then text = tostring(text) end
  if type(text) ~= "string" or type(pattern) ~= "string" then return end
  if patterns.listener then patterns.listener(text, pattern, matches > 1) end
  local items = items_of(pattern, may_anchor)
  local degree = items.anchored and items.degree or items.degree + 1
  local worst = items.factor * (#text + 1) ^ degree
  if worst <= SAFE_STEPS then return charge(worst // MATCHER_STEPS_A_STEP) end
  local at, from, to = start_of(text, init), {}, {}
  while at <= #text + 1 and matches > 0 do
    local stop = attempt(text, items, 1, at, from, to)
    if items.anchored then return end
    if stop then matches = matches - 1 end
    at = stop and stop > at and stop or at + 1
  end
end

local function rehearse_plain(text, needle, init)
  if type(text) ~= "string" or type(needle) ~= "string" then return end
  if patterns.listener then patterns.listener(text, "%d+" .. native.gsub(needle, "%p", "%%%0") .. "%d+") end
  charge(#text // MATCHER_STEPS_A_STEP)
  if #needle <= 16 or #text * #needle <= SAFE_STEPS * 16 then return end
  local head, at = sub(needle, 1, 16), start_of(text, init) - 1
  repeat
    at = find(text, head, at + 1, true)
  until not at or sub(text, at, at + #needle - 1) == needle
end

function patterns.searches.find(...)
  local text, pattern, init, plain = ...
  if plain then rehearse_plain(text, pattern, init) else rehearse(text, pattern, init, 1, true) end
  return native.find(...)
end

function patterns.searches.match(...)
  local text, pattern, init = ...
  rehearse(text, pattern, init, 1, true)
  return native.match(...)
end

function patterns.searches.gmatch(...)
  local text, pattern = ...
  rehearse(text, pattern, 1, math.huge, false)
  return native.gmatch(...)
end

function patterns.searches.gsub(...)
  local text, pattern, replacement, most = ...
  rehearse(text, pattern, 1, tonumber(most or "") or math.huge, true)
  if type(replacement) == "string" and #replacement > 100 and type(text) == "string" then
    if find(replacement, "%", 1, true) then charge(#text * #replacement // 10 + 1) end
  end
  return native.gsub(...)
end

return patterns
