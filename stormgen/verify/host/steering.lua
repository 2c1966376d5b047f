-- Chooses each tick's inputs so as to reach a script's branches.
--
-- This is a small coverage-guided fuzzer. A frame is one tick's inputs, {numbers, bits, pinned},
-- and is never changed once it has been given out. Most frames are mutations of an earlier one,
-- and those that reach rare code join the corpus. When the script compares an input with a limit,
-- that is a goal, {frame, channel, limit, side}: a later frame puts the input on the limit, and
-- the next past it. `pinned` has the channels that goals have set.
local game = require "game"
local CHANNELS = require("settings").channels
local MOST_GOALS = 60 -- for one comparison in the script, which a helper may make for many callers
local ALL_ON, LARGEST_LIMIT = 0xffffffff, 1e30
local CONTEXT_WEIGHT = 1000.37 -- odd enough that a limit and its context make a key of their own
-- How often a new frame pursues a goal that opens a branch, or another; and takes the newest.
local URGENT_CHANCE, GOAL_CHANCE, NEWEST_CHANCE = 0.7, 0.3, 0.7
local KEEP_SAFE_CHANCE, LISTEN_CHANCE = 0.6, 0.25
local STYLES = { -- the kinds of number in values.lua
  "unit", "mixed", "count", "pixel", "mixed", "wide", "positive", "threshold", "small", "tens",
  "flags", "digit",
}
local SAFE_STYLES = {"count", "positive", "pixel", "unit", "one"}

return function(values, script, tracer)
  local between, pick, fraction = values.between, values.pick, values.fraction
  local steering = {}
  local channels, is_read = {}, {} -- the number channels that the script reads
  local style, styles_used = "zero", 0
  local safe_style -- the one style of this run, for a script that odd inputs have been killing
  local deaths, survivals = 0, 0
  local frame, is_pursuing
  local queue, next_in_queue = {}, 1 -- frames to come
  local goals, urgent, corpus = {}, {}, {} -- urgent goals may open a branch
  local tried = {} -- by comparison, how often each limit has been a goal
  local last_line, last_channel, last_limit, context = 0, 0, 0, 0 -- of the last goal
  local channels_by_value -- from a value to the channels of this frame that carry it

  -- A channel gets its value when it is first read, so unread ones cost nothing.
  local lazy = {}
  function lazy.__index(numbers, channel)
    if math.type(channel) == nil or channel % 1 ~= 0 or channel < 1 or channel > CHANNELS then return nil end
    if not is_read[channel] then is_read[channel], channels[#channels + 1] = true, channel // 1 | 0 end
    numbers[channel] = values.number(style)
    return numbers[channel]
  end

  local function with_numbers(base, channel, value)
    local numbers = {}
    for _, each in ipairs(channels) do numbers[each] = rawget(base.numbers, each) end
    if channel then numbers[channel] = value end
    return {numbers = setmetatable(numbers, lazy), bits = base.bits, pinned = base.pinned}
  end

  local function with_bits(base, bits) return {numbers = base.numbers, bits = bits, pinned = base.pinned} end
  local function random_bits() return between(0, 0xffff) << 16 | between(0, 0xffff) end

  local function some_bit()
    local read = {}
    for i = 0, CHANNELS - 1 do
      if game.bits_read >> i & 1 == 1 then read[#read + 1] = 1 << i end
    end
    return pick(read) or 0
  end

  local function push(next_frame) queue[#queue + 1] = next_frame end

  local function randomize()
    styles_used = styles_used + 1
    style = safe_style or STYLES[(styles_used - 1) % #STYLES + 1]
    local bits = pick {
      random_bits(), random_bits(), random_bits() | random_bits(), random_bits() & random_bits(),
      frame.bits, ALL_ON,
    }
    push {numbers = setmetatable({}, lazy), bits = bits}
  end

  local function change_number()
    push(with_numbers(frame, pick(channels), values.number(safe_style or "mixed")))
  end

  local function flip_boolean() push(with_bits(frame, frame.bits ~ some_bit())) end

  local function pulse()
    local flipped = with_bits(frame, frame.bits ~ some_bit())
    for _ = 1, pick {1, 1, 2, 4} do
      push(flipped)
      push(frame)
    end
  end

  local function hold()
    for _ = 1, between(1, 4) do push(frame) end
  end

  local function drift()
    if safe_style then return randomize() end
    local last, rate = frame, pick {0.001, 0.02, 0.2}
    for _ = 1, 3 do
      last = with_numbers(last)
      for _, channel in ipairs(channels) do
        local value = last.numbers[channel]
        local moved = game.float32(value + (math.abs(value) + 0.1) * rate * (fraction() - 0.5))
        last.numbers[channel] = moved - moved == 0 and moved or value
      end
      push(last)
    end
  end

  local function zero_numbers()
    local numbers = {}
    for _, channel in ipairs(channels) do numbers[channel] = 0.0 end
    push {numbers = setmetatable(numbers, lazy), bits = pick {0, frame.bits}}
  end

  -- A frame that reached something rare, most likely a recent one.
  local function corpus_frame()
    local age = fraction()
    return corpus[#corpus - math.floor(age * age * age * #corpus)] or frame
  end

  local function revisit() push(corpus_frame()) end

  -- Keeps what may have opened a branch, and changes the values that go through it.
  local function randomize_unpinned()
    local base, numbers, kept = corpus_frame(), {}, pick {0, 0.5, 0.8}
    style = safe_style or pick(STYLES)
    for _, channel in ipairs(channels) do
      if base.pinned and base.pinned[channel] or fraction() < kept then
        numbers[channel] = rawget(base.numbers, channel)
      end
    end
    push {numbers = setmetatable(numbers, lazy), bits = base.bits, pinned = base.pinned}
  end

  -- The release in between lets a button that acts on being pressed see the new touch.
  local function pursue_goal()
    local goal = table.remove(urgent)
      or table.remove(goals, fraction() < NEWEST_CHANCE and #goals or between(1, #goals))
    local past = with_numbers(goal.frame, goal.channel, values.beside(goal.limit, goal.side))
    local on = with_numbers(goal.frame, goal.channel, game.float32(goal.limit))
    local pinned = {[goal.channel] = true}
    for channel in next, goal.frame.pinned or {} do pinned[channel] = true end
    on.pinned, past.pinned = pinned, pinned
    push(on)
    if game.bits_read ~= 0 then push(with_bits(past, 0)) end
    push(past)
  end

  local MUTATIONS = {
    randomize, randomize, randomize, randomize, change_number, change_number, change_number,
    flip_boolean, flip_boolean, pulse, hold, drift, zero_numbers, revisit,
    randomize_unpinned, randomize_unpinned, randomize_unpinned,
  }

  -- Starts a run with every input at rest, or not.
  function steering.respawn(at_rest)
    style, queue, next_in_queue = "zero", {}, 1
    frame = {numbers = setmetatable({}, lazy), bits = 0}
    if at_rest then push(frame) else randomize() end
  end

  -- The run is over. A safe style is kept, on and off, for as long as the script lives on it.
  function steering.ended(died)
    if not died then
      survivals, safe_style = survivals + 1, fraction() < KEEP_SAFE_CHANCE and safe_style or nil
    elseif safe_style or deaths >= survivals then
      safe_style = SAFE_STYLES[deaths % (#SAFE_STYLES + 1) + 1]
    end
    if died then deaths = deaths + 1 end
    if #goals + #urgent == 0 then tried = {} end -- in another state, the same goals go elsewhere
  end

  -- The inputs of the next tick, and whether they are those of the last.
  function steering.next_frame()
    if next_in_queue > #queue then
      queue, next_in_queue = {}, 1
      is_pursuing = urgent[1] and fraction() < URGENT_CHANCE or goals[1] and fraction() < GOAL_CHANCE
      if is_pursuing then pursue_goal() else pick(MUTATIONS)() end
    end
    local last = frame
    frame, next_in_queue, channels_by_value = queue[next_in_queue], next_in_queue + 1, nil
    return frame, frame == last
  end

  -- Listening to comparisons is slow, so it is done only while goals are few or paying.
  function steering.wants_goals() return is_pursuing or fraction() < LISTEN_CHANCE end

  -- The current frame reached something rare.
  function steering.reward() corpus[#corpus + 1] = frame end

  local function index_value(value, channel)
    channels_by_value[value] = channels_by_value[value] or {}
    table.insert(channels_by_value[value], channel)
  end

  -- The channels that carry a value, or that round down to it.
  local function channels_holding(value)
    if not channels_by_value then
      channels_by_value = {}
      for _, channel in ipairs(channels) do
        local held = rawget(frame.numbers, channel)
        if held then
          index_value(held, channel)
          if math.abs(held) > 2 and held % 1 ~= 0 then index_value(held // 1, channel) end
        end
      end
    end
    return channels_by_value[value]
  end

  -- Makes a goal of a comparison, if `value` is on an input or is its negative, and the limit is new.
  local function add_goal(segment, value, limit)
    local found = channels_holding(value)
    if not found then
      found, value, limit = channels_holding(-value), -value, -limit
      if not found then return end
    end
    -- In `x < right and y > top`, the same top is another goal for each column of buttons.
    local channel, line = found[2] and pick(found) or found[1], script.lines[segment]
    if line ~= last_line then
      context = 0
    elseif channel ~= last_channel and not found[2] then
      context = last_limit
    end
    last_line, last_channel, last_limit = line, channel, limit
    local key, open = limit + context * CONTEXT_WEIGHT, tracer.is_open(segment)
    local known = tried[segment] or {count = 0}
    tried[segment] = known
    -- A value that many channels carry says little, so such a goal may be taken up again.
    if (known[key] or 0) >= (open and 2 or 1) or known.count >= MOST_GOALS then return end
    known[key], known.count = (known[key] or 0) + 1 / math.min(#found, 3), known.count + 1
    local side = value < limit and 1 or value > limit and -1 or pick {-1, 1}
    table.insert(open and urgent or goals, {frame = frame, channel = channel, limit = limit, side = side})
  end

  -- The script compared two numbers.
  function steering.compared(segment, value, limit)
    if (math.type(value) == "float" or value > 2) and math.abs(limit) < LARGEST_LIMIT then
      add_goal(segment, value, limit)
    end
  end

  return steering
end
