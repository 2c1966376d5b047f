-- Reads a compiled script, and renumbers its lines so that a line hook sees every branch.
--
-- A segment is a run of instructions on one line with no way in but its start. Each gets its own
-- "line" in the debug information; the instructions stay as Lua compiled them. The layout is that
-- of Lua 5.3's ldump.c, and the opcodes those of lopcodes.h.
local unpack, pack, sub = string.unpack, string.pack, string.sub

local LOADK, LOADBOOL, JMP, EQ, LE, RETURN, FORLOOP, FORPREP, TFORLOOP = 1, 3, 30, 31, 33, 38, 39, 40, 42
local SETTABLE = 10
local BOOLEAN, FLOAT, INTEGER, SHORT_STRING, LONG_STRING = 1, 3, 19, 4, 20
local HEADER_BYTES, CONSTANT_FLAG, JUMP_BIAS, NO_LINE = 34, 256, 131071, -1

-- Gives {
--   program: from globals to the top level, as game.compile does,
--   lines, sizes: each segment's real line, and its count of instructions,
--   comparisons: for a segment that starts with one, its two operands, each {register} or
--     {constant}, and as `yes` and `no` the segments that it leads to,
--   numbers, thresholds, strings: the constants, and those that something is compared with,
--   keys: the names of the fields that it sets,
--   instructions: their count }
return function(text)
  local dump, at = string.dump(assert(load(text, "=script", "t"))), HEADER_BYTES + 1
  local script = {
    lines = {}, sizes = {}, comparisons = {}, numbers = {}, thresholds = {}, strings = {}, keys = {},
    instructions = 0,
  }
  local pieces, copied, listed = {}, 0, {}

  local function read(format)
    local value
    value, at = unpack(format, dump, at)
    return value
  end

  local function read_string()
    local size = read "B"
    if size == 255 then size = read "T" end
    local first = at
    at = at + math.max(size - 1, 0)
    return sub(dump, first, at - 1)
  end

  local function list(into, value)
    listed[into] = listed[into] or {}
    if not listed[into][value] then listed[into][value], into[#into + 1] = true, value end
  end

  local function read_constants()
    local constants = {}
    for i = 0, read "i" - 1 do
      local kind = read "B"
      if kind == BOOLEAN then
        read "B"
      elseif kind == FLOAT or kind == INTEGER then
        constants[i] = read(kind == FLOAT and "n" or "j")
        list(script.numbers, constants[i])
      elseif kind == SHORT_STRING or kind == LONG_STRING then
        constants[i] = read_string()
      end
    end
    return constants
  end

  local function operand(field, constants)
    if field < CONSTANT_FLAG then return {register = field + 1} end
    local constant = constants[field - CONSTANT_FLAG]
    if type(constant) == "number" then list(script.thresholds, constant) end
    if type(constant) == "string" then list(script.strings, constant) end
    return {constant = constant}
  end

  local function segment_starts(code)
    local starts = {true}
    for pc = 1, #code do
      local op = code[pc] & 63
      if op == JMP or op == FORLOOP or op == FORPREP or op == TFORLOOP then
        starts[pc + 1], starts[pc + 1 + (code[pc] >> 14) - JUMP_BIAS] = true, true
      elseif op >= EQ and op <= LE then
        starts[pc] = true
      elseif op == RETURN or op == LOADBOOL and code[pc] >> 14 & 511 ~= 0 then
        starts[pc + 1], starts[pc + 2] = true, starts[pc + 2] or op == LOADBOOL
      end
    end
    return starts
  end

  -- Jumps and a function's closing return start no segment: many never run, or run unhooked.
  -- A closing return that is jumped to has no line, or it would count as the segment before it.
  local function renumber(code, constants)
    local starts, lines, sizes, numbers = segment_starts(code), script.lines, script.sizes, {}
    local id, due, started_at = #lines, false, {}
    for pc = 1, read "i" do
      local line, op = read "i", code[pc] & 63
      due = due or starts[pc]
      if pc == 1 or (due or line ~= lines[id]) and op ~= JMP and op ~= TFORLOOP and pc < #code then
        id, due = id + 1, false
        lines[id], sizes[id], started_at[pc] = line, 0, id
        if op >= EQ and op <= LE then
          local left, right = code[pc] >> 23, code[pc] >> 14 & 511
          script.comparisons[id] = {operand(left, constants), operand(right, constants)}
        end
      end
      if op == LOADK then
        local constant = constants[code[pc] >> 14]
        if type(constant) == "string" then list(script.strings, constant) end
      elseif op == SETTABLE then
        local key = constants[(code[pc] >> 23) - CONSTANT_FLAG]
        if type(key) == "string" then list(script.keys, key) end
      end
      sizes[id], numbers[pc] = sizes[id] + 1, pack("i", due and pc == #code and NO_LINE or id)
    end
    for pc, first in next, started_at do
      local comparison = script.comparisons[first]
      if comparison then
        local jump = (code[pc + 1] >> 14) - JUMP_BIAS
        comparison.yes, comparison.no = started_at[pc + 2], started_at[pc + 2 + jump]
      end
    end
    return table.concat(numbers)
  end

  local function read_function()
    read_string()
    at = at + 11 -- its first and last lines, parameters and stack size
    local code = {}
    for pc = 1, read "i" do code[pc] = read "I4" end
    script.instructions = script.instructions + #code
    local constants = read_constants()
    local upvalues = read "i"
    at = at + 2 * upvalues
    for _ = 1, read "i" do read_function() end
    pieces[#pieces + 1] = sub(dump, copied + 1, at + 3)
    pieces[#pieces + 1] = renumber(code, constants)
    copied = at - 1
    for _ = 1, read "i" do -- locals
      read_string()
      at = at + 8
    end
    for _ = 1, read "i" do read_string() end -- the names of upvalues
  end

  read_function()
  local renumbered = table.concat(pieces) .. sub(dump, copied + 1)
  function script.program(env) return load(renumbered, "=script", "b", env) end
  return script
end
