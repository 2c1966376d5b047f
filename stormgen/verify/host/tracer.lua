-- Watches a script run: which segments it reaches, what that costs, and what it compares.
local guard = require "guard"
local getlocal, other_event, charge = debug.getlocal, guard.hook, guard.charge

-- Costs stand for time, but count only the script's own work, so they are the same in every
-- process. One unit is about an instruction.
local SEGMENT_COST = 12
local CHUNK, MOST_CHUNKS = 5000, 30 -- after so many chunks of cost, a callback runs on unhooked
local HOST_EVENTS = 250 -- between charges for the host's own loops
local OFTEN = 8 -- a segment is rare until this many callbacks have reached it
local MOST_COMPARISONS = 200 -- heard in one callback

return function(script)
  local tracer = {found = {}} -- the segments reached, in order of finding
  local found, comparisons = tracer.found, script.comparisons
  local weights, hits, counted_in = {}, {}, {} -- by segment; the last is a callback's number
  for id, size in ipairs(script.sizes) do
    weights[id], hits[id], counted_in[id] = size + SEGMENT_COST, 0, 0
  end
  local callback, fewest_hits = 0, nil
  local hooked, chunks, left, host_left = false, 0, CHUNK, HOST_EVENTS
  local listener, comparisons_left
  local is_dull, usual_cost = false, {} -- the latter by callback, from when it was last not dull

  local function value_of(operand)
    if not operand.register then return operand.constant end
    local _, value = getlocal(3, operand.register)
    return value
  end

  local function hook(event, id)
    if not id then
      if event ~= "line" then return other_event(event) end
      host_left = host_left - 1
      if host_left == 0 then
        host_left = HOST_EVENTS
        charge(HOST_EVENTS * 4)
      end
      return
    end
    if counted_in[id] < callback then
      local count = hits[id] + 1
      if count == 1 then found[#found + 1] = id end
      hits[id], counted_in[id] = count, count < OFTEN and callback or math.maxinteger
      if count < (fewest_hits or OFTEN + 1) then fewest_hits = count end
    end
    if listener and comparisons[id] then
      local a, b = value_of(comparisons[id][1]), value_of(comparisons[id][2])
      if type(a) == "number" and type(b) == "number" then listener(id, a, b) end
      comparisons_left = comparisons_left - 1
      if comparisons_left == 0 then listener = nil end
    end
    left = left - weights[id]
    if left < 0 then
      chunks, left = chunks + 1, CHUNK
      charge(CHUNK // 3)
      is_dull = chunks >= 2 and not fewest_hits and callback % 5 > 1 -- some are followed anyway
      if chunks == MOST_CHUNKS or is_dull then
        hooked = false
        guard.trace(nil)
      end
    end
  end

  -- Call at the start of each guarded run.
  function tracer.reset() hooked = false end

  -- Call before each callback. `on_comparison(segment, a, b)` hears it compare numbers.
  function tracer.begin(traced, on_comparison)
    if traced ~= hooked then guard.trace(traced and hook or nil) end
    hooked, chunks, left, listener, comparisons_left = traced, 0, CHUNK, on_comparison, MOST_COMPARISONS
    callback, fewest_hits, is_dull = callback + 1, nil, false
  end

  -- How many callbacks have reached the last one's rarest segment, or nil if none was rare.
  function tracer.rarity() return fewest_hits end

  -- Whether every segment has been reached.
  function tracer.is_complete() return #found == #hits end

  -- What the callback cost. Of the guard's count, which has the host's work in it, only the
  -- magnitude is used.
  function tracer.cost(name)
    local cost = (chunks + 1) * CHUNK - left + (MOST_COMPARISONS - comparisons_left) * 60
    if is_dull then
      cost = cost + math.max((usual_cost[name] or 0) - cost, 0) // 4
    elseif chunks > 0 then
      usual_cost[name] = cost
    end
    if hooked or guard.steps < 50000 then return cost end
    local magnitude = 1
    while magnitude < guard.steps do magnitude = 2 * magnitude end
    return cost + magnitude
  end

  -- Whether a comparison has yet to go one of its two ways.
  function tracer.is_open(segment)
    local yes, no = comparisons[segment].yes, comparisons[segment].no
    return hits[yes] == 0 or hits[no] == 0
  end

  -- Forgets all but the first `count` segments found.
  function tracer.forget(count)
    for i = #found, count + 1, -1 do hits[found[i]], counted_in[found[i]], found[i] = 0, 0, nil end
  end

  -- The share of the lines with code on which a segment was reached.
  function tracer.share_of_lines()
    local is_hit, hit, all = {}, 0, 0
    for id, line in ipairs(script.lines) do
      if is_hit[line] == nil then is_hit[line], all = false, all + 1 end
      if hits[id] > 0 and not is_hit[line] then is_hit[line], hit = true, hit + 1 end
    end
    return hit / all
  end

  return tracer
end
