-- Puts the caller's Python functions in front of the game's. hooks.py has the contract.
local pack, unpack = string.pack, string.unpack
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

return hooks
