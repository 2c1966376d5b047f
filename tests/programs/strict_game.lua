-- A game that agrees with the sandbox only on what is sure, and writes down all that a script does.
--
-- The sandbox models every fact that we have, so it cannot see the optimizer rely on a weak one.
-- Here each weak fact goes one way or another by the seed, and every argument is kept as it is.
local API, STANDARD = ... -- {[name] = {callback, results, counts}}, and a list of names
local concat, pack, sort, unpack = table.concat, table.pack, table.sort, table.unpack
local find, format, match = string.find, string.format, string.match
local string_methods = getmetatable("")

local TURNS, MOST_STEPS = 10, 2000000
local CALLBACKS = {"onTick", "onTick", "onTick", "onDraw", "onDraw", "httpReply"}
local NAN = 0 / 0
local ORDINARY = {0, 0, 1, 1, 2, 3, 4, 5, -1, -2, 0.5, -0.25, 0.1, 2.5, 7, 10, 100, -1000}
local EXTREME = {0, 0, -0.0, 1, -1, 3, 1e30, 1 / 0, -1 / 0, NAN, -NAN}
local UNKNOWN = {
  "screen.drawPoint", "input.getText", "output.setText", "property.getColor", "map.zoom",
  "math.pow", "timer.every",
}
local FIRST_ARGUMENTS = {input = "number", property = "string"}
local SHOWS_NUMBERS = {["debug.log"] = 1, ["screen.drawText"] = 1, ["screen.drawTextBox"] = 1}

local function generator(state)
  return function(count)
    state = state * 6364136223846793005 + 1442695040888963407
    return (state >> 33) % count + 1
  end
end

-- A value with every bit that the game could see. A NaN's sign shows only where it becomes text.
local function spelt(value, as_text)
  local kind = math.type(value) or type(value)
  if value ~= value and not as_text then return "NaN" end
  if kind == "float" then return format("%.17gf", value) end
  if kind == "string" then return format("%q", value) end
  return (kind == "table" or kind == "function") and kind or tostring(value)
end

local function call_text(name, ...)
  local parts = pack(...)
  for i = 1, parts.n do parts[i] = spelt(parts[i], SHOWS_NUMBERS[name]) end
  return name .. "(" .. concat(parts, ", ") .. ")"
end

-- `next`, with numbers first in Lua's own order, and other keys sorted, as theirs is by chance.
local function ordered_next(t, key)
  local keys, others = {}, {}
  for each in next, t do table.insert(type(each) == "number" and keys or others, each) end
  sort(others, function(a, b) return spelt(a) < spelt(b) end)
  table.move(others, 1, #others, #keys + 1, keys)
  for i = 0, #keys - 1 do
    if keys[i] == key then return keys[i + 1], t[keys[i + 1]] end
  end
  return nil
end

local function put(env, name, value)
  local library, member = match(name, "^(%a+)%.(%w+)$")
  if not library then env[name] = value return end
  env[library] = env[library] or {}
  env[library][member] = value
end

local function lua_library(seed)
  local env, dice = {}, generator(seed)
  for _, name in ipairs(STANDARD) do
    local library, member = match(name, "^(%a+)%.(%w+)$")
    put(env, name, library and _G[library][member] or _G[name])
  end
  env.next = ordered_next
  env.pairs = function(...) return ordered_next, select(2, pairs(...)) end
  env.tostring = function(...)
    local text = tostring(...)
    return (type(...) == "table" or type(...) == "function") and type(...) or text
  end
  env.math.randomseed = function(...) math.randomseed(...) dice = generator(0) end
  env.math.random = function(...)
    local low, high = ...
    if math.type(math.random(...)) == "float" then return dice(1024) / 1025 end
    if not high then return dice(low | 0) end
    return (low | 0) - 1 + dice(high - low + 1 | 0)
  end
  return env
end

-- A function that we have not heard of. It shows, changes and calls whatever it is given.
local function unknown_function(name, lines, kept)
  return function(...)
    lines[#lines + 1] = call_text(name, ...)
    for _, given in ipairs {...} do
      if type(given) == "table" then
        for key, value in ordered_next, given do
          lines[#lines + 1] = call_text("field", key, value)
        end
        given.x = #lines
      elseif type(given) == "function" then
        kept.callback = given
        lines[#lines + 1] = call_text("result", given(#lines))
      end
    end
    return #lines
  end
end

-- What the script does in the game of this seed: a line for each callback and each visible call.
local function trace(text, seed)
  local env, dice, lines, kept = lua_library(seed), generator(seed), {}, {}
  local numbers = seed % 4 == 2 and EXTREME or ORDINARY
  local is_lenient = seed % 2 == 1 -- an unusual call works, and does not fail or give nothing
  local has_more = seed % 4 < 2 -- the UNKNOWN functions exist
  local likes_integers = seed % 3 == 0 -- for a property, and for the screen's size
  local callback, moment = nil, 0

  -- The same question gets the same answer at the same moment.
  local function answer(kind, question, when)
    local hash = seed * 1000003 + when
    for i = 1, #question do hash = hash * 31 + string.byte(question, i) end
    local choose = generator(hash * 0x9e3779b97f4a7c15 ~ hash >> 7)
    choose(1)
    if kind == "boolean" then return choose(2) == 1 end
    return kind == "string" and ({"", "a", "12"})[choose(3)] or numbers[choose(#numbers)] * 1.0
  end

  local function result(name, kind, question)
    local library = match(name, "%a+")
    local value = answer(kind, question, library == "property" and 0 or moment)
    if library == "screen" then value = 32.0 * (1 + (moment + #name) % 3) end
    if library == "property" and kind ~= "number" and seed % 4 == 3 then return nil end -- missing
    local may_be_integer = likes_integers and kind == "number" and library ~= "input"
    return may_be_integer and math.tointeger(value) or value
  end

  for name, entry in next, API do
    local is_query, wanted = find(name, ".get", 1, true), FIRST_ARGUMENTS[match(name, "%a+")]
    put(env, name, function(...)
      local is_misplaced = entry.callback and entry.callback ~= callback
      local surely_fails = callback == "onTick" or callback == "onDraw"
      if is_misplaced and (surely_fails or not is_lenient) then error() end
      local has_usual_count, said = entry.counts[select("#", ...)], call_text(name, ...)
      if not (is_query and has_usual_count) then lines[#lines + 1] = said end
      if has_usual_count and wanted and type((...)) ~= wanted then
        return is_lenient and "odd" or error()
      end
      if is_misplaced or not (has_usual_count or is_lenient) then return end
      local results = {}
      for i, kind in ipairs(entry.results) do results[i] = result(name, kind, said .. i) end
      return unpack(results, 1, #entry.results)
    end)
  end
  for _, name in ipairs(has_more and UNKNOWN or {}) do
    put(env, name, unknown_function(name, lines, kept))
  end

  local function run(body, ...)
    local thread = coroutine.create(body)
    debug.sethook(thread, function() error(MOST_STEPS, 0) end, "", MOST_STEPS)
    local finished, problem = coroutine.resume(thread, ...)
    if not finished then lines[#lines + 1] = problem == MOST_STEPS and "no end" or "an error" end
    return finished
  end

  local chunk, complaint = load(text, "=script", "t", env)
  if not chunk then return {"invalid Lua: " .. complaint} end
  string_methods.__index = env.string
  local alive = run(chunk)
  while alive and moment < TURNS do
    callback, moment = CALLBACKS[dice(#CALLBACKS)], moment + 1
    lines[#lines + 1] = callback
    local given = callback == "httpReply" and {80, "/", answer("string", "reply", moment)} or {}
    if type(env[callback]) == "function" then alive = run(env[callback], unpack(given)) end
    if alive and kept.callback and dice(3) == 1 then
      callback = nil
      alive = run(kept.callback, moment)
    end
  end
  return lines
end

-- The first difference between two scripts in so many games, and whether the source always ended.
return function(source, result, games)
  for seed = 0, games - 1 do
    local expected, actual = trace(source, seed), trace(result, seed)
    if expected[#expected] == "no end" then return nil, false end
    for i = 1, math.max(#expected, #actual) do
      if expected[i] ~= actual[i] then
        local what = "in game %d, step %d is %s in the source and %s in the result"
        return format(what, seed, i, expected[i] or "missing", actual[i] or "missing"), true
      end
    end
  end
  return nil, true
end
