-- Puts the caller's Python functions in front of the game's. hooks.py has the contract.
local pack, unpack, math_type = string.pack, string.unpack, math.type
local CHANNELS = require("settings").channels
local hooks = {}

local function before(original, hook)
  return function(...)
    local result = hook(...)
    if result ~= nil then return result end
    return original(...)
  end
end

local function on_new_nan(hook)
  return function(value, mark)
    if value == value or unpack("<I3", pack("<d", value)) ~= 0 then return value end
    return hook(mark)
  end
end

-- A name without a library is that of the NaN hook.
function hooks.attach(env, by_name)
  for name, hook in next, by_name do
    local library, field = string.match(name, "(%a+)%.(%w+)")
    if library then
      env[library][field] = before(env[library][field], hook)
    else
      env[name] = on_new_nan(hook)
    end
  end
end

local function noting(original, seen)
  return function(...)
    local channel = ...
    if not seen[channel] and math_type(channel) and channel >= 1 and channel < CHANNELS + 1 then
      seen[channel // 1] = true
    end
    return original(...)
  end
end

-- Notes the channels that are used. Gives a set for each field of `Used`, in its order.
function hooks.watch(env)
  local sets = {}
  for i, name in ipairs {"input.getNumber", "input.getBool", "output.setNumber", "output.setBool"} do
    local library, field = string.match(name, "(%a+)%.(%w+)")
    sets[i] = {}
    env[library][field] = noting(env[library][field], sets[i])
  end
  return sets
end

return hooks
