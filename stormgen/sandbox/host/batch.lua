-- Many instances of one script, stepped together on packed buffers.
local game, guard = require "game", require "guard"
local batch = {}
local instances, rows, masks, stopped = {}, {}, {}, {}
local step, empty_row, reached

game.calls = nil
-- Each collection runs to its end. Done in small steps, it scatters the heap, and the instances
-- then fall out of the processor's cache.
collectgarbage("setstepmul", 100000)

-- The loop is written out for the channels in use, so that one call moves all of a row.
local LOOP = [[
local instances, rows, masks, stopped, tick, inputs, cursor = ...
local byte, pack, unpack = string.byte, string.pack, string.unpack
return function(first, numbers, booleans, active)
  local inputs, _ = inputs
  for i = first, #instances do
    if not stopped[i] and (not active or byte(active, i) ~= 0) then
      local instance = instances[i]
      cursor[1] = i
      INPUTS = unpack(IN_FORMAT, numbers, (i - 1) * IN_BYTES + 1)
      tick(instance, inputs, booleans and unpack("I4", booleans, 4 * i - 3) or 0)
      local outputs = instance.outputs
      rows[i], masks[i] = pack(OUTPUTS), instance.bits
    end
  end
end]]
local cursor = {} -- holds the index of the instance that is running

local function listed(format, channels)
  local parts = {}
  for i, channel in ipairs(channels) do parts[i] = string.format(format, channel) end
  return table.concat(parts)
end

function batch.wire(text, terminates, input_channels, output_channels)
  guard.terminates = terminates
  reached = game.globals_for(text) -- the collector need not walk the others in every instance
  local inputs = {}
  for channel = 1, require("settings").channels do inputs[channel] = 0.0 end
  local code = string.gsub(LOOP, "%u[%u_]+", {
    INPUTS = listed("inputs[%d],", input_channels) .. "_",
    IN_FORMAT = '"' .. string.rep("f", #input_channels) .. '"',
    IN_BYTES = 4 * #input_channels,
    OUTPUTS = '"' .. string.rep("f", #output_channels) .. '"' .. listed(",outputs[%d]", output_channels),
  })
  step = load_host(code)(instances, rows, masks, stopped, game.tick, inputs, cursor)
  empty_row = string.rep("\0", 4 * #output_channels)
end

-- Adds an instance and runs its top level. Gives the failure, if any.
function batch.add(program, properties, seed)
  local i = #instances + 1
  instances[i] = game.instance(function(label) return properties[label] end, seed, reached)
  rows[i], masks[i] = empty_row, 0
  stopped[i] = guard.run(game.start, instances[i], program) or false
  return stopped[i]
end

-- Gives the outputs, and any new failures by instance. A runaway ends the tick at once.
function batch.tick(numbers, booleans, active)
  local first, failures = 1, nil
  repeat
    local failure = guard.run(step, first, numbers, booleans, active)
    if failure then
      failures = failures or {}
      failures[cursor[1]], stopped[cursor[1]], first = failure, true, cursor[1] + 1
      if failure.runaway then return nil, nil, failures end
    end
  until not failure
  return table.concat(rows), string.pack(string.rep("I4", #masks), table.unpack(masks)), failures
end

return batch
