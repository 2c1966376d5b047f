-- Plays a recorded run to a script, and finds where it departs from the record.
--
-- A run is {properties, seed, contrary, limit, events, failure, cut}. Its first event is the top
-- level. `failure` is of its last, or else of `cut`: an event that was stopped, and is not replayed.
-- An event has its `callback`, that one's arguments by name, and the `calls` and `outputs` made.
local game, guard = require "game", require "guard"
local settings = require "settings"
local math_type, type = math.type, type
local replay = {}

game.records_map = false -- those calls only compute, so a result may move or drop them
game.records_unsure = true

local NO_CALLS = {}

-- A new instance for a run, whose properties `property` gives.
function replay.spawn(run, property)
  local instance = game.instance(property, run.seed)
  if run.contrary then game.make_contrary(instance) end
  return instance
end

function replay.play(instance, program, event)
  local callback = event.callback
  if callback == "onTick" then return game.tick(instance, event.numbers, event.bits) end
  if callback == "onDraw" then return game.draw(instance, event.width, event.height) end
  if callback == "httpReply" then return game.reply(instance, event.port, event.request, event.reply) end
  game.start(instance, program)
end

-- Takes what the last callback did: its calls, and after a tick the outputs.
function replay.collect(instance, event)
  local calls = game.calls
  if calls[1] then game.calls = {} else calls = NO_CALLS end
  return calls, event.callback == "onTick" and game.packed_outputs(instance) or nil
end

-- Text without what differs from run to run in the game: addresses, and how a NaN is spelt.
local function settled(text)
  text = string.gsub(string.gsub(text, "nan%(%a+%)", "nan"), "%-+nan", "nan")
  return (string.gsub(text, "([en]: 0x)%x+", "%1"))
end

local function same_value(a, b)
  if a == b then return math_type(a) == math_type(b) and (a ~= 0 or 1 / a == 1 / b) end
  local kind = type(a)
  if kind ~= type(b) then return false end
  if kind == "string" then return settled(a) == settled(b) end
  return kind == "table" or kind == "function" or a ~= a and b ~= b
end

-- The index of the first call that differs.
local function differing_call(expected, actual)
  for i = 1, math.max(#expected, #actual) do
    local a, b = expected[i], actual[i]
    if not (a and b and a[1] == b[1] and a[2] == b[2]) then return i end
    for j = 3, a[2] + 2 do
      if not same_value(a[j], b[j]) then return i end
    end
  end
end

-- Plays a run's events, calling `after(instance, event)`, which may end it with true.
-- Gives the failure, the index of the last event played, and the instance.
function replay.run(run, program, property, after)
  local instance, at = replay.spawn(run, property), 0
  game.calls = {}
  local failure = guard.run(function()
    while at < #run.events do
      at = at + 1
      replay.play(instance, program, run.events[at])
      if after(instance, run.events[at], at) then return end
    end
  end)
  return failure, at, instance
end

-- Gives nothing, or what `program` first does unlike the run: the event's index `at`, and its
-- `failure`, or `survived`, or the `expected` and `actual` outputs or call of index `call`. What a
-- callback did before it failed counts too, since the outputs stay as it left them.
function replay.difference(run, program)
  local found
  local function differs(instance, event, at)
    local calls, outputs = replay.collect(instance, event)
    local call = calls ~= event.calls and differing_call(event.calls, calls)
    if call then
      found = {at = at, call = call, expected = event.calls[call], actual = calls[call]}
    elseif outputs ~= event.outputs then
      found = {at = at, expected = event.outputs, actual = outputs}
    end
    return found
  end
  -- The limits are wider than the source's, which it may only just have met.
  guard.limit = math.max(20 * run.most_steps + 2000000, 2 * run.limit)
  guard.kilobytes = 1.5 * settings.kilobytes
  local failure, at, instance = replay.run(run, program, run.properties.read, differs)
  guard.kilobytes = settings.kilobytes
  local expected = at == #run.events and not run.cut and run.failure
  if failure and (failure.runaway or not expected) then return {at = at, failure = failure} end
  if expected and not failure then return {at = at, survived = true} end
  if failure and not expected.runaway then differs(instance, run.events[at], at) end
  return found
end

-- How many of the runs, from the first on, a script plays without a difference.
function replay.count_alike(runs, text)
  local program = game.compile(text)
  if not program then return 0 end
  for i, run in ipairs(runs) do
    if replay.difference(run, program) then return i - 1 end
  end
  return #runs
end

return replay
