-- Makes up texts that a script can parse, from the patterns that it has searched earlier ones with.
local find, sub, parse = string.find, string.sub, require("patterns").parse
local MOST_PATTERNS = 12 -- for one subject
local DIGITS, SEPARATORS = "1234567890", ",; |:/\n"
local REPEATS = {["?"] = {0, 1}, ["*"] = {1, 3}, ["+"] = {1, 3}, ["-"] = {1, 3}} -- fewest and most
local LIST_LENGTHS = {1, 2, 3, 3, 4, 4, 6, 8, 12, 32}

local characters = {"\n", "\t"}
for code = 32, 126 do characters[#characters + 1] = string.char(code) end

-- The characters to write for a class such as "%x" or "[^,]". Digits suit the most scripts.
local choices = setmetatable({}, {__index = function(known, class)
  local digits, others = {}, {}
  for _, character in ipairs(characters) do
    local is_valid, found = pcall(find, character, "^" .. class)
    local group = find(DIGITS, character, 1, true) and digits or others
    if is_valid and found then table.insert(group, character) end
  end
  known[class] = digits[1] and digits or others
  return known[class]
end})

return function(values)
  local between, pick, fraction = values.between, values.pick, values.fraction
  local texts = {}
  local searches = {} -- by subject, a list of {pattern, repeats}; later ones search parts of a text
  local latest -- the list of the last subject, for those that have none yet

  -- A text that a pattern matches. `inner` may stand for a repeated class that it fits.
  local function sample(pattern, inner)
    local text, from, to = "", {}, {}
    for _, item in ipairs(parse(pattern, true)) do
      local kind, class = item.kind, item.class
      if kind == "(" then
        from[item.capture] = #text + 1
      elseif kind == ")" then
        to[item.capture] = #text
      elseif kind == "again" then
        text = text .. sub(text, from[item.capture] or 1, to[item.capture] or 0)
      elseif kind == "balance" then
        text = text .. sub(item.test, -2, -2) .. (inner or between(1, 9)) .. sub(item.test, -1)
      elseif class and choices[class][1] then
        local fewest, most = table.unpack(REPEATS[kind] or {1, 1})
        if inner and most > 1 and find(inner, "^" .. class .. "*$") and fraction() < 0.7 then
          text = text .. inner
        else
          for _ = 1, between(fewest, most) do text = text .. pick(choices[class]) end
        end
      end
    end
    return text
  end

  -- Something to put between two matches of a pattern, which is no part of one.
  local function separator(pattern, match)
    for character in string.gmatch(SEPARATORS, ".") do
      local is_valid, _, last = pcall(find, match .. character .. match, pattern)
      if is_valid and last == #match then return character end
    end
    return ""
  end

  -- A text for the search at `index`, whose parts may suit a later one.
  local function compose(list, index)
    local pattern, repeats = table.unpack(list[index])
    local parts, later = {}, index < #list and between(index + 1, math.min(index + 2, #list))
    for i = 1, repeats and pick(LIST_LENGTHS) or 1 do
      parts[i] = sample(pattern, later and #parts < 4 and compose(list, later))
      if #parts[i] > 100 then break end
    end
    return table.concat(parts, separator(pattern, parts[1]))
  end

  -- The script searched a subject's text: that of a property's label, or of a reply.
  function texts.searched(subject, pattern, repeats)
    local list = searches[subject] or {}
    searches[subject], latest = list, list
    if list[pattern] or #list == MOST_PATTERNS then return end
    list[pattern], list[#list + 1] = true, {pattern, repeats}
  end

  -- How many patterns are known for a subject.
  function texts.known(subject) return #(searches[subject] or {}) end

  -- A text for a subject, or nil if the script has searched none.
  function texts.invent(subject)
    local list = searches[subject] or latest
    if list then return compose(list, math.max(fraction() < 0.5 and 1 or between(1, #list), #list - 3)) end
  end

  return texts
end
