local game, guard, replay = require "game", require "guard", require "replay"

-- The time that `program` takes for the run's events after the top level.
return function(run, program)
  local started
  collectgarbage() -- or it would pay for what the program before it left
  guard.limit = require("settings").steps
  replay.run(run, program, run.properties.read, function()
    game.calls, started = nil, started or os.clock()
  end)
  return started and os.clock() - started or 0
end
