-- `pairs`, `next` and `tostring` that do not depend on addresses or on Lua's hash seed.
--
-- Keys come in ascending order: numbers, strings, false, true, then tables and functions.
-- The guard counts these instructions too, so their number must not depend on Lua's own order.
local next, type, sort, format = next, type, table.sort, string.format
local native = {next = next, pairs = pairs, tostring = tostring}

local order = {}

local function weak() return setmetatable({}, {__mode = "k"}) end

-- Tables and functions are numbered as each instance of a script first shows or orders them.
function order.new_serials() return setmetatable({count = 0}, {__mode = "k"}) end
order.owner = {serials = order.new_serials()}

local function serial(object)
  local serials = order.owner.serials
  if not serials[object] then
    serials.count = serials.count + 1
    serials[object] = serials.count
  end
  return serials[object]
end

function order.tostring(...)
  local value = ...
  if value ~= value then return "nan" end -- C libraries spell it in different ways
  local kind = type(value)
  if kind ~= "table" and kind ~= "function" then return native.tostring(...) end
  return format("%s: 0x%08x", kind, serial(value))
end

-- What a value holds, as text. It leaves out field names, which minifying may change.
local function contents(value, depth)
  local kind = type(value)
  if kind ~= "table" and kind ~= "function" then return native.tostring(value) end
  local known = order.owner.serials[value]
  if known or depth == 0 then return kind .. (known or "") end
  local parts = {}
  if kind == "table" then
    for _, item in next, value do parts[#parts + 1] = contents(item, depth - 1) end
  else
    for i = 1, debug.getinfo(value, "u").nups do
      local _, item = debug.getupvalue(value, i)
      if type(item) ~= "table" then parts[#parts + 1] = contents(item, depth - 1) end
    end
    kind = format("function %9d", debug.getinfo(value, "S").linedefined)
  end
  sort(parts)
  return kind .. "{" .. table.concat(parts, ",") .. "}"
end

-- Lua does not say which of two tables is older, so new ones are numbered by what they hold,
-- and functions by their line and the values that they captured.
local function sort_objects(objects, holder)
  local serials, texts, by_text = order.owner.serials, {}, {}
  for _, object in ipairs(objects) do
    if not serials[object] then
      local text = contents(holder[object], 2) .. "=" .. contents(object, 3)
      if not by_text[text] then by_text[text], texts[#texts + 1] = {}, text end
      table.insert(by_text[text], object)
    end
  end
  sort(texts)
  for _, text in ipairs(texts) do
    for _, object in ipairs(by_text[text]) do serial(object) end
  end
  local numbers, by_number = {}, {}
  for i, object in ipairs(objects) do numbers[i], by_number[serials[object]] = serials[object], object end
  sort(numbers)
  for i, number in ipairs(numbers) do objects[i] = by_number[number] end
end

local function sorted_keys(t)
  local keys, strings, objects = {}, {}, {}
  for key in next, t do
    local kind = type(key)
    local group = kind == "number" and keys or kind == "string" and strings or objects
    if kind ~= "boolean" then group[#group + 1] = key end
  end
  sort(keys)
  sort(strings)
  table.move(strings, 1, #strings, #keys + 1, keys)
  if t[false] ~= nil then keys[#keys + 1] = false end
  if t[true] ~= nil then keys[#keys + 1] = true end
  if objects[1] then
    sort_objects(objects, t)
    table.move(objects, 1, #objects, #keys + 1, keys)
  end
  return keys
end

local key_lists, positions = weak(), weak()

local function index(t)
  local keys, position = sorted_keys(t), {}
  for i = 1, #keys do position[keys[i]] = i end
  key_lists[t], positions[t] = keys, position
  return keys
end

-- The keys of `t` in order, perhaps with some that it no longer has.
local function keys_of(t)
  local position = positions[t]
  if not position then return index(t) end
  local count, is_stale = 0, false
  for key in next, t do
    count = count + 1
    if not position[key] then is_stale = true end
  end
  local keys = key_lists[t]
  return (is_stale or #keys > 2 * count + 8) and index(t) or keys
end

-- Where `key` belongs among the keys of `t`, though it may have been cleared since.
local function locate(t, key)
  local value = t[key]
  if value == nil then t[key] = true end
  index(t)
  t[key] = value
  return positions[t][key]
end

function order.next(...)
  local t, key = ...
  if type(t) ~= "table" or key ~= key then return native.next(...) end
  local at = 0
  if key ~= nil then
    at = positions[t] and positions[t][key] or locate(t, key)
  elseif next(t) == nil then
    return nil
  end
  local keys = key == nil and keys_of(t) or key_lists[t]
  for i = at + 1, #keys do
    local value = t[keys[i]]
    if value ~= nil then return keys[i], value end
  end
  return nil
end

local in_place = {} -- whether a key was in its place, and whether one was not

-- Whether Lua's own order is 1, 2, 3... The loop has no branch, to keep its count steady.
local function is_sequence(t)
  if t[1] == nil then return next(t) == nil end
  local count = 0
  in_place[false] = false
  for key in next, t do
    count = count + 1
    in_place[key == count] = true
  end
  return not in_place[false]
end

function order.pairs(...)
  local t = ...
  if type(t) ~= "table" then return native.pairs(...) end
  if is_sequence(t) then return next, t, nil end
  local keys, at = keys_of(t), 0
  return function(holder, key)
    if holder ~= t or key ~= keys[at] then return order.next(holder, key) end
    for i = at + 1, #keys do
      local found = keys[i]
      local value = t[found]
      if value ~= nil then
        at = i
        return found, value
      end
    end
    return nil
  end, t, nil
end

return order
