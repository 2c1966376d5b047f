-- Replacements for the functions of Lua's library that are not repeatable or cannot be stopped.
-- Each leaves its argument checks to the original, so that errors read as they do in Lua.
local type, find, tonumber = type, string.find, tonumber
local order, patterns, charge = require "order", require "patterns", require("guard").charge
local native = {
  format = string.format, rep = string.rep, random = math.random, randomseed = math.randomseed,
  insert = table.insert, remove = table.remove, move = table.move, sort = table.sort,
  unpack = table.unpack, concat = table.concat, byte = string.byte,
}

local library = {pairs = order.pairs, next = order.next, tostring = order.tostring}
for name, replacement in next, patterns.searches do library["string." .. name] = replacement end

local function number(value) return (tonumber(value or 0) or 0) + 0.0 end

-- Counts a loop that Lua makes in C, before it starts.
local function charge_loop(turns)
  if turns > 1000 then charge(turns) end
end

-- Writes no address, and no sign of a NaN.
library["string.format"] = function(...)
  local text = native.format(...)
  if not (find(text, ": ", 1, true) or find(text, "[nN][aA][nN]")) then return text end
  local values = table.pack(...)
  for i = 2, values.n do
    local kind = type(values[i])
    if kind == "table" or kind == "function" then values[i] = order.tostring(values[i]) end
    if values[i] ~= values[i] then values[i] = math.abs(values[i]) end
  end
  return native.format(table.unpack(values, 1, values.n))
end

library["string.rep"] = function(...)
  local text, times = ...
  if text == "" then charge_loop(number(times)) end -- otherwise memory is the limit
  return native.rep(...)
end

library["table.move"] = function(...)
  local _, first, last = ...
  charge_loop(4 * (number(last) - number(first)))
  return native.move(...)
end

local function counted(...)
  charge_loop(select("#", ...))
  return ...
end

library["table.unpack"] = function(...) return counted(native.unpack(...)) end

library["string.byte"] = function(...)
  local _, _, last = ...
  if last then return counted(native.byte(...)) end
  return native.byte(...)
end

library["table.concat"] = function(...)
  local t = ...
  if type(t) == "table" then charge_loop(#t) end
  return native.concat(...)
end

-- A sparse table can have a length in the trillions.
for _, name in ipairs {"insert", "remove"} do
  library["table." .. name] = function(...)
    local t, at = ...
    if at and type(t) == "table" and #t > 1000 and (name == "remove" or select("#", ...) > 2) then
      charge_loop(#t - number(at))
    end
    if name == "insert" then return native.insert(...) end
    return native.remove(...)
  end
end

local function less(a, b) return a < b end

local function merge_sort(t, before)
  local count, width = #t, 1
  charge_loop(count)
  local from, into = native.move(t, 1, count, 1, {}), {}
  while width < count do
    for first = 1, count, 2 * width do
      local middle, last = math.min(first + width - 1, count), math.min(first + 2 * width - 1, count)
      local left, right = first, middle + 1
      for i = first, last do
        if right <= last and (left > middle or before(from[right], from[left])) then
          into[i], right = from[right], right + 1
        else
          into[i], left = from[left], left + 1
        end
      end
    end
    from, into, width = into, from, 2 * width
  end
  native.move(from, 1, count, 1, t)
end

-- Past 128 items, Lua's quicksort may choose its pivots by the clock.
library["table.sort"] = function(...)
  local t, before = ...
  if type(t) ~= "table" or #t <= 128 or before ~= nil and type(before) ~= "function" then
    return native.sort(...)
  end
  merge_sort(t, before or less)
end

-- Lua's own generator is the C library's, shared by the whole process. This is SplitMix64.
library["math.random"] = function(...)
  local count, low, high = select("#", ...), ...
  if count > 0 then native.random(...) end
  local owner = order.owner
  local bits = owner.random + 0x9e3779b97f4a7c15
  owner.random = bits
  bits = (bits ~ bits >> 30) * 0xbf58476d1ce4e5b9
  bits = (bits ~ bits >> 27) * 0x94d049bb133111eb
  local fraction = ((bits ~ bits >> 31) >> 11) * 0x1p-53
  if count == 0 then return fraction end
  if count == 1 then low, high = 1, low end
  low, high = low | 0, high | 0
  return low + math.floor(fraction * (high - low + 1.0))
end

library["math.randomseed"] = function(...)
  native.randomseed(...)
  order.owner.random = math.tointeger(number((...)) // 1) or 0
end

return library
