-- The game's side of a Lua block: its globals, its API and its three callbacks.
--
-- The API's functions are shared by every instance of a script, and act on the one that is
-- running. Host code never calls string methods, which are the running script's to replace.
--
-- Some of what is mocked here is unsure, and a minified script must not rely on it. A comparison
-- therefore records each call that depends on such a fact, and makes some instances `contrary`:
-- in those, the unsure facts are false.
local select, type, tonumber, pack, unpack = select, type, tonumber, string.pack, string.unpack
local math_type = math.type
local guard, order, library = require "guard", require "order", require "library"
local settings = require "settings"
local string_methods = getmetatable("")

local game = {
  calls = {}, -- {name, argument count, arguments...} for each recorded call; nil to record none
  records_map = true, records_screen = true,
  records_unsure = false,
  records_lines = false, -- each call's `line`
  faults = nil, -- set to a table to collect {kind, line, subject, detail}, once for each line
  bits_read = 0, -- the boolean inputs that any instance has read
}

local NOTHING, NAN, FLOAT32_OVERFLOW = {}, math.abs(0 / 0), 0x1.ffffffp127
local BITS, ZEROS = {}, {}
for channel = 1, settings.channels do BITS[channel], ZEROS[channel] = 1 << channel - 1, 0.0 end

local current -- the running instance
local inputs, outputs, input_bits = NOTHING, NOTHING, nil -- these are set only within onTick
local width, height -- and these within onDraw
local not_finite -- by channel, the line that last wrote NaN or infinity there in this tick

local function note(kind, subject, detail, line)
  local faults = game.faults
  if not faults then return end
  line = line or guard.line()
  local key = kind .. line .. (kind == "channel" and "" or subject)
  if not faults[key] then
    faults[key] = true
    faults[#faults + 1] = {kind = kind, line = line, subject = subject, detail = detail}
  end
end

local function record(call)
  local calls = game.calls
  if not calls then return end
  if game.records_lines then call.line = guard.line() end
  calls[#calls + 1] = call
  if #calls > settings.calls then error {runaway = "calls"} end
end

local function record_unsure(name, ...)
  if game.records_unsure then record {name, select("#", ...), ...} end
end

-- False if the game would ignore the call. Raises the game's error in the wrong callback.
local function accepts(name, ...)
  local entry, count = settings.api[name], select("#", ...)
  if not entry[count] then
    record_unsure(name, ...)
    if not entry.ignores_arguments then
      note("arguments", name, count)
      return false
    end
  end
  local callback, now = entry.callback, input_bits and "onTick" or width and "onDraw"
  if not callback or callback == now then return true end
  if now or not current.contrary then
    error("attempting to use " .. string.match(name, "%a+") .. " function outside " .. callback, 0)
  end
  return entry.has_results
end

local function to_number(value) return tonumber(value or 0) or 0 end

local function to_channel(name, index)
  local channel = current.contrary and -(-to_number(index) // 1) or to_number(index) // 1
  if BITS[channel] then return channel end
  note("channel", name, order.tostring(index))
end

local function as_float(value) return math_type(value) and value + 0.0 or value end

-- The channel, if any, of a write whose arguments are not the usual ones.
local function unusual_write(name, ...)
  if not accepts(name, ...) then return end
  local channel, value = ...
  record_unsure(name, as_float(channel), as_float(value))
  return to_channel(name, channel)
end

local api = {}

-- Each of the four starts with the usual case, which is the hot path of a simulation.
api["input.getNumber"] = function(...)
  local value = inputs[...]
  if value and select("#", ...) == 1 then return value end
  if accepts("input.getNumber", ...) then return inputs[to_channel("input.getNumber", ...)] or 0.0 end
end

api["input.getBool"] = function(...)
  local bit = BITS[...]
  if bit and input_bits and select("#", ...) == 1 then
    game.bits_read = game.bits_read | bit
    return input_bits & bit ~= 0
  end
  if accepts("input.getBool", ...) then
    return (input_bits or 0) & (BITS[to_channel("input.getBool", ...)] or 0) ~= 0
  end
end

-- Outputs are rounded to float32 by whoever reads them.
api["output.setNumber"] = function(...)
  local channel, value = ...
  if not (outputs[channel] and select("#", ...) == 2 and math_type(value)) then
    channel, value = unusual_write("output.setNumber", ...), to_number(value)
    if not channel then return end
  end
  if not (value < FLOAT32_OVERFLOW and value > -FLOAT32_OVERFLOW) then
    value = value == value and value * math.huge or NAN
    if game.faults then
      not_finite = not_finite or {}
      not_finite[channel] = guard.line()
    end
  end
  outputs[channel] = value
end

api["output.setBool"] = function(...)
  local channel, on = ...
  if not (outputs[channel] and select("#", ...) == 2 and (on == true or on == false)) then
    channel = unusual_write("output.setBool", ...)
    if not channel then return end
  end
  current.bits = on and current.bits | BITS[channel] or current.bits & ~BITS[channel]
end

for name, missing in next, {getNumber = 0.0, getBool = false, getText = ""} do
  local full_name, kind = "property." .. name, type(missing)
  api[full_name] = function(...)
    if not accepts(full_name, ...) then return end
    local label = ...
    if type(label) ~= "string" then label = order.tostring(label) end
    local value = current.property(label, kind)
    if type(value) == "table" then value = value[kind] end -- a dropdown's item
    if type(value) == kind then return value end
    note("property", label, full_name)
    return missing
  end
end

api["screen.getWidth"] = function(...)
  if accepts("screen.getWidth", ...) then return width or 0 end
end

api["screen.getHeight"] = function(...)
  if accepts("screen.getHeight", ...) then return width and height or 0 end
end

-- The map is taken to be `zoom` kilometres wide, with north up.
local function map_function(name, convert)
  api[name] = function(...)
    if not accepts(name, ...) then return end
    local values = {...}
    for i = 1, 7 do values[i] = to_number(values[i]) + 0.0 end
    if game.records_map then record {name, 7, ...} end
    local x, y, zoom, w, h, a, b = table.unpack(values)
    return convert(x, y, math.min(math.max(zoom, 0.1), 50) * 1000 / w, w / 2, h / 2, a, b)
  end
end

map_function("map.screenToMap", function(x, y, scale, middle_x, middle_y, pixel_x, pixel_y)
  return x + (pixel_x - middle_x) * scale, y - (pixel_y - middle_y) * scale
end)

map_function("map.mapToScreen", function(x, y, scale, middle_x, middle_y, world_x, world_y)
  return middle_x + (world_x - x) / scale, middle_y - (world_y - y) / scale
end)

for name, entry in next, settings.api do
  api[name] = api[name] or function(...)
    local count = select("#", ...)
    if (width and entry[count] or accepts(name, ...)) and (game.records_screen or not entry.callback) then
      record {name, count, ...}
    end
  end
end

local globals = {}
for _, name in ipairs(settings.names) do
  local home, field = string.match(name, "^(%a+)%.(%w+)$")
  if home then
    globals[home] = globals[home] or {}
    globals[home][field] = api[name] or library[name] or _G[home][field]
  else
    globals[name] = library[name] or _G[name]
  end
end

local function copy(original)
  local result = {}
  for key, value in next, original do result[key] = type(value) == "table" and copy(value) or value end
  return result
end

-- The globals that a script can reach. With no `_G` or `load`, it must spell a name or `_ENV`.
function game.globals_for(text)
  if string.find(text, "_ENV", 1, true) then return globals end
  local reached = {}
  for name, value in next, globals do
    if string.find(text, name, 1, true) then reached[name] = value end
  end
  return reached
end

-- Gives a function from globals to the script's top level, or nil and Lua's complaint.
function game.compile(text)
  local chunk, complaint = load(text, "=script", "t")
  if not chunk then return nil, complaint end
  -- Instances share their bytecode, unless the script is nested too deeply to be wrapped.
  local shared = load("local _ENV = ... return function(...) " .. text .. "\nend", "=script", "t")
  return shared or function(env) return load(text, "=script", "t", env) end
end

function game.float32(value) return (unpack("f", pack("f", value))) end

local PACKED = string.rep("f", settings.channels)

-- A packed composite is its numbers, then a mask of its booleans.
function game.packed_outputs(instance)
  return pack(PACKED, table.unpack(instance.outputs)) .. pack("I4", instance.bits)
end

-- Gives the numbers and the mask that start at `at`, and where the next composite starts.
function game.unpack_inputs(packed, at)
  local numbers = {unpack(PACKED, packed, at)}
  return numbers, unpack("I4", packed, table.remove(numbers))
end

-- A block before its top level has run. `property(label, type)` gives a property's value.
-- It gets its own copy of the `reached` globals, or else of all.
function game.instance(property, seed, reached)
  local env = copy(reached or globals)
  return {
    env = env, string = env.string or globals.string, property = property, random = seed,
    serials = order.new_serials(), outputs = {table.unpack(ZEROS)}, bits = 0,
  }
end

-- Makes an instance contrary, before its top level has run. It then has functions that we do not
-- know of, its monitor's size is an integer, and the other unsure cases above go the other way.
function game.make_contrary(instance)
  local function stand_in(name) return function(...) record_unsure(name, ...) end end
  local env = instance.env
  instance.contrary, env.utf8, env.math.pow = true, {}, stand_in "math.pow"
  for _, home in ipairs {"input", "output", "property", "screen", "map", "async", "debug", "utf8"} do
    local unknown = {}
    setmetatable(env[home], {__index = function(_, field)
      if type(field) ~= "string" then return nil end
      unknown[field] = unknown[field] or stand_in(home .. "." .. field)
      return unknown[field]
    end})
  end
end

-- The rest must be called within guard.run.

local function enter(instance)
  current, order.owner, string_methods.__index = instance, instance, instance.string
  guard.steps, guard.allocated = 0, 0
  inputs, outputs, input_bits, width = NOTHING, NOTHING, nil, nil
end

function game.start(instance, program)
  enter(instance)
  not_finite = nil -- of an instance that failed in a tick
  program(instance.env)()
end

function game.tick(instance, numbers, bits)
  current, order.owner, string_methods.__index = instance, instance, instance.string
  guard.steps, guard.allocated = 0, 0
  inputs, outputs, input_bits, width = numbers, instance.outputs, bits, nil
  local callback = instance.env.onTick
  if type(callback) == "function" then callback() end
  if not_finite then
    for channel, line in order.pairs(not_finite) do
      local value = outputs[channel]
      if value - value ~= 0 then note(value == value and "infinity" or "nan", channel // 1 | 0, value, line) end
    end
    not_finite = nil
  end
end

function game.draw(instance, w, h)
  enter(instance)
  width, height = w, h
  if not instance.contrary then width, height = w + 0.0, h + 0.0 end
  local callback = instance.env.onDraw
  if type(callback) == "function" then callback() end
end

function game.reply(instance, port, request, reply)
  enter(instance)
  local callback = instance.env.httpReply
  if type(callback) == "function" then callback(port, request, reply) end
end

return game
