-- Runs code under limits of work and memory, and says on which line of the script it failed.
--
-- Work is counted and never timed, so a script is stopped at the same point on any machine.
-- Each run is a coroutine, because a dead coroutine keeps its stack even after "not enough
-- memory", for which Lua calls no error handler. Host code is stripped of its line numbers, so
-- a frame that has one belongs to the script.
local collect, getinfo, getlocal, sethook = collectgarbage, debug.getinfo, debug.getlocal, debug.sethook
local create, resume, match, type = coroutine.create, coroutine.resume, string.match, type
local settings = require "settings"

local guard = {
  steps = 0, -- instructions so far in this callback; whoever starts one sets it to 0
  allocated = 0, -- kilobytes, roughly, in this callback; likewise
  allocated_in_all = 0,
  limit = settings.steps,
  kilobytes = settings.kilobytes,
  terminates = false, -- the script is known to end at once, so its instructions go uncounted
  trace_tail_calls = false, -- slower, but `return screen.getWidth()` keeps its line
  lost_line = false, -- set when that would have helped
}

local TIME, MEMORY = {runaway = "time"}, {runaway = "memory"}
local STRIDE = 1000 -- instructions between counts
local DEEP_STACK = 20000 -- calls; a runaway this deep is recursion, whichever limit it met
local MOST_FRAMES = 300 -- that are searched for the script's lines
-- One instruction can copy or compare a whole string. So the limit also bounds what a callback
-- allocates, and instructions count extra in a function that holds a long string.
local KILOBYTES_A_STEP, FREE_KILOBYTES = 0.02, 64 << 10
local BYTES_A_STEP, STRIDES_A_SAMPLE = 8192, 32

local running, tail_line, tracer
local calls, strides = 0, 0
local alarm -- the collector has seen the heap or the allocations pass a limit
local reserve -- memory to give back, so that running out of it can still be reported

local function out_of_memory()
  if collect("count") < guard.kilobytes then return false end
  collect()
  return collect("count") >= guard.kilobytes
end

local function allocates_too_much()
  return guard.allocated > guard.limit * KILOBYTES_A_STEP + FREE_KILOBYTES + 4 * collect("count")
end

-- Counts work against the callback's limit, and stops the script once that is passed.
local function charge(steps)
  guard.steps = guard.steps + steps
  if guard.steps > guard.limit then error(TIME) end
end
guard.charge = charge

local function set_hook()
  if guard.terminates and not alarm then return sethook(running) end
  local events = (tracer and "l" or "") .. (guard.trace_tail_calls and "c" or "")
  -- A count makes Lua repeat a line event, so a tracer does the counting itself.
  sethook(running, tracer or guard.hook, events, alarm and 1 or tracer and 0 or STRIDE)
end

-- Of the function that the hook interrupted.
local function longest_string()
  local longest = 0
  for register = 1, math.maxinteger do
    local name, value = getlocal(3, register)
    if not name then return longest end
    longest = math.max(longest, #(({string = value})[type(value)] or ""))
  end
end

function guard.hook(event)
  if event == "count" then
    if alarm then
      if out_of_memory() then error(MEMORY) end
      if allocates_too_much() then error(TIME) end
      alarm = false
      return set_hook()
    end
    strides = strides + 1
    local extra = strides % STRIDES_A_SAMPLE == 0 and longest_string() // BYTES_A_STEP or 0
    charge(STRIDE * (1 + STRIDES_A_SAMPLE * extra))
  elseif event == "call" then
    -- A count that falls inside a hook is lost, and in some loops every one of them does.
    calls = calls + 1
    if calls % 64 == 0 then charge(1) end
  elseif event == "tail call" then
    charge(1)
    local caller = getinfo(3, "lt")
    if caller.currentline > 0 then
      tail_line = caller.currentline
    elseif not caller.istailcall then
      tail_line = nil
    end
  end
end

-- Sets or clears a hook for lines, until this run ends. It must charge for the lines, and
-- tail-call `guard.hook` with every other event.
function guard.trace(line_hook)
  tracer = line_hook
  set_hook()
end

-- A finalizer runs after each cycle of the collector, and a cycle begins when the heap has
-- doubled. This one has a coroutine of its own, so that the script is not charged for it.
local heap_watch = {}
local function after_cycle()
  local kilobytes = collect("count")
  guard.allocated, guard.allocated_in_all = guard.allocated + kilobytes, guard.allocated_in_all + kilobytes
  if running and (kilobytes >= guard.kilobytes or allocates_too_much()) then
    alarm = true
    set_hook()
  end
  setmetatable({}, heap_watch)
end
heap_watch.__gc = coroutine.wrap(function()
  while true do coroutine.yield(pcall(after_cycle)) end
end)
setmetatable({}, heap_watch)

-- The line that the script is on, or 0.
function guard.line(thread)
  for level = 0, MOST_FRAMES do
    local frame = getinfo(thread or running, level, "lt")
    if not frame then break end
    if frame.currentline > 0 then return frame.currentline end
    if frame.istailcall then
      if tail_line then return tail_line end
      guard.lost_line = true
    end
  end
  return 0
end

local function describe(thread, problem)
  reserve = nil
  if type(problem) == "userdata" then error(problem) end -- a hook's exception, such as Ctrl-C
  local failure = {line = guard.line(thread), message = "", stack = {}}
  if type(problem) == "table" then
    failure.runaway = problem.runaway
  elseif problem == "not enough memory" or match(problem, "for buffer allocation$") then
    failure.runaway = "memory"
  else
    failure.message = match(problem, "^script:%d+: (.*)") or match(problem, "^%?:%-1: (.*)") or problem
    if failure.message == "stack overflow" or failure.message == "C stack overflow" then
      failure.runaway = "recursion"
    end
  end
  if failure.runaway and getinfo(thread, DEEP_STACK, "") then failure.runaway = "recursion" end
  for level = 0, MOST_FRAMES do
    local frame = getinfo(thread, level, "l")
    if not frame then break end
    if frame.currentline > 0 then table.insert(failure.stack, frame.currentline) end
  end
  return failure
end

-- Calls `body`. Returns nothing, or a failure: {line, message, runaway, stack}. The last has the
-- line of each of the script's functions that was running, from the innermost out.
function guard.run(body, ...)
  reserve = reserve or string.rep(" ", 1 << 16)
  local thread = create(body)
  running, tail_line, tracer, alarm = thread, nil, nil, false
  guard.steps, guard.allocated, calls, strides = 0, 0, 0, 0
  set_hook()
  local finished, problem = resume(thread, ...)
  running = nil
  if not finished then return describe(thread, problem) end
  if out_of_memory() then return describe(thread, MEMORY) end
end

return guard
