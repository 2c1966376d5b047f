-- A touchscreen sonar: the script that monitor.py times, and that the manual's screenshot shows.
local SWEEP_SECONDS = property.getNumber("Sweep seconds")
local TITLE = property.getText("Title")
local RANGES = {250, 500, 1000}
local CONTACTS = {{0.13, 380}, {0.55, 210}, {0.81, 430}} -- bearing in turns, and metres

local ticks, sweep, range, was_touched = 0, 0, 2, false
local depth, heading, active = 0, 0, false

function onTick()
  ticks = ticks + 1
  depth, heading, active = input.getNumber(7), input.getNumber(8), input.getBool(3)
  sweep = ticks / 60 / math.max(SWEEP_SECONDS, 0.1) % 1

  local touched, x, y = input.getBool(1), input.getNumber(3), input.getNumber(4)
  if touched and not was_touched and x > 100 and y > 75 then
    range = range % #RANGES + 1
    debug.log("range " .. RANGES[range] .. " m")
  end
  was_touched = touched

  output.setNumber(1, math.sin(sweep * 2 * math.pi))
  output.setNumber(2, RANGES[range])
  output.setBool(1, active and sweep < 0.15)
end

local function on_dial(turns, radius)
  local angle = (turns - heading) * 2 * math.pi
  return 48 + radius * math.sin(angle), 48 - radius * math.cos(angle)
end

local function draw_dial()
  screen.setColor(0, 5, 4)
  screen.drawCircleF(48, 48, 44)
  for trail = 0, 11 do
    local x1, y1 = on_dial(sweep - trail / 60, 43)
    local x2, y2 = on_dial(sweep - (trail + 1) / 60, 43)
    screen.setColor(0, 110, 50, 130 * 0.75 ^ trail)
    screen.drawTriangleF(48, 48, x1, y1, x2, y2)
  end
  screen.setColor(0, 30, 18)
  for radius = 14, 44, 15 do screen.drawCircle(48, 48, radius) end
  screen.setColor(40, 255, 130)
  screen.drawLine(48, 48, on_dial(sweep, 44))
  for _, contact in ipairs(CONTACTS) do
    if contact[2] < RANGES[range] then
      screen.setColor(255, 130, 10, 255 - 130 * ((sweep - contact[1]) % 1))
      local x, y = on_dial(contact[1], 44 * contact[2] / RANGES[range])
      screen.drawRectF(x - 1, y - 1, 3, 3)
    end
  end
end

function onDraw()
  draw_dial()
  screen.setColor(40, 60, 70)
  screen.drawText(101, 22, "DEPTH")
  screen.drawText(101, 48, "HEADING")
  screen.drawRect(101, 76, 54, 14)
  screen.setColor(255, 255, 255)
  screen.drawText(101, 6, TITLE)
  screen.drawText(101, 29, string.format("%.1f M", depth))
  screen.drawText(101, 55, string.format("%03.0f", heading % 1 * 360))
  screen.drawTextBox(101, 76, 55, 15, RANGES[range] .. " M", 0, 0)
  screen.setColor(1, 5, 12)
  screen.drawRectF(101, 37, 55, 4)
  screen.setColor(5, 70, 220)
  screen.drawRectF(101, 37, math.min(math.max(depth, 0), 100) * 0.55, 4)
end
