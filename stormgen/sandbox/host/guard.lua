-- Runs code under limits of time and memory, and says on which line of the script it failed.
--
-- Each run is a coroutine, because a dead coroutine keeps its stack even after "not enough
-- memory", for which Lua calls no error handler. Host code is stripped of its line numbers, so
-- a frame that has one belongs to the script.
local clock, time, huge = os.clock, os.time, math.huge
local collect, getinfo, sethook = collectgarbage, debug.getinfo, debug.sethook
local create, resume, match = coroutine.create, coroutine.resume, string.match
local settings = require "settings"

local guard = {
  steps = 0, -- instructions so far in this callback; whoever starts one sets it to 0
  limit = settings.steps,
  deadline = math.huge, -- by os.clock, for all callbacks together
  kilobytes = settings.kilobytes,
  host_kilobytes = 0, -- of the heap, those known to be no script's
  terminates = false, -- the script is known to end at once, so only a large heap needs the hook
  trace_tail_calls = false, -- slower, but `return screen.getWidth()` keeps its line
}

local TIME, MEMORY = {runaway = "time"}, {runaway = "memory"}
-- One instruction can copy or compare a whole string, so a large heap is watched more closely.
local WIDE_STRIDE, CLOSE_STRIDE, LARGE_HEAP = 1000, 20, settings.large_heap
local DEEP_STACK = 20000 -- calls; a runaway this deep is recursion, whichever limit it met
-- os.clock is a system call, and costs a tenth of a rocket's tick. So a callback's clock starts
-- only after this many instructions, or once os.time, which is cheap, shows a new second.
local UNTIMED_STEPS = 10000
local stride = WIDE_STRIDE
local running, started, last_second, tail_line, tracer
local calls = 0
local reserve -- memory to give back, so that running out of it can still be reported

local function out_of_memory()
  if collect("count") < guard.kilobytes then return false end
  collect()
  return collect("count") >= guard.kilobytes
end

-- Counts work against the callback's limit, and stops the script once that is passed.
local function charge(steps)
  local before = guard.steps
  guard.steps = before + steps
  if before + steps > guard.limit then error(TIME) end
  if before == 0 then started = nil end
  if before + steps < UNTIMED_STEPS and not started and guard.deadline == huge then
    local second = time()
    if second == last_second then return end
    last_second = second
  end
  local now = clock()
  started = started or now
  if now - started > settings.seconds or now > guard.deadline then error(TIME) end
end
guard.charge = charge

local function hook(event)
  if event == "count" then
    charge(stride)
    if stride == CLOSE_STRIDE and out_of_memory() then error(MEMORY) end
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
guard.hook = hook

local function set_hook()
  if guard.terminates and stride == WIDE_STRIDE then return sethook(running) end
  local events = (tracer and "l" or "") .. (guard.trace_tail_calls and "c" or "")
  -- A count makes Lua repeat a line event, so a tracer does the counting itself if it can.
  sethook(running, tracer or hook, events, tracer and stride == WIDE_STRIDE and 0 or stride)
end

-- Sets or clears a hook for lines, until this run ends. It must charge for the lines, and
-- tail-call `guard.hook` with every other event.
function guard.trace(line_hook)
  tracer = line_hook
  set_hook()
end

-- A finalizer runs after each cycle of the collector, so it sees the heap grow at once.
local heap_watch = {}
function heap_watch.__gc()
  local wanted = collect("count") - guard.host_kilobytes > LARGE_HEAP and CLOSE_STRIDE or WIDE_STRIDE
  if wanted ~= stride then
    stride = wanted
    if running then set_hook() end
  end
  setmetatable({}, heap_watch)
end
setmetatable({}, heap_watch)

-- The line that the script is on, or 0.
function guard.line(thread)
  for level = 0, 300 do
    local frame = getinfo(thread or running, level, "lt")
    if not frame then break end
    if frame.currentline > 0 then return frame.currentline end
    if frame.istailcall and tail_line then return tail_line end
  end
  return 0
end

local function describe(thread, problem)
  reserve = nil
  if type(problem) == "userdata" then error(problem) end -- a hook's exception, such as Ctrl-C
  local failure = {line = guard.line(thread), message = ""}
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
  return failure
end

-- Calls `body`. Returns nothing, or a failure: {line, message, runaway}.
function guard.run(body, ...)
  reserve = reserve or string.rep(" ", 1 << 16)
  local thread = create(body)
  running, tail_line, tracer, guard.steps = thread, nil, nil, 0
  set_hook()
  local finished, problem = resume(thread, ...)
  running = nil
  if not finished then return describe(thread, problem) end
  if stride == CLOSE_STRIDE and out_of_memory() then return describe(thread, MEMORY) end
end

return guard
