-- Shows the altitude, outputs the rate of climb, and warns when the vehicle is too low.
local TICKS_PER_SECOND = 60
local warn_below = property.getNumber("Warn below")

local altitude = 0
local previous

function onTick()
  altitude = input.getNumber(1)
  output.setNumber(1, (altitude - (previous or altitude)) * TICKS_PER_SECOND)
  output.setBool(1, altitude < warn_below)
  previous = altitude
end

function onDraw()
  screen.setColor(255, 255, 255)
  screen.drawText(1, 1, string.format("%.0f m", altitude))
end
