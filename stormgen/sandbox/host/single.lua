-- One instance, driven a callback at a time by the Sandbox class.
local game, guard, hooks = require "game", require "guard", require "hooks"
local move = table.move
local single = {used = {}}
local instance

guard.trace_tail_calls = true
game.faults = {}

-- Gives the failure, the number of calls, the number of faults so far and the steps taken.
local function run(callback, ...)
  if game.calls[1] then game.calls = {} end
  local failure = guard.run(callback, instance, ...)
  return failure, #game.calls, #game.faults, guard.steps
end

function single.start(program, properties, seed, by_name, watch)
  game.records_lines = watch
  instance = game.instance(function(label) return properties[label] end, seed)
  if watch then single.used = hooks.watch(instance.env) end
  hooks.attach(instance.env, by_name)
  return run(game.start, program)
end

function single.draw(width, height, records_screen)
  game.records_screen = records_screen
  return run(game.draw, width, height)
end

-- Some of the last callback's calls in one row, which is the fastest way to Python: of each, its
-- line, its name, its argument count and its arguments.
function single.calls(first, last)
  local row, size = {}, 0
  for i = first, last do
    local call = game.calls[i]
    local length = call[2] + 2
    row[size + 1] = call.line or 0
    move(call, 1, length, size + 2, row)
    size = size + 1 + length
  end
  return table.unpack(row, 1, size)
end

function single.tick(packed) return run(game.tick, game.unpack_inputs(packed, 1)) end
function single.reply(port, request, reply) return run(game.reply, port, request, reply) end
function single.outputs() return game.packed_outputs(instance) end
function single.global(name) return instance.env[name] end

return single
