-- Plays a list of events to a new instance of a script, and notes only what goes wrong.
local game, guard, hooks = require "game", require "guard", require "hooks"
local play = require("replay").play
local ALWAYS_TICKS = 10 -- that a script gets, however slow it is
local TOP_LEVEL = {callback = ""}

game.records_unsure = false

-- An event is as in replay.lua, but a tick is a packed composite. Gives the faults, the failure
-- and the packed outputs. Each fault and the failure says how many events and ticks had begun.
local function playback(program, events, options)
  local instance = game.instance(function(label) return options.properties[label] end, options.seed)
  hooks.attach(instance.env, options.hooks)
  local faults, stamped, played, ticks = {}, 0, 0, 0
  game.faults, guard.lost_line = faults, false

  local function stamp()
    for i = stamped + 1, #faults do faults[i].played, faults[i].tick = played, ticks end
    stamped = #faults
  end

  local failure = guard.run(function()
    game.calls = {}
    play(instance, program, TOP_LEVEL)
    local steps, packed, numbers, bits = 0
    for at, event in ipairs(events) do
      stamp()
      if at > options.counted_from + 1 then steps = steps + guard.steps end
      if steps > options.most_steps and ticks > ALWAYS_TICKS then return end
      played = at
      if game.calls[1] then game.calls = {} end -- they are kept only to be counted
      if type(event) == "string" then
        if event ~= packed then packed, numbers, bits = event, game.unpack_inputs(event, 1) end
        ticks = ticks + 1
        game.tick(instance, numbers, bits)
      else
        play(instance, program, event)
      end
    end
  end)
  stamp()
  if failure then failure.played, failure.tick = played, ticks end
  return faults, failure, game.packed_outputs(instance)
end

-- Following tail calls is slow, so it is done in a second go, and only if a line depends on it.
return function(...)
  guard.trace_tail_calls = false
  local faults, failure, outputs = playback(...)
  if not guard.lost_line or failure and failure.runaway then return faults, failure, outputs end
  guard.trace_tail_calls = true
  return playback(...)
end
