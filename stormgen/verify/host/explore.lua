-- Runs a script again and again from a fresh spawn, on steered inputs, and records each run.
local game, guard, replay = require "game", require "guard", require "replay"
local patterns, settings = require "patterns", require "settings"

-- In the tracer's units. The budget grows in step with the script.
local BASE_BUDGET, BUDGET_PER_INSTRUCTION = 500000, 400
local FAIR_OVERSPEND = 2 -- times the budget, while some code is unreached
local MOST_OVERSPEND = 5 -- the same, while more of it is being found
local LARGEST_OVERSPEND = 8000000 -- enough for a script that fits in the game
local EVENT_COST, CALL_COST, SPAWN_COST = 250, 100, 2500
local SHORT_RUNS, LONG_RUNS = {0.01, 0.02, 0.03, 0.1}, {0.02, 0.04, 0.16} -- shares of the budget
local MOST_RUN_COST, MOST_EVENTS = 1500000, 8000 -- keep one run's record small, whatever the effort
local FEWEST_TICKS, SLOW_SCRIPT_BUDGET = 40, 30000000 -- a slow script may overspend to get these

-- Limits of instructions for a callback. Passing one only ends the run.
local FIRST_LIMIT, LATER_LIMIT = 2000000, 150000

-- Costs miss callbacks that were cut short, and work on long strings. These bound both.
local MOST_STEPS, MOST_KILOBYTES_ALLOCATED = 60000000, 2 << 20
local EARLY_EVENTS = 3 -- of a run, in which most scripts read their properties
local CONTRARY_EVERY = 3 -- runs; see game.make_contrary
local REPLY = {} -- the subject of a reply's text, as a label is that of a property's
local HOPELESS_REPLIES = 3 -- if so many never finish, and none does, the reply is not to blame
local MOST_RECORDS_AHEAD = 20000 -- calls, and an event is as large as four

local MONITORS = {{96, 96}, {32, 32}, {64, 64}, {96, 64}, {64, 32}, {160, 96}, {32, 64}, {288, 160}}

-- `options` are {properties, seed, effort, realistic}. A realistic exploration keeps to what the
-- game would do: given properties hold, a tick comes before a draw, and a reply has a request. It
-- also collects each run's `faults`.
return function(text, options)
  local script = require "bytecode"(text)
  local tracer, values = require "tracer"(script), require "values"(script, options.seed)
  local steering, timers = require "steering"(values, script, tracer), require "timers"(tracer)
  local texts = require "texts"(values)
  local properties = require "properties"(values, texts, options.properties, options.realistic)
  local fraction, pick, found = values.fraction, values.pick, tracer.found

  if options.realistic then game.faults, game.records_unsure = {}, false end

  local explorer = {tracer = tracer, ticks = 0} -- the ticks that were finished
  local budget = options.effort * (BASE_BUDGET + BUDGET_PER_INSTRUCTION * script.instructions)
  local most_spent = math.min(MOST_OVERSPEND * budget, budget + options.effort * LARGEST_OVERSPEND)
  local spent, spent_drawing, spent_waiting, runs = 0, 0, 0, 0
  local spent_at_last_find = 0
  local scale = math.max(options.effort, 1)
  local steps_left, records, replies_cut = MOST_STEPS * scale, 0, 0
  local most_finished = {} -- by callback, the most calls of it that one run has finished
  local limit, heaviest = FIRST_LIMIT, 0
  local deaths_drawing, faults_seen = 0, 0
  local run, events, instance, requests, found_before, last_cost

  local function on_comparison(segment, left, right)
    local operands = script.comparisons[segment]
    for i = 1, 2 do
      if operands[i].register then
        steering.compared(segment, left, right)
        if #events <= EARLY_EVENTS then properties.compared(run.properties, left, right) end
      end
      left, right = right, left
    end
  end

  local function on_search(text, pattern, repeats)
    local is_reply = events[#events].callback == "httpReply"
    local subject = is_reply and REPLY or properties.label_of(run.properties, text, #events <= EARLY_EVENTS)
    if subject then texts.searched(subject, pattern, repeats) end
  end

  local function finish(event)
    event.calls, event.outputs = replay.collect(instance, event)
    local cost = EVENT_COST + tracer.cost(event.callback) + CALL_COST * #event.calls
    spent, last_cost = spent + cost, cost
    records, steps_left = records + 4 + #event.calls, steps_left - guard.steps
    -- The collector's figure is rough, so it is asked seldom: when the run has doubled in length.
    if #events & #events - 1 == 0 and guard.allocated_in_all > MOST_KILOBYTES_ALLOCATED * scale then
      spent, steps_left = spent + most_spent + MOST_RUN_COST, 0
    end
    if event.callback == "onDraw" then spent_drawing = spent_drawing + cost end
    while game.faults and faults_seen < #game.faults do
      faults_seen = faults_seen + 1
      local fault = game.faults[faults_seen]
      fault.played, run.faults[#run.faults + 1] = #events - 1, fault
    end
    if guard.steps > run.most_steps then run.most_steps = guard.steps end
  end

  -- Runs one callback. Gives its rarity, as the tracer counts it.
  local function play(event, listener, unhooked)
    events[#events + 1], found_before = event, #found
    tracer.begin(not unhooked, listener)
    replay.play(instance, script.program, event)
    finish(event)
    local callback = event.callback
    run.finished[callback] = (run.finished[callback] or 0) + 1
    if callback == "onTick" then explorer.ticks = explorer.ticks + 1 end
    if instance.env[callback] and not run.contrary then explorer.has_run = true end
    if instance.env.httpReply then
      for _, call in ipairs(event.calls) do
        if call[1] == "async.httpGet" and #requests < 8 then requests[#requests + 1] = call end
      end
    end
    if #found > found_before then spent_at_last_find = spent end
    return tracer.rarity()
  end

  local function tick(frame, listener, unhooked)
    return play({callback = "onTick", numbers = frame.numbers, bits = frame.bits}, listener, unhooked)
  end

  local function draw(monitor, listener)
    return play({callback = "onDraw", width = monitor[1], height = monitor[2]}, listener)
  end

  local function reply()
    local request = table.remove(requests, 1)
    if not request and options.realistic then return end
    local port = math.tointeger(request and tonumber(request[3] or 0) or values.number "constant") or 80
    local path = request and type(request[4]) == "string" and request[4] or values.text()
    local text = texts.known(REPLY) > 0 and fraction() < 0.6 and texts.invent(REPLY) or values.text()
    play {callback = "httpReply", port = port, request = path, reply = text}
  end

  local function may_draw() return instance.env.onDraw and spent_drawing < 0.55 * spent end

  -- Holds the inputs, for as many of the ticks as cost at most `most`. All but the first and
  -- last few run unhooked, which is twice as fast.
  local function wait(frame, ticks, most, monitor)
    local start, each = spent, 0
    for i = 1, ticks do
      local unhooked = i > 4 and i < ticks - 4 and i % 10 ~= 0
      local is_rare = tick(frame, nil, unhooked)
      if unhooked then spent = spent + each else each = (last_cost - EVENT_COST) // 3 end
      local due = is_rare or i <= 2 or (i % 16 == 0 or i > ticks - 4) and may_draw()
      if monitor and instance.env.onDraw and due then draw(monitor) end
      if spent - start > math.min(most, MOST_RUN_COST) and i >= 3 then break end
    end
    spent_waiting = spent_waiting + spent - start
  end

  -- Waits for each timer that is running, and for those that it starts in turn.
  local function wait_for_timers(frame, monitor)
    while spent_waiting < 0.3 * budget + 0.3 * spent and spent < most_spent and #events < MOST_EVENTS do
      timers.start()
      for _ = 1, 3 do tick(frame, timers.watch()) end
      local most = 0.5 * budget
      local ticks = timers.ticks_left(most / (EVENT_COST + last_cost / 4))
      if not ticks then return end
      wait(frame, ticks, most, monitor)
    end
  end

  local function rest()
    steering.respawn(true)
    local frame = steering.next_frame()
    wait(frame, 70, budget / 25, MONITORS[1])
    wait_for_timers(frame, MONITORS[1])
  end

  local function wander()
    local draws = deaths_drawing < 2 or deaths_drawing < runs / 2 or fraction() < 0.3
    local monitor = draws and instance.env.onDraw and MONITORS[runs % #MONITORS + 1]
    local share = pick(run.properties.guessed[1] and SHORT_RUNS or LONG_RUNS)
    local length = math.min(budget / options.effort * share, MOST_RUN_COST / 2)
    local start, ticks = spent - spent_waiting, 0
    local until_spent = start + length
    steering.respawn(fraction() < 0.2)
    if monitor and not options.realistic and fraction() < 0.1 then draw(monitor) end
    repeat
      local frame, held = steering.next_frame()
      local listener = not held and (ticks < 2 or steering.wants_goals()) and on_comparison
      local rarity = tick(frame, listener) or math.huge
      if monitor and (rarity <= 3 or ticks == 1 or may_draw() and fraction() < 0.8) then
        rarity = math.min(draw(monitor, listener) or rarity, rarity)
        local other = fraction() < 0.1 and pick(MONITORS)
        if other and draw(other) == 1 then monitor = other end
      end
      if instance.env.httpReply and fraction() < (requests[1] and 0.6 or 0.1) then reply() end
      if rarity < math.huge then steering.reward() end
      if rarity <= 2 and ticks > 3 then -- a rare state is worth staying in
        local later = math.min(spent - spent_waiting + budget / 20, start + MOST_RUN_COST)
        until_spent = math.max(until_spent, later)
      end
      if fraction() < math.max(0.5 / rarity, 0.03) then
        wait_for_timers(frame, monitor)
      elseif spent_waiting < 0.1 * spent and fraction() < 0.02 then
        wait(frame, values.duration(), budget / 10, monitor)
      end
      ticks = ticks + 1
    until spent - spent_waiting > until_spent and ticks >= (steps_left > 0 and 6 or 2)
  end

  -- Turns the tracer's numbers for a failure's lines into the script's own.
  local function place(failure, found_again)
    failure.runaway, failure.line = found_again.runaway, script.lines[found_again.line] or 0
    failure.stack = found_again.stack
    for i, segment in ipairs(failure.stack) do failure.stack[i] = script.lines[segment] end
  end

  local function record(property_set, drive, contrary)
    runs, spent = runs + 1, spent + SPAWN_COST + script.instructions
    events, requests = {}, {}
    run = {
      properties = property_set, seed = runs, contrary = contrary, events = events,
      most_steps = 0, faults = {}, finished = {},
    }
    instance, patterns.listener = replay.spawn(run, property_set.read), on_search
    game.calls, guard.limit = {}, math.max(limit, 4 * heaviest)
    run.limit = guard.limit
    run.failure = guard.run(function()
      tracer.reset()
      timers.respawn()
      play({callback = ""}, on_comparison)
      drive()
    end)
    if run.failure then
      local most = spent + budget / 10 -- one runaway must not use up the budget
      finish(events[#events])
      local failure, callback = run.failure, events[#events].callback
      failure.callback, failure.tick = callback, (run.finished.onTick or 0) + (callback == "onTick" and 1 or 0)
      place(failure, failure)
      spent = math.min(spent, most)
    end
    for callback, count in next, run.finished do
      most_finished[callback] = math.max(most_finished[callback] or 0, count)
    end
    instance, patterns.listener = nil, nil
    return run
  end

  local function keep_going() game.calls = {} end

  -- How the run's events end with these properties and limits.
  local function ending(property_set, steps)
    local faults = game.faults
    guard.limit, game.faults = steps, nil
    local failure = replay.run(run, script.program, property_set.read, keep_going)
    game.faults = faults
    return failure
  end

  -- The run was cut short. Gives true, unless the script is merely slow or only lacks its properties.
  local function confirm_runaway()
    for _ = 1, run.properties.guessed[1] and 4 or 0 do
      local failure = ending(properties.choose(), FIRST_LIMIT)
      if not (failure and failure.runaway) then return nil end
    end
    local failure = ending(run.properties, settings.steps)
    if failure and failure.runaway then
      place(run.failure, failure)
      return true
    end
    run.merely_slow, heaviest, spent = true, math.max(guard.steps, FIRST_LIMIT), spent + guard.steps
  end

  local function has_budget()
    if heaviest > 0 and explorer.ticks == 0 and runs < 3 then return true end -- however slow it is
    if steps_left <= 0 then return false end
    local fair = tracer.is_complete() and budget or FAIR_OVERSPEND * budget
    if spent < math.min(math.max(fair, 2.5 * spent_at_last_find), most_spent) then return true end
    local too_few = explorer.ticks < FEWEST_TICKS * math.min(options.effort, 1)
    return too_few and runs < 30 and spent < SLOW_SCRIPT_BUDGET
  end

  -- The next run, or nil once the budget is spent. It is `endless` if it was cut short, and no
  -- input is to blame for that.
  function explorer.next_run()
    if runs > 0 and not has_budget() then return nil end
    local at_rest = runs == 0
    local contrary = not options.realistic and runs % CONTRARY_EVERY == CONTRARY_EVERY - 1
    if at_rest then record(properties.as_given(), rest) else record(properties.choose(), wander, contrary) end
    run.at_rest = at_rest
    local failure = run.failure
    if failure and failure.runaway then
      tracer.forget(found_before)
      local hopeless = failure.callback == "httpReply" and not most_finished.httpReply
      if hopeless then replies_cut = replies_cut + 1 end
      run.endless = (at_rest or hopeless and replies_cut == HOPELESS_REPLIES) and confirm_runaway()
      run.cut = table.remove(events)
      limit = LATER_LIMIT * scale
    elseif failure and failure.callback == "onDraw" then
      deaths_drawing = deaths_drawing + 1
    end
    if at_rest and not run.cut then heaviest = run.most_steps end
    if contrary and failure then return run end -- neither its inputs nor its properties are to blame
    if not at_rest then steering.ended(failure ~= nil) end
    properties.rate(run.properties, #events, failure ~= nil)
    return run
  end

  -- Whether any run finished the callback that ended this one more often than it did.
  function explorer.got_past(stuck)
    local callback = stuck.failure.callback
    return (most_finished[callback] or 0) > (stuck.finished[callback] or 0)
  end

  -- As many runs as fit in a small heap.
  function explorer.first_runs()
    local first = {}
    for each in explorer.next_run do
      first[#first + 1] = each
      if each.endless or records > MOST_RECORDS_AHEAD then break end
    end
    return first
  end

  -- A run on given inputs, a packed composite for each tick. It is not traced.
  function explorer.given_run(packed)
    return record(properties.as_given(), function()
      local at, steps = 1, 0
      while at < #packed and steps < settings.steps do
        local frame = {}
        frame.numbers, frame.bits, at = game.unpack_inputs(packed, at)
        tick(frame, nil, true)
        steps = steps + guard.steps
      end
    end)
  end

  return explorer
end
