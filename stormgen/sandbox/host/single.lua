-- One instance, driven a callback at a time by the Sandbox class.
local game, guard = require "game", require "guard"
local single = {}
local pack, unpack = string.pack, string.unpack
local instance

-- Work on long strings takes few instructions, so a slow callback is counted by the clock.
local SLOW_SECONDS, STEPS_A_SECOND = 0.1, 1e7

guard.trace_tail_calls = true
game.faults = {}

-- Gives the failure, the calls, the number of faults so far and the steps taken.
local function run(callback, ...)
  if game.calls[1] then game.calls = {} end
  local started = os.clock()
  local failure = guard.run(callback, instance, ...)
  local seconds = os.clock() - started
  local steps = math.max(guard.steps, seconds > SLOW_SECONDS and seconds * STEPS_A_SECOND or 0)
  return failure, game.calls[1] and game.calls, #game.faults, steps
end

-- Puts a hook in front of a game function. A name without a library is that of the NaN hook.
local function attach(env, name, hook)
  local library, field = string.match(name, "(%a+)%.(%w+)")
  if not library then
    env[name] = function(value, ...)
      if value == value or unpack("<I3", pack("<d", value)) ~= 0 then return value end
      return hook(...)
    end
    return
  end
  local original = env[library][field]
  env[library][field] = function(...)
    local result = hook(...)
    if result ~= nil then return result end
    return original(...)
  end
end

function single.start(program, properties, seed, hooks)
  instance = game.instance(function(label) return properties[label] end, seed)
  for name, hook in next, hooks do attach(instance.env, name, hook) end
  return run(game.start, program)
end

function single.tick(packed) return run(game.tick, game.unpack_inputs(packed, 1)) end
function single.draw(width, height) return run(game.draw, width, height) end
function single.reply(port, request, reply) return run(game.reply, port, request, reply) end
function single.outputs() return game.packed_outputs(instance) end
function single.global(name) return instance.env[name] end

return single
